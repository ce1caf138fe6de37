"""This module turns a workflow's batches into PostgreSQL's rows, in a cursor or in a table.

Each value becomes a *datum*, PostgreSQL's machine word that holds a number or the address of a
longer value. The kernels in `_rows` then form rows from the datums.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text
from pg_assoc.postgres.backend import _rows, _server
from pg_assoc.postgres.backend._datums import DatumWriter
from pg_assoc.postgres.backend.session import Backend
from pg_assoc.postgres.reading import labelling
from pg_assoc.workflows.results import Column, EventLists, TextLists, Texts

_BIGINT, _INTEGER, _TEXT, _FLOAT, _TEXT_ARRAY, _JSONB = 20, 23, 25, 701, 1009, 3802
# This limit leaves room under PostgreSQL's limit on a jsonb value, because the sizes that are
# compared with it are only estimates.
_WIDEST_ROW = 2**27
# This query returns a table's OID if the table is plain, which means that INSERT would do nothing
# but add the rows. Citus and other extensions that keep a table's rows elsewhere give the table a
# trigger, or make it depend on them.
_IF_PLAIN = """
    SELECT c.oid::int8 FROM pg_class c
    WHERE c.oid = to_regclass($1) AND relkind = 'r' AND has_table_privilege(c.oid, 'INSERT')
        AND relam = (SELECT oid FROM pg_am WHERE amname = 'heap') AND relchecks = 0
        AND NOT (relhasindex OR relhastriggers OR relhasrules OR relrowsecurity OR relispartition)
        AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0
            AND (attisdropped OR attnotnull OR attgenerated <> ''))
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass
            AND objid = c.oid AND refclassid = 'pg_extension'::regclass)"""
# This stack holds the cursors that each INSERT in progress will read. It is a stack because a
# trigger of one INSERT may start another.
inserting: list[Iterator[str]] = []
Batches = Iterable[Sequence[Column]]


def filled_cursors(
    batches: Batches, row_type: str, session: Backend, modifiers: Sequence[int] = ()
) -> Iterator[str]:
    """Fill a new cursor with the rows of each batch, and yield the cursor's name.

    The cursors have the columns of `row_type`. Whoever fetches a cursor's rows must close it.
    """
    former = _Former(modifiers, session)
    for batch in batches:
        cursor = session.open_empty(row_type)
        with session.subtransaction():
            former.put(batch, _rows.RowStore(cursor, session.major))
        session.hand_over(cursor)
        yield cursor


def insert(batches: Batches, table: str, is_new: bool, session: Backend) -> int:
    """Add the rows of the batches to a locked table, and return how many rows were added.

    A plain table gets its rows in bulk. Any other table gets them by one INSERT.
    """
    plain = []
    # Above READ COMMITTED, the snapshot would hide an index or a trigger that was added later.
    if is_new or session.setting("transaction_isolation").startswith("read "):
        with session.pinned():
            plain = session.ask(_IF_PLAIN, table)
    shape = session.open_empty(table)
    modifiers = [modifier for _, modifier in session.described(shape)]
    if plain:
        with session.subtransaction():
            writer = _rows.BulkWriter(shape, session.major, plain[0]["oid"])
            former = _Former(modifiers, session)
            written = sum(map(partial(former.put, target=writer), batches))
            writer.close()
    else:
        inserting.append(filled_cursors(batches, table, session, modifiers))
        try:
            ours = session.schema
            written = session.query(f"""
                INSERT INTO {table} SELECT rows.*
                FROM (SELECT {ours}._assoc_enter('rows to insert', '{{}}')) AS given (outcome),
                    {ours}._assoc_rows({ours}._assoc_answer(outcome), NULL::{table}) AS rows
            """).nrows()
        finally:
            inserting.pop()
    session.close(shape)
    return written


class _Former:
    """This class converts batches of columns into PostgreSQL's rows, in the database's encoding.

    `modifiers` holds the columns' type modifiers, such as a declared length. It may be empty.
    """

    def __init__(self, modifiers: Sequence[int], session: Backend) -> None:
        self._modifiers, self._session = dict(enumerate(modifiers)), session
        # Batches share their strings, which need converting only once.
        self._in_server_encoding = lru_cache(16)(partial(labelling.from_utf8, session=session))

    def put(self, batch: Sequence[Column], target: Any) -> int:
        """Write a batch's rows to `target`, a RowStore or a BulkWriter, and return their number."""
        budget, columns = self._session.budget, []
        with budget.step("writing"):
            for column, type in zip(batch, target.types, strict=True):
                column = _as_json(column, type, budget)
                if isinstance(column, tuple) and self._session.encoding != "UTF8":
                    column = column._replace(strings=self._in_server_encoding(column.strings))
                columns.append(column)
            return _put_batch(columns, target, self._modifiers, budget)


def _put_batch(
    columns: list[Column], target: Any, modifiers: Mapping[int, int], budget: Budget
) -> int:
    """Convert the columns to datums in chunks, write them to `target`, and return the row count."""
    # A column of strings is a named tuple. A column of numbers is an array or a list.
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
    return len(sizes)


def _layout(column: Texts | TextLists | EventLists, budget: Budget) -> DatumWriter:
    lists = Lists.of_singles(column.indexes) if isinstance(column, Texts) else column.lists
    return DatumWriter(column.strings, lists, budget)


def _lay_out(column: Column, type: int, layout: DatumWriter, first: int, datums: Longs) -> None:
    """Build a column's values in PostgreSQL's binary form, and put their addresses in `datums`.

    The values start at row `first`. The addresses are valid only until `layout` is used again.
    """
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
    """Return a column of numbers as datums, and which of them are NULL.

    The datum of a float holds the float's bits. NaN and None become NULL.
    """
    if type not in (_FLOAT, _INTEGER, _BIGINT):
        raise TypeError(f"numbers cannot be values of the type {type}")
    if type == _FLOAT:
        floats = np.asarray(values, np.float64)
        return floats.view(np.int64), np.isnan(floats)
    if isinstance(values, list):
        return [value or 0 for value in values], [value is None for value in values]
    return values, False


def _as_json(column: Column, type: int, budget: Budget) -> Column:
    """Join each list of JSON members into the text of an object, if the column's type is jsonb.

    Return any other column unchanged.
    """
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
