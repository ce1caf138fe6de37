"""This kernel runs Eclat depth first, intersecting each itemset's baskets with its siblings'.

A sparse branch starts on id lists. It changes to bitmaps over only its own baskets as soon as
intersecting every pair of bitmaps costs less than scanning the baskets again.
"""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.itemsets._collector import Collector, may_join, room_after, visit
from cython.cimports.pg_assoc.core.itemsets._tree import add_node
from cython.cimports.pg_assoc.core.itemsets._vertical import IdList, Projector, Tally, words_for
from cython.cimports.pg_assoc.core.runtime._memory import Meter, Stack
from cython.cimports.pg_assoc.core.runtime.native import and_count

# Siblings are itemsets that differ only in their last item. Their nodes are consecutive, and so
# are their bitmaps.
Siblings = cy.struct(
    first_node=cy.int,
    items=cy.p_int,
    bitmaps=cy.p_ulonglong,
    words=cy.longlong,
    size=cy.int,
    room=cy.int,
)


@cy.cclass
class _Eclat(Collector):
    """This base class holds the recursion on bitmaps that both Eclat miners share."""

    @cy.cfunc
    @cy.final
    @cy.nogil
    @cy.exceptval(-1)
    def intersect(self, siblings: cy.pointer[Siblings], which: cy.int, stack: Stack) -> cy.int:
        """Extend one itemset by the last item of each sibling before it, and recurse.

        The itemset is number `which` of `siblings`, which differ only in their last item.
        """
        item, words = siblings.items[which], siblings.words
        room = room_after(self, siblings.room, item)
        if room <= 0:
            return 0
        visit(self, siblings.size)
        depth, own = stack.depth, siblings.bitmaps + which * words
        children = Siblings(
            0,
            cy.cast(cy.p_int, stack.push(4 * which)),
            cy.cast(cy.p_ulonglong, stack.push(8 * words * which)),
            words,
            siblings.size + 1,
            room,
        )
        found: cy.int = 0
        for other in range(which):
            if words > 4096:
                self.meter.tick()
            out, theirs = children.bitmaps + found * words, siblings.bitmaps + other * words
            count = and_count(self.meter.vector_path, out, own, theirs, words)
            if count >= self.min_count and may_join(self, item, siblings.items[other]):
                children.items[found] = siblings.items[other]
                node = add_node(self, siblings.first_node + which, siblings.items[other], count)
                children.first_node = node - found
                found += 1
        self.intersect_all(cy.address(children), found, stack)
        stack.depth = depth
        return 0

    @cy.cfunc
    @cy.final
    @cy.nogil
    @cy.exceptval(-1)
    def intersect_all(self, siblings: cy.pointer[Siblings], count: cy.int, stack: Stack) -> cy.int:
        # The last sibling has the most extensions, so a hopeless search is refused soonest.
        for which in range(count - 1, 0, -1):
            self.intersect(siblings, which, stack)
        return 0


@cy.final
@cy.cclass
class DenseEclat(_Eclat):
    """This Eclat miner works on bitmaps over all the baskets."""

    bitmaps: cy.ulonglong[:, ::1]
    singles: Siblings

    def __init__(self, search: Any, bitmaps: Any, meter: Meter) -> None:
        super().__init__(search, meter)
        self.bitmaps = bitmaps
        ranks = cy.cast(cy.p_int, self.stack.push(4 * self.bitmaps.shape[0]))
        for rank in range(self.bitmaps.shape[0]):
            ranks[rank] = rank
        first, words = cy.address(self.bitmaps[0, 0]), self.bitmaps.shape[1]
        self.singles = Siblings(1, ranks, first, words, 1, self.max_size)

    def mine(self, first: cy.int, end: cy.int) -> None:
        with cy.nogil:
            for rank in range(end - 1, first - 1, -1):
                self.intersect(cy.address(self.singles), rank, self.stack)


@cy.final
@cy.cclass
class SparseEclat(_Eclat):
    """This Eclat miner starts on id lists, and changes to bitmaps where they are cheaper."""

    projector: Projector
    path: cy.int[32]

    def __init__(self, search: Any, id_lists: Any, meter: Meter) -> None:
        super().__init__(search, meter)
        self.projector = Projector(id_lists, meter)

    def mine(self, first: cy.int, end: cy.int) -> None:
        with cy.nogil:
            for rank in range(end - 1, first - 1, -1):
                self.deliver(rank + 1, rank, self.projector.holding(rank), 1, self.max_size)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def deliver(
        self, node: cy.int, item: cy.int, baskets: IdList, size: cy.int, room: cy.int
    ) -> cy.int:
        """Scan the baskets of the itemset at `node` for its frequent extensions, and recurse.

        The itemset has `size` items, and ends in `item`.
        """
        room = room_after(self, room, item)
        if room <= 0 or baskets.length < self.min_count:
            return 0
        visit(self, size)
        self.path[size - 1] = item
        depth = self.projector.stack.depth
        tally = cy.declare(Tally)
        self.projector.tally(baskets, item, self.min_count, cy.address(tally))
        first_node = self.add_children(node, cy.address(tally), size)
        if room > 1 and tally.length > 1:
            below = tally.items[tally.length - 1] + 1
            if _bitmaps_are_cheaper(baskets, tally):
                bitmaps = self.projector.bitmaps(baskets, below, tally.items, tally.length)
                words = words_for(baskets.length)
                children = Siblings(first_node, tally.items, bitmaps, words, size + 1, room)
                self.intersect_all(cy.address(children), tally.length, self.stack)
            else:
                lists = self.projector.id_lists(baskets, below, tally)
                for which in range(tally.length - 1, 0, -1):
                    self.deliver(
                        first_node + which, tally.items[which], lists[which], size + 1, room
                    )
        self.projector.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def add_children(self, node: cy.int, tally: cy.pointer[Tally], size: cy.int) -> cy.int:
        """Add a child of `node` for each item of `tally`, and return the first child's number.

        An item that conflicts with any item of the node's itemset gets no child, and is removed
        from `tally`.
        """
        kept: cy.int = 0
        first_node: cy.int = 0
        for index in range(tally.length):
            item, count = tally.items[index], tally.counts[index]
            allowed: cy.bint = True
            for step in range(size):
                allowed &= may_join(self, self.path[step], item)
            if allowed:
                tally.items[kept], tally.counts[kept] = item, count
                first_node = add_node(self, node, item, count) - kept
                kept += 1
        tally.length = kept
        return first_node


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def _bitmaps_are_cheaper(baskets: IdList, tally: Tally) -> cy.bint:
    """Return whether intersecting bitmaps of an itemset's extensions beats rescanning its baskets.

    The extensions are the items of `tally`. Both costs are rough estimates in nanoseconds.
    """
    deliveries: cy.double = 0
    for index in range(tally.length):
        deliveries += tally.counts[index]
    pairs = 0.5 * tally.length * tally.length
    scan = 8 + 0.25 * tally.scanned / baskets.length
    return pairs * (2 + words_for(baskets.length) / 8.0) < deliveries * scan
