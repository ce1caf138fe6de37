"""This kernel counts each item's partners, which are the items that share a basket with it."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.itemsets._vertical import Projector, Tally
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend, pop


@cy.final
@cy.cclass
class RowCounter:
    """A row counter counts how often given items share a basket with each other item.

    It reads one part of the baskets. If `lower_only` is true, it pairs an item only with the items
    of a lower rank.
    """

    meter: Meter
    projector: Projector
    lower_only: cy.bint

    def __init__(self, id_lists: Any, lower_only: bool, meter: Meter) -> None:
        self.meter, self.projector, self.lower_only = meter, Projector(id_lists, meter), lower_only

    def added_to(self, earlier: Any, least: cy.int, most_cells: cy.longlong) -> tuple[Any, Any]:
        """Add the pair counts of this part of the baskets to `earlier`, which has a row per item.

        Return the summed rows as the `starts` and `cells` of a PairRows, with a cell for each pair.
        A pair whose count in this part is below `least` is not added. The result ends early, with
        the first row that takes the number of cells above `most_cells`.
        """
        items: cy.const[cy.int][::1] = earlier.items
        old_starts: cy.const[cy.int][::1] = earlier.starts
        old: cy.const[cy.int][:, ::1] = earlier.cells
        starts: Buffer = Buffer(self.meter, 4).filled(0)
        tally = cy.declare(Tally)
        cells: Buffer = Buffer(self.meter)
        with cy.nogil:
            for row in range(items.shape[0]):
                self.meter.tick()
                baskets = self.projector.holding(items[row])
                below = items[row] if self.lower_only else self.projector.ranks
                self.projector.tally(baskets, below, least, cy.address(tally))
                _merge(old, old_starts[row], old_starts[row + 1], tally, cells)
                pop(self.projector.stack, 1)  # This frees the tally.
                cy.cast(cy.p_int, extend(starts, 4))[0] = cells.size // 8
                if cells.size // 8 > most_cells:
                    break
        return starts.array(np.int32), cells.array(np.int32).reshape(-1, 2)


@cy.cfunc
@cy.nogil
@cy.exceptval(-1)
def _merge(
    old: cy.const[cy.int][:, ::1], place: cy.int, end: cy.int, tally: Tally, cells: Buffer
) -> cy.int:
    """Merge an item's earlier pair counts, old[place:end], with its new ones in `tally`.

    The result is appended to `cells`. Both inputs are sorted by the pair's other item. A pair that
    is in both gets the sum of its two counts.
    """
    out = cy.cast(cy.p_int, extend(cells, 8 * cy.cast(cy.longlong, end - place + tally.length)))
    new: cy.int = 0
    while place < end or new < tally.length:
        is_old: cy.bint = new == tally.length or (place < end and old[place, 0] <= tally.items[new])
        out[0], out[1] = old[place, 0] if is_old else tally.items[new], 0
        if is_old:
            out[1] = old[place, 1]
            place += 1
        if new < tally.length and tally.items[new] == out[0]:
            out[1] += tally.counts[new]
            new += 1
        out += 2
    cells.size = cy.cast(cy.p_char, out) - cells.block.data
    return 0
