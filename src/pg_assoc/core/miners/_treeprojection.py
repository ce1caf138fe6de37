"""This kernel mines itemsets by tree projection. treeprojection.py describes the method.

A node's projection is stored as a list of basket ids. A scan of those baskets skips the items that
do not extend the node.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.string import memset
from cython.cimports.pg_assoc.core.itemsets._collector import Collector, may_join, room_after, visit
from cython.cimports.pg_assoc.core.itemsets._tree import add_node
from cython.cimports.pg_assoc.core.itemsets._vertical import IdList, Projector, Tally
from cython.cimports.pg_assoc.core.runtime._memory import Meter
from cython.cimports.pg_assoc.core.runtime.pacing import paced


@cy.final
@cy.cclass
class TreeProjection(Collector):
    projector: Projector

    def __init__(self, search: Any, id_lists: Any, meter: Meter) -> None:
        super().__init__(search, meter)
        self.projector = Projector(id_lists, meter)

    def mine(self, first: cy.int, end: cy.int) -> None:
        """Mine the frequent itemsets whose highest rank is in range(first, end).

        The root's matrix of pairs is counted a row at a time, so that threads can share the work.
        """
        row = cy.declare(Tally)
        with cy.nogil:
            for rank in range(end - 1, first - 1, -1):
                depth, baskets = self.projector.stack.depth, self.projector.holding(rank)
                self.projector.tally(baskets, rank, self.min_count, cy.address(row))
                self.extend(rank + 1, rank, baskets, row, 1, self.max_size)
                self.projector.stack.depth = depth

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def extend(
        self, node: cy.int, item: cy.int, baskets: IdList, row: Tally, size: cy.int, room: cy.int
    ) -> cy.int:
        """Add the frequent extensions of the itemset at `node` to the itemset tree, and recurse.

        The itemset ends in `item`. `row` is its row of the parent's matrix of pairs, which holds
        the count of each extension.
        """
        room = room_after(self, room, item)
        if room <= 0:
            return 0
        visit(self, size)
        depth = self.projector.stack.depth
        items = cy.cast(cy.p_int, self.projector.stack.push(8 * row.length))
        extensions = Tally(items=items, counts=items + row.length, length=0, scanned=0)
        first_node: cy.int = 0
        for index in range(row.length):
            other, count = row.items[index], row.counts[index]
            if count >= self.min_count and may_join(self, item, other):
                items[extensions.length], extensions.counts[extensions.length] = other, count
                first_node = add_node(self, node, other, count) - extensions.length
                extensions.length += 1
        if room > 1 and extensions.length > 1:
            cells = _row(extensions.length) + extensions.length + 1
            matrix = cy.cast(cy.p_int, self.projector.stack.push(4 * cells))
            self.count_pairs(baskets, extensions, matrix)
            lists = self.projector.id_lists(baskets, items[extensions.length - 1] + 1, extensions)
            for which in range(extensions.length - 1, 0, -1):
                row = Tally(items=items, counts=matrix + _row(which), length=which, scanned=0)
                self.extend(first_node + which, items[which], lists[which], row, size + 1, room)
        self.projector.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def count_pairs(self, baskets: IdList, extensions: Tally, matrix: cy.p_int) -> cy.int:
        """Count every pair of `extensions` in `baskets`, into the triangular `matrix`.

        `matrix` must have room after its cells for one projected basket.
        """
        cells, slot_of = _row(extensions.length), self.projector.slot_of
        steps: cy.longlong = 0
        for higher in range(1, extensions.length):
            memset(matrix + _row(higher), 0, 4 * cy.cast(cy.longlong, higher))
            steps = paced(self.meter, steps + higher)
        projected, last = matrix + cells, extensions.items[extensions.length - 1]
        for slot in range(extensions.length):
            slot_of[extensions.items[slot]] = slot + 1
        for index in range(baskets.length):
            entry = self.projector.ranked + baskets.ids[index]
            length: cy.int = 0
            while entry[0] <= last:
                projected[length] = slot_of[entry[0]] - 1
                # Adding the comparison skips an item that is no extension without a branch.
                length += projected[length] >= 0
                entry += 1
            steps = paced(
                self.meter, steps + (entry - self.projector.ranked) - baskets.ids[index] + 1
            )
            for higher in range(1, length):
                steps = paced(self.meter, steps + higher)
                counts = matrix + _row(projected[higher])
                for lower in range(higher):
                    counts[projected[lower]] += 1
        for slot in range(extensions.length):
            slot_of[extensions.items[slot]] = 0
        return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _row(slot: cy.longlong) -> cy.longlong:
    """Return the position where the row of `slot` starts in a triangular matrix."""
    return slot * (slot - 1) // 2
