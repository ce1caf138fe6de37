"""Reads the text of an interval as PostgreSQL does, for a host that has no server to ask.

The forms are those of its manual, under "Interval Input": numbers with units, such as
'1 month 2 days 03:00', and ISO 8601, such as 'P1M2DT3H'. Lengths are as PostgreSQL compares them,
with 24 hours in a day and 30 days in a month.
"""

import math
import re
from fractions import Fraction

from pg_assoc.core.baskets.time_texts import MICROSECOND, SECONDS_PER_DAY

_SECOND = 10**6
_MINUTE, _HOUR, _DAY = 60 * _SECOND, 3600 * _SECOND, SECONDS_PER_DAY * _SECOND
_WEEK, _MONTH, _YEAR = 7 * _DAY, 30 * _DAY, 360 * _DAY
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

# Some numbers, each by the length of its unit in microseconds.
_Parts = list[tuple[int, Fraction]]


def seconds_of(interval: str) -> Fraction | None:
    """Return the length of an interval, or None if the text is no interval."""
    text, sign = interval.strip().lower(), 1
    if text.endswith(" ago"):
        text, sign = text.removesuffix(" ago"), -1
    parts = _iso_parts(interval) if interval.startswith("P") else _worded_parts(text)
    if parts is None:
        return None
    return sign * sum(_microseconds(*part) for part in parts) * MICROSECOND


def _microseconds(unit: int, number: Fraction) -> int:
    """Round years to whole months, and any other unit to microseconds with a half going to 0."""
    if unit >= _YEAR:
        return round(number * unit / _MONTH) * _MONTH
    size = math.ceil(abs(number) * unit - Fraction(1, 2))
    return -size if number < 0 else size


def _worded_parts(text: str) -> _Parts | None:
    fields, end = [], 0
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
    """Return a part for each unit that the field takes up, since no unit may come twice."""
    smaller = [(1000, Fraction(0)), (1, Fraction(0))]
    if clock := field["clock"]:
        numbers = [*map(Fraction, clock.split(":"))]
        if len(numbers) == 2:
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
    """Read the date or the time of an ISO interval: 1Y2M3D, 0001-02-03 or 00010203."""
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
