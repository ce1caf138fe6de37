"""This module counts all pairs of items, a few rows at a time, so that they need little memory.

A row holds the counts of one item with each of its partners. Baskets that are stored in parts are
read in several passes. Each pass counts as many rows as fit in memory.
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
from pg_assoc.core.runtime.arrays import Ints, Lists, starts_of
from pg_assoc.core.runtime.budget import Budget

_CELLS_IN_CACHE = 2**15
_MOST_CELLS = 2**30
_ROWS_AT_ONCE = 2**15
# A cell takes 8 bytes. It is held twice, in the rows from before and after a part is added, and
# both buffers grow in steps that leave spare room.
_BYTES_PER_CELL = 48
_ROWS_PER_MERGE = 64


class PairRows(NamedTuple):
    """These rows hold, for each of some items, the item's count together with each of its partners.

    Row i belongs to the rank items[i], and is cells[starts[i] : starts[i + 1]]. A cell holds a
    partner's rank and the number of baskets with both items. Ranks ascend along a row. A row may
    include its own item.
    """

    items: Ints
    starts: Ints
    cells: Ints

    @classmethod
    def empty(cls, items: Ints) -> "PairRows":
        return cls(items, np.zeros(len(items) + 1, np.int32), np.zeros((0, 2), np.int32))

    def plus(self, counter: RowCounter, least: int, most_cells: int) -> "PairRows":
        """Return these rows with one part's counts added, dropping the last rows if not all fit."""
        starts, cells = counter.added_to(self, least, most_cells)
        return PairRows(self.items[: len(starts) - 1], starts, cells)


# A chooser picks pairs from some rows and appends them to its thread's buffer. Returning an array
# for every few rows would leave holes in the heap. The budget cannot count such holes, and they
# add half as much memory again.
Chooser = Callable[[PairRows, Buffer], None]


def chosen_pairs(
    baskets: CodedBaskets, search: Search, items: Ints, choose: Chooser, budget: Budget
) -> Ints:
    """Count the partners of `items`, and return all the numbers that `choose` picks from the rows.

    `items` are ranks of the search. The picks are joined into one array, in the order of `items`.
    A row may lack the partners whose count is below the search's minimum.
    """
    return baskets.run(_ChoosePairs(search, items, choose), budget)


class _ChoosePairs(NamedTuple):
    """This pass over the baskets counts the partners of `items` and hands the rows to `choose`."""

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
        """Count and choose from a range of rows. Return `out` and its newly added slice."""
        size_before = out.size
        while first < end:
            rows = PairRows.empty(self.items[first : min(end, first + _ROWS_AT_ONCE)])
            rows = rows.plus(counter, self.search.min_count, _CELLS_IN_CACHE)
            self.choose(rows, out)
            first += len(rows.items)
        return out, slice(size_before // 4, out.size // 4)

    def _in_passes(self, parts: Sequence[Lists], budget: Budget) -> Iterator[PairRows]:
        """Yield the rows in order, reading all the parts once for as many as fit in memory.

        The items are dealt out in turn to lanes. Each has a thread and a share of the room.
        """
        pending = self.items
        while len(pending):
            count = min(budget.threads, len(pending))
            lanes = [PairRows.empty(pending[lane::count].copy()) for lane in range(count)]
            room = min(budget.free_memory // _BYTES_PER_CELL, _MOST_CELLS) // count
            for part in parts:
                self._add_part(lanes, part, room, budget)
            # A lane that ran out of room has lost its last rows, and the first gap ends the pass.
            done = min(len(rows.items) * count + lane for lane, rows in enumerate(lanes))
            for first in budget.each(range(0, done, _ROWS_PER_MERGE)):
                yield _in_turn(lanes, range(first, min(first + _ROWS_PER_MERGE, done)), pending)
            pending = pending[done:]

    def _add_part(self, lanes: list[PairRows], part: Lists, room: int, budget: Budget) -> None:
        """Replace each lane's rows with ones that also count this part."""
        id_lists = self._id_lists(part, budget)

        def add(counter: RowCounter, first: int, end: int) -> None:
            for lane in range(first, end):
                lanes[lane] = lanes[lane].plus(counter, 1, room)

        threads = min(budget.threads_for(len(id_lists.ranked)), len(lanes))
        workers = [partial(add, RowCounter(id_lists, budget)) for _ in range(threads)]
        budget.share(workers, range(len(lanes)))

    def _id_lists(self, part: Lists, budget: Budget) -> IdLists:
        return IdLists.of(ranked(part, self.search, budget), self.search, budget)


def _in_turn(lanes: Sequence[PairRows], places: range, items: Ints) -> PairRows:
    """Return the rows of the `items` at these places, which were dealt out to the lanes in turn."""
    cells = []
    for place in places:
        row, lane = divmod(place, len(lanes))
        starts = lanes[lane].starts
        cells.append(lanes[lane].cells[starts[row] : starts[row + 1]])
    lengths = np.fromiter(map(len, cells), np.int32)
    return PairRows(items[places.start : places.stop], starts_of(lengths), np.concatenate(cells))


def _numbers_in(buffer: Buffer) -> Ints:
    numbers: Ints = buffer.array(np.int32)
    return numbers
