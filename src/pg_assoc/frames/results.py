"""This module turns the results of workflows into Arrow tables."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyarrow as pa

from pg_assoc.core.baskets.amounts import MOST_DIGITS
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, Strings, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import _lists, arrow, items
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.results import Batch, Column, EventLists, TextLists

ARROW_TYPES = {
    "int4": pa.int32(),
    "int8": pa.int64(),
    "float8": pa.float64(),
    "text": pa.string(),
    "text[]": pa.list_(pa.string()),
    "jsonb": pa.list_(pa.list_(pa.string())),
}
_INTEGER_TYPES = {
    "text": pa.int64(),
    "text[]": pa.list_(pa.int64()),
    "jsonb": pa.list_(pa.list_(pa.int64())),
}
_ROWS_PER_CHUNK = 2**18
# Arrow's offsets into the text of a chunk are 32 bits.
_BYTES_PER_CHUNK = 2**31 - 1


class TableMaker:
    """A callable that turns the batches of a function's result into one Arrow table.

    A column of SQL type numeric gets `scale` digits after the decimal point.
    """

    def __init__(
        self, function: Function, budget: Budget, has_integer_items: bool = False, scale: int = 0
    ) -> None:
        types = {**ARROW_TYPES, "numeric": pa.decimal128(MOST_DIGITS, scale)}
        fields = {name: types[type] for name, type in function.columns.items()}
        self._of_integers = function.item_columns if has_integer_items else []
        fields |= {name: _INTEGER_TYPES[function.columns[name]] for name in self._of_integers}
        self.schema, self._budget = pa.schema(fields), budget
        # All the batches of a call share their labels, so the labels are parsed only once.
        self._as_integers = lru_cache(1)(items.as_integers)

    def __call__(self, batches: Iterable[Batch]) -> pa.Table:
        schema = self.schema
        tables = (
            pa.table([self._array(batch[field.name], field) for field in schema], schema=schema)
            for batch in batches
        )
        return pa.concat_tables([pa.Table.from_batches([], schema), *tables])

    def _array(self, column: Column, field: pa.Field) -> pa.Array | pa.ChunkedArray:
        if not isinstance(column, tuple):
            return numbers(column, field.type)
        if isinstance(column, EventLists):
            starts = np.append(np.flatnonzero(column.opens), len(column.opens)).astype(np.int32)
            events = TextLists(column.strings, Lists(starts, column.lists.items))
            lists = self._array(events, field).combine_chunks()
            return pa.ListArray.from_arrays(starts_of(column.opens)[column.lists.starts], lists)
        integers = self._as_integers(column.strings) if field.name in self._of_integers else None
        if isinstance(column, TextLists):
            each = [np.arange(len(column.lists), dtype=np.int32)]
            if integers is not None:
                return integer_lists(integers, column.lists, each, self._budget)[0]
            return text_lists(column.strings, column.lists, each, self._budget)[0]
        is_null = column.indexes < 0
        present = column.indexes[~is_null]
        if integers is not None:
            values = pa.array(integers[present])
        else:
            values = arrow.texts(column.strings.take(present, self._budget)).cast(field.type)
        if not is_null.any():
            return values
        return values.take(pa.array(np.cumsum(~is_null) - 1, mask=is_null))


def numbers(values: Any, type: pa.DataType | None = None) -> pa.Array:
    """Return numbers as an Arrow array, with each NaN turned into a null."""
    has_no_nan = isinstance(values, np.ndarray) and not np.isnan(values.min(initial=0))
    return pa.array(values, type, from_pandas=not has_no_nan)


def led_by(groups: pa.Table, group_of_row: Ints, table: pa.Table) -> pa.Table:
    """Return `table` with the group columns in front, filled with each row's group values."""
    for place, name in enumerate(groups.column_names):
        table = table.add_column(place, name, groups[place].take(group_of_row))
    return table


def text_lists(
    labels: Strings, lists: Lists, columns: Sequence[Ints], budget: Budget, as_views: bool = False
) -> list[pa.ChunkedArray]:
    """Return an Arrow column of label lists for each array of list numbers in `columns`.

    Row i of a result holds the labels of the items in `lists[column[i]]`. With `as_views`, the text
    is stored as string views. polars takes those as they are, but would copy any other text.
    """
    type = pa.large_list(pa.string_view()) if as_views else ARROW_TYPES["text[]"]
    entries = Lists(lists.starts - lists.starts[0], np.ascontiguousarray(lists.entries))
    text = labels.take(entries.items, budget)
    longest = int(np.diff(text.bounds[entries.starts]).max(initial=0))
    step = max(min(_BYTES_PER_CHUNK // (longest + 1), _ROWS_PER_CHUNK), 1)
    make = partial(_of_views, _views(text)) if as_views else partial(_of_text, text)
    return _in_chunks(partial(make, entries.starts), columns, step, type, budget)


def integer_lists(
    integers: Longs, lists: Lists, columns: Sequence[Ints], budget: Budget
) -> list[pa.ChunkedArray]:
    """Return an Arrow column of integer lists for each array of list numbers in `columns`.

    Row i of a result holds the entry in `integers` of each item in `lists[column[i]]`.
    """
    starts = lists.starts - lists.starts[0]
    words = integers[lists.entries].view(np.uint8)
    longest = int(lists.lengths.max(initial=0))
    step = max(min(_BYTES_PER_CHUNK // (longest + 1), _ROWS_PER_CHUNK), 1)

    def make(chosen: Ints, budget: Budget) -> pa.Array:
        list_starts, spread = _lists.spread_values(words, 8, starts, chosen, budget)
        return pa.ListArray.from_arrays(list_starts.astype(np.int32), spread.view(np.int64))

    return _in_chunks(make, columns, step, _INTEGER_TYPES["text[]"], budget)


def _in_chunks(
    make: Callable[[Ints, Budget], pa.Array],
    columns: Sequence[Ints],
    step: int,
    type: pa.DataType,
    budget: Budget,
) -> list[pa.ChunkedArray]:
    """Turn each array of list numbers in `columns` into an Arrow column, on several threads.

    `make` is called on each chunk of `step` numbers, and returns those lists as an Arrow array.
    """
    runs = [np.ascontiguousarray(c[n : n + step]) for c in columns for n in range(0, len(c), step)]

    def chunks(first: int, end: int) -> list[pa.Array]:
        return [make(run, budget) for run in runs[first:end]]

    workers = [chunks] * budget.threads_for(sum(map(len, columns)))
    made = [chunk for some in budget.share(workers, range(len(runs))) for chunk in some]
    each = len(made) // len(columns)
    return [pa.chunked_array(made[n * each : (n + 1) * each], type) for n in range(len(columns))]


def _of_text(text: Strings, starts: Ints, chosen: Ints, budget: Budget) -> pa.Array:
    """Return the chosen lists of strings as an Arrow list array, copying their text."""
    list_starts, bounds, data = _lists.spread_text(text.data, text.bounds, starts, chosen, budget)
    texts = pa.StringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data))
    return pa.ListArray.from_arrays(list_starts, texts)


def _views(text: Strings) -> pa.Array:
    return arrow.texts(text).cast(pa.string_view())


def _of_views(views: pa.Array, starts: Ints, chosen: Ints, budget: Budget) -> pa.Array:
    """Return the chosen lists of string views as an Arrow list array that shares their text."""
    _, words, *data = views.buffers()
    list_starts, spread = _lists.spread_values(
        np.frombuffer(words or b"", np.uint8), 16, starts, chosen, budget
    )
    # For short text, pyarrow 21 leaves a buffer missing, and then crashes in handing it to polars.
    buffers = [None, pa.py_buffer(spread), *(each or pa.py_buffer(b"") for each in data)]
    texts = pa.Array.from_buffers(pa.string_view(), int(list_starts[-1]), buffers)
    return pa.LargeListArray.from_arrays(list_starts, texts)
