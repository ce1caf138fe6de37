"""The one way to a database. It lasts for one call, within one transaction.

The caller's search_path stays in force wherever their data is read or written, so those queries
qualify every name of pg_catalog's. Catalog queries run `pinned` instead.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

from pg_assoc.core.baskets.storage import TemporaryStorage
from pg_assoc.core.runtime.budget import Budget

Row = dict[str, Any]
Parameter = str | int | bytes | list[Any]

# In force during a call, and undone after it. The first three keep PostgreSQL's own memory and
# delays within bounds, and the last two print floats exactly and types' names as we know them.
CALL_SETTINGS = {
    **{"work_mem": "16MB", "hash_mem_multiplier": "1", "jit": "off"},
    **{"extra_float_digits": "3", "quote_all_identifiers": "off"},
}
EXPLAIN = "EXPLAIN (VERBOSE, FORMAT JSON)"
_PINNED_PATH = "pg_catalog, pg_temp"
# In force only while a value becomes its label.
LABEL_SETTINGS = {
    **{"DateStyle": "ISO", "TimeZone": "UTC", "IntervalStyle": "postgres", "bytea_output": "hex"},
    **{"lc_monetary": "C", "search_path": _PINNED_PATH, "quote_all_identifiers": "off"},
}
_READ = (
    *LABEL_SETTINGS,
    *("server_encoding", "server_version_num", "block_size", "standard_conforming_strings"),
    *("transaction_isolation", "transaction_read_only", "max_parallel_workers_per_gather"),
    *("pg_assoc.memory_limit", "pg_assoc.max_rules", "pg_assoc.threads"),
)
# The columns of a query whose row is a session's `settings`.
SETTINGS_READ = ", ".join(f"pg_catalog.current_setting('{n}', true) AS \"{n}\"" for n in _READ)
# What reading a text as a value may raise, in PL/pgSQL's words.
NO_SUCH_VALUE = """data_exception OR syntax_error_or_access_rule_violation OR feature_not_supported
    OR integrity_constraint_violation OR invalid_schema_name"""


class QueryFailed(Exception):
    """PostgreSQL's own error. It is no AssocError: it may be a cancel, which none must swallow."""

    def __init__(self, sqlstate: str, message: str, hint: str | None, detail: str | None) -> None:
        super().__init__(message)
        self.sqlstate, self.message, self.hint, self.detail = sqlstate, message, hint, detail


class ServerError(QueryFailed):
    """An error that the bridge caught. `texts` are its message, hint and detail, as bytes."""

    def __init__(self, code: int, *texts: bytes | None) -> None:
        sqlstate = "".join(chr(ord("0") + (code >> 6 * place & 63)) for place in range(5))
        message, hint, detail = ((text and text.decode(errors="replace")) or None for text in texts)
        super().__init__(sqlstate, message or "", hint, detail)
        self.texts = texts


class Session(Protocol):
    """`budget.poll()` is where a cancel takes effect. Parameters are $1, $2 and so on."""

    budget: Budget
    storage: TemporaryStorage
    # Those that were read together at the start, to save a query for each.
    settings: dict[str, Any]

    # Queries.

    def query(self, sql: str, *values: Parameter) -> Sequence[Row]:
        """Raises QueryFailed. A list is a text[]."""

    def ask(self, sql: str, *values: Parameter) -> Sequence[Row]:
        """As `query`, for a fixed text whose plan is worth keeping."""

    def plan_of(self, query: str) -> str:
        """Return the plan of a caller's query as JSON. Planning it cannot write."""

    def recoverable(self) -> AbstractContextManager[object]:
        """After a query that fails in here, the transaction can go on."""

    # Scans.

    def open(
        self, queries: list[str], is_read_only: bool = False, may_be_parallel: bool = False
    ) -> list[str]:
        """Open a cursor for each query, on one snapshot if the host can, and return their names.

        They close when the call ends. Several statements, or one that writes, are refused. With
        `is_read_only`, a function that the planner calls cannot write either.
        """

    def close(self, cursor: str) -> None: ...

    def described(self, cursor: str) -> list[tuple[str, int]]:
        """The name and type modifier of each column. No row is made."""

    # Values as text.

    def labelled(self, value: str) -> str:
        """An expression: the value as text that no setting of the connection changes."""

    def only_values(self, texts: list[str], type_name: str) -> list[str | None]:
        """With None for each that cannot be read as a value of the type."""

    # What follows needs nothing but the above.

    def value(self, sql: str, *values: Parameter) -> Any:
        """The one value that a fixed query returns."""
        (result,) = self.ask(sql, *values)[0].values()
        return result

    def setting(self, name: str) -> str:
        """Return one of SETTINGS_READ, which is empty if it is not set."""
        return str(self.settings[name] or "")

    def set_locally(self, name: str, setting: str) -> None:
        self.ask("SELECT pg_catalog.set_config($1, $2, true)", name, setting)
        self.settings[name] = setting

    @contextmanager
    def having(self, name: str, setting: str) -> Iterator[None]:
        """Change a setting for a while. After an error, the rollback restores it on the server."""
        before = self.setting(name)
        self.set_locally(name, setting)
        try:
            yield
        finally:
            self.settings[name] = before
        self.set_locally(name, before)

    def pinned(self) -> AbstractContextManager[None]:
        return self.having("search_path", _PINNED_PATH)


def quoted(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def literal(text: str) -> str:
    """The same under any standard_conforming_strings."""
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
