"""This module detects dates that are stored as numbers, such as 20241231.

If the year comes first, the numbers sort as the dates do, but their differences are not spans of
time. If the year comes last, the numbers do not even sort correctly. A column counts as such dates
only if every value reads as a date. The placeholders that data warehouses use for an unknown date
are ignored.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.errors import UnclearTimes
from pg_assoc.core.runtime.arrays import Longs, Mask, steps_of
from pg_assoc.core.runtime.budget import Budget

_DAYS_IN_MONTH = np.array([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0])
_EIGHT_DIGITS = 10**7
_UNKNOWN_DATES = (-2, -1, 0, 1, 999999, 99999999)


class DateNumbers(NamedTuple):
    """A finding that the numbers in a time column all read as dates.

    `format` is the date format, as PostgreSQL's `to_date` spells it. The numbers are treated as
    dates only if `is_certain` is true. That takes eight digits, because values of other lengths are
    too often plain numbers.
    """

    format: str
    example: int
    is_certain: bool

    @property
    def hint(self) -> str:
        function = "to_timestamp" if "HH" in self.format else "to_date"
        return (
            f"Cast the column, as with {function}(time::text, '{self.format}') in SQL,"
            " or to_datetime in pandas."
        )


def known(numbers: Longs) -> Longs:
    """Return sorted numbers without the unknown-date placeholders, such as 0, at either end."""
    first = int(np.isin(numbers[: len(_UNKNOWN_DATES)], _UNKNOWN_DATES[:-2]).sum())
    end = len(numbers) - 1 if numbers[-1] in _UNKNOWN_DATES[-2:] else len(numbers)
    return numbers[first:end]


def with_year_first(numbers: Longs, has_unknown: bool, budget: Budget) -> DateNumbers | None:
    """Detect sorted numbers that all read as dates with the year first, such as 20241231.

    The differences between such numbers are not spans of time. Return the format that fits them, or
    None if none fits.
    """
    tests: dict[str, Callable[[Longs], Mask]] = {
        "YYYYMMDD": _is_day,
        "YYYYMMDDHH24MI": _is_minute,
        "YYYYMMDDHH24MISS": lambda some: _is_minute(some // 100) & (some % 100 < 60),
    }
    # Within a single year, subtracting YYYYMM numbers does give the number of months between them.
    if numbers[0] // 100 != numbers[-1] // 100:
        tests["YYYYMM"] = lambda some: _is_day(some * 100 + 1) & _is_recent(some // 100)
    for format, test in tests.items():
        if _all_pass(numbers, test, budget):
            is_certain = format == "YYYYMMDD" and not has_unknown
            return DateNumbers(format, example=int(numbers[-1]), is_certain=is_certain)
    return None


def check_year_last(numbers: Longs, is_padded: bool, budget: Budget) -> None:
    """Refuse or warn of sorted numbers that all read as dates with the year last.

    Numbers such as 31122023 and 12312023 sort by their day or month, not by time. Dates of eight
    digits raise an error. A date such as 01012024 loses its leading zero as a number. So seven
    digits count too, if another value has eight or if the values were zero-padded text
    (`is_padded`).

    Shorter numbers may well not be dates. They only get a warning, and only if reading them as
    dates would change their order.
    """
    for format, as_days in _YEAR_LAST.items():
        if not _all_pass(numbers, partial(_is_recent_day, as_days), budget):
            continue
        width = len(format)
        message = (
            f"time_col holds numbers such as {numbers[-1]:0{width}}, which read as dates with the"
            " year last, and so do not sort by time"
        )
        hint = (
            f"Cast the column, as with to_date(lpad(time::text, {width}, '0'), '{format}') in SQL,"
            " or to_datetime in pandas. If they are no dates, subtract the least from each."
        )
        if width == 8 and (is_padded or numbers[-1] >= _EIGHT_DIGITS):
            raise UnclearTimes(message, hint)
        # This step needs no way to cancel, because there are only so many distinct dates.
        if (np.diff(as_days(numbers)) < 0).any():
            budget.warn(message, hint)
            return


def _day_number(year: Longs, month: Longs, day: Longs | int) -> Longs:
    """Return dates as YYYYMMDD numbers, or 0 where the month or the day has too many digits."""
    return np.where((month < 100) & (day < 100), year * 10**4 + month * 100 + day, 0)


_YEAR_LAST: dict[str, Callable[[Longs], Longs]] = {
    "DDMMYYYY": lambda some: _day_number(some % 10**4, some // 10**4 % 100, some // 10**6),
    "MMDDYYYY": lambda some: _day_number(some % 10**4, some // 10**6, some // 10**4 % 100),
    "MMYYYY": lambda some: _day_number(some % 10**4, some // 10**4, 1),
    "DDMMYY": lambda some: _day_number(2000 + some % 100, some // 100 % 100, some // 10**4),
    "MMDDYY": lambda some: _day_number(2000 + some % 100, some // 10**4, some // 100 % 100),
}


def _is_recent_day(as_days: Callable[[Longs], Longs], numbers: Longs) -> Mask:
    days = as_days(numbers)
    return _is_day(days) & _is_recent(days // 10**4)


def _all_pass(numbers: Longs, test: Callable[[Longs], Mask], budget: Budget) -> bool:
    # Most columns already fail on their first or last number.
    if not test(numbers[[0, -1]]).all():
        return False
    return all(test(numbers[step]).all() for step in steps_of(len(numbers), budget))


def _is_day(numbers: Longs) -> Mask:
    return _is_date(numbers // 10**4, numbers // 100 % 100, numbers % 100)


def _is_minute(numbers: Longs) -> Mask:
    is_clock = (numbers // 100 % 100 < 24) & (numbers % 100 < 60)
    return _is_day(numbers // 10**4) & _is_recent(numbers // 10**8) & is_clock


def _is_recent(year: Longs) -> Mask:
    """Return which years are plausible in real data: 1900 to 2099, and 9999 for "never".

    The range keeps ids such as 10015000 from being read as dates.
    """
    is_recent: Mask = ((year >= 1900) & (year < 2100)) | (year == 9999)
    return is_recent


def _is_date(year: Longs, month: Longs, day: Longs) -> Mask:
    is_leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    days = np.where(is_leap & (month == 2), 29, _DAYS_IN_MONTH[month.clip(0, 13)])
    is_date: Mask = (year >= 1000) & (year <= 9999) & (day >= 1) & (day <= days)
    return is_date
