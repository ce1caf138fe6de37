"""Warns when rules are tested on the very baskets that they were mined from."""

from collections.abc import Sequence

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.source import Input


class ReuseCheck:
    """Is shown the baskets of an input, with their ancestors, and compares them with the record."""

    def __init__(self, records: Sequence[Record], read: Input) -> None:
        self._budget, labels = read.budget, read.catalog.labels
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
        """Take some baskets of the group with this number, in place of `add_group`."""
        for seen in self._seen.values():
            seen.add_part(group, baskets)

    def warn_if_reused(self) -> None:
        if any(seen.of_input() == recorded for recorded, seen in self._seen.items()):
            self._budget.warn(
                "the rules were mined from these very baskets, so the figures prove nothing",
                "Mine on some baskets and test on others, such as those of later weeks.",
            )
