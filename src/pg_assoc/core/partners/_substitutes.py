"""This kernel picks the pairs of items that share fewer baskets than chance predicts."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack, extend
from cython.cimports.pg_assoc.core.runtime._sorting import NumberSet, add_number, drain, open_set


@cy.final
@cy.cclass
class Shortfalls:
    """This class finds items with a common parent that share fewer baskets than chance predicts.

    The arrays of items are indexed by rank. `parents` lists each item's parents, and `children`
    lists each parent's ranks in ascending order. A pair is tested only if its expected count
    reaches `least_expected`. `tested` is the number of pairs tested so far.
    """

    meter: Meter
    counts: cy.const[cy.int][::1]
    rank_at: cy.const[cy.int][::1]
    place_of: cy.const[cy.int][::1]
    parent_starts: cy.const[cy.int][::1]
    parents: cy.const[cy.int][::1]
    child_starts: cy.const[cy.int][::1]
    children: cy.const[cy.int][::1]
    total: cy.longlong
    least_expected: cy.double
    tested = cy.declare(cy.longlong, visibility="readonly")

    def __init__(self, siblings: Any, least_expected: float, meter: Meter) -> None:
        search, self.rank_at, self.place_of, parents, children = siblings
        self.meter, self.counts, self.total = meter, search.counts, search.baskets
        self.parent_starts, self.parents = parents.starts, parents.items
        self.child_starts, self.children = children.starts, children.items
        self.least_expected = least_expected

    def choose(self, rows: Any, chosen: Buffer) -> None:
        """Append three numbers to `chosen` for each pair whose count is below its expected value.

        The numbers are the row's item, an item that is later in byte order, and the pair's count.
        """
        items: cy.const[cy.int][::1] = rows.items
        starts: cy.const[cy.int][::1] = rows.starts
        cells: cy.const[cy.int][:, ::1] = rows.cells
        ranks: cy.longlong = self.counts.shape[0]
        stack = Stack(self.meter)
        both: cy.int[::1] = Buffer(self.meter, 4 * ranks).filled(0).array(np.int32)
        places, rivals = cy.cast(cy.p_int, stack.push(4 * ranks)), cy.declare(NumberSet)
        open_set(cy.address(rivals), ranks, stack)
        with cy.nogil:
            for row in range(items.shape[0]):
                self.meter.tick()
                item = items[row]
                for cell in range(starts[row], starts[row + 1]):
                    both[cells[cell, 0]] = cells[cell, 1]
                self.add_rivals(item, cy.address(rivals))
                length = drain(cy.address(rivals), places)
                self.tested += length
                for number in range(length):
                    other = self.rank_at[places[number]]
                    if both[other] * self.total < self.product(item, other):
                        out = cy.cast(cy.p_int, extend(chosen, 12))
                        out[0], out[1], out[2] = item, other, both[other]
                for cell in range(starts[row], starts[row + 1]):
                    both[cells[cell, 0]] = 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def add_rivals(self, item: cy.int, rivals: cy.pointer[NumberSet]) -> cy.void:
        """Add to `rivals` each item that shares a parent with `item` and follows it in byte order.

        Items are added as their positions in that order. An item is left out if the pair's expected
        count is below `least_expected`. A parent's children come in order of falling count, so the
        first one that fails this test ends the scan of them.
        """
        for edge in range(self.parent_starts[item], self.parent_starts[item + 1]):
            parent = self.parents[edge]
            for member in range(self.child_starts[parent], self.child_starts[parent + 1]):
                other = self.children[member]
                if cy.cast(cy.double, self.product(item, other)) / self.total < self.least_expected:
                    break
                if self.place_of[other] > self.place_of[item]:
                    add_number(rivals, self.place_of[other])

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def product(self, item: cy.int, other: cy.int) -> cy.longlong:
        return cy.cast(cy.longlong, self.counts[item]) * self.counts[other]
