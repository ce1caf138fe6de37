"""Warns when rules are tested on the very baskets that they were mined from."""

from collections.abc import Sequence
from typing import NamedTuple

from pg_assoc.api.source import Input, Pairs
from pg_assoc.core.baskets.baskets import Baskets
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.arrays import Lists


class MinedFrom(NamedTuple):
    """What a record says of the input of some rules. The fingerprint covers the item values too."""

    baskets: int | None
    fingerprint: str | None
    item_values: Pairs
    counts_empty_baskets: bool = True


class ReuseCheck:
    """Is shown the baskets of an input, with their ancestors, and compares them with the record."""

    def __init__(self, records: Sequence[MinedFrom], read: Input) -> None:
        self._budget, labels = read.budget, read.catalog.labels
        self._seen = {
            each.fingerprint: Fingerprinter(
                labels, each.item_values, read.budget, skips_empty=not each.counts_empty_baskets
            )
            for each in records
            if each.fingerprint
        }

    def add_group(self, baskets: Baskets) -> None:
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
