"""These helpers reshape Arrow arrays, and convert them to and from the core's arrays."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.frames.labels import float_label, label
from pg_assoc.frames.times import NANOSECONDS_PER_DAY, moment_label, nanoseconds_label

_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_INTERVAL = np.dtype([("months", np.int32), ("days", np.int32), ("nanoseconds", np.int64)])
_LIST_TYPES = (
    pa.ListType | pa.LargeListType | pa.FixedSizeListType | pa.ListViewType | pa.LargeListViewType
)


def is_list(type: pa.DataType) -> bool:
    return isinstance(type, _LIST_TYPES)


def is_text(type: pa.DataType) -> bool:
    return type in (pa.string(), pa.large_string(), pa.string_view())


def element_type(type: pa.DataType) -> pa.DataType:
    """Return the innermost type of a list type of any depth, or any other type unchanged."""
    return element_type(type.value_type) if is_list(type) else type


def decoded(array: pa.Array) -> pa.Array:
    """Return a dictionary-encoded array as plain values, or any other array unchanged."""
    if not pa.types.is_dictionary(array.type):
        return array
    return _takeable(array.dictionary).take(array.indices)


def only(array: pa.Array, kept: pa.Array) -> pa.Array:
    """Return the rows of an array for which the mask `kept` is true."""
    return _takeable(array).filter(kept)


def _takeable(array: pa.Array) -> pa.Array:
    """Return the array with any string or binary views cast to a type that Arrow can filter.

    polars keeps its text in views, and Arrow cannot pick rows from them.
    """
    return array.cast(_without_views(array.type))


def _without_views(type: pa.DataType) -> pa.DataType:
    if is_list(type) and (inner := _without_views(type.value_type)) != type.value_type:
        return pa.large_list(inner)
    return {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}.get(
        type, type
    )


def concatenated(*pieces: pa.Array | str) -> pa.Array:
    """Join arrays of large strings row by row. A plain string is repeated in every row."""
    typed = (pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*pieces, ""))
    return pc.binary_join_element_wise(*typed)


def strings(array: pa.Array) -> Strings:
    """Return the bytes of each value in an array of text, binary or fixed-width values."""
    if not (is_text(array.type) or array.type in (pa.binary(), pa.large_binary())):
        width, data = array.type.byte_width, np.frombuffer(array.buffers()[1] or b"", np.uint8)
        return Strings.fixed_width(data[array.offset * width :][: len(array) * width], width)
    wide = array.cast(pa.large_binary())
    _, bounds, data = wide.buffers()
    return Strings(
        np.frombuffer(data or b"", np.uint8),
        np.frombuffer(bounds, np.int64)[wide.offset : wide.offset + len(wide) + 1],
    )


def labels(values: pa.Array) -> pa.Array:
    """Return the text that SQL would give each value as an item. No value may be null."""
    kind = values.type
    if pa.types.is_floating(kind):
        values = pa.array(map(float_label, values.to_numpy()), pa.string())
    elif pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        moments = values.to_numpy(zero_copy_only=False)
        is_utc = bool(getattr(kind, "tz", None))
        values = pa.array((moment_label(moment, is_utc) for moment in moments), pa.string())
    elif pa.types.is_interval(kind):
        values = pa.array(map(nanoseconds_label, nanoseconds(values)), pa.string())
    elif not (pa.types.is_integer(kind) or kind in (pa.string(), pa.large_string())):
        values = pa.array(map(label, values.to_pylist()), pa.string())
    return values.cast(pa.large_string())


def justified(intervals: pa.Array) -> NDArray[np.void]:
    """Return intervals in a normal form, where 24 hours become a day and 30 days become a month.

    Equal intervals, such as 1 day and 24 hours, then have the same bytes.
    """
    given = strings(intervals).data.view(_INTERVAL)
    spans = np.empty_like(given)
    days, rest = np.divmod(given["nanoseconds"], NANOSECONDS_PER_DAY)
    days += 30 * given["months"].astype(np.int64) + given["days"]
    # No part of a negative interval may be positive, but `divmod` leaves a positive remainder.
    borrows = (days < 0) & (rest > 0)
    days = np.where(borrows, days + 1, days)
    spans["nanoseconds"] = np.where(borrows, rest - NANOSECONDS_PER_DAY, rest)
    # The months field has only 32 bits, so any excess stays in the days.
    spans["months"] = (np.sign(days) * (abs(days) // 30)).clip(-(2**31), 2**31 - 1)
    spans["days"] = days - 30 * spans["months"].astype(np.int64)
    return spans


def nanoseconds(intervals: pa.Array) -> list[int]:
    """Return each interval's length in nanoseconds, with 24 hours a day and 30 days a month."""
    parts = justified(intervals).tolist()
    return [(30 * months + days) * NANOSECONDS_PER_DAY + rest for months, days, rest in parts]


def decimals(labels: Sequence[str | None]) -> pa.Array:
    """Parse texts as an array of decimals, or of floats if no decimal type holds them all."""
    numbers = [None if text is None else Decimal(text) for text in labels]
    present = [number for number in numbers if number is not None]
    if all(number.is_finite() for number in present):
        with suppress(pa.ArrowInvalid):  # Arrow's decimals hold at most 76 digits.
            return pa.array(numbers, None if present else pa.decimal128(1))
    return pa.array(labels, pa.string()).cast(pa.float64())


def texts(values: Strings) -> pa.Array:
    """Return the core's `Strings` as an Arrow array of large strings."""
    ends = values.bounds - values.gap * np.arange(len(values) + 1)
    data = np.delete(values.data, values.bounds[1:-1] - 1) if values.gap else values.data
    return pa.LargeStringArray.from_buffers(len(values), pa.py_buffer(ends), pa.py_buffer(data))


def packed(batch: pa.RecordBatch) -> bytes:
    """Serialize a record batch as a compressed Arrow IPC stream."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema, options=_COMPRESSED) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue())


def unpacked(data: Any) -> pa.RecordBatch:
    """Read a record batch back from the bytes of an Arrow IPC stream."""
    return pa.ipc.open_stream(pa.py_buffer(data)).read_next_batch()
