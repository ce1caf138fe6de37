"""This kernel moves rows between PostgreSQL and our arrays, with no Python object for a row.

`RowGatherer` takes rows from a running query. `RowStore` puts rows into a cursor, and `BulkWriter`
puts them into a table.
"""

from collections.abc import Callable, Sequence
from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack, extend, first_byte
from cython.cimports.pg_assoc.postgres.backend import server
from cython.cimports.pg_assoc.postgres.backend.server import Datum, Flag, Oid

from pg_assoc.core.runtime.arrays import Strings

# These sizes keep a usual batch's blocks small enough for malloc to reuse, with no fresh pages.
_VALUES_PER_BATCH, _BYTES_PER_BATCH = 120_000, cy.declare(cy.longlong, 2**21)
_ROWS_PER_INSERT = cy.declare(cy.int, 1000)
# This struct is one column of a batch. A column of text has the width 0: its bytes are in the
# Buffer `text`, and `cells` holds the bounds of its values.
Column = cy.struct(width=cy.int, cells=cy.p_char, text=cy.p_void)


@cy.cclass
class Cursor:
    """This class refers to a cursor that is already open. `types` holds each column's type OID."""

    portal: cy.p_void
    shape: cy.p_void
    types = cy.declare(list, visibility="readonly")

    def __init__(self, name: str, server_major: int) -> None:
        server.server_major = server_major
        self.portal = server.try_SPI_cursor_find(name.encode())
        assert self.portal
        self.shape, self.types = server.tupDesc_of(self.portal)[0], []
        while type := server.try_SPI_gettypeid(self.shape, len(self.types) + 1):
            self.types.append(type)


@cy.final
@cy.cclass
class RowGatherer:
    """A gatherer collects the rows of a running query into batches of columns.

    `widths` has the bytes of each column's values, or 0 for text. A row with a NULL is counted in
    `rows_read`, and dropped. A value wider than `widest` bytes is refused before it is fetched or
    decompressed.

    `take` is called with each batch, which is a Strings for each column. The query is still running
    then, so `take` must not use plpy.
    """

    meter: Meter
    take: Any
    stack: Stack
    columns: cy.pointer[Column]
    count: cy.int
    buffers: list[Any]
    widest: cy.longlong
    size: cy.longlong
    rows: cy.int
    most_rows: cy.int
    rows_read = cy.declare(cy.longlong, visibility="readonly")

    def __init__(
        self, widths: Sequence[int], widest: int, take: Callable[..., None], meter: Meter
    ) -> None:
        self.meter, self.take, self.stack, self.widest = meter, take, Stack(meter), widest
        self.count, self.most_rows = len(widths), _VALUES_PER_BATCH // max(len(widths), 2)
        self.columns = cy.cast(cy.pointer[Column], self.stack.push(cy.sizeof(Column) * self.count))
        for place, width in enumerate(widths):
            self.columns[place].width = width
        self.start_batch()

    def read(self, cursor: Cursor) -> None:
        """Run the cursor's query to its end in one fetch, which lets it use parallel workers."""
        # The widths must match, or a plain number could be mistaken for an address and followed.
        widths = [self.columns[place].width or -1 for place in range(self.count)]
        assert [server.try_get_typlen(type) for type in cursor.types] == widths
        server.try_fetch_all(cursor.portal, self.count, _take_row, cy.cast(cy.p_void, self))
        if self.rows:
            self.hand_over(has_more=False)

    @cy.cfunc
    def start_batch(self) -> cy.int:
        self.buffers, self.rows, self.size = [], 0, 0
        for place in range(self.count):
            column = self.columns + place
            cells: Buffer = Buffer(self.meter, (column.width or 8) * self.most_rows + 8)
            text: Buffer = Buffer(self.meter, 0 if column.width else 16 * self.most_rows)
            column.cells, column.text, text.size = cells.block.data, cy.cast(cy.p_void, text), 0
            cy.cast(cy.p_longlong, column.cells)[0] = 0
            self.buffers.append((column.width, cells, text))
        return 0

    @cy.cfunc
    @cy.with_gil
    @cy.exceptval(-1)
    def hand_over(self, has_more: cy.bint) -> cy.int:
        """Pass the gathered batch to `take`, and start another batch if more rows may follow."""
        batch = [
            Strings.fixed_width(cells.array(np.uint8)[: width * self.rows], width)
            if width
            else Strings(text.array(np.uint8), cells.array(np.int64)[: self.rows + 1])
            for width, cells, text in self.buffers
        ]
        self.take(batch)
        return self.start_batch() if has_more else 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(-1)
    def add_row(self, values: cy.pointer[Datum], are_null: cy.pointer[Flag]) -> cy.int:
        self.rows_read += 1
        for place in range(self.count):
            if are_null[place]:
                return 0
        for place in range(self.count):
            column = self.columns + place
            cell = column.cells + column.width * self.rows
            if column.width > 8:
                memcpy(cell, cy.cast(cy.p_void, values[place]), column.width)
            elif column.width:
                # The value is in the Datum's first bytes. Later rows overwrite the surplus bytes.
                memcpy(cell, values + place, 8)
            else:
                self.add_text(column, cy.cast(cy.p_uchar, values[place]))
        self.rows += 1
        if self.rows == self.most_rows or self.size > _BYTES_PER_BATCH:
            self.hand_over(has_more=True)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(-1)
    def add_text(self, column: cy.pointer[Column], value: cy.p_uchar) -> cy.int:
        """Append a text value to a column.

        The value starts with its size, in a header of one byte or of four.
        """
        if value[0] == 1 or value[0] & 3 == 2:
            return self.add_toasted(column, value)
        length: cy.longlong
        if value[0] & 1:
            length, value = (value[0] >> 1) - 1, value + 1
        else:
            length, value = (cy.cast(cy.p_uint, value)[0] >> 2) - 4, value + 4
        if length > self.widest:
            return self.meter.memory.refuse()
        memcpy(extend(cy.cast(Buffer, column.text), length), value, length)
        bounds = cy.cast(cy.p_longlong, column.cells) + self.rows
        bounds[1] = bounds[0] + length
        self.size += length
        return 0

    @cy.cfunc
    @cy.with_gil
    @cy.exceptval(-1)
    def add_toasted(self, column: cy.pointer[Column], value: cy.p_uchar) -> cy.int:
        """Append to a column a text value that is compressed, or that is stored outside its row."""
        if server.try_toast_raw_datum_size(cy.cast(Datum, value)) - 4 > self.widest:
            return self.meter.memory.refuse()
        plain = server.try_pg_detoast_datum_packed(cy.cast(cy.p_void, value))
        self.add_text(column, cy.cast(cy.p_uchar, plain))
        server.try_pfree(plain)
        return 0


# The GIL is held all along. `nogil` only keeps reference counting out of the path of each row.
@cy.cfunc
@cy.nogil
@cy.exceptval(-1, check=False)
def _take_row(
    collector: cy.p_void, values: cy.pointer[Datum], are_null: cy.pointer[Flag]
) -> cy.int:
    return cy.cast(RowGatherer, collector).add_row(values, are_null)


def parse(
    strings: Any, indexes: Any, type: Oid, modifier: cy.int, datums: Any, meter: Meter
) -> None:
    """Convert strings to values of a PostgreSQL type, and store one for each row in `datums`.

    `indexes` picks each row's string, and a negative index means NULL. The type's input function
    does the conversion. It is called for NULL too, because a domain may forbid NULL.
    """
    data = first_byte(strings.data)
    bounds: cy.const[cy.longlong][::1] = strings.bounds
    chosen: cy.const[cy.int][:] = indexes
    out: cy.longlong[:] = datums
    function, parameter = cy.declare(Oid), cy.declare(Oid)
    server.try_getTypeInputInfo(type, cy.address(function), cy.address(parameter))
    for row in range(chosen.shape[0]):
        index = chosen[row]
        if row and index == chosen[row - 1]:
            out[row] = out[row - 1]
        elif index >= 0:
            meter.tick()
            text: bytes = data[bounds[index] : bounds[index + 1] - strings.gap]
            out[row] = server.try_OidInputFunctionCall(function, text, parameter, modifier)
        else:
            server.try_OidInputFunctionCall(function, cy.NULL, parameter, modifier)


@cy.final
@cy.cclass
class RowStore(Cursor):
    """A row store fills an empty cursor with rows of our own, which SQL can then fetch."""

    def __init__(self, name: str, server_major: int) -> None:
        super().__init__(name, server_major)
        assert not server.holdStore_of(self.portal)[0]
        server.try_PortalCreateHoldStore(self.portal)
        assert server.holdStore_of(self.portal)[0]

    def put(self, datums: cy.longlong[:, ::1], nulls: cy.uchar[:, ::1]) -> None:
        store = server.holdStore_of(self.portal)[0]
        for row in range(datums.shape[0]):
            values = cy.cast(cy.pointer[Datum], cy.address(datums[row, 0]))
            are_null = cy.cast(cy.pointer[Flag], cy.address(nulls[row, 0]))
            server.try_tuplestore_putvalues(store, self.shape, values, are_null)


@cy.final
@cy.cclass
class BulkWriter(Cursor):
    """A bulk writer adds rows directly to a table's heap, and logs them, in the way that COPY does.

    The table must have the same columns as the cursor called `name`. The writer checks no rights,
    and ignores indexes, triggers, rules, constraints and row security. After a failure, the
    rollback closes the table.
    """

    table: cy.p_void
    state: cy.p_void

    def __init__(self, name: str, server_major: int, oid: Oid) -> None:
        super().__init__(name, server_major)
        self.table = server.try_table_open(oid, server.RowExclusiveLock)
        self.state = server.try_GetBulkInsertState()

    def put(self, datums: cy.longlong[:, ::1], nulls: cy.uchar[:, ::1]) -> None:
        slots, rows = cy.declare(cy.p_void[1000]), datums.shape[0]
        command = server.try_GetCurrentCommandId(True)
        for place in range(min(rows, _ROWS_PER_INSERT)):
            slots[place] = server.try_MakeSingleTupleTableSlot(self.shape, server.HEAP_TUPLES)
        for row in range(rows):
            values = cy.cast(cy.pointer[Datum], cy.address(datums[row, 0]))
            are_null = cy.cast(cy.pointer[Flag], cy.address(nulls[row, 0]))
            formed, count = (
                server.try_heap_form_tuple(self.shape, values, are_null),
                row % _ROWS_PER_INSERT + 1,
            )
            server.try_ExecStoreHeapTuple(formed, slots[count - 1], True)
            if count == _ROWS_PER_INSERT or row + 1 == rows:
                server.try_heap_multi_insert(
                    self.table, cy.cast(cy.p_void, slots), count, command, 0, self.state
                )
        # This wakes the WAL writer, so that the log reaches the disk while we go on.
        server.try_XLogSetAsyncXactLSN(server.XactLastRecEnd)

    def close(self) -> None:
        server.try_FreeBulkInsertState(self.state)
        server.try_table_close(self.table, server.NoLock)
