"""This module implements the `Session` of a call that runs inside a PostgreSQL backend.

Small queries go through plpy. The rows of a scan go through the C bridge, which is the kernels
`_rows` and `_server`.
"""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from typing import Any, Self

import plpy

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text
from pg_assoc.postgres.backend import _rows, _server
from pg_assoc.postgres.reading.fields import widest_allowed
from pg_assoc.postgres.reading.scan import Reader, ReadsScans, Scan
from pg_assoc.postgres.session import (
    EXPLAIN,
    SETTINGS_READ,
    Parameter,
    QueryFailed,
    ServerError,
    Session,
    quoted,
)
from pg_assoc.postgres.types import TEXT
from pg_assoc.workflows import limits

_TYPES = {str: "text", int: "int8", list: "text[]", bytes: "bytea"}
_QUOTED = re.compile(r"""(?:'[^']*')+|(?:"[^"]*")+""")
_SETTINGS = f"""SELECT {SETTINGS_READ},
    pg_catalog.pg_size_bytes(pg_catalog.current_setting('shared_buffers')) AS shared_bytes"""
_MOST_KEPT = 32
_kept: dict[str, _server.KeptQuery] = {}


class BackendBudget(Budget):
    """This budget takes a call's limits from the connection's settings.

    It shows the call's progress as application_name, and sends its messages to the client.
    """

    rules_hint = (
        " A higher confidence or top_k helps too, and assoc_preview counts the rules first."
    )

    def __init__(self, session: Session, verbose: bool) -> None:
        memory, rules, threads = (f"pg_assoc.{n}" for n in ("memory_limit", "max_rules", "threads"))
        workers = max(int(session.setting("max_parallel_workers_per_gather")), 1)
        super().__init__(
            limits.memory_limit(session.setting(memory), memory, session.settings["shared_bytes"]),
            limits.max_rules(session.setting(rules), rules),
            limits.threads(session.setting(threads), threads, workers),
        )
        self._verbose = verbose
        self.note(
            f"settings: {memory} = {self.memory_limit / 2**20:g}MB,"
            f" {rules} = {self.rules.limit}, {threads} = {self.threads}"
        )

    def option(self, name: str) -> str:
        return f"pg_assoc.{name}"

    def poll(self) -> None:
        _server.check_for_interrupts()
        seconds = time.perf_counter() - self.started
        _server.show_progress(f"pg_assoc: {self.stage}, {seconds:.0f} s".encode())

    def log(self, message: str) -> None:
        if self._verbose:
            self.tell(message)

    def tell(self, message: str) -> None:
        _send(plpy.notice, message)

    def warn(self, message: str, hint: str) -> None:
        _send(plpy.warning, message, hint=hint)

    def how_to_split(self, separator: str) -> str:
        split = f"regexp_split_to_array(item, '\\s*[{separator}]\\s*')"
        return f"split it: input_query => $$SELECT tid, {split} AS item FROM ...$$"


class Backend(Session, ReadsScans):
    """This session runs one call inside a PostgreSQL backend. Use it as a context manager.

    `schema` is the quoted name of the schema that holds pg_assoc's SQL functions.
    """

    def __init__(self, schema: str, verbose: bool) -> None:
        self.settings = self.ask(_SETTINGS)[0]
        self.schema = schema
        self.encoding = self.setting("server_encoding")
        self.major = int(self.setting("server_version_num")) // 10000
        self.budget = BackendBudget(self, verbose)
        self._cursors = set[str]()
        self.storage = self._files = _server.TemporaryFiles()

    def __enter__(self) -> Self:
        self.budget.poll()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        """Stop showing progress, and close the call's cursors and files if the call succeeded.

        After a failure, the rollback closes them.
        """
        _server.show_progress(None)
        if failure is None:
            self._files.close()
            for cursor in list(self._cursors):
                self.close(cursor)
            spent = (f"{stage} {s:.4f} s" for stage, s in self.budget.seconds.items() if s > 0)
            self.budget.note(f"times: {', '.join(spent)}")

    def query(self, sql: str, *values: Parameter) -> Any:
        try:
            if not values:
                return plpy.execute(self._sendable(sql))
            return plpy.prepare(self._sendable(sql), _types(values)).execute(values)
        except plpy.SPIError as error:
            raise _failure(error) from None

    def ask(self, sql: str, *values: Parameter) -> Any:
        try:
            return _plan(sql, _types(values)).execute(values)
        except plpy.SPIError as error:
            raise _failure(error) from None

    def recoverable(self) -> AbstractContextManager[object]:
        """Return a context manager that does nothing, as plpy gives each query a subtransaction."""
        return nullcontext()

    @contextmanager
    def subtransaction(self, is_read_only: bool = False) -> Iterator[None]:
        """Run a `with` block in a subtransaction, so that PostgreSQL can go on if the bridge fails.

        An error that the bridge caught is raised again as QueryFailed, with its texts decoded.
        """
        try:
            with plpy.subtransaction():
                if is_read_only:
                    _server.forbid_writes()
                yield
        except ServerError as error:
            decoding = "SELECT pg_catalog.convert_from($1, pg_catalog.getdatabaseencoding())"
            texts = (None if text is None else self.value(decoding, text) for text in error.texts)
            raise QueryFailed(error.sqlstate, *texts) from None  # type: ignore[arg-type]

    def plan_of(self, query: str) -> str:
        with self.subtransaction(is_read_only=True):
            return str(self.value(f"SELECT {self.schema}._assoc_plan($1)", f"{EXPLAIN} {query}"))

    def open(
        self, queries: list[str], is_read_only: bool = False, may_be_parallel: bool = False
    ) -> list[str]:
        named = {f"pg_assoc_{os.urandom(8).hex()}": query for query in queries}
        with self.subtransaction(is_read_only):
            _server.open_cursors(named, may_be_parallel)
        self._cursors.update(named)
        return list(named)

    def open_with(self, query: str, parameters: Sequence[Sequence[str]]) -> str:
        """Open a cursor for a query whose parameters are lists of text, and return its name."""
        arrays = [array_text.of_list(each, self.budget) for each in parameters]
        cursor = f"pg_assoc_{os.urandom(8).hex()}"
        with self.subtransaction():
            # While it is in use, a query is out of reach of any call inside this one.
            kept = _kept.pop(query, None) or _server.KeptQuery(query, len(arrays))
            try:
                kept.open(cursor, arrays)
            finally:
                _kept[query] = kept
            if len(_kept) > _MOST_KEPT:
                _kept.pop(next(iter(_kept))).free()
        self._cursors.add(cursor)
        return cursor

    def open_empty(self, row_type: str) -> str:
        """Open a cursor that has no rows, and the columns of a type or a table. Return its name."""
        return self.open([f"SELECT (NULL::{row_type}).* WHERE false"])[0]

    def close(self, cursor: str) -> None:
        self.hand_over(cursor)
        with self.subtransaction():
            _server.close_cursor(cursor)

    def hand_over(self, cursor: str) -> None:
        """Release a cursor from this session, so that SQL can fetch from it and close it."""
        self._cursors.remove(cursor)
        _server.unpin_cursor(cursor)

    def described(self, cursor: str) -> list[tuple[str, int]]:
        no_rows = self.query(f"FETCH 0 FROM {quoted(cursor)}")
        return list(zip(no_rows.colnames(), no_rows.coltypmods(), strict=True))

    def reader(self, scan: Scan) -> Reader:
        return _Receiver(scan, self)

    def labelled(self, value: str) -> str:
        return f"{self.schema}._assoc_label({value})"

    def only_values(self, texts: list[str], type_name: str) -> list[str | None]:
        is_value = f"{self.schema}._assoc_is_value(text, NULL::{type_name})"
        query = f"""SELECT ARRAY(
            SELECT CASE WHEN {is_value} THEN text END FROM pg_catalog.unnest($1) AS text
        ) AS texts"""
        return list(self.query(query, texts)[0]["texts"])

    def _sendable(self, sql: str) -> str:
        """Escape the non-ASCII names and literals of a query, if the database's encoding needs it.

        Plpy converts parameters to the database's encoding, but sends the query itself as UTF-8.
        """
        if sql.isascii() or self.encoding in ("UTF8", "SQL_ASCII"):
            return sql
        return _QUOTED.sub(lambda found: _in_ascii(found[0]), sql)


class _Receiver:
    """This reader takes the rows of a scan directly from PostgreSQL's executor."""

    def __init__(self, scan: Scan, session: Backend) -> None:
        self._scan, self._session = scan, session
        self.query = scan.query
        if session.encoding != "UTF8":
            values = (
                f"pg_catalog.convert_to(f{n}, 'UTF8')"
                if f.type == TEXT and not f.is_raw
                else f"f{n}"
                for n, f in enumerate(scan.fields)
            )
            self.query = f"SELECT {', '.join(values)} FROM ({scan.query}) AS fields"

    def read(self, cursor: str, take: Callable[[list[Strings]], None]) -> int:
        session = self._session
        widths = [field.width or 0 for field in self._scan.fields]
        collector = _rows.RowGatherer(widths, widest_allowed(session), take, session.budget)
        with session.subtransaction(is_read_only=bool(self._scan.relation.query)):
            collector.read(_rows.Cursor(cursor, session.major))
        return int(collector.rows_read)


def _send(report: Callable[..., None], message: str, **fields: str) -> None:
    """Send a notice or a warning to the client, through the plpy function `report`.

    PostgreSQL then acts on any pending cancel, which is raised as QueryFailed.
    """
    try:
        report(message, **fields)
    except plpy.Error as error:
        raise QueryFailed(error.sqlstate, str(error), error.hint, error.detail) from None


def _failure(error: Any) -> QueryFailed:
    """Convert an error of plpy to a QueryFailed."""
    _, detail, hint, *_ = getattr(error, "spidata", (None, None, None))
    return QueryFailed(getattr(error, "sqlstate", "XX000"), str(error), hint, detail)


def _in_ascii(token: str) -> str:
    """Rewrite a quoted string or name with a Unicode escape for each non-ASCII character.

    The token must have been made by `literal` or `quoted`.
    """
    if token.isascii():
        return token
    if token.startswith("'"):
        return "".join(c if c.isascii() else f"\\U{ord(c):08x}" for c in token)
    return "U&" + "".join(c if c.isascii() and c != "\\" else f"\\+{ord(c):06x}" for c in token)


def _types(values: tuple[Parameter, ...]) -> tuple[str, ...]:
    return tuple(f"pg_catalog.{_TYPES[type(each)]}" for each in values)


@lru_cache(maxsize=64)
def _plan(sql: str, types: tuple[str, ...]) -> Any:
    return plpy.prepare(sql, types)
