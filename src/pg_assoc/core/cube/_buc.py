"""This kernel is the recursion of BUC, which finds the cells of an iceberg cube.

A cell's rows are split by each later dimension in turn. The splitting stops where no subset of the
rows could reach the threshold.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pg_assoc.core.cube._decimals import (
    FLAGS,
    LIMBS,
    PASSES_ALONE,
    PRESENT,
    SCALE,
    reaches,
    write,
)
from cython.cimports.pg_assoc.core.runtime._memory import (
    Buffer,
    Meter,
    Quota,
    Stack,
    extend,
    first_int,
    pop,
)


@cy.final
@cy.cclass
class Cube:
    """This class searches for the cells of a cube whose count or sum reaches a threshold.

    `measures` holds the number to sum for each row. If it is None, the rows are counted instead.
    `bound` is the threshold. Both use the layout of numbers that _decimals.py describes.
    """

    meter: Meter
    cells: Quota
    stack: Stack
    columns: cy.pp_const_int
    dimensions: cy.int
    values: cy.longlong
    measures: cy.int[:, ::1]
    has_measures: cy.bint
    width: cy.int
    point: cy.int
    bound: cy.const[cy.longlong][::1]
    bound_is_positive: cy.bint
    total: cy.p_longlong
    gains: cy.p_longlong
    tally: cy.p_int
    path: cy.p_int
    members: Buffer
    starts: Buffer
    totals: Buffer
    total_bounds: Buffer

    def __init__(self, measures: Any, point: int, bound: Any, cells: Quota, meter: Meter) -> None:
        self.meter, self.cells, self.stack = meter, cells, Stack(meter)
        self.measures, self.has_measures = measures, measures is not None
        self.width, self.point, self.bound = len(bound), point, bound
        self.bound_is_positive = bound.min() >= 0 and bound.any()
        self.total = cy.cast(cy.p_longlong, self.stack.push(16 * self.width))
        self.gains = self.total + self.width
        self.members, self.starts = Buffer(meter), Buffer(meter, 8).filled(0)
        self.totals, self.total_bounds = Buffer(meter), Buffer(meter, 8).filled(0)

    def search(self, columns: list[Any], values: cy.int) -> tuple[Any, Any, Any, Any]:
        """Find the cells that reach the threshold, and return them as four arrays.

        Each column is a dimension, and holds a code below `values` for each row. The results are
        the cells' start offsets, their codes, the text of their totals, and that text's offsets.
        """
        self.dimensions, self.values = len(columns), values
        self.columns = cy.cast(cy.pp_const_int, self.stack.push(8 * self.dimensions))
        for dimension in range(self.dimensions):
            self.columns[dimension] = first_int(columns[dimension])
        self.path = cy.cast(cy.p_int, self.stack.push(4 * self.dimensions))
        tally: Buffer = Buffer(self.meter, 4 * self.values).filled(0)
        self.tally = cy.cast(cy.p_int, tally.block.data)
        length: cy.longlong = len(columns[0])
        rows = cy.cast(cy.p_int, self.stack.push(4 * length))
        with cy.nogil:
            for row in range(length):
                self.pace(row)
                rows[row] = row
                if self.has_measures:
                    self.add_up(rows + row, 1)
                    if self.passes(self.total):
                        self.measures[row, FLAGS] |= PASSES_ALONE
            for dimension in range(self.dimensions):
                self.split(rows, length, dimension, 0)
        cells = self.starts.array(np.int64), self.members.array(np.int32)
        return *cells, self.totals.array(np.uint8), self.total_bounds.array(np.int64)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def split(
        self, rows: cy.p_int, length: cy.longlong, dimension: cy.int, depth: cy.int
    ) -> cy.int:
        """Group the rows by one dimension, and visit each group as a cell.

        The grouping is a counting sort that touches only the codes that occur.
        """
        column, tally = self.columns[dimension], self.tally
        ordered = cy.cast(cy.p_int, self.stack.push(4 * length))
        codes = cy.cast(cy.p_int, self.stack.push(4 * min(length, self.values + 1)))
        found: cy.longlong = 0
        for place in range(length):
            self.pace(place)
            code = column[rows[place]]
            # Every code is written, and only a new one is kept, which avoids a branch.
            codes[found] = code
            found += tally[code] == 0
            tally[code] += 1
        starts = cy.cast(cy.p_int, self.stack.push(4 * (found + 1)))
        starts[0] = 0
        for run in range(found):
            self.pace(run + 1)
            starts[run + 1] = starts[run] + tally[codes[run]]
            tally[codes[run]] = starts[run]
        for place in range(length):
            self.pace(place)
            code = column[rows[place]]
            ordered[tally[code]] = rows[place]
            tally[code] += 1
        for run in range(found):
            self.pace(run + 1)
            tally[codes[run]] = 0
        for run in range(found):
            self.path[depth] = codes[run]
            self.visit(ordered + starts[run], starts[run + 1] - starts[run], dimension, depth + 1)
        pop(self.stack, 3)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def visit(self, rows: cy.p_int, length: cy.int, dimension: cy.int, depth: cy.int) -> cy.int:
        """Keep a cube's cell if its total reaches the threshold.

        Then split its rows by each later dimension, if some subset of them could reach it.
        """
        self.meter.tick()
        self.add_up(rows, length)
        # No subset of the rows sums to more than their positive values do. If no value is positive,
        # no subset sums to more than the greatest single value.
        is_promising: cy.bint = self.total[FLAGS] & PASSES_ALONE != 0 or (
            self.passes(self.gains) and (self.bound_is_positive or not self.has_measures)
        )
        if self.passes(self.total):
            self.keep(depth)
        if is_promising:
            for later in range(dimension + 1, self.dimensions):
                self.split(rows, length, later, depth)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def add_up(self, rows: cy.p_int, length: cy.int) -> cy.int:
        """Sum the rows' measures into `self.total`, and their positive ones into `self.gains`."""
        total, gains = self.total, self.gains
        memset(total, 0, 16 * self.width)
        gains[FLAGS] = PRESENT
        if not self.has_measures:
            total[FLAGS], total[LIMBS], gains[LIMBS] = PRESENT, length, length
            return 0
        for place in range(length):
            self.pace(place + 1)
            measure = cy.address(self.measures[rows[place], 0])
            total[FLAGS] |= measure[FLAGS]
            total[SCALE] = max(total[SCALE], measure[SCALE])
            for limb in range(LIMBS, self.width):
                total[limb] += measure[limb]
                gains[limb] += max(measure[limb], 0)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def keep(self, depth: cy.int) -> cy.int:
        """Append the current cell's codes and its total to the results."""
        self.cells.spend(1)
        memcpy(extend(self.members, 4 * depth), self.path, 4 * depth)
        cy.cast(cy.p_longlong, extend(self.starts, 8))[0] = self.members.size // 4
        write(self.total, self.width, self.point, self.totals)
        cy.cast(cy.p_longlong, extend(self.total_bounds, 8))[0] = self.totals.size
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def passes(self, number: cy.p_longlong) -> cy.bint:
        return reaches(number, cy.address(self.bound[0]), self.width)

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(-1)
    def pace(self, step: cy.int) -> cy.int:
        """Check for a cancel once in every 1024 steps."""
        return self.meter.tick() if step & 1023 == 0 else 0
