"""Dates that are kept as numbers, such as 20241231.

With the year first they sort as the dates do, but their differences are not spans of time. With the
year last they do not even sort. A column counts as such dates only if every value reads as one,
apart from the numbers that a warehouse keeps for an unknown date.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Longs, Mask, steps_of
from pg_assoc.core.runtime.budget import Budget

_DAYS_IN_MONTH = np.array([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0])
_EIGHT_DIGITS = 10**7
_UNKNOWN_DATES = (-2, -1, 0, 1, 999999, 99999999)


class DateNumbers(NamedTuple):
    """The times read as dates in this `format`, as PostgreSQL's to_date names it.

    Only if that `is_certain` are they taken for dates. Other lengths are too often plain numbers.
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
    """Return rising numbers without those at either end that may stand for an unknown date."""
    first = int(np.isin(numbers[: len(_UNKNOWN_DATES)], _UNKNOWN_DATES[:-2]).sum())
    return numbers[first : len(numbers) - int(numbers[-1] in _UNKNOWN_DATES[-2:])]


def with_year_first(numbers: Longs, has_unknown: bool, budget: Budget) -> DateNumbers | None:
    """Tell whether these rising numbers are dates whose differences are no spans of time."""
    tests: dict[str, Callable[[Longs], Mask]] = {
        "YYYYMMDD": _is_day,
        "YYYYMMDDHH24MI": _is_minute,
        "YYYYMMDDHH24MISS": lambda some: _is_minute(some // 100) & (some % 100 < 60),
    }
    # Within one year, months do subtract.
    if numbers[0] // 100 != numbers[-1] // 100:
        tests["YYYYMM"] = lambda some: _is_day(some * 100 + 1) & _is_recent(some // 100)
    for format, test in tests.items():
        if _all_pass(numbers, test, budget):
            return DateNumbers(format, int(numbers[-1]), format == "YYYYMMDD" and not has_unknown)
    return None


def check_year_last(numbers: Longs, is_padded: bool, budget: Budget) -> None:
    """Refuse rising numbers such as 31122023 and 12312023, which sort by their day or month.

    A number has lost the zero that 01012024 starts with, unless it `is_padded` text. So seven
    digits count too, if another time has eight. Shorter ones may well be no dates, and so only
    get a warning, where the dates would have another order.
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
            raise BadArgument(message, hint)
        # There are too few dates for this to take long.
        if (np.diff(as_days(numbers)) < 0).any():
            budget.warn(message, hint)
            return


def _day_number(year: Longs, month: Longs, day: Longs | int) -> Longs:
    """Return dates as YYYYMMDD, or 0 where a part has too many digits."""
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
    # The two ends settle it for most columns.
    if not test(numbers[[0, -1]]).all():
        return False
    return all(test(numbers[step]).all() for step in steps_of(len(numbers), budget))


def _is_day(numbers: Longs) -> Mask:
    return _is_date(numbers // 10**4, numbers // 100 % 100, numbers % 100)


def _is_minute(numbers: Longs) -> Mask:
    is_clock = (numbers // 100 % 100 < 24) & (numbers % 100 < 60)
    return _is_day(numbers // 10**4) & _is_recent(numbers // 10**8) & is_clock


def _is_recent(year: Longs) -> Mask:
    """Tell the years that data has, since ids such as 10015000 are no dates. 9999 means never."""
    is_recent: Mask = ((year >= 1900) & (year < 2100)) | (year == 9999)
    return is_recent


def _is_date(year: Longs, month: Longs, day: Longs) -> Mask:
    is_leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    days = _DAYS_IN_MONTH[month.clip(0, 13)] + (is_leap & (month == 2))
    is_date: Mask = (year >= 1000) & (year <= 9999) & (day >= 1) & (day <= days)
    return is_date
