"""This kernel counts the distinct customers behind each pair of items.

It reads ranked baskets in which the customers have the lowest ranks, so that a basket starts with
its customer if it has one. When each customer's baskets are next to each other, a pair needs to
remember only the last customer that it has seen.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack, extend, first_int
from cython.cimports.pg_assoc.core.runtime._sorting import NumberSet, add_number, drain, open_set
from cython.cimports.pg_assoc.core.runtime.native import prefetch
from cython.cimports.pg_assoc.core.runtime.pacing import paced

# A scan prefetches the basket that is this many places ahead.
AHEAD = cy.declare(cy.int, 12)
NOBODY = cy.declare(cy.int, 0)
# `last` is one more than the rank of the last customer who was counted, or else NOBODY.
Cell = cy.struct(partner=cy.int, count=cy.int, customers=cy.int, last=cy.int)


def in_customer_order(
    ranked: cy.const[cy.int][::1], ranks: cy.int, customers: cy.int, meter: Meter
) -> tuple[Any, Any]:
    """Sort ranked baskets by customer. Return them, and where each customer's baskets start.

    The baskets with no customer come last, as those of one more customer.
    """
    starts = Buffer(meter, 4 * (cy.cast(cy.longlong, customers) + 3)).filled(0).array(np.int32)
    places: cy.int[::1] = starts
    in_order = Buffer(meter, 4 * ranked.shape[0]).array(np.int32)
    out: cy.int[::1] = in_order
    first: cy.int = 0
    with cy.nogil:
        for place in range(ranked.shape[0]):
            if place & 65535 == 0:
                meter.tick()
            if ranked[place] == ranks:
                places[min(ranked[first], customers) + 2] += place + 1 - first
                first = place + 1
        for customer in range(customers + 1):
            places[customer + 2] += places[customer + 1]
        first = 0
        for place in range(ranked.shape[0]):
            if place & 65535 == 0:
                meter.tick()
            if ranked[place] == ranks:
                end = cy.address(places[min(ranked[first], customers) + 1])
                memcpy(cy.address(out[end[0]]), cy.address(ranked[first]), 4 * (place + 1 - first))
                end[0] += place + 1 - first
                first = place + 1
    return in_order, starts[: customers + 2]


@cy.final
@cy.cclass
class CustomerRowCounter:
    """This class counts the baskets and the distinct customers that each pair of items shares.

    The baskets must be in customer order, within a part and from one part to the next. A basket
    with no customer counts as one more customer. The ranks below `customers` are those of
    customers. In other respects, the class works like a RowCounter.
    """

    meter: Meter
    stack: Stack
    arrays: object
    ranked: cy.p_const_int
    ids: cy.p_const_int
    id_starts: cy.const[cy.int][::1]
    ranks: cy.int
    customers: cy.int
    lower_only: cy.bint
    # These hold the row that is being counted: a cell for each rank, and the ranks that were seen.
    row: cy.pointer[Cell]
    seen: NumberSet
    partners: cy.p_int

    def __init__(self, id_lists: Any, customers: int, lower_only: bool, meter: Meter) -> None:
        self.meter, self.stack, self.arrays = meter, Stack(meter), id_lists
        self.ranked, self.ids = first_int(id_lists.ranked), first_int(id_lists.ids)
        self.id_starts, self.customers, self.lower_only = id_lists.starts, customers, lower_only
        self.ranks = self.id_starts.shape[0] - 1
        size: cy.longlong = cy.sizeof(Cell) * cy.cast(cy.longlong, self.ranks)
        self.row = cy.cast(cy.pointer[Cell], memset(self.stack.push(size), 0, size))
        self.partners = cy.cast(cy.p_int, self.stack.push(4 * cy.cast(cy.longlong, self.ranks)))
        open_set(cy.address(self.seen), self.ranks, self.stack)

    def added_to(self, earlier: Any, least: cy.int, most_cells: cy.longlong) -> tuple[Any, Any]:
        """Add the pair counts of this part of the baskets to `earlier`, which has a row per item.

        Return the summed rows as the `starts` and `cells` of a PairRows, with a cell for each pair.
        A pair whose count is below `least` is dropped. The result ends early, with the first row
        that takes the number of cells above `most_cells`.
        """
        items: cy.const[cy.int][::1] = earlier.items
        old_starts: cy.const[cy.int][::1] = earlier.starts
        old = cy.cast(cy.pointer[Cell], first_int(earlier.cells.reshape(-1)))
        starts: Buffer = Buffer(self.meter, 4).filled(0)
        cells: Buffer = Buffer(self.meter)
        with cy.nogil:
            for number in range(items.shape[0]):
                self.meter.tick()
                for cell in range(old_starts[number], old_starts[number + 1]):
                    self.row[old[cell].partner] = old[cell]
                    add_number(cy.address(self.seen), old[cell].partner)
                self.tally(items[number])
                self.move_row(least, cells)
                length: cy.longlong = cells.size // cy.sizeof(Cell)
                cy.cast(cy.p_int, extend(starts, 4))[0] = length
                if length > most_cells:
                    break
        return starts.array(np.int32), cells.array(np.int32).reshape(-1, 4)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def tally(self, item: cy.int) -> cy.int:
        """Count the baskets and customers that `item` shares with each item, into `self.row`."""
        below = item if self.lower_only else self.ranks
        row, end = self.row, self.id_starts[item + 1]
        steps: cy.longlong = 0
        for index in range(self.id_starts[item], end):
            prefetch(self.ranked + self.ids[min(index + AHEAD, end - 1)])
            entry = self.ranked + self.ids[index]
            customer = NOBODY
            if entry[0] < self.customers:
                customer = entry[0] + 1
                entry += 1
            while entry[0] < below:
                cell = row + entry[0]
                if not cell.count:
                    add_number(cy.address(self.seen), entry[0])
                cell.count += 1
                # Adding the comparisons avoids a branch in this hot loop.
                cell.customers += (customer == NOBODY) | (customer != cell.last)
                cell.last = customer
                entry += 1
            steps = paced(self.meter, steps + (entry - self.ranked) - self.ids[index] + 1)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def move_row(self, least: cy.int, cells: Buffer) -> cy.int:
        """Append to `cells` the current item's pair counts that reach `least`, and reset all."""
        for number in range(drain(cy.address(self.seen), self.partners)):
            cell = self.row + self.partners[number]
            if cell.count >= least:
                cell.partner = self.partners[number]
                cy.cast(cy.pointer[Cell], extend(cells, cy.sizeof(Cell)))[0] = cell[0]
            cell[0] = Cell(0, 0, 0, NOBODY)
        return 0
