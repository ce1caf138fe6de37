"""This module converts Arrow values to bytes and back, so that the core can compare them.

Two values of a column have equal bytes exactly when the values are equal.
"""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import reduce
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Coder, Ints, Strings, used_numbers
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.labels import label

_KINDS = (
    (pa.types.is_boolean, bool),
    (pa.types.is_integer, int),
    (pa.types.is_floating, float),
    (pa.types.is_decimal, Decimal),
    (pa.types.is_timestamp, datetime),
    (pa.types.is_date, date),
    (pa.types.is_time, time),
    (pa.types.is_duration, timedelta),
    (lambda type: type == pa.uuid(), UUID),
    (lambda type: "binary" in str(type), bytes),
)


class Values:
    """A converter between one column's Arrow values, their bytes and their text labels.

    If the column is dictionary-encoded, the attribute `type` is the type of the decoded values.
    """

    def __init__(self, type: pa.DataType, name: str, budget: Budget) -> None:
        self.type = type.value_type if pa.types.is_dictionary(type) else type
        self._budget = budget
        self._stored_as = getattr(self.type, "storage_type", self.type)
        if pa.types.is_nested(self._stored_as):
            raise BadArgument(
                f'column "{name}" has type {self.type}, whose values cannot be compared',
                "Give its fields as columns of their own, or turn it into text.",
            )
        if pa.types.is_boolean(self.type):
            self._stored_as = pa.uint8()
        elif pa.types.is_null(self.type) or "string" in str(self._stored_as):
            self._stored_as = pa.large_string()
        elif "binary" in str(self._stored_as) and self.type != pa.uuid():
            self._stored_as = pa.large_binary()

    @property
    def kind(self) -> type:
        """The Python type of the column's values, which decides how an item's name is parsed."""
        return next((kind for is_kind, kind in _KINDS if is_kind(self.type)), str)

    def as_bytes(self, values: pa.Array) -> Strings:
        """Return each value as bytes that are equal when the values are. No value may be null."""
        if pa.types.is_dictionary(values.type):
            return self.as_bytes(values.dictionary).take(_indexes(values), self._budget)
        stored = getattr(values, "storage", values).cast(self._stored_as)
        if pa.types.is_floating(self.type):
            # Adding 0 turns -0 into 0, which is equal but has other bytes.
            return Strings.of_rows(stored.to_numpy(zero_copy_only=False) + 0)
        if pa.types.is_interval(self.type):
            return Strings.of_rows(arrow.justified(stored))
        return arrow.strings(stored)

    def array(self, values: Strings) -> pa.Array:
        """Rebuild an Arrow array from bytes that `as_bytes` made. They must lie end to end."""
        buffers = [pa.py_buffer(values.data)]
        if self._stored_as in (pa.large_string(), pa.large_binary()):
            buffers.insert(0, pa.py_buffer(values.bounds))
        stored = pa.Array.from_buffers(self._stored_as, len(values), [None, *buffers])
        if self.type == pa.uuid():
            return pa.ExtensionArray.from_storage(self.type, stored)
        return stored.cast(self.type) if pa.types.is_boolean(self.type) else stored

    def labels(self, values: Strings) -> Strings:
        """Return the text label of each value, given the bytes that `as_bytes` made for it."""
        if self._stored_as == pa.large_string():
            return values
        array = self.array(values)
        if pa.types.is_floating(self.type):
            return Strings.of(map(label, array.to_numpy()))
        return arrow.strings(arrow.labels(array))


class ArrayCoder(Values):
    """A coder that gives each distinct value of an Arrow column an integer code."""

    def __init__(self, type: pa.DataType, name: str, budget: Budget) -> None:
        super().__init__(type, name, budget)
        self._coder = Coder(budget)

    def encode(self, values: pa.Array) -> Ints:
        """Return the integer code of each value. No value may be null."""
        if not pa.types.is_dictionary(values.type) or len(values.dictionary) > 4 * len(values):
            return self._coder.encode(self.as_bytes(values))
        indexes = _indexes(values)
        used, place_of = used_numbers([indexes], len(values.dictionary))
        codes = self._coder.encode(self.as_bytes(values.dictionary).take(used, self._budget))
        return codes[place_of][indexes] if len(codes) else codes

    def encode_or_null(self, values: pa.Array) -> Ints:
        """Return the integer code of each value, or -1 for a null or NaN."""
        if (present := are_present(values)) is None:
            return self.encode(values)
        codes = np.full(len(values), -1, np.int32)
        codes[present.to_numpy(zero_copy_only=False)] = self.encode(arrow.only(values, present))
        return codes

    def finish(self) -> Strings:
        """Return the distinct values' bytes in order of code. The coder cannot be used again."""
        return self._coder.finish()


def are_present(values: pa.Array) -> pa.Array | None:
    """Return a mask of the values that are neither null nor NaN, or None if none is missing."""
    if pa.types.is_dictionary(values.type):
        of_words = are_present(values.dictionary)
        if of_words is not None:
            return of_words.take(values.indices).fill_null(False)
        values = values.indices
    if not (values.null_count or pa.types.is_floating(values.type)):
        return None
    present = pc.invert(values.is_null(nan_is_null=True))
    return present if present.false_count else None


def are_all_present(columns: Iterable[pa.Array]) -> pa.Array | None:
    """Return a mask of the rows that have a value in every column, or None if all the rows do."""
    tests = [test for test in map(are_present, columns) if test is not None]
    return reduce(pc.and_, tests) if tests else None


def _indexes(values: pa.DictionaryArray) -> Ints:
    return np.ascontiguousarray(values.indices.to_numpy(), np.int32)
