"""This module warns when rules are tested on the same baskets that they were mined from."""

from collections.abc import Sequence

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.source import Input


class ReuseCheck:
    """This check compares the fingerprint of an input with those in the records of some rules.

    Add all the baskets of the input, with their ancestors, and then call `warn_if_reused`.
    """

    def __init__(self, records: Sequence[Record], read: Input) -> None:
        self._budget = read.budget
        labels = read.catalog.labels
        # A fingerprint covers the item values too.
        self._seen = {
            record.input_fingerprint: Fingerprinter(
                labels, record.item_values or (), read.budget, not record.counts_empty_baskets
            )
            for record in records
            if record.input_fingerprint
        }

    def add_group(self, baskets: CodedBaskets) -> None:
        for seen in self._seen.values():
            seen.add_group(baskets)

    def add_part(self, group: int, baskets: Lists) -> None:
        """Add some baskets of the group with this number, as an alternative to `add_group`."""
        for seen in self._seen.values():
            seen.add_part(group, baskets)

    def warn_if_reused(self) -> None:
        if any(seen.of_input() == recorded for recorded, seen in self._seen.items()):
            self._budget.warn(
                "the rules were mined from these very baskets, so the figures prove nothing",
                "Mine on some baskets and test on others, such as those of later weeks.",
            )
