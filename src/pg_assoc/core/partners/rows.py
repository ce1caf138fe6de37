"""The counts of all pairs, a few items at a time, so that they are never all in memory.

Baskets in parts are read once for as many items as have room for their counts.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import Baskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.vertical import IdLists, ranked
from pg_assoc.core.partners._rows import RowCounter
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget

_CELLS_IN_CACHE, _MOST_CELLS = 2**15, 2**30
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


# Picks from some rows. It is called on any thread.
Chooser = Callable[[PairRows], Ints]


def chosen_pairs(
    baskets: Baskets, search: Search, items: Ints, choose: Chooser, budget: Budget
) -> Ints:
    """All that `choose` picks, end to end, from the rows of these ranks in their order.

    A row may lack the partners that fall short of the search's minimum count.
    """
    pieces = baskets.run(_ChoosePairs(search, items, choose), budget)
    return budget.joined(pieces, np.int32)


class _ChoosePairs(NamedTuple):
    search: Search
    items: Ints
    choose: Chooser

    def over(self, parts: Sequence[Lists], budget: Budget) -> list[Ints]:
        if len(parts) > 1:
            return list(map(self.choose, self._in_passes(parts, budget)))
        id_lists = self._id_lists(parts[0], budget)
        threads = range(budget.threads_for(len(id_lists.ranked)))
        workers = [partial(self._of_slice, RowCounter(id_lists, budget)) for _ in threads]
        return [piece for some in budget.share(workers, range(len(self.items))) for piece in some]

    def combine(self, some: list[Ints], others: list[Ints], budget: Budget) -> list[Ints]:
        raise TypeError("pairs are chosen from all the parts at once")

    def _of_slice(self, counter: RowCounter, first: int, end: int) -> list[Ints]:
        pieces = []
        while first < end:
            rows = PairRows.empty(self.items[first:end])
            rows = rows.plus(counter, self.search.min_count, _CELLS_IN_CACHE)
            pieces.append(self.choose(rows))
            first += len(rows.items)
        return pieces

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
