"""This module holds input rows together with each row's time or value, called its details.

Unlike baskets, these rows must all fit in memory.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pg_assoc.core.baskets._baskets import recode
from pg_assoc.core.baskets.amounts import Amounts
from pg_assoc.core.baskets.baskets import LocalBaskets
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.loading import NO_ITEM, RowBatch
from pg_assoc.core.baskets.summands import Summands
from pg_assoc.core.baskets.timeline import Timeline
from pg_assoc.core.errors import BadArgument, LimitExceeded
from pg_assoc.core.runtime.arrays import (
    Coder,
    Ints,
    Lists,
    Strings,
    number_distinct,
    steps_of,
    taken,
)
from pg_assoc.core.runtime.budget import Budget

DETAIL_OPTIONS = ("time_col", "value_col")
NULL = -1
MUST_FIT = "Rows with a time or a value must all fit in memory. Read fewer of them"
_MOST_ROWS = 2**30 - 1
_WORTH_RENUMBERING = 16
_OF_A_ROW = ("owners", "items", "groups", "customers")


@dataclass(frozen=True, eq=False)
class Details:
    """The rows of an input with their times or values, as arrays that have one code for each row.

    A row's owner is the basket or the sequence that it belongs to. `codes` has an array for each
    option in DETAIL_OPTIONS that was read. A row with no time or value has the code NULL there.

    If a customer column was read, `customers` has the code of each row's cell there, and
    `basket_keys` has the key of each owner.
    """

    owners: Ints
    items: Ints
    groups: Ints | None
    codes: dict[str, Ints]
    timeline: Timeline | None = None
    amounts: Summands | None = None
    customers: Ints | None = None
    basket_keys: Strings | None = None

    def rows_lacking(self, option: str) -> int:
        """Count the rows that have no time or no value. That is 0 if the column was not read."""
        return int(np.count_nonzero(self.codes[option] == NULL)) if option in self.codes else 0

    def numbered_items(self, catalog: Catalog, budget: Budget) -> tuple[Ints, Ints]:
        """Return each row's item number or NO_ITEM, and the catalog code of each item number.

        The codes are in rising order. The catalog must have no ancestors. If the rows are few, only
        the items that they hold get numbers. That keeps the work on one group from growing with the
        items of all the other groups.
        """
        codes = np.full(len(self.items), NO_ITEM, np.int32)
        if len(catalog):
            for step in steps_of(len(codes), budget):
                items = self.items[step]
                np.copyto(codes[step], catalog.codes.items[items], where=items != NO_ITEM)
        if not _are_few(len(codes), len(catalog)):
            return codes, np.arange(len(catalog), dtype=np.int32)
        is_item = codes != NO_ITEM
        code_of, codes[is_item] = np.unique(codes[is_item], return_inverse=True)
        return codes, code_of

    def by_group(self, group_of: Ints, budget: Budget) -> Iterator[tuple[int, "Details"]]:
        """Yield each group's number and its rows."""
        assert self.groups is not None
        rows_of = Lists.by_key(taken(group_of, self.groups, budget), len(group_of), budget)
        number_of = budget.array(int(self.owners.max(initial=0)) + 1, np.int32)
        for group in budget.each(np.flatnonzero(rows_of.lengths).tolist()):
            rows = rows_of[group]
            owners, items = taken(self.owners, rows, budget), taken(self.items, rows, budget)
            number_distinct(owners, number_of, first=0)
            owners = taken(number_of, owners, budget)
            codes = {option: taken(each, rows, budget) for option, each in self.codes.items()}
            own = Details(owners, items, None, codes, self.timeline, self.amounts)
            yield group, own._with_own_times()

    def _with_own_times(self) -> "Details":
        """Return one group's rows with a timeline of only their own times, if the rows are few.

        That keeps the work on one group from growing with the times of all the other groups.
        """
        if self.timeline is None or not _are_few(len(self.items), len(self.timeline.rank_of)):
            return self
        times = self.codes["time_col"].copy()
        is_known = times != NULL
        used, times[is_known] = np.unique(times[is_known], return_inverse=True)
        codes = {**self.codes, "time_col": times}
        return replace(self, codes=codes, timeline=self.timeline.narrowed(used))


def _are_few(rows: int, distinct: int) -> bool:
    """Return whether the rows are so few that they should be renumbered by sorting.

    Sorting them then costs less than an array with an entry for each of `distinct` values.
    """
    return rows * _WORTH_RENUMBERING < distinct


def held_items(rows: Lists, code_of: Ints, budget: Budget) -> tuple[Lists, LocalBaskets]:
    """Return the distinct item numbers of each basket or sequence, as lists and as baskets."""
    same = Lists.of_singles(np.arange(len(code_of), dtype=np.int32))
    held = Lists(*recode(rows, same, len(code_of), budget))
    return held, replace(LocalBaskets.of([held], len(code_of), budget), codes=code_of)


class DetailCollector:
    """A collector that gathers batches of rows, with their times or values, into `Details`.

    A reader passes each batch to `add_rows`. It passes the codes of the same rows' times or values
    to `add`.
    """

    def __init__(self, options: Iterable[str], budget: Budget) -> None:
        self._budget = budget
        self._keys = Coder(budget)
        self._rows = 0
        self._pieces = {name: list[Ints]() for name in (*_OF_A_ROW, *options)}

    def add(self, name: str, codes: Ints) -> None:
        """Append a copy of one batch's codes to the column called `name`."""
        self._pieces[name].append(self._budget.array(len(codes), np.int32))
        self._pieces[name][-1][:] = codes

    def add_rows(self, batch: RowBatch) -> None:
        self._rows += len(batch.items)
        if self._rows > _MOST_ROWS:
            raise LimitExceeded(f"the input has more than {_MOST_ROWS} rows", f"{MUST_FIT}.")
        if batch.pending:
            batch.pending.fill()
        self._pieces["owners"].append(self._keys.encode(batch.keys))
        self.add("items", batch.items)
        if batch.groups is not None:
            self.add("groups", batch.groups)
        if batch.customers is not None:
            self.add("customers", batch.customers)

    def finish(self, timeline: Timeline | None, amounts: Amounts | None) -> Details:
        keys = self._keys.finish() if self._pieces["customers"] else None
        del self._keys
        codes = {name: self._budget.joined(each, np.int32) for name, each in self._pieces.items()}
        owners, items, groups, customers = map(codes.pop, _OF_A_ROW)
        groups_if_any = groups if len(groups) == len(owners) else None
        summands = None
        if amounts is not None:
            summands = Summands.of(amounts, codes["value_col"], self._budget)
        return Details(
            owners=owners,
            items=items,
            groups=groups_if_any,
            codes=codes,
            timeline=timeline,
            amounts=summands,
            customers=None if keys is None else customers,
            basket_keys=keys,
        )


def value_of_a_list() -> BadArgument:
    """Return the error for a `value_col` on rows that each hold a list of items."""
    return BadArgument(
        "value_col needs a row for each item",
        "One value cannot be shared out among a list of them.",
    )
