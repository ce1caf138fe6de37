"""This module opens and configures psycopg connections, and runs each session in a transaction."""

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

# PostgreSQL 14 is the first version that can scan a range of a table's pages.
_OLDEST_VERSION = 14

Connection = psycopg.Connection[Any]


class _TextArrayDumper(Dumper):
    """This dumper sends every list as a text[].

    By default, psycopg leaves the type of an empty list for the server to guess.
    """

    oid = psycopg.postgres.types["text"].array_oid

    def dump(self, texts: list[str | None]) -> bytes:
        escaped = (t.replace("\\", "\\\\").replace('"', '\\"') if t else t for t in texts)
        listed = ",".join("NULL" if text is None else f'"{text}"' for text in escaped)
        if "\0" in listed:
            raise BadArgument("a name holds a zero byte", "PostgreSQL's text cannot hold one.")
        return f"{{{listed}}}".encode()


def connect(dsn: str, **parameters: Any) -> Connection:
    parameters = {"fallback_application_name": "pg_assoc", **parameters, "client_encoding": "utf8"}
    return made_ready(psycopg.connect(dsn, **parameters))


def made_ready(connection: Connection) -> Connection:
    """Check the server's version, configure a connection for our sessions, and return it.

    The connection prepares no statements and changes no lasting setting on the server, because a
    pooler would pass those on to other clients.
    """
    if (version := connection.info.server_version // 10000) < _OLDEST_VERSION:
        connection.close()
        raise BadArgument(
            f"the server is PostgreSQL {version}, and pg_assoc needs {_OLDEST_VERSION} or later",
            "Export the rows to a file, and mine that.",
        )
    connection.autocommit = True
    connection.prepare_threshold = None
    connection.row_factory = dict_row
    connection.cursor_factory = psycopg.RawCursor
    # The SQL functions run at this level by default. A statement then sees the changes of any
    # transaction whose lock it waited for.
    connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    # These adapters give parameters and results the same types as they have through plpy.
    for type, dumper in ((str, StrDumper), (int, Int8Dumper), (list, _TextArrayDumper)):
        connection.adapters.register_dumper(type, dumper)
    for name in ("jsonb", "timestamptz"):
        connection.adapters.register_loader(name, TextLoader)
    return connection


@contextmanager
def session_on(connection: Connection, budget: Budget) -> Iterator[Client]:
    """Run a `with` block in one transaction on the connection, and yield a session for it.

    An error from PostgreSQL leaves the block as psycopg's original exception, not as QueryFailed.
    """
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
    """This record holds one process's connection, and the lock by which its threads take turns."""

    connection: Connection | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class Connector:
    """A connector keeps one connection for each process, and reconnects if the server closes it.

    A forked child inherits its parent's socket, and perhaps a lock that is held. The child uses
    neither. The parent's connection stays open, because psycopg does not close a connection that is
    garbage-collected in another process.
    """

    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect
        self._is_closed = False
        self._by_process = {os.getpid(): _OfOneProcess(connect())}

    @contextmanager
    def session(self, budget: Budget) -> Iterator[Client]:
        """Yield a session that runs one transaction on this process's connection.

        After `close`, each session opens a connection and closes it again at its end.
        """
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
