"""This kernel builds text, text[] and jsonb values in the binary form that PostgreSQL stores.

That form is the same in every release. Each value starts at a multiple of four bytes, with a header
of four bytes that holds its size.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend, first_byte

_TEXT_OID = cy.declare(cy.int, 25)
# A jsonb array has an entry for each element, which holds the element's kind and length. Every 32nd
# entry holds the offset of the element's end instead of its length.
_IS_ARRAY, _IS_CONTAINER = cy.declare(cy.uint, 0x40000000), cy.declare(cy.uint, 0x50000000)
_HAS_OFFSET = cy.declare(cy.uint, 0x80000000)


@cy.final
@cy.cclass
class DatumWriter:
    """This writer turns each row's list of strings into one value in PostgreSQL's stored form.

    `texts`, `arrays` and `events` each write one row for each entry of `offsets`, starting at row
    `first`. They fill `offsets` with the position of each row's value in the bytes that they
    return. The next call overwrites those bytes.
    """

    out: Buffer
    data: cy.p_const_uchar
    bounds: cy.const[cy.longlong][::1]
    gap: cy.int
    starts: cy.const[cy.int][::1]
    items: cy.const[cy.int][:]

    def __init__(self, strings: Any, lists: Any, meter: Meter) -> None:
        self.data, self.bounds, self.gap = first_byte(strings.data), strings.bounds, strings.gap
        self.starts, self.items, self.out = lists.starts, lists.items, Buffer(meter)

    def add_sizes(self, sizes: cy.longlong[::1]) -> None:
        """Add the approximate bytes of each row's value to `sizes`. A negative item means NULL."""
        for row in range(sizes.shape[0]):
            for place in range(self.starts[row], self.starts[row + 1]):
                sizes[row] += 8 + (self.length(place) if self.items[place] >= 0 else 0)

    def texts(self, first: cy.int, offsets: cy.longlong[:]) -> Any:
        """Write the one string of each row from `first` as a text value, and return the bytes."""
        self.out.size = 0
        for row in range(offsets.shape[0]):
            offsets[row] = self.out.size
            if self.items[self.starts[first + row]] >= 0:
                self.add_text(self.starts[first + row])
        return np.frombuffer(self.out, np.uint8)

    def arrays(self, first: cy.int, offsets: cy.longlong[:]) -> Any:
        """Write the list of each row from `first` as a text[] value, and return the bytes."""
        self.out.size = 0
        for row in range(offsets.shape[0]):
            offsets[row] = self.out.size
            self.add_array(self.starts[first + row], self.starts[first + row + 1])
        return np.frombuffer(self.out, np.uint8)

    def events(self, first: cy.int, offsets: cy.longlong[:], opens: cy.const[cy.uchar][:]) -> Any:
        """Write the list of each row from `first` as a jsonb array of events, and return the bytes.

        An event is itself an array of strings. `opens` marks the first string of each event.
        """
        self.out.size = 0
        for row in range(offsets.shape[0]):
            place: cy.int = self.starts[first + row]
            end, count = self.starts[first + row + 1], cy.declare(cy.int, 0)
            for entry in range(place, end):
                count += opens[entry]
            start = offsets[row] = self.out.size
            cy.cast(cy.p_uint, extend(self.out, 8 + 4 * count))[1] = _IS_ARRAY | count
            for event in range(count):
                begun, stop = self.out.size, cy.declare(cy.int, place + 1)
                while stop < end and not opens[stop]:
                    stop += 1
                self.add_event(place, stop)
                self.end_element(start + 4, count, event, begun, _IS_CONTAINER)
                place = stop
            self.word(start)[0] = (self.out.size - start) << 2
            self.pad()
        return np.frombuffer(self.out, np.uint8)

    # The methods below are `nogil` only to keep reference counting out of them.
    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def add_array(self, first: cy.int, end: cy.int) -> cy.int:
        start = self.out.size
        # After the size, the header holds the number of dimensions, a zero for no NULLs, the
        # element type, the length and the lower bound. An empty array has no dimensions, and lacks
        # the last two.
        header = cy.cast(cy.p_int, extend(self.out, 24 if end > first else 16))
        header[1], header[2], header[3] = end > first, 0, _TEXT_OID
        if end > first:
            header[4], header[5] = end - first, 1
        for place in range(first, end):
            self.add_text(place)
        self.word(start)[0] = (self.out.size - start) << 2
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def add_event(self, first: cy.int, end: cy.int) -> cy.int:
        self.pad()
        start = self.out.size
        cy.cast(cy.p_uint, extend(self.out, 4 + 4 * (end - first)))[0] = _IS_ARRAY | (end - first)
        for place in range(first, end):
            begun, length = self.out.size, self.length(place)
            memcpy(extend(self.out, length), self.data + self.bounds[self.items[place]], length)
            self.end_element(start, end - first, place - first, begun, 0)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def end_element(
        self, array: cy.longlong, count: cy.int, number: cy.int, begun: cy.longlong, kind: cy.uint
    ) -> cy.int:
        """Record the length or end offset of a jsonb array's newest element in the array's header.

        The element runs from `begun` to the end of the output. It is at index `number` of the
        `count` in the array at the offset `array`.
        """
        entries = self.word(array + 4)
        if number % 32 == 0:
            entries[number] = kind | _HAS_OFFSET | (self.out.size - array - 4 - 4 * count)
        else:
            entries[number] = kind | (self.out.size - begun)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(-1)
    def add_text(self, place: cy.int) -> cy.int:
        length = self.length(place)
        words = cy.cast(cy.p_uint, extend(self.out, (length + 7) & ~3))
        words[(length + 3) >> 2] = 0
        words[0] = (length + 4) << 2
        memcpy(words + 1, self.data + self.bounds[self.items[place]], length)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def pad(self) -> cy.int:
        while self.out.size & 3:
            cy.cast(cy.p_char, extend(self.out, 1))[0] = 0
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def length(self, place: cy.int) -> cy.longlong:
        return self.bounds[self.items[place] + 1] - self.bounds[self.items[place]] - self.gap

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def word(self, offset: cy.longlong) -> cy.p_uint:
        return cy.cast(cy.p_uint, self.out.block.data + offset)
