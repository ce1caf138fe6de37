"""This kernel holds the loops that split, sort, copy and format packed byte strings.

String i is `data[bounds[i] : bounds[i + 1] - gap]`.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, first_byte, write_bytes
from cython.cimports.pg_assoc.core.runtime._sorting import Sorter
from cython.cimports.pg_assoc.core.runtime.native import lowest_bit, zero_bits


def split_at_zeros(data: cy.const[cy.uchar][::1], bounds: cy.longlong[::1]) -> None:
    """Fill `bounds` with the start of each string in `data`, where zero bytes separate strings.

    `bounds` must have one more entry than there are strings.
    """
    found: cy.longlong = 1
    last = bounds.shape[0] - 1
    bounds[0] = 0
    with cy.nogil:
        for block in range(data.shape[0] // 64):
            zeros = zero_bits(cy.address(data[64 * block]))
            while zeros:
                bounds[min(found, last)] = 64 * block + lowest_bit(zeros) + 1
                found += 1
                zeros &= zeros - 1
        for place in range(data.shape[0] // 64 * 64, data.shape[0]):
            bounds[min(found, last)] = place + 1
            # Adding the comparison avoids a branch.
            found += data[place] == 0
    bounds[last] = data.shape[0] + 1


@cy.final
@cy.cclass
class ByteOrder(Sorter):
    """A sorter that orders the indexes of strings by the strings' bytes."""

    data: cy.p_const_uchar
    bounds: cy.const[cy.longlong][::1]
    gap: cy.int
    # Each string's first eight bytes are kept as a number, because they settle most comparisons.
    prefixes: cy.ulonglong[::1]

    def arrange(self, strings: Any, indexes: cy.int[::1]) -> None:
        self.data, self.bounds, self.gap = first_byte(strings.data), strings.bounds, strings.gap
        self.prefixes = Buffer(self.meter, 8 * len(strings)).filled(0).array(np.uint64)
        for number in range(self.prefixes.shape[0]):
            if number & 65535 == 65535:
                self.meter.tick()
            start = self.bounds[number]
            for place in range(min(self.bounds[number + 1] - start - self.gap, 8)):
                byte: cy.ulonglong = self.data[start + place]
                self.prefixes[number] |= byte << (56 - 8 * place)
        if indexes.shape[0]:
            with cy.nogil:
                self.sort(cy.address(indexes[0]), indexes.shape[0])

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        if self.prefixes[a] != self.prefixes[b]:
            return self.prefixes[a] < self.prefixes[b]
        a_length = self.bounds[a + 1] - self.bounds[a] - self.gap
        b_length = self.bounds[b + 1] - self.bounds[b] - self.gap
        shared = min(a_length, b_length)
        order = memcmp(self.data + self.bounds[a], self.data + self.bounds[b], shared)
        return order < 0 or (order == 0 and a_length < b_length)


def put(strings: Any, indexes: Any, out: cy.uchar[::1], places: cy.longlong[::1]) -> None:
    """Copy a string for each row into `out` at `places[row]`, and advance that offset past it.

    `indexes` chooses the string of each row. If it is None, row i gets string i.
    """
    data = first_byte(strings.data)
    bounds: cy.const[cy.longlong][::1] = strings.bounds
    chosen: cy.const[cy.int][::1] = indexes
    gap: cy.int = strings.gap
    is_each: cy.bint = indexes is None
    with cy.nogil:
        for row in range(places.shape[0]):
            index = row if is_each else chosen[row]
            length = bounds[index + 1] - bounds[index] - gap
            if length:
                memcpy(cy.address(out[places[row]]), data + bounds[index], length)
                places[row] += length


def join_numbers(numbers: cy.const[cy.longlong][::1], separator: cy.uchar, meter: Meter) -> Any:
    """Return the bytes of the numbers in decimal, with `separator` between them."""
    digits = cy.declare(cy.uchar[24])
    out = Buffer(meter)
    for index in range(numbers.shape[0]):
        if index & 65535 == 65535:
            meter.tick()
        rest = cy.cast(cy.ulonglong, numbers[index])
        if numbers[index] < 0:
            rest = 0 - rest
        first: cy.int = 23
        digits[first] = separator
        while rest or first == 23:
            first -= 1
            digits[first] = 48 + rest % 10
            rest //= 10
        if numbers[index] < 0:
            first -= 1
            digits[first] = 45
        write_bytes(out, digits + first, 24 - first)
    out.size = max(out.size - 1, 0)
    return out.array(np.uint8)
