"""The distinct values of a time column: their order, and how far apart they are."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets.amounts import Amounts, as_number
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, order_of, starts_a_run
from pg_assoc.core.runtime.budget import Budget

SECONDS_PER_DAY = 86400
MICROSECOND = Fraction(1, 10**6)
_MOST_DIGITS = 100
_NAMES = """january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday"""
_NAMED = "|".join(f"{name[:3]}({name[3:]})?" for name in _NAMES.split())
# Dates and times that do not sort as text: with the year last, with names, or of twelve hours.
_LOCAL = re.compile(rf"(?i)^\s*\d\d?[-/. ]\d\d?[-/. ]\d\d|\b({_NAMED})\b|\d\s*[ap]m\b")
_YEAR_FIRST = re.compile(r"\s*(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:[ T](\d{1,2})(:.*))?\s*")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Timeline(NamedTuple):
    """`rank_of` goes by code, and equal times share a rank.

    `ticks` has a whole number for each rank, if times can be subtracted. One tick is `tick` in
    numbers, or else that many seconds.
    """

    rank_of: Ints
    ticks: NDArray[Any] | None = None
    tick: Fraction = Fraction(1)
    is_numbers: bool = False

    @classmethod
    def of_ticks(
        cls, ticks: NDArray[Any], tick: Fraction, is_numbers: bool, budget: Budget
    ) -> "Timeline":
        """They go by code. Beyond 64 bits they are Python's integers."""
        order = np.argsort(ticks) if ticks.dtype == object else order_of([ticks], budget)
        is_new, rank_of = starts_a_run(ticks[order]), np.empty(len(ticks), np.int32)
        rank_of[order] = np.cumsum(is_new) - 1
        return cls(rank_of, ticks[order[is_new]], tick, is_numbers)

    @classmethod
    def of_texts(
        cls, texts: Sequence[str], own_ranks: Callable[[], Ints], budget: Budget
    ) -> "Timeline":
        """Numbers and dates that are kept as text count as what they say, so 9 is before 10."""
        if all(as_number(text) is not None for text in budget.each(texts)):
            units, scale = Amounts.of(texts, "time_col", budget, _MOST_DIGITS)
            fits = max(map(abs, units), default=0) < 2**63
            ticks = np.array(units, np.int64 if fits else object)
            return cls.of_ticks(ticks, Fraction(1, 10**scale), True, budget)
        moments = [_microseconds(text) for text in budget.each(texts)]
        if None not in moments:
            return cls.of_ticks(np.array(moments, np.int64), MICROSECOND, False, budget)
        unread = [text for text, moment in zip(texts, moments, strict=True) if moment is None]
        words = sorted(text for text in budget.each(unread) if as_number(text) is None)
        odd = (words or unread) if len(words) < len(texts) else _out_of_place(words, budget)
        if odd:
            raise BadArgument(
                f'time_col holds the text "{odd[0]}", whose place in time is unclear',
                "Make the column dates or numbers, or write them all as 2025-01-31 13:00.",
            )
        return cls(own_ranks())

    def reach(self, span: str, option: str, seconds_of: Callable[[str], Fraction | None]) -> Ints:
        """For each rank, the last that is at most that much later."""
        if self.ticks is None:
            raise BadArgument(
                f"{option} needs a time_col of dates, times or finite numbers",
                f"Leave {option} out, or number the events in a view.",
            )
        if not len(self.ticks):
            return np.zeros(0, np.int32)
        first, last = int(self.ticks[0]), int(self.ticks[-1])
        ticks = min(math.floor(self._length(span, option, seconds_of) / self.tick), last - first)
        # Counted from the first, any two 64-bit numbers are an unsigned one apart.
        since = self.ticks - self.ticks[0]
        since = since if since.dtype == object else since.astype(np.int64).view(np.uint64)
        ends = np.minimum(since, last - first - ticks) + ticks
        reached: Ints = (np.searchsorted(since, ends, "right") - 1).astype(np.int32)
        return reached

    def _length(
        self, span: str, option: str, seconds_of: Callable[[str], Fraction | None]
    ) -> Fraction:
        number, length = as_number(span), None
        takes_a_number = self.is_numbers or self.tick == SECONDS_PER_DAY
        if number is None:
            length = None if self.is_numbers else seconds_of(span)
        elif takes_a_number and abs(number.adjusted()) < _MOST_DIGITS:
            length = Fraction(number) * (1 if self.is_numbers else SECONDS_PER_DAY)
        if length is None or length < 0:
            kind = "a number such as '3'" if self.is_numbers else "an interval such as '90 days'"
            raise BadArgument(
                f"{option} must be {kind}, and not negative, got {span!r}",
                "It is compared with the later time_col less the earlier.",
            )
        return length


def _out_of_place(words: list[str], budget: Budget) -> list[str]:
    """Of sorted texts, those that a reader would put elsewhere, as "week 9" after "week 10"."""
    padded = [re.sub(r"\d+", lambda run: run[0].zfill(20), word) for word in budget.each(words)]
    rows = budget.each(zip(words, padded, ["", *padded], strict=False))
    return [word for word, key, before in rows if key < before or _LOCAL.search(word)]


def _microseconds(text: str) -> int | None:
    """Of a date that starts with its year. With no zone it is in UTC."""
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = found.groups()
        with suppress(ValueError):
            clock = f"T{hour:0>2}{rest.strip()}" if hour else ""
            moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}{clock}")
            return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // timedelta(
                microseconds=1
            )
    return None
