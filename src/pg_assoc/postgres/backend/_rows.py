"""Moves rows between the executor and our arrays, with no Python object for a row."""

from collections.abc import Callable, Sequence
from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack, extend, first_byte
from cython.cimports.pg_assoc.postgres.backend import server
from cython.cimports.pg_assoc.postgres.backend.server import Datum, Flag, Oid

from pg_assoc.core.runtime.arrays import Strings

# The usual batch is in blocks just small enough for malloc to reuse, with no fresh pages.
_VALUES_PER_BATCH, _BYTES_PER_BATCH = 120_000, cy.declare(cy.longlong, 2**21)
_ROWS_PER_INSERT = cy.declare(cy.int, 1000)
# A column of a batch. Text has the width 0: its bytes are in a Buffer, and `cells` are its bounds.
Column = cy.struct(width=cy.int, cells=cy.p_char, text=cy.p_void)


@cy.cclass
class Cursor:
    """An open cursor. `types` has the OID of each column's type."""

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
    """Gathers a query's rows into batches. A row with a NULL is only counted.

    `take` gets each batch, as a Strings for each column, in the middle of the query. So it must not
    use plpy. A value wider than `widest` bytes is refused before it is fetched or decompressed.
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
        # A value that is taken for one of another width could be followed as an address.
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
                # The value is in the Datum's first bytes. The next rows overwrite the others.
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
        """Add a value that starts with its size, in a header of one byte or of four."""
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
        """Add a value that is compressed, or that is stored outside its row."""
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
    """Read each row's string with the type's input function. A negative index is NULL.

    A domain may forbid NULL, so its input function is shown that too.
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
    """Makes a cursor that has no rows of its own return those that are put in."""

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
    """Adds rows to a heap whose columns are the cursor's, as COPY does, and logs them as it does.

    It checks no right, and knows no index, trigger, rule, constraint or row security. After a
    failure, the rollback closes the table.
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
