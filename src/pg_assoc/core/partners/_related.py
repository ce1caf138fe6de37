"""This kernel picks, for each item, the few items that are most strongly related to it."""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.partners._surprise import Chance, customers_in
from cython.cimports.pg_assoc.core.rules._measures import excess_of
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend
from cython.cimports.pg_assoc.core.runtime._sorting import Sorter
from cython.cimports.pg_assoc.core.runtime.native import int128

MEASURES = ("confidence", "lift", "leverage", "cosine", "surprise")


@cy.final
@cy.cclass
class BestPartners(Sorter):
    """This class picks each item's `k` most related items, by a measure such as confidence or lift.

    Its arrays of items are indexed by rank. `roles` has the three masks of `Question.roles`, which
    apply the constraints on items. `chance` gives the pairs' expected counts, and is passed only
    for the measure "surprise".
    """

    counts: cy.const[cy.int][::1]
    code_of: cy.const[cy.int][::1]
    roles: cy.const[cy.uchar][:, ::1]
    cells: cy.const[cy.int][:, ::1]
    total: cy.int
    least: cy.int
    measure: cy.int
    k: cy.int
    item: cy.int
    chance: Chance
    surprises: cy.p_double

    def __init__(
        self, search: Any, roles: Any, k: cy.int, measure: str, chance: Chance | None, meter: Meter
    ) -> None:
        super().__init__(meter)
        self.chance = chance
        self.counts, self.code_of, self.roles = search.counts, search.code_of, roles
        self.total, self.least = search.baskets, search.min_count
        self.k, self.measure = min(k, search.ranks), MEASURES.index(measure)

    def choose(self, rows: Any, chosen: Buffer) -> None:
        """Append four numbers to `chosen` for each of the best k partners of each item in `rows`.

        A partner is an item that shares baskets with the item. The numbers are the item, the
        partner's position from 1, the partner and the pair's count.
        """
        items: cy.const[cy.int][::1] = rows.items
        starts: cy.const[cy.int][::1] = rows.starts
        self.cells = rows.cells
        with cy.nogil:
            best = cy.cast(cy.p_int, self.stack.push(8 * cy.cast(cy.longlong, self.k)))
            if self.chance is not None:
                self.surprises = cy.cast(cy.p_double, self.stack.push(8 * self.cells.shape[0]))
            for row in range(items.shape[0]):
                self.meter.tick()
                self.item = items[row]
                for place in range(self.fill(best, starts[row], starts[row + 1])):
                    out = cy.cast(cy.p_int, extend(chosen, 16))
                    out[0], out[1] = self.item, place + 1
                    out[2], out[3] = self.cells[best[place], 0], self.cells[best[place], 1]
            self.stack.depth = 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def fill(self, best: cy.p_int, first: cy.int, end: cy.int) -> cy.int:
        """Put the indexes of one item's best k pairs into `best`, in order, and return how many.

        The item's pairs are self.cells[first:end]. Whenever 2k pairs have been gathered, the better
        half is kept. The worst pair of that half then sets a bar that rejects most later pairs with
        one comparison.
        """
        length: cy.int = 0
        bar: cy.int = -1
        for cell in range(first, end):
            if not self.is_allowed(cell):
                continue
            if self.surprises:
                customers = customers_in(cy.address(self.cells[cell, 0]), self.cells.shape[1])
                self.surprises[cell] = self.chance.surprise(
                    self.item, self.cells[cell, 0], self.cells[cell, 1], customers
                )
            if bar < 0 or self.before(cell, bar):
                best[length] = cell
                length += 1
                if length == 2 * self.k:
                    self.sort(best, length)
                    length, bar = self.k, best[self.k - 1]
        self.sort(best, length)
        return min(length, self.k)

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def is_allowed(self, cell: cy.int) -> cy.bint:
        """Return whether the pair of items at `cell` is frequent and meets the item constraints."""
        partner = self.cells[cell, 0]
        return (
            self.cells[cell, 1] >= self.least
            and partner != self.item
            and self.roles[1, partner]
            and (self.roles[2, self.item] or self.roles[2, partner])
        )

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        """Return whether the pair of items at index `a` ranks before the pair at index `b`.

        Pairs are compared by the chosen measure, then by count, and then by the other item's label.
        """
        if self.surprises:
            if self.surprises[a] != self.surprises[b]:
                return self.surprises[a] > self.surprises[b]
        else:
            lead, other_lead = self.weight(a, b), self.weight(b, a)
            if lead != other_lead:
                return lead > other_lead
        if self.cells[a, 1] != self.cells[b, 1]:
            return self.cells[a, 1] > self.cells[b, 1]
        return self.code_of[self.cells[a, 0]] < self.code_of[self.cells[b, 0]]

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def weight(self, cell: cy.int, rival: cy.int) -> int128:
        """Return a pair's measure, such as lift, as an integer to compare exactly with a rival's.

        `cell` and `rival` are the indexes of two pairs that share an item. The integer is the
        numerator over a denominator that the two pairs share. Factors that are equal for both pairs
        are left out, and the cosine is squared.
        """
        both: cy.longlong = self.cells[cell, 1]
        if self.measure == 0:
            return both
        if self.measure == 2:
            partner = self.cells[cell, 0]
            return excess_of(both, self.counts[self.item], self.counts[partner], self.total)
        scaled = cy.cast(int128, both * self.counts[self.cells[rival, 0]])
        return scaled if self.measure == 1 else scaled * both
