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
from pg_assoc.python.labels import is_null, label


@dataclass(frozen=True)
class Coded:
    """`codes` has an entry for each row, and `labels` one for each code. A null has code -1."""

    codes: Ints
    labels: Strings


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
    if _kind(column) == "f":
        distinct = list(np.array(distinct, np.asarray(column).dtype))  # A float32 prints shorter.
    present = [code for code, value in enumerate(distinct) if not is_null(value)]
    labels = [label(value) for value in distinct]
    if any(isinstance(value, Decimal) for value in distinct):
        # 1.0 and 1.00 are one item, which goes by its least label.
        for code, value in zip(codes.tolist(), column, strict=True):
            labels[code] = min(labels[code], label(value))
    by_label = np.full(len(distinct), -1, np.int32)
    by_label[present] = coder.encode(Strings.of(labels[code] for code in present))
    return Coded(by_label[codes], coder.finish())


def _kind(column: Any) -> str | None:
    """NumPy's letter for the column's type, if it has one of NumPy's."""
    dtype = getattr(column, "dtype", None)
    return dtype.kind if isinstance(dtype, np.dtype) else None


def _holds_integers(column: Any) -> bool:
    return _kind(column) in ("i", "u") and not isinstance(column, np.ma.MaskedArray)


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
