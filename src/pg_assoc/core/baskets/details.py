"""Rows with the time or the value that each has. Unlike baskets, they must fit in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pg_assoc.core.baskets.amounts import Amounts
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.loading import NO_ITEM, RowBatch
from pg_assoc.core.baskets.timeline import Timeline
from pg_assoc.core.errors import BadArgument, LimitExceeded
from pg_assoc.core.runtime.arrays import Coder, Ints, Lists, number_distinct
from pg_assoc.core.runtime.budget import Budget

DETAIL_OPTIONS = ("time_col", "value_col")
NULL = -1
MUST_FIT = "Rows with a time or a value must all fit in memory. Read fewer of them"
_MOST_ROWS = 2**30 - 1


@dataclass(frozen=True, eq=False)
class Details:
    """Each array has a code for each row. An owner is a basket or a sequence.

    `codes` has those of each of DETAIL_OPTIONS that was read, or NULL.
    """

    owners: Ints
    items: Ints
    groups: Ints | None
    codes: dict[str, Ints]
    timeline: Timeline | None = None
    amounts: Amounts | None = None

    def item_codes(self, catalog: Catalog) -> Ints:
        """In a catalog with no ancestors. NO_ITEM stays."""
        return np.append(catalog.codes.items, np.int32(NO_ITEM))[self.items]

    def by_group(self, group_of: Ints, budget: Budget) -> Iterator[tuple[int, "Details"]]:
        assert self.groups is not None
        rows_of = Lists.by_key(group_of[self.groups], len(group_of), budget)
        number_of = budget.array(int(self.owners.max(initial=0)) + 1, np.int32)
        for group in budget.each(np.flatnonzero(rows_of.lengths).tolist()):
            rows = rows_of[group]
            number_distinct(self.owners[rows], number_of, first=0)
            owners, items = number_of[self.owners[rows]], self.items[rows]
            codes = {option: each[rows] for option, each in self.codes.items()}
            yield group, replace(self, owners=owners, items=items, groups=None, codes=codes)


class DetailCollector:
    """A reader hands it each batch, and beside that the codes of the same rows' details."""

    def __init__(self, options: Iterable[str], budget: Budget) -> None:
        self._budget, self._keys, self._rows = budget, Coder(budget), 0
        self._pieces = {name: list[Ints]() for name in ("owners", "items", "groups", *options)}

    def add(self, name: str, codes: Ints) -> None:
        self._pieces[name].append(self._budget.array(len(codes), np.int32))
        self._pieces[name][-1][:] = codes

    def passing(self, batches: Iterable[RowBatch]) -> Iterator[RowBatch]:
        for batch in batches:
            self._rows += len(batch.items)
            if self._rows > _MOST_ROWS:
                raise LimitExceeded(f"the input has more than {_MOST_ROWS} rows", f"{MUST_FIT}.")
            self._pieces["owners"].append(self._keys.encode(batch.keys))
            self.add("items", batch.items)
            if batch.groups is not None:
                self.add("groups", batch.groups)
            yield batch

    def finish(self, timeline: Timeline | None, amounts: Amounts | None) -> Details:
        del self._keys
        codes = {name: self._budget.joined(each, np.int32) for name, each in self._pieces.items()}
        owners, items, groups = (codes.pop(name) for name in ("owners", "items", "groups"))
        groups_if_any = groups if len(groups) == len(owners) else None
        return Details(owners, items, groups_if_any, codes, timeline, amounts)


def value_of_a_list() -> BadArgument:
    return BadArgument(
        "value_col needs a row for each item",
        "One value cannot be shared out among a list of them.",
    )
