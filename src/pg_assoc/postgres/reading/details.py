"""This module reads a row's details: its time from `time_col`, and its value from `value_col`."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction

import numpy as np

from pg_assoc.core.baskets.amounts import Amounts
from pg_assoc.core.baskets.details import DETAIL_OPTIONS, DetailCollector, Details
from pg_assoc.core.baskets.loading import RowBatch
from pg_assoc.core.baskets.time_texts import MICROSECOND, SECONDS_PER_DAY
from pg_assoc.core.baskets.timeline import Timeline
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import numbers, sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import equality
from pg_assoc.postgres.reading.coding import NullableCoder
from pg_assoc.postgres.session import QueryFailed, Session
from pg_assoc.postgres.types import BIGINT, INTEGER_WIDTHS, INTERVAL, TEXT, Type, builtin
from pg_assoc.workflows.source import Options

_NOT_FINITE = {"NaN", "Infinity", "-Infinity"}
_JSONB, _DATE, *_CLOCKS = builtin("jsonb", "date", "time", "timestamp", "timestamptz")
_TIME, _, _TIMESTAMPTZ = _CLOCKS
_EPOCH = datetime(2000, 1, 1)
# PostgreSQL stores each of these types as a whole number of ticks. A tick is this many seconds.
_TICKS = {_DATE: Fraction(SECONDS_PER_DAY), **dict.fromkeys(_CLOCKS, MICROSECOND)}
_UNITS = {"year": 360 * SECONDS_PER_DAY, "month": 30 * SECONDS_PER_DAY, "day": SECONDS_PER_DAY}
_UNITS |= {"hour": 3600, "minute": 60}
_ENDLESS = 2**63 - 1


def detail_columns(relation: Relation, options: Options) -> dict[str, Column]:
    """Return the column of each of the options `time_col` and `value_col` that was given."""
    named = (option for option in DETAIL_OPTIONS if options.get(option) is not None)
    return {option: relation.column(options[option], option) for option in named}


class DetailReader:
    """A detail reader collects the time and the value of each row during a scan.

    `fields` is what the scan must read. Pass those fields of each batch to `add`, and the batch's
    rows to `add_rows`.
    """

    def __init__(self, columns: dict[str, Column], session: Session) -> None:
        self._columns, self._session = columns, session
        self._coders = {option: _coder(option, each, session) for option, each in columns.items()}
        self._collector = DetailCollector(columns, session.budget)
        self.fields = [field for coder in self._coders.values() for field in coder.fields]

    def add(self, fields: Sequence[Strings]) -> None:
        for number, (option, coder) in enumerate(self._coders.items()):
            self._collector.add(option, coder.encode(*fields[2 * number : 2 * number + 2]) - 1)

    def add_rows(self, batch: RowBatch) -> None:
        self._collector.add_rows(batch)

    def finish(self) -> Details:
        timeline = self._timeline() if "time_col" in self._columns else None
        amounts = None
        if coder := self._coders.get("value_col"):
            budget = self._session.budget
            amounts = Amounts.of(coder.spellings().each_text(budget), "value_col", budget)
        return self._collector.finish(timeline, amounts)

    def _timeline(self) -> Timeline:
        """Return the timeline that puts the distinct values of the time column in order."""
        column, coder = self._columns["time_col"], self._coders["time_col"]
        session = self._session
        name = column.type.name
        if name in _TICKS or name in INTEGER_WIDTHS or name == INTERVAL:
            is_numbers = name in INTEGER_WIDTHS
            tick = Fraction(1) if is_numbers else _TICKS.get(name, MICROSECOND)
            ticks = coder.integers().astype(np.int64)
            timeline = Timeline.of_ticks(ticks, tick, is_numbers, session.budget)
            return timeline.with_ends(lambda code: _printed(int(ticks[code]), name))
        budget = session.budget
        texts = [text or "" for text in budget.each(coder.texts(coder.spellings())[1:])]
        if name == _JSONB:
            texts = [json.loads(t) if t.startswith('"') else t for t in budget.each(texts)]
        # Any type with a collation holds text, as citext and text[] do, and would sort as text.
        is_text = name == _JSONB or column.type.collate
        if is_text or (numbers.is_number(column) and _NOT_FINITE.isdisjoint(budget.each(texts))):
            return Timeline.of_texts(texts, budget).with_ends(texts.__getitem__)
        ranks = equality.ranks([column], [(text,) for text in budget.each(texts)], session)
        return Timeline(np.array(ranks, np.int32)).with_ends(texts.__getitem__)


def _printed(ticks: int, type_name: str) -> str:
    """Return the text of a time that PostgreSQL stores as the whole number `ticks`.

    A timestamp with a time zone is printed in UTC.
    """
    if type_name in INTEGER_WIDTHS:
        return str(ticks)
    try:
        if type_name == _DATE:
            return str(_EPOCH.date() + timedelta(days=ticks))
        since = timedelta(microseconds=ticks)
        if type_name in (INTERVAL, _TIME):
            return str(since)
        return str(_EPOCH + since) + ("+00" if type_name == _TIMESTAMPTZ else "")
    except OverflowError:
        return "before the year 1" if ticks < 0 else "after the year 9999"


def seconds_of(interval: str, session: Session) -> Fraction | None:
    """Return the seconds in the text of an interval, or None if the text is not an interval."""
    query = f"SELECT {_microseconds(f'$1::{TEXT}::{INTERVAL}')}"
    try:
        with session.recoverable():
            return int(session.value(query, interval)) * MICROSECOND
    except QueryFailed as error:
        if not error.sqlstate.startswith(sqlstates.DATA_EXCEPTIONS):
            raise
        return None


def _coder(option: str, column: Column, session: Session) -> NullableCoder:
    """Return a coder that suits the type of a time or value column. Refuse an unsuitable type."""
    name = column.type.name
    if option == "value_col":
        numbers.require_number(column, option)
    if name in INTEGER_WIDTHS:
        return NullableCoder(column, session)
    if numbers.is_number(column):
        return NullableCoder(column, session, f"{numbers.as_numeric(column)}::{TEXT}", Type(TEXT))
    if name == INTERVAL:
        return NullableCoder(column, session, _microseconds(column.sql), Type(BIGINT))
    if name in _TICKS:
        return NullableCoder(column, session, as_integers=True)
    equality.require_ordered(column, option, session)
    return NullableCoder(column, session)


def _microseconds(interval: str) -> str:
    """Return SQL for the length of an interval in microseconds.

    A year counts as 360 days, as it does when PostgreSQL compares intervals. Extracting `epoch`
    would count 365.25 days.
    """
    total = f"pg_catalog.date_part('microseconds', {interval})::{BIGINT}"
    for unit, seconds in _UNITS.items():
        part = f"pg_catalog.date_part('{unit}', {interval})::{BIGINT}"
        total = f"pg_catalog.int8pl({total}, pg_catalog.int8mul({part}, {seconds * 10**6}))"
    # From PostgreSQL 17 an interval may be infinite.
    return f"""CASE WHEN pg_catalog.isfinite({interval}) THEN {total}
        WHEN pg_catalog.interval_gt({interval}, '0') THEN {_ENDLESS} ELSE -{_ENDLESS} END"""
