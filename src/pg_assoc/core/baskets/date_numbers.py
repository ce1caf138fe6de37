"""Dates that are kept as numbers, such as 20241231.

With the year first they sort as the dates do, but their differences are not spans of time. With the
year last they do not even sort. A column counts as such dates only if every value reads as one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Longs, Mask, steps_of
from pg_assoc.core.runtime.budget import Budget

_DAYS_IN_MONTH = np.array([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0])
_EIGHT_DIGITS = 10**7


class DateNumbers(NamedTuple):
    """Every time reads as a date in this `format`, as PostgreSQL's to_date names it."""

    format: str
    example: int

    @property
    def is_certain(self) -> bool:
        """Whether the numbers are taken for dates. Other lengths are too often plain numbers."""
        return self.format == "YYYYMMDD"

    @property
    def hint(self) -> str:
        function = "to_timestamp" if "HH" in self.format else "to_date"
        return (
            f"Cast the column, as with {function}(time::text, '{self.format}') in SQL,"
            " or to_datetime in pandas."
        )


def with_year_first(numbers: Longs, budget: Budget) -> DateNumbers | None:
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
            return DateNumbers(format, int(numbers[-1]))
    return None


def refuse_year_last(numbers: Longs, is_padded: bool, budget: Budget) -> None:
    """Refuse rising numbers such as 31122023 and 12312023, which sort by their day or month.

    A number has lost the zero that 01012024 starts with, unless it `is_padded` text. So seven
    digits count too, if another time has eight.
    """
    if numbers[-1] < _EIGHT_DIGITS and not is_padded:
        return
    tests: dict[str, Callable[[Longs], Mask]] = {
        "DDMMYYYY": lambda some: _is_recent_date(some % 10**4, some // 10**4 % 100, some // 10**6),
        "MMDDYYYY": lambda some: _is_recent_date(some % 10**4, some // 10**6, some // 10**4 % 100),
    }
    for format, test in tests.items():
        if _all_pass(numbers, test, budget):
            raise BadArgument(
                f"time_col holds numbers such as {numbers[-1]:08}, which read as dates with the"
                " year last, and so do not sort by time",
                f"Cast the column, as with to_date(lpad(time::text, 8, '0'), '{format}') in SQL,"
                " or to_datetime in pandas. If they are no dates, subtract the least from each.",
            )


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


def _is_recent_date(year: Longs, month: Longs, day: Longs) -> Mask:
    return _is_date(year, month, day) & _is_recent(year)


def _is_recent(year: Longs) -> Mask:
    """Tell the years that data has, since ids such as 10015000 are no dates. 9999 means never."""
    is_recent: Mask = ((year >= 1900) & (year < 2100)) | (year == 9999)
    return is_recent


def _is_date(year: Longs, month: Longs, day: Longs) -> Mask:
    is_leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    days = _DAYS_IN_MONTH[month.clip(0, 13)] + (is_leap & (month == 2))
    is_date: Mask = (year >= 1000) & (year <= 9999) & (day >= 1) & (day <= days)
    return is_date
