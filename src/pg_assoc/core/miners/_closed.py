"""This kernel mines closed and maximal itemsets directly, on bitmaps.

The method is the prefix-preserving closure extension of LCM (Uno, Kiyomi and Arimura 2004). For
maximal itemsets, it adds the look-ahead of MAFIA (Burdick, Calimlim and Gehrke 2001).

The itemset being extended is called the head. Each other item is either open or done. An open item
may still join the head. A done item has a branch of its own, which covers every itemset with that
item.

An open item that is in all of the head's baskets joins at once. If a done item is in all of them,
another branch has the same closure, so this branch ends. The search therefore never has to look up
the itemsets that it has already found.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.itemsets._vertical import Projector, Tally, words_for
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack, extend, pop
from cython.cimports.pg_assoc.core.runtime.native import and_count
from cython.cimports.pg_assoc.core.runtime.pacing import paced

from pg_assoc.core.errors import LimitExceeded

# A column's bitmap marks the baskets that hold both its item and the head that it was made for.
# `count` is the number of those baskets.
Column = cy.struct(bitmap=cy.p_ulonglong, item=cy.int, count=cy.int)
MOST_NESTING = cy.declare(cy.int, 4000)


@cy.final
@cy.cclass
class ClosedMiner:
    """This miner finds closed or maximal itemsets on one thread, from bitmaps or from id lists."""

    meter: Meter
    stack: Stack
    projector: Projector
    bitmaps: cy.ulonglong[:, ::1]
    counts: cy.const[cy.int][::1]
    maximal: cy.bint
    min_count: cy.int
    max_size: cy.int
    words: cy.longlong
    head: cy.p_int
    nesting: cy.int
    found_counts: Buffer
    found_ends: Buffer
    found_items: Buffer

    def __init__(self, search: Any, vertical: Any, maximal: cy.bint, meter: Meter) -> None:
        self.meter, self.stack, self.maximal = meter, Stack(meter), maximal
        self.counts, self.min_count = search.counts, search.min_count
        self.max_size = search.max_size
        if isinstance(vertical, np.ndarray):
            self.bitmaps = vertical
        else:
            self.projector = Projector(vertical, meter)
        self.head = cy.cast(cy.p_int, self.stack.push(4 * self.counts.shape[0]))

    def mine(self, first: cy.int, end: cy.int) -> tuple[Any, Any, Any]:
        """Return the closed or maximal itemsets whose highest rank is in range(first, end).

        The result is three arrays: where each itemset starts, the itemsets' ranks, and their
        counts.
        """
        self.found_counts, self.found_items = Buffer(self.meter), Buffer(self.meter)
        self.found_ends = Buffer(self.meter, 4).filled(0)
        with cy.nogil:
            for rank in range(first, end):
                if self.projector is None:
                    self.start_dense(rank)
                else:
                    self.start_sparse(rank)
        found = self.found_ends, self.found_items, self.found_counts
        return tuple([buffer.array(np.int32) for buffer in found])

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def start_dense(self, rank: cy.int) -> cy.int:
        """Mine the closed or maximal itemsets whose highest-ranked item is `rank`.

        This method uses the bitmaps over all baskets.
        """
        ranks = self.counts.shape[0]
        columns = cy.cast(cy.pointer[Column], self.stack.push(cy.sizeof(Column) * ranks))
        for other in range(ranks):
            columns[other] = Column(cy.address(self.bitmaps[other, 0]), other, self.counts[other])
        self.words = self.bitmaps.shape[1]
        self.extend(columns, rank, ranks, 0)
        pop(self.stack, 1)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def start_sparse(self, rank: cy.int) -> cy.int:
        """Mine the closed or maximal itemsets whose highest-ranked item is `rank`.

        This method makes bitmaps over only the baskets that hold that item.
        """
        baskets, ranks = self.projector.holding(rank), self.projector.ranks
        tally = cy.declare(Tally)
        self.projector.tally(baskets, ranks, self.min_count, cy.address(tally))
        bitmaps = self.projector.bitmaps(baskets, ranks, tally.items, tally.length)
        self.words = words_for(baskets.length)
        columns = cy.cast(cy.pointer[Column], self.stack.push(cy.sizeof(Column) * tally.length))
        own: cy.int = 0
        for slot in range(tally.length):
            item = tally.items[slot]
            columns[slot] = Column(bitmaps + slot * self.words, item, tally.counts[slot])
            own += item < rank
        self.extend(columns, own, tally.length, 0)
        pop(self.stack, 1)
        pop(self.projector.stack, 2)  # This frees the tally and the bitmaps.
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def extend(self, columns: cy.pointer[Column], own: cy.int, end: cy.int, size: cy.int) -> cy.int:
        """Add the item of columns[own] to the current itemset, and mine the result's supersets.

        A column is an item with a bitmap of its baskets. The items before `own` may still join the
        itemset. Those after it may not, because other branches of the search cover them.
        """
        self.meter.tick()
        bitmap, count, words = columns[own].bitmap, columns[own].count, self.words
        for other in range(own + 1, end):
            if columns[other].count >= count and _covers(columns[other].bitmap, bitmap, words):
                return 0
        depth = self.stack.depth
        self.head[size] = columns[own].item
        size += 1
        below = cy.cast(cy.pointer[Column], self.stack.push(cy.sizeof(Column) * end))
        opened: cy.int = 0
        both = cy.cast(cy.p_ulonglong, self.stack.push(8 * words * (own + 1)))
        steps: cy.longlong = 0
        for other in range(own):
            # An insertion may move every open column, so those count as steps of work too.
            steps = paced(self.meter, steps + words + opened)
            shared = and_count(self.meter.vector_path, both, bitmap, columns[other].bitmap, words)
            if shared == count:
                self.head[size] = columns[other].item
                size += 1
            elif shared >= self.min_count:
                _insert_by_count(below, opened, Column(both, columns[other].item, shared))
                opened += 1
                both += words
        done = end - own - 1
        memcpy(below + opened, columns + own + 1, cy.sizeof(Column) * done)
        if size <= self.max_size:
            if not self.maximal:
                self.emit(size, count)
                self.branch(below, opened, done, size)
            elif not self.look_ahead(columns[own], below, opened, done, size, both):
                self.branch(below, opened, done, size)
        self.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def branch(
        self, columns: cy.pointer[Column], opened: cy.int, done: cy.int, size: cy.int
    ) -> cy.int:
        """Extend the current itemset by each item that may still join it, the rarest first."""
        self.nesting += 1
        if self.nesting > MOST_NESTING:
            _refuse()
        for own in range(opened - 1, -1, -1):
            self.extend(columns, own, opened + done, size)
        self.nesting -= 1
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def look_ahead(
        self,
        head: Column,
        columns: cy.pointer[Column],
        opened: cy.int,
        done: cy.int,
        size: cy.int,
        scratch: cy.p_ulonglong,
    ) -> cy.bint:
        """Return whether the current itemset stays frequent with every item that may still join it.

        If so, no other itemset in this branch of the search can be maximal. The combined itemset is
        then recorded, unless it is too long or an item that another branch covers can extend it.
        """
        path, words = self.meter.vector_path, self.words
        for own in range(opened - 1, -1, -1):
            head.count = and_count(path, scratch, head.bitmap, columns[own].bitmap, words)
            if head.count < self.min_count:
                return False
            head.bitmap = scratch
            self.head[size + own] = columns[own].item
        wider = cy.cast(cy.p_ulonglong, self.stack.push(8 * words))
        for other in range(opened, opened + done):
            if and_count(path, wider, head.bitmap, columns[other].bitmap, words) >= self.min_count:
                return True
        if size + opened <= self.max_size:
            self.emit(size + opened, head.count)
        return True

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def emit(self, size: cy.int, count: cy.int) -> cy.int:
        """Record the first `size` items of the current itemset as a result, with their count."""
        memcpy(extend(self.found_items, 4 * size), self.head, 4 * size)
        if self.found_items.size >> 33:
            _refuse()
        cy.cast(cy.p_int, extend(self.found_ends, 4))[0] = self.found_items.size // 4
        cy.cast(cy.p_int, extend(self.found_counts, 4))[0] = count
        return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _covers(wide: cy.p_ulonglong, narrow: cy.p_ulonglong, words: cy.longlong) -> cy.bint:
    """Return whether every bit that is set in the bitmap `narrow` is also set in `wide`."""
    word: cy.longlong = 0
    while word < words and not narrow[word] & ~wide[word]:
        word += 1
    return word == words


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _insert_by_count(columns: cy.pointer[Column], length: cy.int, column: Column) -> cy.void:
    """Insert an item and its bitmap into `columns`, which stay in order of falling basket count.

    The rarest item is last, and is the first to extend the current itemset. Only the items before
    it may join after that, so the item with the fewest baskets has the most items left to try.
    """
    while length and columns[length - 1].count < column.count:
        columns[length] = columns[length - 1]
        length -= 1
    columns[length] = column


@cy.cfunc
@cy.nogil
@cy.exceptval(-1)
def _refuse() -> cy.int:
    with cy.gil:
        raise LimitExceeded("too many closed itemsets", "Raise support, or set max_itemset_size.")
