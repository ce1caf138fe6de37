"""Reads and writes PostgreSQL's text form of an array."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.math import fabs, frexp, isinf, isnan
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.pg_assoc.core.runtime._memory import (
    Buffer,
    Meter,
    extend,
    first_byte,
    write_bytes,
)

from pg_assoc.core.errors import LimitExceeded


def split_arrays(literals: Any, meter: Meter) -> tuple[Any, Any, Any, int]:
    """Takes apart what array_out printed, of any dimensions.

    Returns where each array starts among the elements, the elements' bytes and bounds, and how
    many NULL elements were left out.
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
        while place < end and data[place] != ord("{"):  # Bounds such as [0:1]= come first.
            place += 1
        while place < end:
            if _is_punctuation(data[place]):
                place += 1
                continue
            if marks.size & 32767 == 0:
                meter.tick()
            first = size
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


def join_arrays(
    strings: Any,
    starts: cy.const[cy.int][::1],
    indexes: cy.const[cy.int][::1],
    are_elements: cy.bint,
    meter: Meter,
) -> Any:
    """Each list of these strings as an array, with commas between. A negative index is NULL.

    Arrays that `are_elements` of another are in quotes, so all within them is escaped once more.
    """
    data = first_byte(strings.data)
    bounds: cy.const[cy.longlong][::1] = strings.bounds
    gap: cy.int = strings.gap
    text = Buffer(meter)
    out: cy.p_uchar
    for number in range(starts.shape[0] - 1):
        write_bytes(text, b",", number > 0)
        write_bytes(text, b'"', are_elements)
        write_bytes(text, b"{", 1)
        for place in range(starts[number], starts[number + 1]):
            if place & 1023 == 1023:
                meter.tick()
            write_bytes(text, b",", place > starts[number])
            if indexes[place] < 0:
                write_bytes(text, b"NULL", 4)
                continue
            first = data + bounds[indexes[place]]
            length = bounds[indexes[place] + 1] - bounds[indexes[place]] - gap
            if not _needs_quotes(first, length):
                write_bytes(text, first, length)
                continue
            out = cy.cast(cy.p_uchar, extend(text, 4 * length + 4))
            out = _put(out, ord('"'), are_elements)
            for offset in range(length):
                if _is_escaped(first[offset]):
                    out = _put(out, ord("\\"), are_elements)
                out = _put(out, first[offset], are_elements)
            out = _put(out, ord('"'), are_elements)
            text.size = cy.cast(cy.p_char, out) - text.block.data
        write_bytes(text, b'}"', 1 + are_elements)
    return text.array(np.uint8)


def join_floats(numbers: cy.const[cy.double][:], meter: Meter) -> Any:
    """In hexadecimal, which is exact, and far cheaper to write than decimals."""
    text = Buffer(meter)
    for index in range(numbers.shape[0]):
        if index & 16383 == 16383:
            meter.tick()
        write_bytes(text, b",", index > 0)
        if isnan(numbers[index]):
            write_bytes(text, b"NULL", 4)
            continue
        write_bytes(text, b"-", numbers[index] < 0)
        if isinf(numbers[index]):
            write_bytes(text, b"inf", 3)
        else:
            _write_hexadecimal(text, fabs(numbers[index]))
    return text.array(np.uint8)


@cy.cfunc
def _write_hexadecimal(text: Buffer, number: cy.double) -> cy.int:
    """A 53-bit whole number and a power of two. printf's %a takes several times as long."""
    digits: cy.p_const_char = b"0123456789abcdef"
    power = cy.declare(cy.int)
    whole = cy.cast(cy.ulonglong, frexp(number, cy.address(power)) * 2.0**53)
    power -= 53
    out = cy.cast(cy.p_uchar, extend(text, 22))
    memcpy(out, b"0x00000000000000p-0000" if power < 0 else b"0x00000000000000p+0000", 22)
    for place in range(15, 1, -1):
        out[place], whole = digits[whole & 15], whole >> 4
    power = abs(power)
    for place in range(21, 17, -1):
        out[place], power = digits[power % 10], power // 10
    return 0


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _needs_quotes(first: cy.p_const_uchar, length: cy.longlong) -> cy.bint:
    for offset in range(length):
        if (
            first[offset] <= ord(" ")
            or _is_punctuation(first[offset])
            or _is_escaped(first[offset])
        ):
            return True
    return length == 0 or (length == 4 and first[0] | 32 == ord("n"))  # It may be NULL.


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _put(out: cy.p_uchar, byte: cy.uchar, is_in_quotes: cy.bint) -> cy.p_uchar:
    if is_in_quotes and _is_escaped(byte):
        out[0] = ord("\\")
        out += 1
    out[0] = byte
    return out + 1


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _is_escaped(byte: cy.uchar) -> cy.bint:
    return byte == ord('"') or byte == ord("\\")


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _is_punctuation(byte: cy.uchar) -> cy.bint:
    return byte == ord(",") or byte == ord("{") or byte == ord("}")
