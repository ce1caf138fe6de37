"""This module parses the texts of a time column, in each of the forms that are accepted.

A form is accepted only if the order of its values is certain. All the values of a column must have
the same form. Each value becomes a whole number of ticks, so no time is ever sorted as text.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date
from fractions import Fraction
from itertools import pairwise, takewhile
from typing import NamedTuple

from pg_assoc.core.baskets.amounts import Amounts, as_number, too_many_digits
from pg_assoc.core.errors import UnclearTimes
from pg_assoc.core.runtime.budget import Budget

SECONDS_PER_DAY = 86400
MICROSECOND = Fraction(1, 10**6)
_NANOSECONDS_PER_SECOND = 10**9
_NANOSECONDS_PER_DAY = SECONDS_PER_DAY * _NANOSECONDS_PER_SECOND
_EPOCH = date(1970, 1, 1).toordinal()
_MOST_DIGITS = 100
_HOW_TO_CONVERT = (
    "Convert the column to dates or numbers, as with to_date or to_timestamp in SQL, or to_datetime"
    " in pandas. Or write every value in one form: 2025-01-31 13:00, 2025-01, 2025-W03, 2025-Q1,"
    " 13:00, 9 or week 9."
)


class TextTimes(NamedTuple):
    """The parsed times of a column, as a whole number of `ticks` for each text.

    `tick` is the length of one tick. It is a plain number if `is_numbers` is true, and otherwise a
    number of seconds. It is None if the times have an order but no certain distance between them.
    """

    ticks: list[int]
    tick: Fraction | None
    is_numbers: bool


class _Reading(NamedTuple):
    """The time that was parsed from one text. Only readings of the same `form` can be compared.

    `tick` is the precision of the text. For a date or a time of day, `ticks` counts nanoseconds.
    """

    form: str
    ticks: int
    tick: Fraction


_NUMBER = "a number"
_LOCAL_DATE = "a date with no time zone"
_A_WEEK = "a week"
_ONE = Fraction(1)
_NANOSECOND = MICROSECOND / 1000
_DAY = Fraction(SECONDS_PER_DAY)
_WEEK = 7 * _DAY
# PostgreSQL counts a month as 30 days when it compares intervals, so '1 month' spans one _MONTH.
_MONTH = 30 * _DAY
_QUARTER = 90 * _DAY


def read_times(texts: Sequence[str], budget: Budget) -> TextTimes:
    """Parse the distinct texts of a time column, or raise an error with an offending text."""
    ticks: list[int] = []
    # An error shows the least text of each form, so that it does not depend on the order of rows.
    examples: dict[str | None, str] = {}
    tick, has_clocks = _ONE, False
    for text in budget.each(texts):
        reading = _read(text.strip())
        form = reading.form if reading else None
        examples[form] = min(text, examples.get(form, text))
        if reading:
            ticks.append(reading.ticks)
            tick = reading.tick
            has_clocks |= tick is _NANOSECOND
    _require_one_form(examples, budget)
    if _NUMBER in examples:
        return _numbers(texts, budget)
    if has_clocks:
        is_fine = any(each % 1000 for each in budget.each(ticks))
        return _in_ticks_of(_NANOSECOND if is_fine else MICROSECOND, ticks, budget)
    if _LOCAL_DATE in examples:
        return _in_ticks_of(_DAY, ticks, budget)
    if _A_WEEK in examples:
        return _weeks(ticks, budget)
    return TextTimes(ticks, tick, tick is _ONE)


def _require_one_form(examples: dict[str | None, str], budget: Budget) -> None:
    if None in examples:
        raise UnclearTimes(
            f'time_col holds the text "{examples[None]}", whose place in time is unclear',
            _HOW_TO_CONVERT,
        )
    if len(examples) > 1:
        first = min(budget.each(examples), key=examples.__getitem__)
        others = (form for form in budget.each(examples) if form != first)
        second = min(others, key=examples.__getitem__)
        raise UnclearTimes(
            f'time_col holds both "{examples[first]}" and "{examples[second]}",'
            " whose order in time is unclear",
            _HOW_TO_CONVERT,
            f"The first is {first}, and the second is {second}.",
        )


def _numbers(texts: Sequence[str], budget: Budget) -> TextTimes:
    units, scale = Amounts.of(texts, "time_col", budget, _MOST_DIGITS)
    if scale > _MOST_DIGITS:
        raise too_many_digits("time_col", _MOST_DIGITS)
    _warn_of_dates_with_a_point(texts, budget)
    return TextTimes(units, Fraction(1, 10**scale), True)


def _warn_of_dates_with_a_point(texts: Sequence[str], budget: Budget) -> None:
    """Warn if the numbers all read as months, such as 2024.9 and 2024.10, but sort otherwise."""
    for format, pattern in _MONTHS_WITH_A_POINT.items():
        found = [*takewhile(bool, (pattern.fullmatch(text.strip()) for text in budget.each(texts)))]
        if len(found) < len(texts):
            continue
        months = sorted({(int(m["year"]), int(m["month"]), float(m[0])) for m in found if m})
        if any(earlier[2] >= later[2] for earlier, later in pairwise(months)):
            budget.warn(
                f"time_col holds numbers such as {min(texts).strip()}, which read as months,"
                " and so do not sort by time",
                f"Cast the column, as with to_date(time::text, '{format}') in SQL,"
                " or to_datetime in pandas.",
            )


def _weeks(numbers: list[int], budget: Budget) -> TextTimes:
    """Convert year-and-week numbers such as 202503 into a running count of ISO 8601 weeks.

    Other calendars have a week 0, or a week 53 in any year. The order of such weeks is certain, but
    the distance between them is not. So if any week is not an ISO week, the result has no tick
    length.
    """
    try:
        mondays = [date.fromisocalendar(*divmod(each, 100), 1) for each in budget.each(numbers)]
    except ValueError:
        return TextTimes(numbers, None, False)
    return TextTimes([monday.toordinal() // 7 for monday in mondays], _WEEK, False)


def _in_ticks_of(tick: Fraction, nanoseconds: list[int], budget: Budget) -> TextTimes:
    size = int(tick / _NANOSECOND)
    return TextTimes([each // size for each in budget.each(nanoseconds)], tick, False)


def _read(text: str) -> _Reading | None:
    for pattern, read in _FORMS:
        if found := pattern.fullmatch(text):
            try:
                return read(found)
            except ValueError:
                return None
    if as_number(text) is None or _MONTH_POINT_YEAR.match(text):
        return None
    # A number's ticks depend on the decimal places of the other numbers, so they are found later.
    return _Reading(_NUMBER, 0, _ONE)


def _calendar_date(found: re.Match[str]) -> _Reading:
    day = date(int(found["year"]), int(found["month"]), int(found["day"]))
    midnight = (day.toordinal() - _EPOCH) * _NANOSECONDS_PER_DAY
    if found["hour"] is None:
        return _Reading(_LOCAL_DATE, midnight, _DAY)
    moment = midnight + _since_midnight(found)
    if found["zone"] is None:
        return _Reading(_LOCAL_DATE, moment, _NANOSECOND)
    minutes = 60 * int(found["zone_hour"] or 0) + int(found["zone_minute"] or 0)
    offset = (60 * minutes + int(found["zone_second"] or 0)) * _NANOSECONDS_PER_SECOND
    instant = moment + offset if found["zone"].startswith("-") else moment - offset
    return _Reading("a date with a time zone", instant, _NANOSECOND)


def _clock(found: re.Match[str]) -> _Reading:
    return _Reading("a time of day", _since_midnight(found), _NANOSECOND)


def _since_midnight(found: re.Match[str]) -> int:
    """Return the nanoseconds since midnight of a matched time of day."""
    seconds = 3600 * int(found["hour"]) + 60 * int(found["minute"] or 0) + int(found["second"] or 0)
    nanoseconds = seconds * _NANOSECONDS_PER_SECOND + int((found["fraction"] or "").ljust(9, "0"))
    if nanoseconds > _NANOSECONDS_PER_DAY:
        raise ValueError("the time is past 24:00")
    return nanoseconds


def _month(found: re.Match[str]) -> _Reading:
    return _Reading("a month", 12 * int(found["year"]) + int(found["month"]), _MONTH)


def _quarter(found: re.Match[str]) -> _Reading:
    return _Reading("a quarter", 4 * int(found["year"]) + int(found["quarter"]), _QUARTER)


def _week(found: re.Match[str]) -> _Reading:
    return _Reading(_A_WEEK, 100 * int(found["year"]) + int(found["week"]), _WEEK)


def _week_date(found: re.Match[str]) -> _Reading:
    day = date.fromisocalendar(int(found["year"]), int(found["week"]), int(found["day"]))
    return _Reading(_LOCAL_DATE, (day.toordinal() - _EPOCH) * _NANOSECONDS_PER_DAY, _DAY)


def _numbered_word(found: re.Match[str]) -> _Reading:
    """Read a time that is written as a word followed by a number, such as "week 9".

    Two such times can be compared only if they have the same word, ignoring case.
    """
    return _Reading(f'a number after "{found["word"].casefold()}"', int(found["number"]), _ONE)


_YEAR = r"(?P<year>[0-9]{4})"
_SIXTY = "[0-5][0-9]"
_HOUR = r"(?P<hour>[0-9]{1,2})"
_FRACTION = r"(?:[.,](?P<fraction>[0-9]{1,9}))?"
_PAST_THE_HOUR = rf":(?P<minute>{_SIXTY})(?::(?P<second>{_SIXTY}){_FRACTION})?"
_OFFSET = (
    rf"[-+](?P<zone_hour>[01][0-9])(?::?(?P<zone_minute>{_SIXTY})(?::(?P<zone_second>{_SIXTY}))?)?"
)
_ZONE = rf"(?:\s*(?P<zone>Z|UTC|GMT|{_OFFSET}))?"
_DATE = rf"{_YEAR}[-/.](?P<month>[0-9]{{1,2}})[-/.](?P<day>[0-9]{{1,2}})"
_COMPACT_DATE = rf"{_YEAR}(?P<month>[0-9]{{2}})(?P<day>[0-9]{{2}})"
_COMPACT_CLOCK = rf"(?P<hour>[0-9]{{2}})(?P<minute>{_SIXTY})(?:(?P<second>{_SIXTY}){_FRACTION})?"
_READERS: dict[str, Callable[[re.Match[str]], _Reading]] = {
    rf"{_DATE}(?:(?:T|\s+){_HOUR}(?:{_PAST_THE_HOUR})?{_ZONE})?": _calendar_date,
    rf"{_COMPACT_DATE}T{_COMPACT_CLOCK}{_ZONE}": _calendar_date,
    rf"{_YEAR}(?:[-/]|-?M)(?P<month>0?[1-9]|1[0-2])": _month,
    rf"{_YEAR}[-/ ]?Q(?P<quarter>[1-4])": _quarter,
    rf"{_YEAR}[-/ ]?W(?P<week>[0-4]?[0-9]|5[0-3])": _week,
    rf"{_YEAR}-W(?P<week>[0-9]{{2}})-(?P<day>[1-7])": _week_date,
    rf"{_HOUR}{_PAST_THE_HOUR}": _clock,
    rf"(?P<word>[^\W\d]+)\s*(?P<number>[0-9]{{1,{_MOST_DIGITS}}})": _numbered_word,
}
_FORMS = [(re.compile(pattern, re.IGNORECASE), read) for pattern, read in _READERS.items()]
# A text such as 01.2024 is refused, because as a number it would come before 12.2023.
_MONTH_POINT_YEAR = re.compile(r"[-+]?0\d+\.")
_RECENT_YEAR = "(?P<year>(19|20)[0-9]{2})"
_SHORT_MONTH = "(?P<month>[1-9]|1[0-2])"
_MONTHS_WITH_A_POINT = {
    "MM.YYYY": re.compile(rf"{_SHORT_MONTH}\.{_RECENT_YEAR}"),
    "YYYY.MM": re.compile(rf"{_RECENT_YEAR}\.{_SHORT_MONTH}"),
}
