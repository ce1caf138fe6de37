"""This module parses the text of an interval as PostgreSQL does, for use without a server.

It accepts the forms under "Interval Input" in PostgreSQL's manual: numbers with units, such as
'1 month 2 days 03:00', and ISO 8601, such as 'P1M2DT3H'. A day has 24 hours and a month has 30
days, as they do when PostgreSQL compares intervals.
"""

import math
import re
from fractions import Fraction

from pg_assoc.core.baskets.time_texts import MICROSECOND, SECONDS_PER_DAY

_SECOND = 10**6
_MINUTE = 60 * _SECOND
_HOUR = 3600 * _SECOND
_DAY = SECONDS_PER_DAY * _SECOND
_WEEK = 7 * _DAY
_MONTH = 30 * _DAY
_YEAR = 360 * _DAY
_NAMES = {
    1: "us usec usecs usecond useconds microsecond microseconds",
    1000: "ms msec msecs msecond mseconds millisecond milliseconds",
    _SECOND: "s sec secs second seconds",
    _MINUTE: "m min mins minute minutes",
    _HOUR: "h hr hrs hour hours",
    _DAY: "d day days",
    _WEEK: "w week weeks",
    _MONTH: "mon mons month months",
    _YEAR: "y yr yrs year years",
    10 * _YEAR: "dec decs decade decades",
    100 * _YEAR: "c cent century centuries",
    1000 * _YEAR: "mil mils millennium millennia",
}
_UNITS = {name: unit for unit, names in _NAMES.items() for name in names.split()}
_ISO_DATE = {"Y": _YEAR, "M": _MONTH, "D": _DAY, "W": _WEEK}
_ISO_TIME = {"H": _HOUR, "M": _MINUTE, "S": _SECOND}

_NUMBER = r"(?:\d{1,18}(?:\.\d{0,18})?|\.\d{1,18})(?![\d.])"
_FIELD = re.compile(
    rf"""[\s,@]* (?: (?P<sign>[-+]) \s* (?=\d) )? (?:
        (?P<clock>\d{{1,18}} : (?:\d\d? :)? {_NUMBER})
        | (?P<years>\d{{1,9}}) - (?P<months>\d\d?) (?!\d)
        | (?P<number>{_NUMBER}) \s* (?P<unit>[a-z]*)
    ) [\s,]*""",
    re.VERBOSE | re.ASCII,
)

# Each part of an interval is a pair: a unit's length in microseconds, and a number of those units.
_Parts = list[tuple[int, Fraction]]


def seconds_of(interval: str) -> Fraction | None:
    """Return the length of an interval in seconds, or None if the text is not an interval."""
    text = interval.strip().lower()
    sign = 1
    if text.endswith(" ago"):
        text = text.removesuffix(" ago")
        sign = -1
    parts = _iso_parts(interval) if interval.startswith("P") else _worded_parts(text)
    if parts is None:
        return None
    return sign * sum(_microseconds(*part) for part in parts) * MICROSECOND


def _microseconds(unit: int, number: Fraction) -> int:
    """Return the length of `number` units in whole microseconds.

    Years and longer units are rounded to whole months. Any other unit is rounded to the nearest
    microsecond, and a half is rounded toward zero.
    """
    if unit >= _YEAR:
        return round(number * unit / _MONTH) * _MONTH
    size = math.ceil(abs(number) * unit - Fraction(1, 2))
    return -size if number < 0 else size


def _worded_parts(text: str) -> _Parts | None:
    """Parse an interval such as '1 month 03:00' into (unit, number) pairs, or None if invalid."""
    fields = []
    end = 0
    while field := _FIELD.match(text, end):
        fields.append(field)
        end = field.end()
    if not fields or end < len(text):
        return None
    parts: _Parts = []
    # A number with no unit is seconds at the end, and days before a clock or hours.
    implied: int | None = _SECOND
    for field in reversed(fields):
        if (own := _parts_of(field, implied)) is None:
            return None
        parts += ((unit, -number if field["sign"] == "-" else number) for unit, number in own)
        implied = _DAY if own[0][0] == _HOUR else None
    units = [unit for unit, _ in parts]
    return parts if len(set(units)) == len(units) else None


def _parts_of(field: re.Match[str], implied: int | None) -> _Parts | None:
    """Return the (unit, number) pairs in one field of an interval, or None if it is invalid.

    A number with no unit takes the unit `implied`. A clock time or a fraction of a second also gets
    zero milliseconds and microseconds, so that the caller refuses a second use of those units.
    """
    smaller = [(1000, Fraction(0)), (1, Fraction(0))]
    if clock := field["clock"]:
        numbers = [*map(Fraction, clock.split(":"))]
        if len(numbers) == 2:
            # Two numbers are hours and minutes, or minutes and seconds if there is a fraction.
            numbers.insert(0 if "." in clock else 2, Fraction(0))
        if numbers[1] >= 60 or numbers[2] >= 61:
            return None
        return [*zip((_HOUR, _MINUTE, _SECOND), numbers, strict=True), *smaller]
    if field["years"]:
        years, months = int(field["years"]), int(field["months"])
        return [(_MONTH, Fraction(12 * years + months))] if months < 12 else None
    unit = _UNITS.get(field["unit"]) if field["unit"] else implied
    if unit is None:
        return None
    number = Fraction(field["number"])
    return [(unit, number), *smaller] if unit == _SECOND and number % 1 else [(unit, number)]


def _iso_parts(text: str) -> _Parts | None:
    date, _, time = text.removeprefix("P").partition("T")
    of_date = _iso_half(date, _ISO_DATE, "-", r"(\d{4})(\d\d)(\d\d)")
    of_time = _iso_half(time, _ISO_TIME, ":", r"(\d\d)(\d\d)(\d\d)")
    return None if text == "P" or of_date is None or of_time is None else of_date + of_time


def _iso_half(text: str, units: dict[str, int], separator: str, compact: str) -> _Parts | None:
    """Parse the date half or the time half of an ISO interval, or return None if it is invalid.

    A half has one of three forms, such as 1Y2M3D, 0001-02-03 or 00010203.
    """
    lettered = rf"(-?{_NUMBER})([{''.join(units)}])"
    if re.fullmatch(f"(?:{lettered})*", text):
        return [(units[letter], Fraction(number)) for number, letter in re.findall(lettered, text)]
    if found := re.fullmatch(compact, text):
        numbers = list(found.groups())
    elif re.fullmatch(rf"{_NUMBER}(?:{separator}{_NUMBER}){{0,2}}", text):
        numbers = text.split(separator)
    else:
        return None
    return list(zip(units.values(), map(Fraction, numbers), strict=False))
