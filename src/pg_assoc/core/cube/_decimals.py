"""Exact decimals of any length, in a form that adds up without carrying.

A number is a row: FLAGS, SCALE (its digits after the point), and from LIMBS on its digits in
groups of nine, lowest first, each with the number's sign. `point` is the column of the units.
Fewer than 2**31 such rows can be summed column by column in 64 bits. The flags of a sum are the OR
of its terms', so the two infinities make NaN.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.stdio import snprintf
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, extend, first_byte

BASE = cy.declare(cy.longlong, 1_000_000_000)
POWERS = cy.declare(cy.int[9], [1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000])


def most_digits(texts: Any) -> tuple[int, int]:
    """Before the point and after it, give or take a sign."""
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
    """Texts as PostgreSQL prints a numeric, or empty for NULL. `rows` come zeroed."""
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
    """Number >= bound, as PostgreSQL has it: NaN is above every number, and NULL is not."""
    if number[FLAGS] & NOT_A_NUMBER or not number[FLAGS] & PRESENT:
        return number[FLAGS] & PLUS_INFINITY != 0
    carry: cy.longlong = 0
    for limb in range(LIMBS, width):
        carry = _carry(number[limb] - bound[limb] + carry)
    return carry >= 0


def write(number: cy.p_longlong, width: cy.int, point: cy.int, out: Buffer) -> cy.int:
    """Appends its text, with leading zeros, and a comma. It spends `number`."""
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
    """Multiplies by `sign`, and carries until only the top limb can be negative or large."""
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
    """Compiled division rounds towards zero, and a carry must round down."""
    return limb // 1_000_000_000 - (limb % 1_000_000_000 < 0)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _whole_length(text: cy.p_const_uchar, length: cy.longlong) -> cy.longlong:
    place: cy.longlong = 0
    while place < length and text[place] != ord("."):
        place += 1
    return place
