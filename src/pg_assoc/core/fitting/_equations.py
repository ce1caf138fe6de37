"""These kernels set up and solve one small system of regression equations for each item.

An item's partners are the items that predict it. Its system has a row and a column for each
partner, in rising rank. A cell counts the baskets that hold two partners together. The matrix is
symmetric, so only the cells below its diagonal are kept, row after row. All the systems' cells lie
end to end in one array.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.itemsets._vertical import Projector, Tally
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack, pop
from cython.cimports.pg_assoc.core.runtime.pacing import paced


@cy.final
@cy.cclass
class CellCounter:
    """A cell counter lets one thread fill the matrices of the items' regression equations.

    It counts the given baskets that hold each pair of items, and adds that to the pair's cells.
    """

    meter: Meter
    projector: Projector
    # The count of each lower rank with the rank in hand. It is all zeros between ranks.
    together: cy.int[::1]

    def __init__(self, id_lists: Any, meter: Meter) -> None:
        self.meter, self.projector = meter, Projector(id_lists, meter)
        self.together = Buffer(meter, 4 * self.projector.ranks).filled(0).array(np.int32)

    def add_rows(self, systems: Any, first_rank: cy.int, end_rank: cy.int) -> None:
        """Add the baskets' pair counts to the regression matrices, in the rows of a range of items.

        The items' ranks run from `first_rank` up to `end_rank`. No other thread writes those rows.
        """
        starts: cy.const[cy.int][::1] = systems.partners.starts
        partners: cy.const[cy.int][::1] = systems.partners.items
        row_starts: cy.const[cy.int][::1] = systems.rows_of_rank.starts
        rows: cy.const[cy.int][::1] = systems.rows_of_rank.items
        system_of_row: cy.const[cy.int][::1] = systems.system_of_row
        cell_starts: cy.const[cy.longlong][::1] = systems.cell_starts
        cells: cy.int[::1] = systems.cells
        together, tally = self.together, cy.declare(Tally)
        steps: cy.longlong = 0
        with cy.nogil:
            for rank in range(first_rank, end_rank):
                if row_starts[rank] == row_starts[rank + 1]:
                    continue
                self.meter.tick()
                self.projector.tally(self.projector.holding(rank), rank, 1, cy.address(tally))
                for place in range(tally.length):
                    together[tally.items[place]] = tally.counts[place]
                for place in range(row_starts[rank], row_starts[rank + 1]):
                    system = system_of_row[rows[place]]
                    first = starts[system]
                    row: cy.longlong = rows[place] - first
                    first_cell = cell_starts[system] + row * (row - 1) // 2
                    for column in range(row):
                        cells[first_cell + column] += together[partners[first + column]]
                    steps = paced(self.meter, steps + row + 1)
                for place in range(tally.length):
                    together[tally.items[place]] = 0
                pop(self.projector.stack, 1)  # The tally is no longer needed.


def solve(
    systems: Any,
    diagonal: cy.const[cy.double][::1],
    values: cy.double[::1],
    meter: Meter,
    first_system: cy.int,
    end_system: cy.int,
) -> None:
    """Solve the systems of linear equations from `first_system` up to `end_system`.

    `values` holds their right-hand sides, which are replaced with the solutions. `diagonal` has
    each item's entry on the matrices' diagonals, indexed by the item's rank.
    """
    starts: cy.const[cy.int][::1] = systems.partners.starts
    partners: cy.const[cy.int][::1] = systems.partners.items
    cell_starts: cy.const[cy.longlong][::1] = systems.cell_starts
    cells: cy.const[cy.int][::1] = systems.cells
    stack = Stack(meter)
    with cy.nogil:
        for system in range(first_system, end_system):
            meter.tick()
            first, size = starts[system], starts[system + 1] - starts[system]
            if size == 0:
                continue
            matrix = cy.cast(cy.p_double, stack.push(4 * size * (size + 1)))
            cell = cell_starts[system]
            for row in range(size):
                entries = _row(matrix, row)
                for column in range(row):
                    entries[column] = cells[cell + column]
                entries[row] = diagonal[partners[first + row]]
                cell += row
            _eliminate(matrix, cy.address(values[first]), size)
            pop(stack, 1)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def _eliminate(matrix: cy.p_double, values: cy.p_double, size: cy.int) -> cy.void:
    """Solve one system of linear equations in place, by Gaussian elimination.

    The matrix is positive definite, so it needs no pivoting. The last rows go first. They are those
    of the rarest items, whose many zeros save work.
    """
    for last in range(size - 1, 0, -1):
        pivot_row = _row(matrix, last)
        for row in range(last):
            if pivot_row[row] != 0:
                factor = pivot_row[row] / pivot_row[last]
                entries = _row(matrix, row)
                for column in range(row + 1):
                    entries[column] -= factor * pivot_row[column]
                values[row] -= factor * values[last]
    for row in range(size):
        entries = _row(matrix, row)
        for column in range(row):
            values[row] -= entries[column] * values[column]
        values[row] /= entries[row]


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _row(matrix: cy.p_double, row: cy.int) -> cy.p_double:
    """Return the address of a row in a lower triangular matrix that is stored with its diagonal."""
    return matrix + row * (row + 1) // 2
