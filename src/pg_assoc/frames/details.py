"""The columns of a frame that give each row a time or a value."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
import pyarrow as pa

from pg_assoc.core.baskets.amounts import Amounts
from pg_assoc.core.baskets.details import DetailCollector, Details
from pg_assoc.core.baskets.timeline import MICROSECOND, SECONDS_PER_DAY, Timeline
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.values import ValueCoder

_TICKS = {"s": Fraction(1), "ms": Fraction(1, 1000), "us": MICROSECOND, "ns": MICROSECOND / 1000}
# As PostgreSQL names them, and compares them.
_UNITS: dict[str, Fraction | int] = {
    **{"microsecond us": MICROSECOND, "millisecond ms": _TICKS["ms"], "second sec s": 1},
    **{"minute min m": 60, "hour hr h": 3600, "day d": SECONDS_PER_DAY},
    **{"week w": 7 * SECONDS_PER_DAY, "month mon": 30 * SECONDS_PER_DAY},
    "year yr y": 360 * SECONDS_PER_DAY,
}
_SECONDS = {name: seconds for names, seconds in _UNITS.items() for name in names.split()}
_PART = r"(\d{1,18}(?:\.\d{1,18})?)\s*([a-z]+)\s*"
_INTERVAL = re.compile(rf"((?:{_PART})*)(?:(\d{{1,9}}):(\d\d)(?::(\d\d(?:\.\d{{1,9}})?))?)?")


class DetailCoder:
    """`types` goes by option."""

    def __init__(self, types: Mapping[str, pa.DataType], budget: Budget) -> None:
        self._budget, self.collector = budget, DetailCollector(types, budget)
        # An ordered category, such as a season, goes by its place among the categories.
        time = types.get("time_col", pa.null())
        self._is_by_place = getattr(time, "ordered", False) and arrow.is_text(time.value_type)
        types = {**types, **({"time_col": time.index_type} if self._is_by_place else {})}
        self._coders = {option: ValueCoder(type, option, budget) for option, type in types.items()}

    def add(self, arrays: Sequence[pa.Array], rows: Ints | slice) -> None:
        """Of the `rows` that its items came from."""
        for (option, coder), array in zip(self._coders.items(), arrays, strict=True):
            values = array.indices if option == "time_col" and self._is_by_place else array
            self.collector.add(option, coder.encode_or_null(values)[rows])

    def finish(self) -> Details:
        budget, timeline, amounts = self._budget, None, None
        if coder := self._coders.get("value_col"):
            amounts = Amounts.of(
                coder.labels(coder.finish()).each_text(budget), "value_col", budget
            )
        if coder := self._coders.get("time_col"):
            timeline = _timeline(coder, budget)
            timeline = Timeline(timeline.rank_of) if self._is_by_place else timeline
        return self.collector.finish(timeline, amounts)


def _timeline(coder: ValueCoder, budget: Budget) -> Timeline:
    distinct, type = coder.finish(), coder.type
    if pa.types.is_signed_integer(type) or (pa.types.is_temporal(type) and type.bit_width <= 64):
        ticks = distinct.data.view(f"i{type.bit_width // 8}").astype(np.int64)
        if pa.types.is_date(type):
            days = ticks if pa.types.is_date32(type) else ticks // (1000 * SECONDS_PER_DAY)
            return Timeline.of_ticks(days, Fraction(SECONDS_PER_DAY), False, budget)
        unit = getattr(type, "unit", None)
        return Timeline.of_ticks(ticks, _TICKS[unit or "s"], unit is None, budget)
    labels = coder.labels(distinct)
    budget.charge(4 * len(labels.data) + 100 * len(labels))

    def own_ranks() -> Ints:
        return np.argsort(labels.byte_order(budget)).astype(np.int32)

    return Timeline.of_texts(labels.texts(budget), own_ranks, budget)


def seconds_of(interval: str) -> Fraction | None:
    """It reads numbers with their units and then a clock, such as '1 month 2 days 03:00'."""
    found = _INTERVAL.fullmatch(interval.strip().lower())
    if not (found and found[0]):
        return None
    parts = [*re.findall(_PART, found[1]), *zip(found.groups("0")[-3:], "hms", strict=True)]
    units = [_SECONDS.get(unit) or _SECONDS.get(unit.removesuffix("s")) for _, unit in parts]
    if None in units:
        return None
    return sum((Fraction(n) * (u or 0) for (n, _), u in zip(parts, units, strict=True)), Fraction())
