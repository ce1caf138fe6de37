"""This kernel counts pairs of items straight from the ranked baskets."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.itemsets._collector import Collector, may_join, room_after
from cython.cimports.pg_assoc.core.itemsets._tree import add_node
from cython.cimports.pg_assoc.core.runtime._dictionary import Dictionary, scramble
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend
from cython.cimports.pg_assoc.core.runtime.pacing import paced


def pairs_in(branches: Any) -> int:
    """Return the number of pairs of ranks whose higher rank is in the range `branches`."""
    return _row(branches.stop) - _row(branches.start)


@cy.cclass
class _PairCounter:
    """This base class scans baskets to count the pairs whose higher rank is among `branches`."""

    meter: Meter
    ranks: cy.int
    first: cy.int
    end: cy.int

    def __init__(self, search: Any, branches: Any, meter: Meter) -> None:
        self.meter, self.ranks = meter, search.ranks
        self.first, self.end = branches.start, branches.stop

    def add(self, ranked: cy.const[cy.int][::1]) -> None:
        first: cy.longlong = 0
        steps: cy.longlong = 0
        with cy.nogil:
            for place in range(ranked.shape[0]):
                steps = paced(self.meter, steps + place - first + 1)
                if ranked[place] == self.ranks:
                    first = place + 1
                elif self.first <= ranked[place] < self.end:
                    self.count(ranked[place], cy.address(ranked[first]), place - first)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def count(self, item: cy.int, lower: cy.p_const_int, length: cy.int) -> cy.int:
        """Count each pair that `item` forms with `lower`, the lower-ranked items of its basket."""
        return 0


@cy.final
@cy.cclass
class PairTable(_PairCounter):
    """This triangular table holds a count for every pair of items."""

    counts: cy.int[::1]

    def __init__(self, search: Any, branches: Any, meter: Meter) -> None:
        super().__init__(search, branches, meter)
        self.counts = Buffer(meter, 4 * pairs_in(branches)).filled(0).array(np.int32)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def count(self, item: cy.int, lower: cy.p_const_int, length: cy.int) -> cy.int:
        row = _row(item) - _row(self.first)
        for index in range(length):
            self.counts[row + lower[index]] += 1
        return 0

    def emit(self, out: Collector) -> None:
        """Add the frequent pairs that the search allows to the collector `out`."""
        for item in range(self.first, self.end):
            self.meter.tick()
            row = _row(item) - _row(self.first)
            for lower in range(item):
                _offer(out, item, lower, self.counts[row + lower])


@cy.final
@cy.cclass
class BucketFilter(_PairCounter):
    """This filter counts pairs of items in hash buckets (Park, Chen and Yu 1995).

    A bucket whose count stays below the minimum holds no frequent pair.
    """

    counts: cy.int[::1]
    min_count: cy.int

    def __init__(self, search: Any, branches: Any, buckets: cy.longlong, meter: Meter) -> None:
        super().__init__(search, branches, meter)
        self.min_count = search.min_count
        self.counts = Buffer(meter, 4 * buckets).filled(0).array(np.int32)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def count(self, item: cy.int, lower: cy.p_const_int, length: cy.int) -> cy.int:
        for index in range(length):
            bucket = self.bucket(_key(item, lower[index]))
            # Adding the comparison stops the count at `min_count` without a branch.
            bucket[0] += bucket[0] < self.min_count
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def bucket(self, key: cy.ulonglong) -> cy.p_int:
        return cy.address(self.counts[(scramble(key) >> 32) * self.counts.shape[0] >> 32])


@cy.final
@cy.cclass
class FilteredPairs(_PairCounter):
    """This hash table holds a count for each pair of items whose hash bucket was frequent."""

    buckets: BucketFilter
    pairs: Dictionary
    counts: Buffer

    def __init__(self, search: Any, branches: Any, buckets: BucketFilter, meter: Meter) -> None:
        super().__init__(search, branches, meter)
        self.buckets, self.pairs, self.counts = buckets, Dictionary(meter), Buffer(meter)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def count(self, item: cy.int, lower: cy.p_const_int, length: cy.int) -> cy.int:
        for index in range(length):
            key = _key(item, lower[index])
            if self.buckets.bucket(key)[0] >= self.buckets.min_count:
                pair = self.pairs.code(cy.cast(cy.p_uchar, cy.address(key)), 8, 0)
                if pair == self.counts.size // 4:
                    cy.cast(cy.p_int, extend(self.counts, 4))[0] = 0
                cy.cast(cy.p_int, self.counts.block.data)[pair] += 1
        return 0

    def emit(self, out: Collector) -> None:
        """Add the frequent pairs that the search allows to the collector `out`."""
        keys = cy.cast(cy.p_ulonglong, self.pairs.data.block.data)
        counts = cy.cast(cy.p_int, self.counts.block.data)
        for pair in range(self.pairs.size):
            if pair & 65535 == 0:
                self.meter.tick()
            _offer(out, keys[pair] >> 32, cy.cast(cy.int, keys[pair]), counts[pair])


@cy.cfunc
@cy.inline
def _offer(out: Collector, item: cy.int, lower: cy.int, count: cy.int) -> cy.int:
    """Add a pair to the collector `out`, if the pair is frequent and the search allows it."""
    if (
        count >= out.min_count
        and room_after(out, out.max_size, item)
        and may_join(out, item, lower)
    ):
        add_node(out, item + 1, lower, count)
    return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _row(item: cy.longlong) -> cy.longlong:
    """Return the position where the row of `item` starts in a triangular table of pairs."""
    return item * (item - 1) // 2


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _key(item: cy.ulonglong, lower: cy.ulonglong) -> cy.ulonglong:
    return item << 32 | lower
