"""These functions decide which Python values are NULL, and print the rest as PostgreSQL would."""

from collections.abc import Collection
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

import numpy as np

from pg_assoc.frames.times import interval_label, moment_label, time_label


def is_null(value: Any) -> bool:
    """Return whether a value is None or differs from itself, as NaN, NaT and pandas' NA do."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def label(value: Any) -> str:
    """Return the text that stands for a Python value as an item, in PostgreSQL's spelling."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        # pandas turns a column of integers into floats as soon as one is missing.
        is_exact = float(value).is_integer() and abs(float(value)) <= 2**53
        return str(int(value)) if is_exact else float_label(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    if isinstance(value, date | np.datetime64):
        return moment_label(value)
    if isinstance(value, timedelta | np.timedelta64):
        return interval_label(value)
    return time_label(value) if isinstance(value, time) else str(value)


def float_label(value: float | np.floating[Any]) -> str:
    if not np.isfinite(value):
        return {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}[str(value)]
    scientific = np.format_float_scientific(value, trim="-")
    if -4 <= int(scientific.partition("e")[2]) < np.finfo(type(value)).precision:
        return np.format_float_positional(value, trim="-")
    return scientific


def values_of(column: Any) -> Collection[Any]:
    """Return a column's values as a Python list.

    The column's own conversion is preferred, because iterating over an Arrow array gives Arrow
    scalars, and a null scalar is not None.
    """
    dtype = getattr(column, "dtype", None)
    is_time = isinstance(dtype, np.dtype) and dtype.kind in "Mm"
    if is_time and not isinstance(column, np.ma.MaskedArray):
        return list(np.asarray(column))  # `tolist` would make integers of nanoseconds.
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)
