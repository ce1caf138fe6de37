"""A connection as the client needs it, and a transaction on it as a session."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg.adapt import Dumper
from psycopg.rows import dict_row
from psycopg.types.numeric import Int8Dumper
from psycopg.types.string import StrDumper, TextLoader

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.client.session import Client
from pg_assoc.postgres.session import QueryFailed

# The first with scans by a range of pages.
_OLDEST_VERSION = 14

Connection = psycopg.Connection[Any]


class _TextArrayDumper(Dumper):
    """psycopg would leave the type of an empty list for the server to guess."""

    oid = psycopg.postgres.types["text"].array_oid

    def dump(self, texts: list[str | None]) -> bytes:
        escaped = (t and t.replace("\\", "\\\\").replace('"', '\\"') for t in texts)
        listed = ",".join("NULL" if text is None else f'"{text}"' for text in escaped)
        if "\0" in listed:
            raise BadArgument("a name holds a zero byte", "PostgreSQL's text cannot hold one.")
        return f"{{{listed}}}".encode()


def connect(dsn: str, **parameters: Any) -> Connection:
    parameters = {"fallback_application_name": "pg_assoc", **parameters, "client_encoding": "utf8"}
    return made_ready(psycopg.connect(dsn, **parameters))


def made_ready(connection: Connection) -> Connection:
    """It prepares no statement and sets nothing that lasts, which a pooler would pass on."""
    if (version := connection.info.server_version // 10000) < _OLDEST_VERSION:
        connection.close()
        raise BadArgument(
            f"the server is PostgreSQL {version}, and pg_assoc needs {_OLDEST_VERSION} or later",
            "Export the rows to a file, and mine that.",
        )
    connection.autocommit, connection.prepare_threshold = True, None
    connection.row_factory, connection.cursor_factory = dict_row, psycopg.RawCursor
    # As a function's would be by default. Each statement then sees what a lock made it wait for.
    connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    # Parameters and results have the types that they have through plpy.
    for type, dumper in ((str, StrDumper), (int, Int8Dumper), (list, _TextArrayDumper)):
        connection.adapters.register_dumper(type, dumper)
    for name in ("jsonb", "timestamptz"):
        connection.adapters.register_loader(name, TextLoader)
    return connection


@contextmanager
def session_on(connection: Connection, budget: Budget) -> Iterator[Client]:
    """PostgreSQL's own errors leave it as psycopg raised them."""
    try:
        with connection.transaction():
            session = Client(connection, budget)
            try:
                yield session
            finally:
                session.stop_streaming()
    except QueryFailed as failure:
        raise failure.__cause__ or failure from None


@dataclass
class _OfOneProcess:
    connection: Connection | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Connector:
    """Keeps one connection for each process, and opens another when the server has closed it.

    A forked child inherits its parent's socket, and perhaps a lock that is held. It touches
    neither, and psycopg does not close a connection that is collected in another process.
    """

    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect, self._is_closed = connect, False
        self._by_process = {os.getpid(): _OfOneProcess(connect())}

    @contextmanager
    def session(self, budget: Budget) -> Iterator[Client]:
        """Run one transaction. After `close`, it has a connection only for that long."""
        own = self._own()
        with own.lock:
            try:
                with ExitStack() as transaction:
                    yield self._begin(own, transaction, budget)
            finally:
                if self._is_closed:
                    self.close()

    def close(self) -> None:
        self._is_closed = True
        if connection := self._own().connection:
            connection.close()

    def _own(self) -> _OfOneProcess:
        return self._by_process.setdefault(os.getpid(), _OfOneProcess())

    def _begin(self, own: _OfOneProcess, transaction: ExitStack, budget: Budget) -> Client:
        """Begin a session, on a new connection if the old one turns out to be closed.

        Only using a connection shows that the server has closed it. None of the caller's work has
        been sent at this point, so trying again cannot repeat anything that was committed.
        """
        if own.connection:
            try:
                return transaction.enter_context(session_on(own.connection, budget))
            except psycopg.Error:
                if not own.connection.closed:
                    raise
        own.connection = self._connect()
        return transaction.enter_context(session_on(own.connection, budget))
