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
    """These rows hold how many baskets each of some items shares with other items, its partners.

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
        """Return these rows of pair counts with the counts from one part of the baskets added.

        The last rows are dropped once the number of pairs has passed `most_cells`.
        """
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
    """Count the pairs that `items` form with other items, and return what `choose` picks of them.

    `items` are ranks of the search. `choose` gets a row of pair counts for each item, and appends
    numbers to a buffer. Those numbers are joined into one array, in the order of `items`. A row may
    lack the pairs whose count is below the search's minimum.

    With `lower_only`, an item is paired only with those of a lower rank, so each pair comes once.
    With `by_customer`, each pair's distinct customers are counted too. The search must then rank
    the customers before the items, which are its `branches`.
    """
    return baskets.run(_ChoosePairs(search, items, choose, lower_only, by_customer), budget)


class _ChoosePairs(NamedTuple):
    """This pass counts the baskets that each of `items` shares with every other item.

    It hands the counts to `choose`, and returns the numbers that `choose` picks.
    """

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
        """Index one part of the baskets, and return up to `most` pair counters, one per thread."""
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
        """Count the pairs of the items in items[first:end], and let `choose` write picks to `out`.

        Return `out`, and the slice of its numbers that this call added.
        """
        size_before = out.size
        while first < end:
            rows = PairRows.empty(self.items[first : min(end, first + _ROWS_AT_ONCE)])
            rows = rows.plus(counter, self.search.min_count, _CELLS_IN_CACHE)
            self.choose(rows, out)
            first += len(rows.items)
        return out, slice(size_before // 4, out.size // 4)

    def _in_passes(self, parts: Sequence[RankedPart], budget: Budget) -> Iterator[PairRows]:
        """Yield each item's row of pair counts, in the order of the items and in batches.

        Each pass over the parts of the baskets counts as many rows as fit in memory. The items are
        dealt out in turn to lanes, and each lane has a thread and a share of the memory.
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
        """Add the pair counts from one part of the baskets to each set of rows in `lanes`."""

        def add(counter: Counter, first: int, end: int) -> None:
            for lane in range(first, end):
                lanes[lane] = lanes[lane].plus(counter, 1, room)

        workers = [partial(add, counter) for counter in self._counters(part, len(lanes), budget)]
        budget.share(workers, range(len(lanes)))


def _in_turn(lanes: Sequence[PairRows], places: range, items: Ints) -> PairRows:
    """Gather the rows of pair counts of the `items` at `places`, in order, from several `lanes`.

    The items were dealt out in turn, so the row of item i is in lane i % len(lanes).
    """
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
