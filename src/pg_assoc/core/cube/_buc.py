"""The recursion of BUC, which finds the cells of an iceberg cube.

A cell's rows are split by each later dimension, but only while some part of them could still reach
the threshold.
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
    """Each column holds a code below `values` for each row. With no `measures`, rows are counted.

    `bound` is the threshold in the form of the measures, which kernels/decimals.py describes.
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
        """The cells' starts and codes, and their totals' text and bounds."""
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
        """A counting sort that touches only the codes that occur, and a visit to each run."""
        column, tally = self.columns[dimension], self.tally
        ordered = cy.cast(cy.p_int, self.stack.push(4 * length))
        codes = cy.cast(cy.p_int, self.stack.push(4 * min(length, self.values + 1)))
        found: cy.longlong = 0
        for place in range(length):
            self.pace(place)
            code = column[rows[place]]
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
        self.meter.tick()
        self.add_up(rows, length)
        # No part sums to more than the positive values, or, if there are none, the greatest one.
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
        return self.meter.tick() if step & 1023 == 0 else 0
