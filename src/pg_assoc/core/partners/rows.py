"""This module counts all pairs of items, a few rows at a time, so that they need little memory.

A row holds the counts of one item with each of its partners. Baskets that are stored in parts are
read in several passes. Each pass counts as many rows as fit in memory.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.vertical import IdLists, ranked
from pg_assoc.core.partners._by_customer import CustomerRowCounter
from pg_assoc.core.partners._rows import RowCounter
from pg_assoc.core.partners.by_customer import RankedPart, parts_by_customer
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Ints, Lists, starts_of
from pg_assoc.core.runtime.budget import Budget

_CELLS_IN_CACHE = 2**15
_MOST_CELLS = 2**30
_ROWS_AT_ONCE = 2**15
# Each number in a cell takes 4 bytes. It is held twice, in the rows from before and after a part is
# added, and both buffers grow in steps that leave spare room.
_BYTES_PER_NUMBER = 24
_ROWS_PER_MERGE = 64

Counter = RowCounter | CustomerRowCounter


class PairRows(NamedTuple):
    """These rows hold, for each of some items, the item's count together with each of its partners.

    Row i belongs to the rank items[i], and is cells[starts[i] : starts[i + 1]]. A cell holds a
    partner's rank and the number of baskets with both items. If customers are counted, their number
    comes third. Ranks ascend along a row. A row may include its own item.
    """

    items: Ints
    starts: Ints
    cells: Ints

    @classmethod
    def empty(cls, items: Ints) -> "PairRows":
        return cls(items, np.zeros(len(items) + 1, np.int32), np.zeros((0, 2), np.int32))

    def plus(self, counter: Counter, least: int, most_cells: int) -> "PairRows":
        """Return these rows with one part's counts added, dropping the last rows if not all fit."""
        starts, cells = counter.added_to(self, least, most_cells)
        return PairRows(self.items[: len(starts) - 1], starts, cells)


# A chooser picks pairs from some rows and appends them to its thread's buffer. Returning an array
# for every few rows would leave holes in the heap. The budget cannot count such holes, and they
# add half as much memory again.
Chooser = Callable[[PairRows, Buffer], None]


def chosen_pairs(
    baskets: CodedBaskets,
    search: Search,
    items: Ints,
    choose: Chooser,
    budget: Budget,
    lower_only: bool = False,
    by_customer: bool = False,
) -> Ints:
    """Count the partners of `items`, and return all the numbers that `choose` picks from the rows.

    `items` are ranks of the search. The picks are joined into one array, in the order of `items`.
    A row may lack the partners whose count is below the search's minimum.

    With `lower_only`, a row has only the partners of a lower rank, so that each pair comes once.
    With `by_customer`, each pair's distinct customers are counted too. The search must then rank
    the customers before the items, which are its `branches`.
    """
    return baskets.run(_ChoosePairs(search, items, choose, lower_only, by_customer), budget)


class _ChoosePairs(NamedTuple):
    """This pass over the baskets counts the partners of `items` and hands the rows to `choose`."""

    search: Search
    items: Ints
    choose: Chooser
    lower_only: bool
    by_customer: bool

    def over(self, parts: Sequence[Lists], budget: Budget) -> Ints:
        with self._ranked(parts, budget) as ranked_parts:
            if len(ranked_parts) == 1:
                return self._of_one_part(ranked_parts[0], budget)
            out = Buffer(budget)
            for rows in self._in_passes(ranked_parts, budget):
                self.choose(rows, out)
            return _numbers_in(out)

    def combine(self, some: Ints, others: Ints, budget: Budget) -> Ints:
        raise TypeError("pairs are chosen from all the parts at once")

    def _ranked(
        self, parts: Sequence[Lists], budget: Budget
    ) -> AbstractContextManager[list[RankedPart]]:
        if self.by_customer:
            return parts_by_customer(parts, self.search, budget)

        def read(number: int) -> Ints:
            return ranked(parts[number], self.search, budget)

        return nullcontext([partial(read, number) for number in range(len(parts))])

    def _counters(self, part: RankedPart, most: int, budget: Budget) -> list[Counter]:
        """Index one part, and return a counter on it for each of at most `most` threads."""
        id_lists = IdLists.of(part(), self.search, budget)
        threads = range(min(budget.threads_for(len(id_lists.ranked)), most))
        if not self.by_customer:
            return [RowCounter(id_lists, self.lower_only, budget) for _ in threads]
        customers = self.search.first_required
        return [CustomerRowCounter(id_lists, customers, self.lower_only, budget) for _ in threads]

    def _of_one_part(self, part: RankedPart, budget: Budget) -> Ints:
        counters = self._counters(part, budget.threads, budget)
        outs = [Buffer(budget) for _ in counters]
        workers = [partial(self._of_slice, *each) for each in zip(counters, outs, strict=True)]
        spans = budget.share(workers, range(len(self.items)))
        numbers = {out: _numbers_in(out) for out in outs}
        return budget.joined([numbers[out][span] for out, span in spans], np.int32)

    def _of_slice(
        self, counter: Counter, out: Buffer, first: int, end: int
    ) -> tuple[Buffer, slice]:
        """Count and choose from a range of rows. Return `out` and its newly added slice."""
        size_before = out.size
        while first < end:
            rows = PairRows.empty(self.items[first : min(end, first + _ROWS_AT_ONCE)])
            rows = rows.plus(counter, self.search.min_count, _CELLS_IN_CACHE)
            self.choose(rows, out)
            first += len(rows.items)
        return out, slice(size_before // 4, out.size // 4)

    def _in_passes(self, parts: Sequence[RankedPart], budget: Budget) -> Iterator[PairRows]:
        """Yield the rows in order, reading all the parts once for as many as fit in memory.

        The items are dealt out in turn to lanes. Each has a thread and a share of the room.
        """
        pending = self.items
        bytes_per_cell = _BYTES_PER_NUMBER * (4 if self.by_customer else 2)
        while len(pending):
            count = min(budget.threads, len(pending))
            lanes = [PairRows.empty(pending[lane::count].copy()) for lane in range(count)]
            room = min(budget.free_memory // bytes_per_cell, _MOST_CELLS) // count
            for part in parts:
                self._add_part(lanes, part, room, budget)
            # A lane that ran out of room has lost its last rows, and the first gap ends the pass.
            done = min(len(rows.items) * count + lane for lane, rows in enumerate(lanes))
            for first in budget.each(range(0, done, _ROWS_PER_MERGE)):
                yield _in_turn(lanes, range(first, min(first + _ROWS_PER_MERGE, done)), pending)
            pending = pending[done:]

    def _add_part(self, lanes: list[PairRows], part: RankedPart, room: int, budget: Budget) -> None:
        """Replace each lane's rows with ones that also count this part."""

        def add(counter: Counter, first: int, end: int) -> None:
            for lane in range(first, end):
                lanes[lane] = lanes[lane].plus(counter, 1, room)

        workers = [partial(add, counter) for counter in self._counters(part, len(lanes), budget)]
        budget.share(workers, range(len(lanes)))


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
