"""This module reads baskets and rules from a PostgreSQL database, and writes rules to it.

It works as an ordinary client. The server needs no extension, and the role needs no special right.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Self

import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.client import connection
from pg_assoc.postgres.client.session import Client
from pg_assoc.python import arguments, database_baskets, database_rules
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.keywords import (
    public,
)
from pg_assoc.python.limits import Limits
from pg_assoc.python.result import Result
from pg_assoc.python.rules import Rules
from pg_assoc.python.shapes import Shape, layout_of


def connect(
    dsn: str = "",
    *,
    host: str | None = None,
    port: int | str | None = None,
    dbname: str | None = None,
    user: str | None = None,
    password: str | None = None,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
    **parameters: Any,
) -> "Database":
    """Connect to PostgreSQL 14 or later, which needs nothing installed.

    Whatever is not given comes from libpq's PG* variables and files.

    Args:
        dsn: A connection string or URI.
        host: The server's name, or the folder of its socket.
        port: The server's port.
        dbname: The database.
        user: The role to connect as.
        password: The role's password.
        memory_limit: The most memory to use, such as "512MB". Baskets past it go to disk.
        max_rules: Refuse a result with more rows than this.
        threads: The most threads to use. The default is all cores.
        **parameters: Any other keywords of libpq's, such as `sslmode`.

    Example:
        >>> with pg_assoc.connect(connect_timeout=10) as db:
        ...     db.baskets("sales", tid="order_id", item="product")
        <baskets of 3 items>
    """
    parameters |= {"host": host, "port": port, "dbname": dbname, "user": user, "password": password}
    limits = Limits(memory_limit, max_rules, threads)
    return Database(partial(connection.connect, dsn, **parameters), limits)


class Database:
    """A `Database` is a connection to PostgreSQL that reads baskets, and reads and writes rules.

    `connect` returns one. Each method runs one short transaction. The names of tables and columns
    follow SQL's rules, as in the SQL functions.

    Example:
        >>> with pg_assoc.connect() as db:
        ...     len(db.baskets("sales", "order_id", "product").rules(0.5))
        2
    """

    def __init__(self, connect: Callable[[], connection.Connection], limits: Limits) -> None:
        limits.budget()  # Making a budget checks the limits, so a bad one fails at once.
        self._connector, self._limits = connection.Connector(connect), limits

    @public
    def baskets(
        self,
        table: str | None = None,
        tid: str | Sequence[str] | None = None,
        item: str | None = None,
        *,
        query: str | None = None,
        one_hot: bool = False,
        attributes: bool = False,
        columns: Sequence[str] | None = None,
        bins: int = 4,
        bins_from: str | None = None,
        group_cols: str | Sequence[str] | None = None,
        time_col: str | None = None,
        value_col: str | None = None,
        customer_col: str | None = None,
    ) -> Baskets:
        """Read a table, a view or a query as baskets, which can then be mined many times.

        Prepared baskets need neither `tid` nor `item`.

        Args:
            table: The table or view.
            tid: The column or columns that name a basket. Without one, each row is a basket.
            item: The column of items, or of arrays of items.
            query: One SELECT to read, in place of `table`.
            one_hot: Read each column as an item, which a row holds if its cell is true or above 0.
            attributes: Read each column as an attribute, with items such as `region=north` and
                `age=[30,40)`.
            columns: The columns for `one_hot` or `attributes`. By default, all that have no other
                role.
            bins: The most bins for an attribute of numbers or dates.
            bins_from: Another table or view to take the bins from.
            group_cols: The columns whose groups are mined apart. Each result starts with them.
            time_col: The column that orders a customer's purchases, for `sequences` and `next`.
            value_col: The column of what each row is worth, for `bundles`.
            customer_col: The column that names a basket's customer, for `fit`, for fitted rules,
                and for `sequences` and `next`.

        Example:
            >>> with pg_assoc.connect() as db:
            ...     db.baskets(query="SELECT * FROM sales LIMIT 2", tid="order_id", item="product")
            <baskets of 2 items>
        """
        if (table is None) == (query is None):
            raise BadArgument("expected a table or a query", "Give one of the two.")
        budget, layout = self._limits.budget(), layout_of(one_hot, attributes)
        shape = Shape(layout, tid, item, columns, bins=bins)
        is_prepared = layout == "rows" and not shape.names()
        if not is_prepared:
            shape.require_items(budget)
        options = {
            "input_table": _text("table", table),
            "input_query": _text("query", query),
            "tid_col": ", ".join(_texts("tid", tid)) or None,
            "item_col": _text("item", item),
            "layout": layout,
            "columns": None if columns is None else _texts("columns", columns),
            "bins": shape.checked_bins(bins_from is not None, budget),
            "bins_from": _text("bins_from", bins_from),
            "group_cols": _texts("group_cols", group_cols),
            "time_col": _text("time_col", time_col),
            "customer_col": _text("customer_col", customer_col),
            "value_col": _text("value_col", value_col),
        }
        return database_baskets.read(options, self._session, self._limits)

    @public
    def rules(
        self,
        table: str = "assoc_rules",
        *,
        taxonomy: str | None = None,
        group_cols: str | Sequence[str] | None = None,
    ) -> Rules:
        """Read a table or view of rules, with its summary's record of how they were mined.

        Args:
            table: The table or view.
            taxonomy: The table of the rules' taxonomy, for a copy that has no summary.
            group_cols: The rules' group columns, for a copy that has no summary.

        Example:
            >>> with pg_assoc.connect() as db:
            ...     written = db.write(pg_assoc.baskets([["tea", "jam"]]).rules(1), "offers")
            ...     db.rules("offers").recommend(["jam"]).item.tolist()
            ['tea']
        """
        options = {
            "rules_table": _text("table", table),
            "taxonomy": _text("taxonomy", taxonomy),
            "group_cols": None if group_cols is None else _texts("group_cols", group_cols),
        }
        return database_rules.read(options, self._session, self._limits)

    @public
    def write(self, rules: Rules, table: str = "assoc_rules", schema: str | None = None) -> Result:
        """Write rules and their summary, or replace an earlier result, as assoc_rules does.

        Args:
            rules: The rules, from any baskets. The original items are written, even if `named` gave
                them display names.
            table: The name of the table.
            schema: The schema of the table. By default, it is the current one.

        Example:
            >>> with pg_assoc.connect() as db:
            ...     db.write(db.baskets("sales", "order_id", "product").rules(0.5))[0]
            Row(output_schema='public', output_table='assoc_rules', total_rules=2)
        """
        if not isinstance(rules, Rules):
            raise BadArgument(
                f"expected Rules, got {type(rules).__name__}", "Only rules are written."
            )
        budget = self._limits.unbounded()
        table, schema = _text("table", table), _text("schema", schema)
        with self._session(budget) as session, budget.step("writing"):
            writer = database_rules.write(rules._rule_set, rules._groups, table, schema, session)
        columns = {"output_schema": [writer.schema], "output_table": [writer.name]}
        return Result(pa.table({**columns, "total_rules": pa.array([len(rules)], pa.int32())}))

    def close(self) -> None:
        """Close this process's connection. A forked child leaves its parent's open.

        Example:
            >>> pg_assoc.connect().close()
        """
        self._connector.close()

    def _check_writable(self, baskets: Baskets, table: str) -> None:
        """Raise if it is already clear that these baskets' rules cannot be written to `table`."""
        with self._session(self._limits.unbounded()) as session:
            database_rules.writer_for(baskets._record, baskets._groups, table, None, session)

    def _session(self, budget: Budget) -> AbstractContextManager[Client]:
        """Return a context manager that runs one transaction.

        It works even after `close`, because baskets and rules may still need the database.
        """
        return self._connector.session(budget)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _text(name: str, given: Any) -> Any:
    """Return the argument `name` unchanged. Raise unless it is None or text with no NUL."""
    if given is not None and not (isinstance(given, str) and "\0" not in given):
        raise BadArgument(
            f"{name} must be text, got {given!r}", "Give it as it would stand in SQL."
        )
    return given


def _texts(name: str, given: Any) -> list[str]:
    return [_text(name, each) for each in arguments.names(given)]
