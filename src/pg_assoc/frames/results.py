"""Results as Arrow tables."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from pg_assoc.api.results import Batch, Column, EventLists, TextLists, Texts
from pg_assoc.core.baskets.amounts import MOST_DIGITS
from pg_assoc.core.runtime.arrays import Ints, Lists, Strings, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import _lists, arrow

ARROW_TYPES = {
    **{"int4": pa.int32(), "int8": pa.int64(), "float8": pa.float64(), "text": pa.string()},
    **{"text[]": pa.list_(pa.string()), "jsonb": pa.list_(pa.list_(pa.string()))},
}
_ROWS_PER_CHUNK = 2**18
# Arrow's offsets into the text of a chunk are 32 bits.
_BYTES_PER_CHUNK = 2**31 - 1


def table(
    batches: Iterable[Batch], columns: Mapping[str, str], budget: Budget, scale: int = 0
) -> pa.Table:
    """`columns` has the SQL type of each. A numeric has `scale` digits after the point."""
    types = {**ARROW_TYPES, "numeric": pa.decimal128(MOST_DIGITS, scale)}
    schema = pa.schema({name: types[type] for name, type in columns.items()})
    tables = (
        pa.table([array(batch[field.name], field.type, budget) for field in schema], schema=schema)
        for batch in batches
    )
    return pa.concat_tables([pa.Table.from_batches([], schema), *tables])


def array(column: Column, type: pa.DataType, budget: Budget) -> pa.Array | pa.ChunkedArray:
    if isinstance(column, Texts):
        is_null = column.indexes < 0
        texts = arrow.texts(column.strings.take(column.indexes[~is_null], budget)).cast(type)
        return (
            texts.take(pa.array(np.cumsum(~is_null) - 1, mask=is_null)) if is_null.any() else texts
        )
    if isinstance(column, TextLists):
        each = np.arange(len(column.lists), dtype=np.int32)
        return text_lists(column.strings, column.lists, [each], budget)[0]
    if isinstance(column, EventLists):
        starts = np.append(np.flatnonzero(column.opens), len(column.opens)).astype(np.int32)
        events = TextLists(column.strings, Lists(starts, column.lists.items))
        lists = array(events, type.value_type, budget).combine_chunks()
        return pa.ListArray.from_arrays(starts_of(column.opens)[column.lists.starts], lists)
    return numbers(column, type)


def numbers(values: Any, type: pa.DataType | None = None) -> pa.Array:
    """NaN is null."""
    has_no_nan = isinstance(values, np.ndarray) and not np.isnan(values.min(initial=0))
    return pa.array(values, type, from_pandas=not has_no_nan)


def led_by(groups: pa.Table, group_of_row: Ints, table: pa.Table) -> pa.Table:
    """With each row's group values in front."""
    for place, name in enumerate(groups.column_names):
        table = table.add_column(place, name, groups[place].take(group_of_row))
    return table


def text_lists(
    labels: Strings, lists: Lists, columns: Sequence[Ints], budget: Budget, as_views: bool = False
) -> list[pa.ChunkedArray]:
    """In each column, row i is the labels of the list that its entry i names.

    polars would turn the text into views, and then copy none that comes `as_views`.
    """
    type = pa.large_list(pa.string_view()) if as_views else ARROW_TYPES["text[]"]
    entries = Lists(lists.starts - lists.starts[0], np.ascontiguousarray(lists.entries))
    text = labels.take(entries.items, budget)
    longest = int(np.diff(text.bounds[entries.starts]).max(initial=0))
    step = max(min(_BYTES_PER_CHUNK // (longest + 1), _ROWS_PER_CHUNK), 1)
    runs = [np.ascontiguousarray(c[n : n + step]) for c in columns for n in range(0, len(c), step)]
    make = partial(_of_views, _views(text)) if as_views else partial(_of_text, text)

    def chunks(first: int, end: int) -> list[pa.Array]:
        return [make(entries.starts, run, budget) for run in runs[first:end]]

    workers = [chunks] * budget.threads_for(sum(map(len, columns)))
    made = [chunk for some in budget.share(workers, range(len(runs))) for chunk in some]
    each = len(made) // len(columns)
    return [pa.chunked_array(made[n * each : (n + 1) * each], type) for n in range(len(columns))]


def _of_text(text: Strings, starts: Ints, chosen: Ints, budget: Budget) -> pa.Array:
    list_starts, bounds, data = _lists.spread_text(text.data, text.bounds, starts, chosen, budget)
    items = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))
    return pa.ListArray.from_arrays(list_starts, items)


def _views(text: Strings) -> pa.Array:
    return arrow.texts(text).cast(pa.string_view())


def _of_views(views: pa.Array, starts: Ints, chosen: Ints, budget: Budget) -> pa.Array:
    _, words, *data = views.buffers()
    list_starts, spread = _lists.spread_views(
        np.frombuffer(words or b"", np.uint8), starts, chosen, budget
    )
    # For short text, pyarrow 21 leaves a buffer missing, and then crashes in handing it to polars.
    buffers = [None, pa.py_buffer(spread), *(each or pa.py_buffer(b"") for each in data)]
    items = pa.Array.from_buffers(pa.string_view(), int(list_starts[-1]), buffers)
    return pa.LargeListArray.from_arrays(list_starts, items)
