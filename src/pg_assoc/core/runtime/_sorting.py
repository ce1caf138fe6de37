"""This kernel holds a merge sort that can be cancelled, and a bit set that sorts small numbers."""

import cython as cy
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pg_assoc.core.runtime._memory import pop


class Sorter:
    """A stable merge sort of integers. A subclass defines the order by overriding `before`."""

    def __init__(self, meter: Meter) -> None:
        self.meter, self.stack = meter, Stack(meter)

    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        return a < b

    def sort(self, values: cy.p_int, length: cy.longlong) -> cy.int:
        if length < 2:
            return 0
        # Values that are already in order skip the merge loop, so check for a cancel here too.
        if length > 1024:
            self.meter.tick()
        half = length // 2
        self.sort(values, half)
        self.sort(values + half, length - half)
        if not self.before(values[half], values[half - 1]):
            return 0
        left = cy.cast(cy.p_int, self.stack.push(half * 4))
        memcpy(left, values, half * 4)
        taken: cy.longlong = 0
        right = half
        while taken < half:
            out = taken + right - half
            if out & 1023 == 1023:
                self.meter.tick()
            if right < length and self.before(values[right], left[taken]):
                values[out] = values[right]
                right += 1
            else:
                values[out] = left[taken]
                taken += 1
        pop(self.stack, 1)
        return 0


def open_set(numbers: cy.pointer[NumberSet], below: cy.int, stack: Stack) -> cy.int:
    """Set up an empty NumberSet for numbers less than `below`, in memory taken from `stack`."""
    words = below // 64 + 1
    numbers.summary_words = words // 64 + 1
    numbers.bits = cy.cast(cy.p_ulonglong, stack.push((words + numbers.summary_words) * 8))
    numbers.summary = numbers.bits + words
    memset(numbers.bits, 0, (words + numbers.summary_words) * 8)
    return 0
