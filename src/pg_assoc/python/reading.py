"""The ways in from Python's own data, and from a file."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pg_assoc.core.baskets.details import DETAIL_OPTIONS
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import reading
from pg_assoc.frames.one_hot import OneHot
from pg_assoc.frames.reading import Roles
from pg_assoc.frames.tables import Columns, Table, table_of
from pg_assoc.python import arguments
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.limits import Limits
from pg_assoc.python.origin import Origin
from pg_assoc.python.rules import Rules


class Names(NamedTuple):
    """The column or columns that a caller gave each role."""

    tid: Any = None
    item: Any = None
    columns: Any = None
    group_cols: Any = None
    time_col: Any = None
    value_col: Any = None

    def listed(self) -> list[Any]:
        return [name for given in self for name in arguments.names(given)]


def baskets(
    data: Any,
    tid: Any = None,
    item: Any = None,
    *,
    one_hot: bool = False,
    columns: Sequence[Any] | None = None,
    group_cols: Any = None,
    time_col: Any = None,
    value_col: Any = None,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
) -> Baskets:
    """Reads a pandas, polars or Arrow frame, or a list of baskets, once.

    `tid` is the column, or the columns, that name a basket. `item` holds items, or lists of them;
    with lists and no `tid`, each row is a basket. With `one_hot`, each of the `columns` is an item.
    With a `time_col`, each basket is also a sequence. A `value_col` is for bundles.
    """
    if not isinstance(one_hot, bool):
        raise BadArgument(f"one_hot must be True or False, got {one_hot!r}", "Pass a boolean.")
    limits = Limits(memory_limit, max_rules, threads)
    names = Names(tid, item, columns, group_cols, time_col, value_col)
    wanted = names._replace(columns=None).listed()
    if one_hot and _is_a_list_of_rows(data):
        data = np.array(data, object)
    table = table_of(data, wanted if wanted or one_hot else None)
    if table is None:
        if wanted or one_hot or isinstance(data, str | bytes) or not isinstance(data, Iterable):
            raise BadArgument(
                f"expected a frame{' or a list of baskets' * (not wanted and not one_hot)},"
                f" got {type(data).__name__}",
                "For a file, use pg_assoc.read. A list of baskets takes no column names.",
            )
        table, names = Columns.of({"baskets": _sized(data)}), names._replace(item="baskets")
        if isinstance(data, Mapping):
            table = Columns.of({"ids": list(data), "baskets": list(data.values())})
            names = names._replace(tid="ids")
    budget = limits.budget()
    return of_table(*with_roles(table, names, one_hot, budget), limits, budget)


def mine(
    tids: Collection[Any] | None,
    items: Collection[Any],
    support: float | None = None,
    confidence: float = 0.5,
    threads: int | None = None,
    *,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    **options: Any,
) -> Rules:
    """The rules of the rows (tids[i], items[i]). If the items are baskets, `tids` may be None."""
    columns = {"items": _sized(items)} if tids is None else {"tids": tids, "items": items}
    limits = {"memory_limit": memory_limit, "max_rules": max_rules, "threads": threads}
    read = baskets(columns, None if tids is None else "tids", "items", **limits)  # type: ignore[arg-type]
    return read.rules(support, confidence, **options)


def with_roles(table: Table, names: Names, one_hot: bool, budget: Budget) -> tuple[Table, Roles]:
    """The table as baskets are read from it, and the places of the named columns there."""

    def places(argument: str, given: Any) -> list[int]:
        return [table.place_of(name, budget.option(argument)) for name in arguments.names(given)]

    item, columns = names.item, names.columns
    ids, groups = places("tid", names.tid), places("group_cols", names.group_cols)
    details = {
        option: table.place_of(name, option)
        for option in DETAIL_OPTIONS
        if (name := getattr(names, option)) is not None
    }
    if one_hot and item is None:
        taken = {*ids, *groups, *details.values()}
        others = [place for place in range(len(table.names)) if place not in taken]
        named = list(dict.fromkeys(places("columns", columns)))
        seen = OneHot(table, others if columns is None else named, columns is not None, budget)
        return seen, Roles(seen.lists_at, ids, groups, details)
    if one_hot or columns is not None or len(arguments.names(item)) != 1:
        item_option, one_hot_option = budget.option("item"), budget.option("one_hot")
        raise BadArgument(
            f"name one column as {item_option}, or give {one_hot_option} if each item has its own",
            f"{budget.option('columns')} goes only with the latter."
            f" The columns are {listed(table.names, 20)}.",
        )
    return table, Roles(places("item", item)[0], ids, groups, details)


def of_table(table: Table, roles: Roles, limits: Limits, budget: Budget) -> Baskets:
    kept, groups = reading.read(table, roles, budget)
    return Baskets(kept, Origin(groups, kept.group_values, kept.item_type), limits)


def _is_a_list_of_rows(data: Any) -> bool:
    is_nested = isinstance(data, list | tuple) and all(
        isinstance(row, list | tuple | np.ndarray) for row in data
    )
    return is_nested and len(set(map(len, data))) == 1


def _sized(values: Iterable[Any]) -> Any:
    is_column = isinstance(values, Sequence) or hasattr(values, "dtype") or hasattr(values, "type")
    return values if is_column else list(values)
