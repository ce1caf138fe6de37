"""Codes a column of Python or NumPy values."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Coder, Ints, Mask, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.labels import is_null, label


@dataclass(frozen=True)
class Coded:
    """`codes` has an entry for each row, and `labels` one for each code. A null has code -1.

    `kind` is the type of the values, or `str` if they have several.
    """

    codes: Ints
    labels: Strings
    kind: type

    def only(self, rows: Mask, budget: Budget) -> "Coded":
        """These rows, and the labels that they use."""
        codes = self.codes[rows]
        used = np.flatnonzero(np.bincount(codes[codes >= 0])).astype(np.int32)
        new_code = np.full(len(self.labels) + 1, -1, np.int32)
        new_code[used] = np.arange(len(used), dtype=np.int32)
        return Coded(new_code[codes], self.labels.take(used, budget), self.kind)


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
        return Coded(codes, Strings.of(map(str, distinct_numbers.tolist())), int)
    codes, distinct = _factorized(column, name)
    present = [code for code, value in enumerate(distinct) if not is_null(value)]
    # Arrow calls its float32 "float". Such a number prints shorter than the same one as a double.
    if str(getattr(column, "dtype", getattr(column, "type", ""))).lower() in ("float", "float32"):
        distinct = [value if is_null(value) else np.float32(value) for value in distinct]
    labels = {code: label(distinct[code]) for code in present}
    if any(isinstance(value, Decimal) for value in distinct):
        # 1.0 and 1.00 are one item, which goes by its least label.
        for code, value in zip(codes.tolist(), values_of(column), strict=True):
            if code in labels:
                labels[code] = min(labels[code], label(value))
    by_label = np.full(len(distinct), -1, np.int32)
    by_label[present] = coder.encode(Strings.of(labels.values()))
    kinds = {type(distinct[code]) for code in present}
    return Coded(by_label[codes], coder.finish(), kinds.pop() if len(kinds) == 1 else str)


def values_of(column: Any) -> Collection[Any]:
    """Iterating over an Arrow array gives its scalars, of which a null is not None."""
    if _kind(column) in ("M", "m") and not isinstance(column, np.ma.MaskedArray):
        return list(np.asarray(column))  # `tolist` would make integers of nanoseconds.
    to_list = getattr(column, "tolist", None) or getattr(column, "to_pylist", None)
    values: Collection[Any] = to_list() if to_list else column
    return values


def _kind(column: Any) -> str | None:
    """NumPy's letter for the column's type, if it has one of NumPy's."""
    dtype = getattr(column, "dtype", None)
    return dtype.kind if isinstance(dtype, np.dtype) else None


def _holds_integers(column: Any) -> bool:
    return _kind(column) in ("i", "u") and not isinstance(column, np.ma.MaskedArray)


def _factorized(column: Any, name: str) -> tuple[Ints, list[Any]]:
    code_of: dict[Any, int] = defaultdict(count().__next__)
    values = values_of(column)
    try:
        codes = np.fromiter(map(code_of.__getitem__, values), np.int32, len(values))
    except TypeError as error:
        raise BadArgument(
            f"{name} must hold single values, got {error}", "Give one row for each item."
        ) from None
    return codes, list(code_of)
