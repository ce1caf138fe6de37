"""This module ranks the distinct values of a time column, and measures how far apart they are."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets import date_numbers
from pg_assoc.core.baskets.amounts import as_number
from pg_assoc.core.baskets.time_texts import SECONDS_PER_DAY, read_times
from pg_assoc.core.errors import BadArgument, UnclearTimes
from pg_assoc.core.runtime.arrays import Ints, Longs, order_of, starts_a_run, steps_of, taken
from pg_assoc.core.runtime.budget import Budget

_MOST_DIGITS = 100
_BITS_PER_KEY = 62


class Timeline(NamedTuple):
    """The order of the distinct values of a time column, and the distances between them.

    `rank_of` gives the rank of each time's code. Equal times share a rank. If the times can be
    subtracted, `ticks` has a whole number for each rank. `tick` is the length of one tick: a plain
    number if `is_numbers` is true, and otherwise a number of seconds. `as_dates` is set if the
    times are numbers that all read as dates. `first` and `last` are the text of the earliest and
    the latest time of the whole input.
    """

    rank_of: Ints
    ticks: NDArray[Any] | None = None
    tick: Fraction = Fraction(1)
    is_numbers: bool = False
    as_dates: date_numbers.DateNumbers | None = None
    first: str | None = None
    last: str | None = None

    @classmethod
    def of_ticks(
        cls,
        ticks: NDArray[Any],
        tick: Fraction,
        is_numbers: bool,
        budget: Budget,
        is_padded: bool = False,
    ) -> "Timeline":
        """Build a timeline from times that are given as whole numbers of ticks, indexed by code.

        Ticks that need more than 64 bits come as Python integers. `is_padded` says that every time
        was written with eight digits, leading zeros included.
        """
        rank_of, distinct = _ranked(ticks, budget)
        numbers = _whole_numbers(distinct, tick, budget) if is_numbers else None
        if numbers is None or not len(known := date_numbers.known(numbers)):
            return cls(rank_of, distinct, tick, is_numbers)
        date_numbers.check_year_last(known, is_padded, budget)
        as_dates = date_numbers.with_year_first(known, len(known) < len(numbers), budget)
        return cls(rank_of, distinct, tick, True, as_dates)

    @classmethod
    def of_texts(cls, texts: Sequence[str], budget: Budget) -> "Timeline":
        """Build a timeline by parsing the distinct texts of a time column."""
        whole, tick, is_numbers = read_times(texts, budget)
        fits = all(-(2**63) <= each < 2**63 for each in budget.each(whole))
        ticks = np.fromiter(budget.each(whole), np.int64 if fits else object, len(whole))
        if tick is None:
            return cls(_ranked(ticks, budget)[0])
        is_padded = all(len(text.strip()) == 8 for text in budget.each(texts))
        return cls.of_ticks(ticks, tick, is_numbers, budget, is_padded)

    def with_ends(self, label: Callable[[int], str]) -> "Timeline":
        """Return this timeline with the texts of its earliest and its latest time filled in.

        `label` gives the text of a time's code.
        """
        if not len(self.rank_of):
            return self
        first, last = int(self.rank_of.argmin()), int(self.rank_of.argmax())
        return self._replace(first=label(first), last=label(last))

    def narrowed(self, codes: Ints) -> "Timeline":
        """Return a timeline of only the given time codes, in which `codes[i]` becomes code i."""
        ranks, rank_of = np.unique(self.rank_of[codes], return_inverse=True)
        ticks = None if self.ticks is None else self.ticks[ranks]
        return self._replace(rank_of=rank_of.astype(np.int32), ticks=ticks)

    def reach(
        self,
        span: str,
        option: str,
        seconds_of: Callable[[str], Fraction | None],
        budget: Budget,
    ) -> Ints:
        """Return, for the rank of each time, the last rank whose time is at most `span` later.

        `option` names the argument in error messages. `seconds_of` parses an interval.
        """
        if self.ticks is None:
            raise BadArgument(
                f"{option} needs a time_col of dates, times or finite numbers",
                f"Leave {option} out, or number the events in a view.",
            )
        if not len(self.ticks):
            return np.zeros(0, np.int32)
        self._check_for_dates(option, budget)
        first, last = int(self.ticks[0]), int(self.ticks[-1])
        ticks = min(math.floor(self._length(span, option, seconds_of) / self.tick), last - first)
        # A distance from the first tick may overflow int64, but it always fits in uint64.
        since = np.empty(len(self.ticks), object if self.ticks.dtype == object else np.uint64)
        for step in steps_of(len(since), budget):
            since[step] = self.ticks[step] - self.ticks[0]
        reached = np.empty(len(since), np.int32)
        for step in steps_of(len(since), budget):
            ends = np.minimum(since[step], last - first - ticks) + ticks
            reached[step] = np.searchsorted(since, ends, "right") - 1
        return reached

    def _check_for_dates(self, option: str, budget: Budget) -> None:
        """Refuse or warn of subtracting times that are dates stored as numbers."""
        if self.as_dates is None:
            return
        message = (
            f"time_col holds numbers such as {self.as_dates.example}, which read as dates,"
            f" and {option} would subtract them as plain numbers"
        )
        if self.as_dates.is_certain:
            raise UnclearTimes(message, self.as_dates.hint)
        budget.warn(message, self.as_dates.hint)

    def _length(
        self, span: str, option: str, seconds_of: Callable[[str], Fraction | None]
    ) -> Fraction:
        """Parse a span of time into seconds, or into a plain number if the times are numbers."""
        number = as_number(span)
        length = None
        takes_a_number = self.is_numbers or self.tick == SECONDS_PER_DAY
        if number is None:
            length = None if self.is_numbers else seconds_of(span)
        elif takes_a_number and abs(number.adjusted()) < _MOST_DIGITS:
            length = Fraction(number) * (1 if self.is_numbers else SECONDS_PER_DAY)
        if length is None or length < 0:
            kind = "a number such as '3'" if self.is_numbers else "an interval such as '90 days'"
            raise BadArgument(
                f"{option} must be {kind}, and not negative, got {span!r}",
                "It is compared with the later time less the earlier.",
            )
        return length


def _ranked(ticks: NDArray[Any], budget: Budget) -> tuple[Ints, NDArray[Any]]:
    """Return the rank of each time in `ticks`, and the distinct times in rising order."""
    order = order_of(_sort_keys(ticks, budget), budget)
    rising = taken(ticks, order, budget)
    rank_of = np.empty(len(ticks), np.int32)
    distinct = np.empty_like(rising)
    ranks = 0
    for step in steps_of(len(ticks), budget):
        is_new = starts_a_run(rising[step])
        is_new[0] = not ranks or rising[step.start] != distinct[ranks - 1]
        rank_of[order[step]] = np.cumsum(is_new) + (ranks - 1)
        new = rising[step][is_new]
        distinct[ranks : ranks + len(new)] = new
        ranks += len(new)
    return rank_of, distinct[:ranks]


def _sort_keys(ticks: NDArray[Any], budget: Budget) -> list[Longs]:
    """Return columns of 64-bit keys that sort as `ticks` does, the most significant first.

    Python integers are cut into several keys, because a sort of objects cannot be cancelled.
    """
    if ticks.dtype != object:
        return [ticks]
    bits = max((each.bit_length() for each in budget.each(ticks)), default=0)
    keys = np.empty((bits // _BITS_PER_KEY + 1, len(ticks)), np.int64)
    for step in steps_of(len(ticks), budget):
        rest = ticks[step]
        for key in keys[:0:-1]:
            key[step], rest = rest & (2**_BITS_PER_KEY - 1), rest >> _BITS_PER_KEY
        keys[0, step] = rest
    return list(keys)


def _whole_numbers(ticks: NDArray[Any], tick: Fraction, budget: Budget) -> Longs | None:
    """Return the plain numbers that sorted times stand for, or None if they could not be dates.

    The times are given as counts of ticks. To be dates, the numbers must all be whole, and in a
    plausible range.
    """
    if (
        not len(ticks)
        or int(ticks[0]) * tick < -(10**14)
        or not 10**4 < int(ticks[-1]) * tick < 10**14
    ):
        return None
    numbers = np.empty(len(ticks), np.int64)
    for step in steps_of(len(ticks), budget):
        if (ticks[step] % tick.denominator).any():
            return None
        numbers[step] = ticks[step] // tick.denominator
    return numbers
