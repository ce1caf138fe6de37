"""This module defines `Session`, the interface through which all our code reaches a database.

A session lasts for one call, within one transaction.

The caller's search_path stays in force wherever their data is read or written. Those queries must
therefore write `pg_catalog.` before every built-in name. Catalog queries run inside
`Session.pinned` instead, which fixes the search_path.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

from pg_assoc.core.baskets.storage import TemporaryStorage
from pg_assoc.core.runtime.budget import Budget

Row = dict[str, Any]
Parameter = str | int | bytes | list[Any]

# These settings are in force during a call, and are undone after it.
CALL_SETTINGS = {
    # These three keep PostgreSQL's own memory and delays within bounds.
    "work_mem": "16MB",
    "hash_mem_multiplier": "1",
    "jit": "off",
    # These two make floats print exactly, and the names of types print as we expect them.
    "extra_float_digits": "3",
    "quote_all_identifiers": "off",
}
EXPLAIN = "EXPLAIN (VERBOSE, FORMAT JSON)"
_PINNED_PATH = "pg_catalog, pg_temp"
# These settings are in force only while a value is turned into its label, so that the label is the
# same in every connection.
LABEL_SETTINGS = {
    "DateStyle": "ISO",
    "TimeZone": "UTC",
    "IntervalStyle": "postgres",
    "bytea_output": "hex",
    "lc_monetary": "C",
    "search_path": _PINNED_PATH,
    "quote_all_identifiers": "off",
}
_READ = (
    *LABEL_SETTINGS,
    "server_encoding",
    "server_version_num",
    "block_size",
    "standard_conforming_strings",
    "transaction_isolation",
    "transaction_read_only",
    "max_parallel_workers",
    "max_parallel_workers_per_gather",
    "pg_assoc.memory_limit",
    "pg_assoc.max_rules",
    "pg_assoc.threads",
)
# Selecting these columns gives the one row that becomes a session's `settings`.
SETTINGS_READ = ", ".join(f"pg_catalog.current_setting('{n}', true) AS \"{n}\"" for n in _READ)
# Casting a text to another type may raise these conditions, which are named as in PL/pgSQL.
NO_SUCH_VALUE = """data_exception OR syntax_error_or_access_rule_violation OR feature_not_supported
    OR integrity_constraint_violation OR invalid_schema_name"""


class QueryFailed(Exception):
    """This exception carries an error that PostgreSQL itself raised.

    It is not an AssocError, because it may be a cancel, which no handler of our own errors must
    swallow.
    """

    def __init__(self, sqlstate: str, message: str, hint: str | None, detail: str | None) -> None:
        super().__init__(message)
        self.sqlstate, self.message, self.hint, self.detail = sqlstate, message, hint, detail


class ServerError(QueryFailed):
    """This exception carries a PostgreSQL error that the C bridge caught inside a backend.

    `code` is the SQLSTATE, packed as six bits for each character. `texts` are the message, the hint
    and the detail, as bytes in the database's encoding.
    """

    def __init__(self, code: int, *texts: bytes | None) -> None:
        sqlstate = "".join(chr(ord("0") + (code >> 6 * place & 63)) for place in range(5))
        message, hint, detail = (text.decode(errors="replace") if text else None for text in texts)
        super().__init__(sqlstate, message or "", hint, detail)
        self.texts = texts


class Session(Protocol):
    """A session runs the queries of one call, either inside a backend or over a connection.

    A query refers to its parameters as $1, $2 and so on. A cancel takes effect when `budget.poll()`
    is called.
    """

    budget: Budget
    storage: TemporaryStorage
    # These settings were read together at the start, to save a query for each.
    settings: dict[str, Any]

    # Queries.

    def query(self, sql: str, *values: Parameter) -> Sequence[Row]:
        """Run a statement and return its rows, or raise QueryFailed. A list is sent as a text[]."""

    def ask(self, sql: str, *values: Parameter) -> Sequence[Row]:
        """Run a statement as `query` does, but let the session cache its plan.

        Use this method for SQL whose text is the same in every call.
        """

    def plan_of(self, query: str) -> str:
        """Return the plan of a caller's query as JSON. Writes are forbidden while it is planned."""

    def recoverable(self) -> AbstractContextManager[object]:
        """Return a context manager inside which a failed query does not abort the transaction."""

    # Scans.

    def open(
        self, queries: list[str], is_read_only: bool = False, may_be_parallel: bool = False
    ) -> list[str]:
        """Open a cursor for each query, and return the cursors' names.

        The cursors share one snapshot if this kind of session can arrange that. They close when the
        call ends. A query is refused if it is several statements, or if it writes. With
        `is_read_only`, a function that the planner calls cannot write either.
        """

    def close(self, cursor: str) -> None: ...

    def described(self, cursor: str) -> list[tuple[str, int]]:
        """Return the name and type modifier of each column of a cursor, without fetching a row."""

    # Values as text.

    def labelled(self, value: str) -> str:
        """Return SQL that casts the expression `value` to text, whatever the connection's settings.

        The cast runs under LABEL_SETTINGS, so every connection gets the same text.
        """

    def only_values(self, texts: list[str], type_name: str) -> list[str | None]:
        """Return the texts, with None in place of each that is not a valid value of the type."""

    # Both hosts share the methods below, which use only the methods above.

    def value(self, sql: str, *values: Parameter) -> Any:
        """Run a query of one row and one column, and return its value. The plan may be cached."""
        (result,) = self.ask(sql, *values)[0].values()
        return result

    def setting(self, name: str) -> str:
        """Return a setting that SETTINGS_READ lists, or an empty string if it is not set."""
        return str(self.settings[name] or "")

    def set_locally(self, name: str, setting: str) -> None:
        """Change a setting until the end of the transaction."""
        self.ask("SELECT pg_catalog.set_config($1, $2, true)", name, setting)
        self.settings[name] = setting

    @contextmanager
    def having(self, name: str, setting: str) -> Iterator[None]:
        """Change a setting for the length of a `with` block.

        After an error no query is sent, because the rollback restores the setting on the server.
        """
        before = self.setting(name)
        self.set_locally(name, setting)
        try:
            yield
        finally:
            self.settings[name] = before
        self.set_locally(name, before)

    def pinned(self) -> AbstractContextManager[None]:
        """Return a context manager that puts only pg_catalog and pg_temp on the search_path."""
        return self.having("search_path", _PINNED_PATH)


def quoted(*names: str) -> str:
    """Quote each name as an SQL identifier, and join the names with dots."""
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(text: str) -> str:
    """Quote a text as an SQL literal that means the same under any standard_conforming_strings."""
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
