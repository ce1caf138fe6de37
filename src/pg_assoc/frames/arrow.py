"""Between Arrow's arrays and the core's."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from pg_assoc.api.results import Batch, Column, TextLists
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.frames.labels import float_label, label
from pg_assoc.frames.times import moment_label

_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


def strings(array: pa.Array) -> Strings:
    """The bytes of each integer, string or binary value."""
    if pa.types.is_integer(array.type):
        return Strings.fixed_width(array.to_numpy().view(np.uint8), array.type.byte_width)
    wide = array.cast(pa.large_binary())
    _, bounds, data = wide.buffers()
    return Strings(
        np.frombuffer(data or b"", np.uint8),
        np.frombuffer(bounds, np.int64)[wide.offset : wide.offset + len(wide) + 1],
    )


def labels(values: pa.Array) -> pa.Array:
    """As SQL labels them. There is no null among them."""
    kind = values.type
    if pa.types.is_floating(kind):
        values = pa.array(map(float_label, values.to_numpy()), pa.string())
    elif pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        moments, is_utc = values.to_numpy(zero_copy_only=False), bool(getattr(kind, "tz", None))
        values = pa.array((moment_label(moment, is_utc) for moment in moments), pa.string())
    elif not (pa.types.is_integer(kind) or kind in (pa.string(), pa.large_string())):
        values = pa.array(map(label, values.to_pylist()), pa.string())
    return values.cast(pa.large_string())


def texts(values: Strings) -> pa.Array:
    ends = values.bounds - values.gap * np.arange(len(values) + 1)
    data = np.delete(values.data, values.bounds[1:-1] - 1) if values.gap else values.data
    return pa.LargeStringArray.from_buffers(len(values), pa.py_buffer(ends), pa.py_buffer(data))


def packed(batch: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema, options=_COMPRESSED) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue())


def unpacked(data: Any) -> pa.RecordBatch:
    return pa.ipc.open_stream(pa.py_buffer(data)).read_next_batch()


def record_batch(batch: Batch, texts_of: Callable[[Strings], pa.Array] = texts) -> pa.RecordBatch:
    """`texts_of` may keep what it made, since the batches of a result share their strings."""

    def array(column: Column) -> pa.Array:
        if isinstance(column, TextLists):
            items = texts_of(column.strings).take(column.lists.items).cast(pa.string())
            return pa.ListArray.from_arrays(column.lists.starts, items)
        return pa.array(column)

    return pa.record_batch({name: array(column) for name, column in batch.items()})
