"""This module converts a Python, NumPy, pandas or polars column to an Arrow array."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, count
from numbers import Number, Real
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, starts_of
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import is_null, label, values_of
from pg_assoc.frames.periods import Period

_BASKET_TYPES = (list, tuple, set, frozenset, np.ndarray)
# Arrow's conversion of Python objects is trusted only for these types, where it changes no value.
_INFERRED_AS_IS = (pa.null(), pa.bool_(), pa.int64(), pa.string())
_FAILURES = (pa.ArrowException, OverflowError, TypeError, ValueError)


class Converted(NamedTuple):
    """A column that has been converted to Arrow.

    If the values had to be converted to text, `kind` is their original Python type.
    """

    values: pa.Array | pa.ChunkedArray
    kind: type | None = None


def converted(column: Any, name: str) -> Converted:
    """Convert a column from any supported library to Arrow. `name` is used in error messages."""
    if isinstance(column, pa.Array | pa.ChunkedArray):
        return Converted(column)
    dtype = getattr(column, "dtype", None)
    if hasattr(dtype, "categories") and hasattr(dtype, "ordered"):  # This is a pandas category.
        return _categorical(getattr(column, "array", column), name)
    if hasattr(dtype, "fill_value"):  # This is a pandas sparse array.
        column = np.asarray(column)
    if str(dtype).startswith("period"):
        return Converted(_of_objects(values_of(column), name).values, Period)
    holds_objects = dtype is None or str(dtype).lower().startswith(("object", "interval"))
    with suppress(*_FAILURES):
        if not holds_objects and hasattr(column, "to_arrow"):
            return Converted(pa.chunked_array(column))
        values = pa.array(column, from_pandas=True)
        if not holds_objects or arrow.element_type(values.type) in _INFERRED_AS_IS:
            return Converted(values)
    return _of_objects(values_of(column), name)


def _categorical(column: Any, name: str) -> Converted:
    values, kind = converted(column.categories, name)
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    indexes = pa.array(column.codes, mask=column.codes < 0)
    coded = pa.DictionaryArray.from_arrays(indexes, arrow.decoded(values), ordered=column.ordered)
    return Converted(coded, kind)


def _of_objects(values: Collection[Any], name: str) -> Converted:
    """Convert Python objects to an Arrow array, as text labels if no Arrow type keeps them intact.

    Values of mixed types are then equal when their labels are, as they would be in a file.
    """
    types = set(map(type, values))
    if any(issubclass(each, _BASKET_TYPES) for each in types):
        return _of_baskets(values, name)
    code_of: dict[Any, int] = defaultdict(count().__next__)
    # The key includes the type and the UTC offset, because some values with different labels are
    # equal in Python. Examples are True and 1, and a local time that repeats when clocks go back.
    keys: Iterable[tuple[Any, ...]] = ((value, type(value)) for value in values)
    if any(issubclass(each, datetime | time) for each in types):
        keys = ((value, type(value), _offset(value)) for value in values)
    try:
        codes = np.fromiter(map(code_of.__getitem__, keys), np.int32, len(values))
    except TypeError as error:
        raise BadArgument(
            f"{name} must hold single values or lists of them, got {error}",
            "Give a row for each item, or a list for each basket.",
        ) from None
    distinct = [None if is_null(value) else value for value, *_ in code_of]
    kinds = {type(value) for value in distinct if value is not None}
    kind = _common_kind(kinds)
    is_naive = kind is datetime and not any(each and each.tzinfo for each in distinct)
    if kind in (date, float, timedelta) or is_naive:
        return Converted(pa.array(distinct).take(codes))
    if Decimal in kinds:
        distinct = _least_spellings(distinct, codes, values)
    try:
        labels = pa.array([None if each is None else label(each) for each in distinct], pa.string())
    except UnicodeError as error:
        raise BadArgument(f"{name} holds broken text: {error}", "Decode it anew.") from None
    return Converted(pa.DictionaryArray.from_arrays(codes, labels), kind)


def _offset(value: Any) -> timedelta | None:
    return value.utcoffset() if getattr(value, "tzinfo", None) else None


def _common_kind(kinds: set[type]) -> type:
    """Return the Python type to record for a column whose values have the types `kinds`.

    A single type is returned as it is. Integers mixed with decimals give `Number`, integers mixed
    with floats give `Real`, and any other mixture gives `str`.
    """
    if len(kinds) == 1:
        return next(iter(kinds))
    if kinds and kinds <= {int, np.int64, Decimal}:
        return Number
    return Real if kinds and kinds <= {int, np.int64, float, np.float64} else str


def _least_spellings(distinct: list[Any], codes: Ints, values: Collection[Any]) -> list[Any]:
    """Replace each decimal in `distinct` with the equal value whose label sorts first.

    The decimals 1.0 and 1.00 are one value, so they need one label.
    """
    for code, value in zip(codes.tolist(), values, strict=True):
        if isinstance(distinct[code], Decimal):
            distinct[code] = min(distinct[code], value, key=label)
    return distinct


def _of_baskets(values: Collection[Any], name: str) -> Converted:
    """Convert a column of Python collections, each of them a basket, to an Arrow list array."""
    baskets: list[Sequence[Any]] = []
    for value in values:
        if not (isinstance(value, _BASKET_TYPES) or is_null(value)):
            raise BadArgument(
                f"{name} holds both lists and single values, such as {value!r}",
                "Put each single value in a list.",
            )
        baskets.append(list(values_of(value)) if isinstance(value, _BASKET_TYPES) else ())
    items, kind = _of_objects(list(chain.from_iterable(baskets)), name)
    starts = starts_of(np.fromiter(map(len, baskets), np.int64, len(baskets)), np.int64)
    are_null = pa.array([not isinstance(value, _BASKET_TYPES) for value in values], pa.bool_())
    return Converted(pa.LargeListArray.from_arrays(starts, items, mask=are_null), kind)
