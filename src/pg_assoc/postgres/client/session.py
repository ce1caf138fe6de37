"""This module implements `Session` for a client, as one transaction on a psycopg connection.

All of its SQL runs on stock PostgreSQL, and needs no special right.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from typing import Any

import psycopg
from psycopg.pq.abc import PGresult

from pg_assoc.core.baskets.file_storage import FileStorage
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.client.pages import PageReader
from pg_assoc.postgres.client.row_reader import RowReader
from pg_assoc.postgres.reading.scan import Reader, ReadsScans, Scan
from pg_assoc.postgres.session import (
    CALL_SETTINGS,
    EXPLAIN,
    LABEL_SETTINGS,
    NO_SUCH_VALUE,
    SETTINGS_READ,
    Parameter,
    QueryFailed,
    Row,
    Session,
    literal,
    quoted,
)

# The server packs the next batch while we take in the previous one. A fetch is only this long
# because each fetch must finish within the statement_timeout.
_BATCHES_PER_FETCH = 16
# The two added settings make the planner choose the plan that PageReader needs.
_SETTINGS = {**CALL_SETTINGS, "enable_tidscan": "on", "cursor_tuple_fraction": "1"}


class Client(Session, ReadsScans):
    """This session runs one call from outside the server, over a psycopg connection."""

    def __init__(self, connection: psycopg.Connection[Any], budget: Budget) -> None:
        self.connection, self.budget = connection, budget
        self.storage = FileStorage()
        self._serial = count()
        self._streams = list[Any]()
        # One query both changes and reads the settings, since the server may be far away.
        calls = [f"{_setting(*each)} AS {quoted(each[0])}" for each in _SETTINGS.items()]
        (self.settings,) = self.query(f"SELECT {', '.join(calls)}, {SETTINGS_READ}")

    def query(self, sql: str, *values: Parameter) -> Sequence[Row]:
        with failing_as_a_query():
            cursor = self.connection.execute(sql, values or None)
            return cursor.fetchall() if cursor.description is not None else []

    ask = query

    def recoverable(self) -> AbstractContextManager[object]:
        return self.connection.transaction()

    def plan_of(self, query: str) -> str:
        self.set_locally("transaction_read_only", "on")
        return (self._binary_result(f"{EXPLAIN} {query}").get_value(0, 0) or b"").decode()

    def open(
        self, queries: list[str], is_read_only: bool = False, may_be_parallel: bool = False
    ) -> list[str]:
        """Declare a cursor for each query, and return the cursors' names.

        Each cursor has its own snapshot. More than one is opened only when `explain` counts the
        baskets again.
        """
        if is_read_only:
            self.set_locally("transaction_read_only", "on")
        names = [f"pg_assoc_{next(self._serial)}" for _ in queries]
        for name, query in zip(names, queries, strict=True):
            self._binary_result(f"DECLARE {name} NO SCROLL CURSOR FOR {query}")
        return names

    def _binary_result(self, statement: str) -> PGresult:
        """Run one statement, and return its result in binary form.

        A binary result needs the extended protocol, which refuses a text of several statements.
        """
        with failing_as_a_query():
            result = self.connection.execute(statement, binary=True).pgresult
        assert result
        return result

    def close(self, cursor: str) -> None:
        self.query(f"CLOSE {cursor}")

    def described(self, cursor: str) -> list[tuple[str, int]]:
        result = self._binary_result(f"FETCH 0 FROM {cursor}")
        return [((result.fname(n) or b"").decode(), result.fmod(n)) for n in range(result.nfields)]

    def _fetched(self, cursor: str) -> Iterator[Row]:
        """Yield each row of a cursor as it arrives from the server."""
        fetch = f"FETCH {_BATCHES_PER_FETCH} FROM {cursor}"
        rows = _BATCHES_PER_FETCH
        while rows == _BATCHES_PER_FETCH:
            rows = 0
            stream = self.connection.cursor().stream(fetch, binary=True)
            self._streams[:] = [stream]
            with failing_as_a_query():
                for row in stream:
                    rows += 1
                    yield row

    def stop_streaming(self) -> None:
        """Cancel any unfinished fetch, which would otherwise keep the connection busy."""
        while self._streams:
            self._streams.pop().close()

    def reader(self, scan: Scan) -> Reader:
        if PageReader.can_read(scan):
            return PageReader(scan, self._fetched)
        return RowReader(scan, self._binary_result)

    def labelled(self, value: str) -> str:
        """Return SQL that casts the expression `value` to text under LABEL_SETTINGS.

        PostgreSQL evaluates an array's elements in order. So the SQL builds an array whose elements
        change the settings, cast the value, and restore the settings. A subquery computes the value
        first, under the caller's own settings.
        """
        callers = {
            n: self.setting(n) for n, own in LABEL_SETTINGS.items() if self.setting(n) != own
        }
        steps = [
            *(_setting(name, LABEL_SETTINGS[name]) for name in callers),
            'pg_assoc_value::pg_catalog.text COLLATE pg_catalog."default"',
            *(_setting(*each) for each in callers.items()),
        ]
        return f"""(
            SELECT (ARRAY[{", ".join(steps)}])[{len(callers) + 1}]
            FROM (SELECT {value} AS pg_assoc_value OFFSET 0) AS pg_assoc_labelled)"""

    def only_values(self, texts: list[str], type_name: str) -> list[str | None]:
        """Return the texts, with None in place of each that is not a valid value of the type.

        Stock SQL can catch a failed cast only in a DO block. Such a block returns nothing, so it
        leaves its answer in a cursor.
        """
        cursor = f"pg_assoc_{next(self._serial)}"
        block = f"""
            DECLARE
                spelling pg_catalog.text;
                are_values boolean[] := '{{}}';
                answer pg_catalog.refcursor := '{cursor}';
            BEGIN
                FOREACH spelling IN ARRAY ARRAY[{", ".join(map(literal, texts))}]::pg_catalog.text[]
                LOOP
                    BEGIN
                        PERFORM spelling::{type_name};
                        are_values := pg_catalog.array_append(are_values, true);
                    EXCEPTION WHEN {NO_SUCH_VALUE} THEN
                        are_values := pg_catalog.array_append(are_values, false);
                    END;
                END LOOP;
                OPEN answer FOR SELECT are_values AS all_of_them;
            END"""
        self.query(f"DO {literal(block)}")
        (row,) = self.query(f"FETCH 1 FROM {cursor}")
        return [
            t if is_value else None for t, is_value in zip(texts, row["all_of_them"], strict=True)
        ]


@contextmanager
def failing_as_a_query() -> Iterator[None]:
    """Convert any error that the server reports inside a `with` block to QueryFailed."""
    try:
        yield
    except psycopg.Error as error:
        # An error with no SQLSTATE, such as a lost connection, did not come from the server.
        if error.sqlstate is None:
            raise
        told = error.diag
        raise QueryFailed(
            error.sqlstate, told.message_primary or "", told.message_hint, told.message_detail
        ) from error


def _setting(name: str, value: str) -> str:
    """Return SQL that changes a setting until the end of the transaction."""
    return f"pg_catalog.set_config('{name}', {literal(value)}, true)"
