"""A call inside a backend: its queries go through plpy, and lean on our helper functions."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from typing import Any

import numpy as np
import plpy

from pg_assoc.api import limits
from pg_assoc.core.runtime.arrays import Bytes
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.plpython.fetching import READ_ONLY, FetchReader
from pg_assoc.postgres.plpython.spill import CursorStorage
from pg_assoc.postgres.reading.packing import ZERO, Packer
from pg_assoc.postgres.session import (
    EXPLAIN,
    Parameter,
    QueryFailed,
    Reader,
    Row,
    Session,
    literal,
    quoted,
)

_TYPES = {str: "text", int: "int8", list: "text[]", bytes: "bytea"}
_QUOTED = re.compile(r"""(?:'[^']*')+|(?:"[^"]*")+""")
_SIZE_OF = "SELECT pg_catalog.pg_size_bytes(pg_catalog.current_setting($1))"


class BackendBudget(Budget):
    """Its limits are the connection's settings, and it shows its progress as application_name."""

    rules_hint = (
        " A higher confidence or top_k helps too, and assoc_preview counts the rules first."
    )

    def __init__(self, session: Session, verbose: bool) -> None:
        memory, rules, threads = (f"pg_assoc.{n}" for n in ("memory_limit", "max_rules", "threads"))
        workers = max(int(session.setting("max_parallel_workers_per_gather")), 1)
        super().__init__(
            limits.memory_limit(
                session.setting(memory), memory, session.value(_SIZE_OF, "shared_buffers")
            ),
            limits.max_rules(session.setting(rules), rules),
            limits.threads(session.setting(threads), threads, workers),
        )
        self._session, self._verbose = session, verbose
        self._callers_name, self.shows_progress = session.setting("application_name"), True
        self.note(
            f"settings: {memory} = {self.memory_limit / 2**20:g}MB,"
            f" {rules} = {self.rules.limit}, {threads} = {self.threads}"
        )

    def option(self, name: str) -> str:
        return f"pg_assoc.{name}"

    def poll(self) -> None:
        """Any query lets PostgreSQL act on a cancel."""
        progress = f"pg_assoc: {self.stage}, {time.perf_counter() - self.started:.0f} s"
        name = progress if self.shows_progress else self._callers_name
        self._session.set_locally("application_name", name)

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


class Backend(Session):
    """`schema` is where our functions are, quoted."""

    budget: BackendBudget

    def __init__(self, schema: str, verbose: bool) -> None:
        self.schema, self.cursors = schema, list[str]()
        self.budget, self.storage = BackendBudget(self, verbose), CursorStorage(self)

    def finish(self) -> None:
        """Only for a call that worked. The rollback after a failure does the same."""
        for cursor in list(self.cursors):
            self.close(cursor)
        times = ", ".join(f"{stage} {s:.4f} s" for stage, s in self.budget.seconds.items() if s > 0)
        self.budget.note(f"times: {times}")
        self.budget.shows_progress = False
        self.budget.poll()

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
        """plpy runs each query in a subtransaction anyway."""
        return nullcontext()

    @contextmanager
    def running_callers_code(self, is_so: bool = True) -> Iterator[None]:
        """It may read application_name."""
        before = self.budget.shows_progress
        self.budget.shows_progress = before and not is_so
        self.budget.poll()
        yield
        self.budget.shows_progress = before

    def plan_of(self, query: str) -> str:
        planning = f"{READ_ONLY}SELECT {self.schema}._assoc_plan($1) AS plan"
        return str(self.query(planning, f"{EXPLAIN} {query}")[0]["plan"])

    def open(self, queries: list[str], is_read_only: bool = False) -> list[str]:
        opening = f"SELECT name FROM {self.schema}._assoc_open($1) AS name"
        with self.running_callers_code():
            opened = self.query(READ_ONLY + opening if is_read_only else opening, queries)
        self.cursors += (row["name"] for row in opened)
        return self.cursors[-len(queries) :]

    def close(self, cursor: str) -> None:
        self.cursors.remove(cursor)
        self.query(f"SELECT {self.schema}._assoc_close({literal(cursor)})")

    def described(self, cursor: str) -> list[tuple[str, int]]:
        no_rows = self.query(f"FETCH 0 FROM {quoted(cursor)}")
        return list(zip(no_rows.colnames(), no_rows.coltypmods(), strict=True))

    def fetched(self, cursor: str, is_read_only: bool = False) -> Iterator[Row]:
        while rows := self.query(f"{READ_ONLY * is_read_only}FETCH 1 FROM {quoted(cursor)}"):
            yield rows[0]

    def reader(self, select: str, packer: Packer, is_read_only: bool) -> Reader:
        return FetchReader(select, packer, is_read_only, self, self.schema)

    def packed_text(self, value: str, clause: str) -> str:
        return f"{self.schema}._assoc_pack({value}, {ZERO}) {clause}"

    def packed_array(self, array: str) -> str:
        return f"{self.schema}._assoc_image({array})"

    def unpacked_array(self, packed: bytes, width: int) -> Bytes:
        """The array's fourth word is its length, and the elements are its last bytes."""
        length = int(np.frombuffer(packed, np.int32, 1, 12)[0])
        return np.frombuffer(packed, np.uint8)[-length * width :]

    def labelled(self, value: str) -> str:
        return f"{self.schema}._assoc_label({value})"

    def only_values(self, texts: list[str], type_name: str) -> list[str | None]:
        is_value = f"{self.schema}._assoc_is_value(text, NULL::{type_name})"
        query = f"""SELECT ARRAY(
            SELECT CASE WHEN {is_value} THEN text END FROM pg_catalog.unnest($1) AS text
        ) AS texts"""
        return list(self.query(query, texts)[0]["texts"])

    def _sendable(self, sql: str) -> str:
        """plpy converts parameters to the database's encoding, but sends a query as UTF-8."""
        if sql.isascii() or self.setting("server_encoding") in ("UTF8", "SQL_ASCII"):
            return sql
        return _QUOTED.sub(lambda found: _in_ascii(found[0]), sql)


def _send(report: Callable[..., None], message: str, **fields: str) -> None:
    """Send a message to the client. PostgreSQL then acts on a cancel that is pending."""
    try:
        report(message, **fields)
    except plpy.Error as error:
        raise QueryFailed(error.sqlstate, str(error), error.hint, error.detail) from None


def _failure(error: Any) -> QueryFailed:
    _, detail, hint, *_ = getattr(error, "spidata", (None, None, None))
    return QueryFailed(getattr(error, "sqlstate", "XX000"), str(error), hint, detail)


def _in_ascii(token: str) -> str:
    """The token comes from `literal` or `quoted`."""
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
