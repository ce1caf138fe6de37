"""This kernel holds exact decimals of any length, in a form that can be summed without carrying.

A number is a row of integers. The column FLAGS marks the number as present, infinite or NaN. The
column SCALE holds its number of digits after the point. The columns from LIMBS on hold its limbs,
which are groups of nine digits, lowest first. Each limb has the number's sign. `point` is the
column of the limb that holds the units.

Fewer than 2**31 such rows can be summed column by column in 64 bits. The flags of a sum are the OR
of its terms' flags, so the two infinities together make NaN.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.stdio import snprintf
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, extend, first_byte

BASE = cy.declare(cy.longlong, 1_000_000_000)
POWERS = cy.declare(cy.int[9], [1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000])


def most_digits(texts: Any) -> tuple[int, int]:
    """Return the most digits that any of the texts has before its decimal point, and after it.

    A minus sign counts as a digit.
    """
    data = first_byte(texts.data)
    bounds: cy.const[cy.longlong][::1] = texts.bounds
    gap: cy.int = texts.gap
    before: cy.longlong = 1
    after: cy.longlong = 0
    for row in range(bounds.shape[0] - 1):
        length = bounds[row + 1] - bounds[row] - gap
        whole = _whole_length(data + bounds[row], length)
        before, after = max(before, whole), max(after, length - whole - 1)
    return before, after


def parse(texts: Any, point: cy.int, rows: cy.int[:, ::1]) -> None:
    """Parse decimal texts into `rows`, which must be filled with zeros beforehand.

    Each text is a numeric as PostgreSQL prints it, or is empty for NULL.
    """
    data = first_byte(texts.data)
    bounds: cy.const[cy.longlong][::1] = texts.bounds
    gap: cy.int = texts.gap
    for row in range(rows.shape[0]):
        text, length = data + bounds[row], bounds[row + 1] - bounds[row] - gap
        if not length:
            continue
        sign: cy.int = -1 if text[0] == ord("-") else 1
        if text[length - 1] == ord("N"):
            rows[row, FLAGS] = PRESENT | NOT_A_NUMBER
        elif text[length - 1] == ord("y"):
            rows[row, FLAGS] = PRESENT | (MINUS_INFINITY if sign < 0 else PLUS_INFINITY)
        else:
            whole = _whole_length(text, length)
            rows[row, FLAGS], rows[row, SCALE] = PRESENT, max(length - whole - 1, 0)
            place: cy.longlong
            for place in range(1 if sign < 0 else 0, length):
                if place != whole:
                    power: cy.longlong = 9 * point + whole - place - (place < whole)
                    rows[row, power // 9] += sign * (text[place] - 48) * POWERS[power % 9]


def reaches(number: cy.p_const_longlong, bound: cy.p_const_longlong, width: cy.int) -> cy.bint:
    """Return whether number >= bound, as in PostgreSQL: NaN reaches every bound, and NULL none."""
    if number[FLAGS] & NOT_A_NUMBER or not number[FLAGS] & PRESENT:
        return number[FLAGS] & PLUS_INFINITY != 0
    carry: cy.longlong = 0
    for limb in range(LIMBS, width):
        carry = _carry(number[limb] - bound[limb] + carry)
    return carry >= 0


def write(number: cy.p_longlong, width: cy.int, point: cy.int, out: Buffer) -> cy.int:
    """Append a number's text to `out`, with leading zeros and a comma after it.

    The call overwrites the digits that `number` holds.
    """
    room = 9 * width + 32
    text = cy.cast(cy.p_char, extend(out, room))
    length: cy.int
    if number[FLAGS] & NOT_A_NUMBER:
        is_nan: cy.bint = number[FLAGS] & NOT_A_NUMBER == NOT_A_NUMBER
        length = snprintf(text, room, "NaN") if is_nan else snprintf(text, room, "Infinity")
    else:
        text[0] = ord("+")
        _settle(number, width, 1)
        if number[width - 1] < 0:
            text[0] = ord("-")
            _settle(number, width, -1)
        length = 1 + snprintf(text + 1, room - 1, "%lld", number[width - 1])
        for limb in range(width - 2, LIMBS - 1, -1):
            if limb == point - 1:
                length += snprintf(text + length, room - length, ".")
            length += snprintf(text + length, room - length, "%09lld", number[limb])
        length -= 9 * (point - LIMBS) - number[SCALE]
    text[length] = ord(",")
    out.size -= room - length - 1
    return 0


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def _settle(number: cy.p_longlong, width: cy.int, sign: cy.int) -> cy.void:
    """Multiply a number by `sign`, and carry between its limbs, which are groups of nine digits.

    Afterwards only the top limb can be negative or have more than nine digits.
    """
    carry: cy.longlong = 0
    for limb in range(LIMBS, width):
        number[limb] = sign * number[limb] + carry
        if limb < width - 1:
            carry = _carry(number[limb])
            number[limb] -= carry * BASE


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _carry(limb: cy.longlong) -> cy.longlong:
    """Return the carry out of a group of nine digits, which is its value divided by 10**9.

    The carry is rounded down, although compiled division rounds to zero.
    """
    return limb // 1_000_000_000 - (limb % 1_000_000_000 < 0)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _whole_length(text: cy.p_const_uchar, length: cy.longlong) -> cy.longlong:
    """Return the number of characters before the decimal point, or all if the text has no point."""
    place: cy.longlong = 0
    while place < length and text[place] != ord("."):
        place += 1
    return place
