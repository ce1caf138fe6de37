"""This module reads an attribute's distinct values as numbers or times that can be binned."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, time
from decimal import Decimal
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pg_assoc.frames import arrow
from pg_assoc.frames.times import nanoseconds_label

# A number that starts with a needless zero, such as 007, is an identifier and is not binned.
_NUMBER = r"^[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?$|^-?(Infinity|inf)$"
_NO_VALUE = r"(?i)^(na|n/a|#n/a|nan|null|none|\?|-)$"
_DIGITS_OF_A_FLOAT = 15
_TIME_TYPES = (pa.date32(), pa.timestamp("us"), pa.timestamp("us", "UTC"))


class Scale(NamedTuple):
    """An attribute's distinct values, in a form that NumPy can sort and cut into bins.

    `name` names their type, such as "number". `label(i)` returns the text of `values[i]`.
    """

    name: str
    values: NDArray[Any]
    label: Callable[[int], str]


def scale_of(values: pa.Array, kind: type | None, is_typed_text: bool) -> Scale | None:
    """Return a column's distinct values as a sortable scale, or None if they cannot be binned.

    `kind` is the original Python type of values that were converted to text. With `is_typed_text`,
    the values are a text file's cells, which may spell numbers or ISO dates.
    """
    type = values.type
    if pa.types.is_integer(type) or pa.types.is_floating(type) or pa.types.is_decimal(type):
        return _numbers(values.to_numpy(zero_copy_only=False))
    if pa.types.is_interval(type):
        return _intervals(np.array(arrow.nanoseconds(values), object))
    if pa.types.is_duration(type):
        lengths = values.to_numpy(zero_copy_only=False).astype("timedelta64[us]")
        return _intervals(lengths.astype(np.int64).astype(object) * 1000)
    if pa.types.is_temporal(type):
        return _times(values)
    if kind is time:
        return Scale("time", values.to_numpy(zero_copy_only=False), lambda n: str(values[n]))
    is_labelled = kind is not None and issubclass(kind, Number | datetime)
    return _of_text(values) if arrow.is_text(type) and (is_typed_text or is_labelled) else None


def are_numbers(texts: pa.Array) -> pa.Array:
    """Return a mask of the texts that spell a plain number."""
    return pc.match_substring_regex(texts, _NUMBER)


def are_placeholders(texts: pa.Array) -> pa.Array:
    """Return a mask of the texts that are words for a missing value, such as NA."""
    return pc.match_substring_regex(texts, _NO_VALUE)


def _of_text(texts: pa.Array) -> Scale | None:
    """Parse texts as numbers, or as ISO dates or timestamps, in a form that can be cut into bins.

    Return None unless all the texts are of one of those kinds.
    """
    if not len(texts):
        return None
    if pc.all(are_numbers(texts)).as_py():
        if pc.max(pc.binary_length(texts)).as_py() <= _DIGITS_OF_A_FLOAT:
            return _numbers(texts.cast(pa.float64()).to_numpy())
        return _numbers(np.array(list(map(Decimal, texts.to_pylist())), object))
    for type in _TIME_TYPES:
        with suppress(pa.ArrowInvalid):
            return _times(texts.cast(type))
    return None


def _numbers(values: NDArray[Any]) -> Scale:
    def label(place: int) -> str:
        # Going through `str` gives a float's short printed form, not its exact binary value.
        number = Decimal(str(values[place]))
        text = f"{number:f}" if number else "0"
        return text.rstrip("0").removesuffix(".") if "." in text else text

    return Scale("number", values, label)


def _intervals(nanoseconds: NDArray[Any]) -> Scale:
    return Scale("interval", nanoseconds, lambda place: nanoseconds_label(nanoseconds[place]))


def _times(values: pa.Array) -> Scale:
    name = "time" if pa.types.is_time(values.type) else "date or timestamp"

    def label(place: int) -> str:
        return str(arrow.labels(values[place : place + 1])[0])

    return Scale(name, values.to_numpy(zero_copy_only=False), label)
