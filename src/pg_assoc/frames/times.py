"""Dates, times and intervals as PostgreSQL prints them: ISO style, and instants in UTC."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import numpy as np

_DATE_UNITS = ("Y", "M", "W", "D")
_SECOND = 10**9
NANOSECONDS_PER_DAY = 86400 * _SECOND


def moment_label(value: date | np.datetime64, is_utc: bool = False) -> str:
    """`is_utc` says that a value which carries no zone is an instant."""
    if isinstance(value, datetime) and value.tzinfo:
        value, is_utc = value.astimezone(UTC).replace(tzinfo=None), True
    # pandas' Timestamp has nanoseconds that np.datetime64 would drop.
    moment: Any = value.to_datetime64() if hasattr(value, "to_datetime64") else np.datetime64(value)
    unit = np.datetime_data(moment.dtype)[0]
    shown: Any = "D" if unit in _DATE_UNITS else "s" if unit in ("h", "m") else unit
    year, rest = re.split(r"(?<=\d)-", str(np.datetime_as_string(moment, shown)), maxsplit=1)
    text = f"{_trimmed(rest.replace('T', ' '))}{'+00' * is_utc}"
    return f"{int(year):04}-{text}" if int(year) > 0 else f"{1 - int(year):04}-{text} BC"


def time_label(value: time) -> str:
    zone = value.strftime("%z")
    zone = re.sub(r"(:00)+$", "", ":".join(filter(None, (zone[:3], zone[3:5], zone[5:7]))))
    return _trimmed(value.replace(tzinfo=None).isoformat()) + zone


def interval_label(value: timedelta | np.timedelta64) -> str:
    months = 0
    if isinstance(value, np.timedelta64):
        unit, step = np.datetime_data(value.dtype)
        count, nanoseconds = int(value.astype(np.int64)) * step, 0
        if unit in ("Y", "M"):
            months += count * (12 if unit == "Y" else 1)
        else:
            nanoseconds = count * int(np.timedelta64(1, unit) / np.timedelta64(1, "ns"))  # type: ignore[call-overload]
    else:
        seconds = value.days * 86400 + value.seconds
        nanoseconds = (
            seconds * _SECOND + value.microseconds * 1000 + getattr(value, "nanoseconds", 0)
        )
    return nanoseconds_label(months * 30 * NANOSECONDS_PER_DAY + nanoseconds)


def nanoseconds_label(total: int) -> str:
    """Return the label of an interval, justified as in SQL: 24 hours are a day, 30 days a month."""
    sign, rest, parts = "-" * (total < 0), abs(total), []
    for name, days in (("year", 360), ("mon", 30), ("day", 1)):
        number, rest = divmod(rest, days * NANOSECONDS_PER_DAY)
        if number:
            parts.append(f"{sign}{number} {name}{'s' * (number != 1 or total < 0)}")
    if rest or not parts:
        seconds, fraction = divmod(rest, _SECOND)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
        parts.append(sign + _trimmed(clock))
    return " ".join(parts)


def _trimmed(clock: str) -> str:
    return clock.rstrip("0").rstrip(".") if "." in clock else clock
