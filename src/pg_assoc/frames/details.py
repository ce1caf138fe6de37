"""This module reads the columns of a frame that give each row a time or a value."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.baskets.amounts import Amounts
from pg_assoc.core.baskets.details import NULL, DetailCollector, Details
from pg_assoc.core.baskets.time_texts import MICROSECOND, SECONDS_PER_DAY
from pg_assoc.core.baskets.timeline import Timeline
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.categories import CategoryOrder
from pg_assoc.frames.periods import Period
from pg_assoc.frames.values import ArrayCoder, Values

_TICKS = {"s": Fraction(1), "ms": Fraction(1, 1000), "us": MICROSECOND, "ns": MICROSECOND / 1000}
_ISO_TIMESTAMP = r"^[1-9]\d{3}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?$"


class DetailCoder:
    """A coder that collects each row's time and value as integer codes.

    `types` maps the option that names a column, "time_col" or "value_col", to its Arrow type.
    `rows_lacking` counts, for each of those options, the rows whose cell is null.
    """

    def __init__(self, types: Mapping[str, pa.DataType], budget: Budget) -> None:
        self._budget = budget
        self.collector = DetailCollector(types, budget)
        self.rows_lacking = Counter[str]()
        self._coders = {option: ArrayCoder(type, option, budget) for option, type in types.items()}
        is_ordered = getattr(types.get("time_col"), "ordered", False)
        self._order = CategoryOrder(self._coders["time_col"], budget) if is_ordered else None

    def add(self, arrays: Sequence[pa.Array], rows: Ints | slice) -> None:
        """Encode a batch's times and values as integers, and store the codes for each of its items.

        `rows` gives the row that each item came from.
        """
        for (option, coder), array in zip(self._coders.items(), arrays, strict=True):
            if self._order and option == "time_col":
                self._order.add(array.dictionary)
            codes = coder.encode_or_null(array)
            self.rows_lacking[option] += int(np.count_nonzero(codes == NULL))
            self.collector.add(option, codes[rows])

    def finish(self, time_kind: type | None) -> Details:
        """Return the times and values of all the rows that were added.

        `time_kind` is the original Python type of the times, if they were converted to text.
        """
        budget = self._budget
        timeline = None
        amounts = None
        if coder := self._coders.get("value_col"):
            amounts = Amounts.of(
                coder.labels(coder.finish()).each_text(budget), "value_col", budget
            )
        if coder := self._coders.get("time_col"):
            distinct = coder.finish()
            if self._order:
                timeline = _in_order(
                    self._order.ranks(coder.labels(distinct)), coder, distinct, budget
                )
            elif time_kind in (Period, UUID):
                timeline = _in_order(_byte_ranks(distinct, budget), coder, distinct, budget)
            else:
                timeline = _timeline(coder, distinct, budget)
            timeline = timeline.with_ends(
                lambda code: coder.labels(distinct.take(np.array([code], np.int32), budget))[0]
            )
        return self.collector.finish(timeline, amounts)


def _in_order(ranks: Ints, values: Values, distinct: Strings, budget: Budget) -> Timeline:
    """Return a timeline that puts the distinct times in the order given by `ranks`.

    The timeline can measure the gap between two times only if their natural order is the same.
    """
    with suppress(BadArgument):
        own = _timeline(values, distinct, budget)
        if np.array_equal(own.rank_of, ranks):
            return own
    return Timeline(ranks)


def _timeline(values: Values, distinct: Strings, budget: Budget) -> Timeline:
    """Return a timeline that puts the distinct times in the natural order of their type."""
    type = values.type
    if pa.types.is_interval(type):
        nanoseconds = np.array(arrow.nanoseconds(values.array(distinct)), object)
        return Timeline.of_ticks(nanoseconds, _TICKS["ns"], False, budget)
    if pa.types.is_signed_integer(type) or pa.types.is_temporal(type):
        ticks = distinct.data.view(f"i{type.bit_width // 8}").astype(np.int64)
        if pa.types.is_date(type):
            days = ticks if pa.types.is_date32(type) else ticks // (1000 * SECONDS_PER_DAY)
            return Timeline.of_ticks(days, Fraction(SECONDS_PER_DAY), False, budget)
        unit = getattr(type, "unit", None)
        return Timeline.of_ticks(ticks, _TICKS[unit or "s"], unit is None, budget)
    labels = values.labels(distinct)
    if values.kind in (bool, UUID):
        return Timeline(_byte_ranks(labels, budget))
    # Most files have this one form, and Arrow reads it many times as fast as `of_texts` does.
    if pc.all(pc.match_substring_regex(texts := arrow.texts(labels), _ISO_TIMESTAMP)).as_py():
        with suppress(pa.ArrowInvalid):
            seconds = texts.cast(pa.timestamp("s")).cast(pa.int64()).to_numpy()
            return Timeline.of_ticks(seconds.copy(), _TICKS["s"], False, budget)
    budget.charge(4 * len(labels.data) + 100 * len(labels))
    return Timeline.of_texts(labels.texts(budget), budget)


def _byte_ranks(labels: Strings, budget: Budget) -> Ints:
    """Return the rank of each label when the labels are sorted by their bytes."""
    return np.argsort(labels.byte_order(budget)).astype(np.int32)
