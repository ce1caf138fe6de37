"""The counts of all pairs, a few items at a time, so that they are never all in memory.

Baskets in parts are read once for as many items as have room for their counts.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.vertical import IdLists, ranked
from pg_assoc.core.partners._rows import RowCounter
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget

_CELLS_IN_CACHE, _MOST_CELLS, _ROWS_AT_ONCE = 2**15, 2**30, 2**15
# A cell is 8 bytes, in the rows before a part and in those after it, and both grow in steps.
_BYTES_PER_CELL = 48


class PairRows(NamedTuple):
    """Row i is cells[starts[i] : starts[i + 1]], for the rank items[i].

    A cell is a partner's rank and the count of the two together. Ranks rise along a row, which may
    hold the item itself.
    """

    items: Ints
    starts: Ints
    cells: Ints

    @classmethod
    def empty(cls, items: Ints) -> "PairRows":
        return cls(items, np.zeros(len(items) + 1, np.int32), np.zeros((0, 2), np.int32))

    def plus(self, counter: RowCounter, least: int, most_cells: int) -> "PairRows":
        """It keeps only the first rows, if all would not fit."""
        starts, cells = counter.added_to(self, least, most_cells)
        return PairRows(self.items[: len(starts) - 1], starts, cells)


# It appends what it picks from some rows to its thread's buffer. An array for each few rows would
# leave holes in the heap, which the budget cannot count: they took half as much memory again.
Chooser = Callable[[PairRows, Buffer], None]


def chosen_pairs(
    baskets: CodedBaskets, search: Search, items: Ints, choose: Chooser, budget: Budget
) -> Ints:
    """All that `choose` picks, end to end, from the rows of these ranks in their order.

    A row may lack the partners that fall short of the search's minimum count.
    """
    return baskets.run(_ChoosePairs(search, items, choose), budget)


class _ChoosePairs(NamedTuple):
    search: Search
    items: Ints
    choose: Chooser

    def over(self, parts: Sequence[Lists], budget: Budget) -> Ints:
        if len(parts) > 1:
            out = Buffer(budget)
            for rows in self._in_passes(parts, budget):
                self.choose(rows, out)
            return _numbers_in(out)
        id_lists = self._id_lists(parts[0], budget)
        outs = [Buffer(budget) for _ in range(budget.threads_for(len(id_lists.ranked)))]
        workers = [partial(self._of_slice, RowCounter(id_lists, budget), out) for out in outs]
        spans = budget.share(workers, range(len(self.items)))
        numbers = {out: _numbers_in(out) for out in outs}
        return budget.joined([numbers[out][span] for out, span in spans], np.int32)

    def combine(self, some: Ints, others: Ints, budget: Budget) -> Ints:
        raise TypeError("pairs are chosen from all the parts at once")

    def _of_slice(
        self, counter: RowCounter, out: Buffer, first: int, end: int
    ) -> tuple[Buffer, slice]:
        """Return `out`, and where in it the numbers chosen from these rows lie."""
        size_before = out.size
        while first < end:
            rows = PairRows.empty(self.items[first : min(end, first + _ROWS_AT_ONCE)])
            rows = rows.plus(counter, self.search.min_count, _CELLS_IN_CACHE)
            self.choose(rows, out)
            first += len(rows.items)
        return out, slice(size_before // 4, out.size // 4)

    def _in_passes(self, parts: Sequence[Lists], budget: Budget) -> Iterator[PairRows]:
        pending = self.items
        while len(pending):
            rows = PairRows.empty(pending)
            room = min(budget.free_memory // _BYTES_PER_CELL, _MOST_CELLS)
            for part in parts:
                rows = rows.plus(RowCounter(self._id_lists(part, budget), budget), 1, room)
            yield rows
            pending = pending[len(rows.items) :]

    def _id_lists(self, part: Lists, budget: Budget) -> IdLists:
        return IdLists.of(ranked(part, self.search, budget), self.search, budget)


def _numbers_in(buffer: Buffer) -> Ints:
    numbers: Ints = buffer.array(np.int32)
    return numbers
