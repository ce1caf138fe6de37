"""This kernel picks the links, which are the pairs of items whose surprise is beyond chance."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.partners._surprise import Chance, customers_in
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend

Link = cy.struct(item=cy.int, other=cy.int, count=cy.int, customers=cy.int, surprise=cy.double)
# This is NumPy's name for the same layout. `ends` are the ranks of the two items.
LINK = np.dtype([("ends", "i4", 2), ("count", "i4"), ("customers", "i4"), ("surprise", "f8")])


def choose_links(
    chance: Chance,
    least_count: cy.int,
    least_surprise: cy.double,
    meter: Meter,
    rows: Any,
    chosen: Buffer,
) -> None:
    """Append a Link to `chosen` for each pair of items in `rows` that sells together beyond chance.

    The pair needs at least `least_count` customers, and a surprise score of `least_surprise`.
    """
    items: cy.const[cy.int][::1] = rows.items
    starts: cy.const[cy.int][::1] = rows.starts
    cells: cy.const[cy.int][:, ::1] = rows.cells
    with cy.nogil:
        for row in range(items.shape[0]):
            meter.tick()
            for cell in range(starts[row], starts[row + 1]):
                other, count = cells[cell, 0], cells[cell, 1]
                customers = customers_in(cy.address(cells[cell, 0]), cells.shape[1])
                if customers < least_count:
                    continue
                surprise = chance.surprise(items[row], other, count, customers)
                if surprise >= least_surprise:
                    link = cy.cast(cy.pointer[Link], extend(chosen, cy.sizeof(Link)))
                    link[0] = Link(items[row], other, count, customers, surprise)
