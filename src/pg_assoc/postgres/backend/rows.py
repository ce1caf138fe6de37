"""Turns a workflow's batches into PostgreSQL's rows, for a cursor to return or a table to keep."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pg_assoc.api.results import Column, EventLists, TextLists, Texts
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text
from pg_assoc.postgres.backend import _rows, _server
from pg_assoc.postgres.backend._datums import Layout
from pg_assoc.postgres.backend.session import Backend
from pg_assoc.postgres.reading import labelling

_BIGINT, _INTEGER, _TEXT, _FLOAT, _TEXT_ARRAY, _JSONB = 20, 23, 25, 701, 1009, 3802
# A jsonb value may take no more, and the sizes that are held against this are only close.
_WIDEST_ROW = 2**27


def reply(
    batches: Iterable[Sequence[Column]],
    row_type: str,
    session: Backend,
    modifiers: Sequence[int] = (),
) -> str:
    """Return the name of a cursor that holds the rows. Whoever fetches them closes it."""
    cursor = session.open_empty(row_type)
    with session.subtransaction():
        put_rows(batches, _rows.RowStore(cursor, session.major), session, modifiers)
    session.close(cursor, is_left_to_sql=True)
    return cursor


def put_rows(
    batches: Iterable[Sequence[Column]],
    target: Any,
    session: Backend,
    modifiers: Sequence[int] = (),
) -> None:
    """Give the rows to a RowStore or a BulkWriter. `modifiers` are those of the first columns."""
    budget, converted = session.budget, dict[Strings, Strings]()
    for batch in budget.each(batches):
        with budget.step("writing"):
            columns = [
                _in_server_encoding(_as_json(column, type, budget), converted, session)
                for column, type in zip(batch, target.types, strict=True)
            ]
            _put_batch(columns, target, dict(enumerate(modifiers)), budget)


def _put_batch(
    columns: list[Column], target: Any, modifiers: Mapping[int, int], budget: Budget
) -> None:
    layouts = {
        n: _layout(each, budget) for n, each in enumerate(columns) if isinstance(each, tuple)
    }
    sizes = np.zeros(len(columns[0][1] if 0 in layouts else columns[0]), np.int64)
    for layout in layouts.values():
        layout.add_sizes(sizes)
    if sizes.max(initial=0) > _WIDEST_ROW:
        raise LimitExceeded("a row of the result takes more than 128 MB", "Use shorter items.")
    for run in array_text.chunks(sizes, budget):
        datums = np.empty((run.stop - run.start, len(columns)), np.int64)
        nulls = np.zeros(datums.shape, np.bool_)
        with _server.scratch_memory():
            for place, (column, type) in enumerate(zip(columns, target.types, strict=True)):
                own = datums[:, place]
                if isinstance(column, Texts):
                    nulls[:, place] = column.indexes[run] < 0
                if not isinstance(column, tuple):
                    own[:], nulls[:, place] = _numbers(column[run], type)
                elif isinstance(column, Texts) and type != _TEXT:
                    modifier = modifiers.get(place, -1)
                    _rows.parse(column.strings, column.indexes[run], type, modifier, own, budget)
                else:
                    _lay_out(column, type, layouts[place], run.start, own)
            target.put(datums, nulls.view(np.uint8))


def _layout(column: Texts | TextLists | EventLists, budget: Budget) -> Layout:
    lists = Lists.of_singles(column.indexes) if isinstance(column, Texts) else column.lists
    return Layout(column.strings, lists, budget)


def _lay_out(column: Column, type: int, layout: Layout, first: int, datums: Longs) -> None:
    """Give each row the address of its value, which holds until the layout is used again."""
    if isinstance(column, EventLists) and type == _JSONB:
        values = layout.events(first, datums, column.opens.view(np.uint8))
    elif isinstance(column, TextLists) and type == _TEXT_ARRAY:
        values = layout.arrays(first, datums)
    elif isinstance(column, Texts) and type == _TEXT:
        values = layout.texts(first, datums)
    else:
        raise TypeError(f"lists cannot be values of the type {type}")
    datums += values.__array_interface__["data"][0]


def _numbers(values: Any, type: int) -> tuple[Any, Any]:
    """Return the datums, and which of them are NULL. A datum holds the bits of a float."""
    if type not in (_FLOAT, _INTEGER, _BIGINT):
        raise TypeError(f"numbers cannot be values of the type {type}")
    if type == _FLOAT:
        floats = np.asarray(values, np.float64)
        return floats.view(np.int64), np.isnan(floats)
    if isinstance(values, list):
        return [value or 0 for value in values], [value is None for value in values]
    return values, False


def _as_json(column: Column, type: int, budget: Budget) -> Column:
    """Join each row's members into the text of an object, if the column is one of those."""
    if not (isinstance(column, TextLists) and type == _JSONB):
        return column
    members, lists = column
    marks = Strings.of(["{", ",", "}", ""])
    before: Ints = np.full(len(lists.items), 1, np.int32)
    after: Ints = np.full(len(lists.items), 3, np.int32)
    before[lists.starts[:-1]], after[lists.starts[1:] - 1] = 0, 2
    text = Strings.joined([(marks, before), (members, lists.items), (marks, after)], budget)
    objects = Strings(text.data, text.bounds[lists.starts])
    return Texts(objects, np.arange(len(lists), dtype=np.int32))


def _in_server_encoding(
    column: Column, converted: dict[Strings, Strings], session: Backend
) -> Column:
    """Convert the column's strings, or take them from `converted`, since batches share them."""
    if session.encoding == "UTF8" or not isinstance(column, tuple):
        return column
    strings = converted.pop(column.strings, None) or labelling.from_utf8(column.strings, session)
    converted[column.strings] = strings
    if len(converted) > 16:
        del converted[next(iter(converted))]
    return column._replace(strings=strings)
