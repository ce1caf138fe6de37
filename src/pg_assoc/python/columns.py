"""Codes a column of Python or NumPy values."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Coder, Ints, Mask, Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import BadArgument


@dataclass(frozen=True)
class Coded:
    """`codes` has an entry for each row, and `labels` one for each code. A null has code -1."""

    codes: Ints
    labels: Strings


def label(value: Any) -> str:
    """The value as PostgreSQL would print it, where the two differ."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def is_null(value: Any) -> bool:
    """None, or a value that does not equal itself: NaN, NaT and pandas' NA."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def keys(column: Collection[Any], name: str) -> tuple[np.ndarray[Any, Any], Mask | None]:
    """An integer for each row, equal where the values are; and which rows are null."""
    if _holds_integers(column):
        return np.asarray(column), None
    codes, distinct = _factorized(column, name)
    return codes, np.fromiter(map(is_null, distinct), np.bool_, len(distinct))[codes]


def items(column: Collection[Any], name: str, budget: Budget) -> Coded:
    coder = Coder(budget)
    if _holds_integers(column):
        numbers = np.ascontiguousarray(column)
        codes = coder.encode(Strings.fixed_width(numbers.view(np.uint8), numbers.itemsize))
        distinct_numbers = coder.finish().data.view(numbers.dtype)
        return Coded(codes, Strings.of(map(str, distinct_numbers.tolist())))
    codes, distinct = _factorized(column, name)
    present = [code for code, value in enumerate(distinct) if not is_null(value)]
    labels = [label(value) for value in distinct]
    if any(isinstance(value, Decimal) for value in distinct):
        # 1.0 and 1.00 are one item, which goes by its least label.
        for code, value in zip(codes.tolist(), column, strict=True):
            labels[code] = min(labels[code], label(value))
    by_label = np.full(len(distinct), -1, np.int32)
    by_label[present] = coder.encode(Strings.of(labels[code] for code in present))
    return Coded(by_label[codes], coder.finish())


def _holds_integers(column: Any) -> bool:
    dtype = getattr(column, "dtype", None)
    return (
        isinstance(dtype, np.dtype) and dtype.kind in "iu" and type(column) is not np.ma.MaskedArray
    )


def _factorized(column: Any, name: str) -> tuple[Ints, list[Any]]:
    code_of: dict[Any, int] = defaultdict(count().__next__)
    values = column.tolist() if hasattr(column, "tolist") else column
    try:
        codes = np.fromiter(map(code_of.__getitem__, values), np.int32, len(values))
    except TypeError as error:
        raise BadArgument(
            f"{name} must hold single values, got {error}", "Give one row for each item."
        ) from None
    return codes, list(code_of)
