"""Any PostgreSQL, from outside: nothing is installed there, and no special right is needed."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Self

from pg_assoc.api import assoc_rules
from pg_assoc.api.results import few_rows
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import results
from pg_assoc.postgres.client import connection
from pg_assoc.postgres.client.session import Client
from pg_assoc.python import arguments, database_baskets, database_rules
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.limits import Limits
from pg_assoc.python.result import Result
from pg_assoc.python.rules import Rules


def connect(
    dsn: str = "",
    *,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
    **parameters: Any,
) -> "Database":
    """`dsn` and `parameters` are libpq's, whose PG* variables fill in the rest."""
    return Database(
        partial(connection.connect, dsn, **parameters), Limits(memory_limit, max_rules, threads)
    )


class Database:
    """Each method is one short transaction. Names follow SQL's rules, as in the SQL functions."""

    def __init__(self, connect: Callable[[], connection.Connection], limits: Limits) -> None:
        limits.budget()  # A bad limit is refused at once.
        self._connector, self._limits = connection.Connector(connect), limits

    def baskets(
        self,
        table: str | None = None,
        tid: str | Sequence[str] | None = None,
        item: str | None = None,
        *,
        query: str | None = None,
        one_hot: bool = False,
        columns: Sequence[str] | None = None,
        group_cols: str | Sequence[str] | None = None,
        time_col: str | None = None,
        value_col: str | None = None,
    ) -> Baskets:
        """Reads a table, a view or one SELECT once. The rest is as in `pg_assoc.baskets`.

        Prepared baskets need neither `tid` nor `item`.
        """
        if (table is None) == (query is None):
            raise BadArgument("expected a table or a query", "Give one of the two.")
        is_prepared = tid is None and item is None and not one_hot
        if (bool(one_hot) == (item is not None) and not is_prepared) or (
            columns is not None and not one_hot
        ):
            raise BadArgument(
                "name one column as item, or give one_hot for a column for each item",
                "columns goes only with the latter.",
            )
        options = {
            "input_table": _text("table", table),
            "input_query": _text("query", query),
            "tid_col": ", ".join(_texts("tid", tid)) or None,
            "item_col": _text("item", item),
            "one_hot": one_hot,
            "columns": None if columns is None else _texts("columns", columns),
            "group_cols": _texts("group_cols", group_cols),
            "time_col": _text("time_col", time_col),
            "value_col": _text("value_col", value_col),
        }
        return database_baskets.read(options, self.session, self._limits)

    def rules(
        self,
        table: str = "assoc_rules",
        *,
        taxonomy: str | None = None,
        group_cols: str | Sequence[str] | None = None,
    ) -> Rules:
        """Reads a table or view of rules. The options are for one that has no summary."""
        options = {
            "rules_table": _text("table", table),
            "taxonomy": _text("taxonomy", taxonomy),
            "group_cols": None if group_cols is None else _texts("group_cols", group_cols),
        }
        return database_rules.read(options, self.session, self._limits)

    def write(self, rules: Rules, table: str = "assoc_rules", schema: str | None = None) -> Result:
        """Writes the table and its summary, or replaces their rows, as assoc_rules does."""
        if not isinstance(rules, Rules):
            raise BadArgument(
                f"expected Rules, got {type(rules).__name__}", "Only rules are written."
            )
        budget = self._limits.unbounded()
        with self.session(budget) as session, budget.step("writing"):
            writer = database_rules.write(
                rules, _text("table", table), _text("schema", schema), session
            )
        columns = {**assoc_rules.FUNCTION.columns}
        del columns["total_time"]
        row = few_rows([*columns], [(writer.schema, writer.name, len(rules))])
        return Result(results.table(row, columns, budget))

    def check_writable(self, baskets: Baskets, table: str) -> None:
        """Raises what `write` would, as far as that can be told before mining."""
        with self.session(self._limits.unbounded()) as session:
            database_rules.writer_for(baskets.origin, table, None, False, session)

    def session(self, budget: Budget) -> AbstractContextManager[Client]:
        """Run one transaction. Baskets and rules may ask for one even after `close`."""
        return self._connector.session(budget)

    def close(self) -> None:
        """Close this process's connection. A forked child leaves its parent's open."""
        self._connector.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _text(name: str, given: Any) -> Any:
    if given is not None and not (isinstance(given, str) and "\0" not in given):
        raise BadArgument(
            f"{name} must be text, got {given!r}", "Give it as it would stand in SQL."
        )
    return given


def _texts(name: str, given: Any) -> list[str]:
    return [_text(name, each) for each in arguments.names(given)]
