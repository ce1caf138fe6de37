"""These functions print dates, times and intervals as PostgreSQL does, in ISO style and UTC."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import numpy as np

_DATE_UNITS = ("Y", "M", "W", "D")
_SECOND = 10**9
NANOSECONDS_PER_DAY = 86400 * _SECOND


def moment_label(value: date | np.datetime64, is_utc: bool = False) -> str:
    """Return a date or timestamp as PostgreSQL prints it. A time with a zone is shown in UTC.

    `is_utc` says that a value with no zone of its own is in UTC, so its label ends in +00.
    """
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC).replace(tzinfo=None)
        is_utc = True
    # pandas' Timestamp has nanoseconds that np.datetime64 would drop.
    moment: Any = value.to_datetime64() if hasattr(value, "to_datetime64") else np.datetime64(value)
    unit = np.datetime_data(moment.dtype)[0]
    shown: Any = unit
    if unit in _DATE_UNITS:
        shown = "D"
    elif unit in ("h", "m"):
        shown = "s"
    year, rest = re.split(r"(?<=\d)-", str(np.datetime_as_string(moment, shown)), maxsplit=1)
    zone = "+00" if is_utc else ""
    text = _trimmed(rest.replace("T", " ")) + zone
    return f"{int(year):04}-{text}" if int(year) > 0 else f"{1 - int(year):04}-{text} BC"


def time_label(value: time) -> str:
    zone = value.strftime("%z")
    zone = re.sub(r"(:00)+$", "", ":".join(filter(None, (zone[:3], zone[3:5], zone[5:7]))))
    return _trimmed(value.replace(tzinfo=None).isoformat()) + zone


def interval_label(value: timedelta | np.timedelta64) -> str:
    months = 0
    if isinstance(value, np.timedelta64):
        unit, step = np.datetime_data(value.dtype)
        count = int(value.astype(np.int64)) * step
        nanoseconds = 0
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
    """Return the text of an interval that is `total` nanoseconds long.

    As in SQL's `justify_interval`, 24 hours become a day and 30 days become a month.
    """
    sign = "-" if total < 0 else ""
    rest = abs(total)
    parts = []
    for name, days in (("year", 360), ("mon", 30), ("day", 1)):
        number, rest = divmod(rest, days * NANOSECONDS_PER_DAY)
        if number:
            plural = "s" if number != 1 or total < 0 else ""
            parts.append(f"{sign}{number} {name}{plural}")
    if rest or not parts:
        seconds, fraction = divmod(rest, _SECOND)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
        parts.append(sign + _trimmed(clock))
    return " ".join(parts)


def _trimmed(clock: str) -> str:
    """Drop the trailing zeros from a time's fraction of a second, and the point if it is bare."""
    return clock.rstrip("0").rstrip(".") if "." in clock else clock
