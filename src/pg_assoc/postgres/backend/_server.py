"""This kernel wraps PostgreSQL's interrupts, progress, cursors, memory and temporary files.

Only the backend's own thread may call these functions. It holds the GIL throughout, because a query
or a type's input function may call PL/Python.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import cython as cy
from cython.cimports.pg_assoc.postgres.backend import server

_TEXT_ARRAY, _MOST_PARAMETERS = 1009, 4


def check_for_interrupts() -> None:
    """Raise an error if a cancel or a timeout is pending.

    If a termination is pending, the process ends inside this function.
    """
    if server.InterruptPending:
        server.try_ProcessInterrupts()


def show_progress(text: bytes | None) -> None:
    """Show `text` as application_name in pg_stat_activity. Pass None to restore the real name."""
    shown: bytes = text or cy.cast(bytes, server.application_name)
    server.try_pgstat_report_appname(shown)


def forbid_writes() -> None:
    """Make the transaction read-only until the end of the current subtransaction."""
    server.XactReadOnly = True


def open_cursors(queries: dict[str, str], may_be_parallel: bool) -> None:
    """Open a cursor for each name and query in `queries`, all on one new snapshot.

    A statement that writes is refused. Each cursor is pinned, because a function in a view could
    otherwise close it and open another under its name.
    """
    options = server.CURSOR_OPT_NO_SCROLL
    if may_be_parallel:
        options |= server.CURSOR_OPT_PARALLEL_OK
    server.try_PushActiveSnapshot(server.try_GetTransactionSnapshot())
    for cursor, query in queries.items():
        name, text = cursor.encode(), query.encode()
        converted = server.try_pg_any_to_server(text, len(text), server.PG_UTF8)
        portal = server.try_SPI_cursor_open_with_args(
            name, converted, 0, cy.NULL, cy.NULL, cy.NULL, True, options
        )
        server.try_PinPortal(portal)
    server.try_PopActiveSnapshot()


@cy.final
@cy.cclass
class KeptQuery:
    """A kept query has a plan that lasts until it is freed. PostgreSQL keeps it up to date.

    Each of the query's parameters is a text[].
    """

    plan: cy.p_void
    count: cy.int

    def __init__(self, query: str, count: cy.int) -> None:
        assert count <= _MOST_PARAMETERS
        types = cy.declare(server.Oid[4])
        for place in range(count):
            types[place] = _TEXT_ARRAY
        text = query.encode()
        converted = server.try_pg_any_to_server(text, len(text), server.PG_UTF8)
        options = server.CURSOR_OPT_NO_SCROLL | server.CURSOR_OPT_PARALLEL_OK
        plan = server.try_SPI_prepare_cursor(converted, count, types, options)
        assert plan
        server.try_SPI_keepplan(plan)
        self.plan, self.count = plan, count

    def open(self, cursor: str, arrays: list[bytes]) -> None:
        """Open a pinned cursor on a new snapshot. `arrays` has the text of each parameter."""
        assert self.plan
        assert len(arrays) == self.count
        values = cy.declare(server.Datum[4])
        function, element = cy.declare(server.Oid), cy.declare(server.Oid)
        server.try_getTypeInputInfo(_TEXT_ARRAY, cy.address(function), cy.address(element))
        for place in range(self.count):
            text: bytes = arrays[place]
            converted = server.try_pg_any_to_server(text, len(text), server.PG_UTF8)
            values[place] = server.try_OidInputFunctionCall(function, converted, element, -1)
        server.try_PushActiveSnapshot(server.try_GetTransactionSnapshot())
        name = cursor.encode()
        server.try_PinPortal(server.try_SPI_cursor_open(name, self.plan, values, cy.NULL, True))
        server.try_PopActiveSnapshot()

    def free(self) -> None:
        """Free the plan. A cursor that is open goes on with its own reference to it."""
        plan, self.plan = self.plan, cy.NULL
        server.try_SPI_freeplan(plan)


def unpin_cursor(cursor: str) -> None:
    if portal := server.try_SPI_cursor_find(cursor.encode()):
        server.try_UnpinPortal(portal)


def close_cursor(cursor: str) -> None:
    if portal := server.try_SPI_cursor_find(cursor.encode()):
        server.try_SPI_cursor_close(portal)


@contextmanager
def scratch_memory() -> Iterator[None]:
    """Free all the memory that PostgreSQL allocates inside a `with` block, when the block ends.

    Do not run a query through plpy inside the block.
    """
    outer = server.CurrentMemoryContext
    scratch = server.try_AllocSetContextCreateInternal(outer, b"pg_assoc", 0, 2**13, 2**16)
    server.CurrentMemoryContext = scratch
    try:
        yield
    finally:
        server.CurrentMemoryContext = outer
        server.try_MemoryContextDelete(scratch)


@cy.cclass
class ServerFile:
    """This is one of PostgreSQL's temporary files. All writes must come before the first read."""

    handle: cy.p_void

    def append(self, data: bytes) -> None:
        assert self.handle
        server.try_BufFileWrite(self.handle, cy.cast(cy.p_const_char, data), len(data))

    def read(self, start: int, end: int) -> bytes:
        assert self.handle
        data = bytearray(end - start)
        server.try_BufFileSeek(self.handle, 0, start, 0)
        if server.try_BufFileRead(self.handle, cy.cast(cy.p_char, data), len(data)) != len(data):
            raise OSError("a temporary file is cut short")
        return bytes(data)

    def close(self) -> None:
        handle, self.handle = self.handle, cy.NULL
        if handle:
            server.try_BufFileClose(handle)


@cy.cclass
class TemporaryFiles:
    """This storage creates PostgreSQL's own temporary files for one call, and closes them.

    Such files obey temp_file_limit and need no special right.

    A file may be created in the middle of a query, but must outlive the query. So the file belongs
    to the resource owner that the call began with, which closes it if the call fails. The file's
    memory lasts for the whole transaction, because a cursor can continue a call after a savepoint
    is rolled back.
    """

    owner: cy.p_void
    files: list[ServerFile]

    def __init__(self) -> None:
        self.owner, self.files = server.CurrentResourceOwner, []

    def create(self) -> ServerFile:
        file: ServerFile = ServerFile()
        context, owner = server.CurrentMemoryContext, server.CurrentResourceOwner
        server.CurrentMemoryContext = server.TopTransactionContext
        server.CurrentResourceOwner = self.owner
        try:
            file.handle = server.try_BufFileCreateTemp(False)
        finally:
            server.CurrentMemoryContext, server.CurrentResourceOwner = context, owner
        self.files.append(file)
        return file

    def close(self) -> None:
        for file in self.files:
            file.close()
