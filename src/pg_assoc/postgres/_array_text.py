"""This kernel parses and writes PostgreSQL's text form of an array, such as `{a,"b c"}`."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcmp
from cython.cimports.pg_assoc.core.runtime._memory import (
    Buffer,
    Meter,
    extend,
    first_byte,
    write_bytes,
)

from pg_assoc.core.errors import LimitExceeded


def split_arrays(literals: Any, meter: Meter) -> tuple[Any, Any, Any, int]:
    """Parse the text of arrays, as PostgreSQL prints them, into their elements.

    An array of several dimensions is flattened. Return four values: where each array starts among
    the elements, the elements' bytes, the elements' bounds, and how many NULL elements were left
    out.
    """
    data = first_byte(literals.data)
    bounds: cy.const[cy.longlong][::1] = literals.bounds
    gap: cy.int = literals.gap
    starts = Buffer(meter, 4 * bounds.shape[0]).array(np.int32)
    ends: cy.int[::1] = starts
    text, marks = Buffer(meter, bounds[bounds.shape[0] - 1]), Buffer(meter)
    out = cy.cast(cy.p_uchar, text.block.data)
    size: cy.longlong = 0
    nulls: cy.longlong = 0
    place: cy.longlong
    cy.cast(cy.p_longlong, extend(marks, 8))[0] = 0
    ends[0] = 0
    for number in range(bounds.shape[0] - 1):
        place, end = bounds[number], bounds[number + 1] - gap
        # The opening brace may follow the array's bounds, such as [0:1]=.
        while place < end and data[place] != ord("{"):
            place += 1
        while place < end:
            if _is_punctuation(data[place]):
                place += 1
                continue
            if marks.size & 32767 == 0:
                meter.tick()
            first = size
            # Adding `is_quoted` to `place` steps over a quote without a branch.
            is_quoted: cy.bint = data[place] == ord('"')
            place += is_quoted
            while place < end and (
                data[place] != ord('"') if is_quoted else not _is_punctuation(data[place])
            ):
                if data[place] == ord("\\") and place + 1 < end:
                    place += 1
                out[size] = data[place]
                size += 1
                place += 1
            place += is_quoted
            if not is_quoted and size - first == 4 and memcmp(out + first, b"NULL", 4) == 0:
                size, nulls = first, nulls + 1
            else:
                cy.cast(cy.p_longlong, extend(marks, 8))[0] = size
        if marks.size // 8 > 2**30:
            raise LimitExceeded("the arrays hold more than a billion elements", "Use fewer rows.")
        ends[number + 1] = marks.size // 8 - 1
    text.size = size
    return starts, text.array(np.uint8), marks.array(np.int64), nulls


def join_array(strings: Any, indexes: cy.const[cy.int][::1], meter: Meter) -> Any:
    """Return the text of one array of the `strings` at `indexes`, with each element in quotes."""
    data = first_byte(strings.data)
    bounds: cy.const[cy.longlong][::1] = strings.bounds
    gap: cy.int = strings.gap
    text = Buffer(meter)
    write_bytes(text, b"{", 1)
    for place in range(indexes.shape[0]):
        if place & 1023 == 1023:
            meter.tick()
        if place:
            write_bytes(text, b",", 1)
        write_bytes(text, b'"', 1)
        for at in range(bounds[indexes[place]], bounds[indexes[place] + 1] - gap):
            if data[at] == ord('"') or data[at] == ord("\\"):
                write_bytes(text, b"\\", 1)
            write_bytes(text, data + at, 1)
        write_bytes(text, b'"', 1)
    write_bytes(text, b"}", 1)
    return text.array(np.uint8)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _is_punctuation(byte: cy.uchar) -> cy.bint:
    return byte == ord(",") or byte == ord("{") or byte == ord("}")
