"""This module reads baskets from data frames, and from Python's lists and mappings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.frames.tables import Columns, table_of
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.keywords import (
    Algorithm,
    Amount,
    ColumnName,
    ColumnNames,
    ItemList,
    ItemPairs,
    OrderBy,
    given,
    public,
)
from pg_assoc.python.limits import Limits
from pg_assoc.python.rules import Rules
from pg_assoc.python.shapes import Shape, layout_of, of_table, reference_frame


@public
def baskets(
    data: Any,
    tid: ColumnNames | None = None,
    item: ColumnName | None = None,
    *,
    one_hot: bool = False,
    attributes: bool = False,
    columns: Sequence[ColumnName] | None = None,
    bins: int = 4,
    bins_from: Any = None,
    group_cols: ColumnNames | None = None,
    time_col: ColumnName | None = None,
    value_col: ColumnName | None = None,
    customer_col: ColumnName | None = None,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
) -> Baskets:
    """Read a frame or a list of baskets into `Baskets`, which can then be mined many times.

    Args:
        data: A pandas, polars or Arrow frame, a dict of columns, a list of records, a list of
            baskets, or a mapping from ids to baskets.
        tid: The column or columns that name a basket. Without one, each row is a basket.
        item: The column of items, or of lists of items.
        one_hot: Read each column as an item, which a row holds if its cell is true or above 0.
        attributes: Read each column as an attribute, with items such as `region=north` and
            `age=[30,40)`.
        columns: The columns for `one_hot` or `attributes`. By default, all that have no other role.
        bins: The most bins for an attribute of numbers or dates.
        bins_from: Another frame to take the bins from, such as the one that some rules were mined
            on.
        group_cols: The columns whose groups are mined apart. Each result starts with them.
        time_col: The column that orders a customer's purchases, for `sequences` and `next`.
        value_col: The column of what each row is worth, for `bundles`.
        customer_col: The column that names a basket's customer, for `fit`, for fitted rules,
            and for `sequences` and `next`.
        memory_limit: The most memory to use, such as "512MB". Baskets past it go to disk.
        max_rules: Refuse a result with more rows than this.
        threads: The most threads to use. The default is all cores.

    Example:
        >>> rows = {"order": [1, 1, 2], "product": ["tea", "jam", "tea"]}
        >>> pg_assoc.baskets(rows, tid="order", item="product")
        <baskets of 2 items>
        >>> people = {"age": [20, 30, 40, 50], "city": ["Oslo", "Oslo", "Rome", "Rome"]}
        >>> pg_assoc.baskets(people, attributes=True, bins=2).itemsets(0.5, kind="closed")[0].items
        ['age=(,40)', 'city=Oslo']
    """
    limits = Limits(memory_limit, max_rules, threads)
    layout = layout_of(one_hot, attributes)
    shape = Shape(layout, tid, item, columns, group_cols, time_col, value_col, bins, customer_col)
    wanted = shape._replace(columns=None).names()
    if one_hot and _is_a_list_of_rows(data):
        data = np.array(data, object)
    is_a_frame = bool(wanted) or layout != "rows"
    table = table_of(data, wanted if is_a_frame else None)
    if table is None:
        if is_a_frame or isinstance(data, str | bytes) or not isinstance(data, Iterable):
            expected = "a frame" if is_a_frame else "a frame or a list of baskets"
            raise BadArgument(
                f"expected {expected}, got {type(data).__name__}",
                "For a file, use pg_assoc.read. A list of baskets takes no column names, and has no"
                " times or values: for those, make a frame with a row for each item.",
            )
        table = Columns.of({"baskets": _sized(data)})
        shape = shape._replace(item="baskets")
        if isinstance(data, Mapping):
            table = Columns.of({"ids": list(data), "baskets": list(data.values())})
            shape = shape._replace(tid="ids")
    budget = limits.budget()
    roles = shape.roles_in(table, budget)
    table = shape.with_items(table, roles, reference_frame(bins_from), budget)
    return of_table(table, roles, limits, budget)


@public
def mine(
    tids: Iterable[Any] | None,
    items: Iterable[Any],
    support: float | None = None,
    confidence: float = 0.5,
    threads: int | None = None,
    *,
    min_count: int | None = None,
    max_itemset_size: int | None = None,
    max_lhs_size: int | None = None,
    max_rhs_size: int | None = None,
    lhs_items: ItemList | None = None,
    rhs_items: ItemList | None = None,
    include_items: ItemList | None = None,
    exclude_items: ItemList | None = None,
    min_lift: float | None = None,
    significance: float | None = None,
    non_redundant: bool = False,
    top_k: int | None = None,
    order_by: OrderBy = "leverage",
    taxonomy: ItemPairs | None = None,
    item_values: ItemPairs | None = None,
    max_lhs_value: Amount | None = None,
    min_rhs_value: Amount | None = None,
    algorithm: Algorithm = "auto",
    memory_limit: str | None = None,
    max_rules: int | None = None,
    verbose: bool = False,
) -> Rules:
    """Find association rules in columns of ids and items, as `baskets(...).rules(...)` does.

    Args:
        tids: Each row's basket. It may be None if the items are whole baskets.
        items: Each row's item, or each basket's items.
        support: The least share of baskets that hold all of a rule's items, such as 0.01. It may be
            None with `min_count` or `top_k`.
        confidence: The least share of the baskets with the left side that hold the right side too.
        threads: The most threads to use. The default is all cores.
        min_count: The least number of baskets, in place of `support` or beside it.
        max_itemset_size: The most items in a rule.
        max_lhs_size: The most items on the left.
        max_rhs_size: The most items on the right.
        lhs_items: The only items that may be on the left.
        rhs_items: The only items that may be on the right.
        include_items: Keep only what holds at least one of these items.
        exclude_items: Leave these items out.
        min_lift: The least lift.
        significance: Keep only the rules in which every item is more than chance. This is the
            most chance of keeping any fluke, such as 0.05.
        non_redundant: Drop a rule if a shorter left side predicts as well.
        top_k: Keep only this many of the best rules, best first.
        order_by: The measure that makes a rule one of the best.
        taxonomy: Each item's parent, as a mapping, pairs or a frame. An item's ancestors join its
            basket.
        item_values: Each item's value, such as its price, in any form that `taxonomy` takes.
        max_lhs_value: The most that the left side's values may add up to.
        min_rhs_value: The least that the right side's values may add up to.
        algorithm: How to search. Every algorithm gives the same result.
        memory_limit: The most memory to use, such as "512MB". Baskets past it go to disk.
        max_rules: Refuse a result with more rows than this.
        verbose: Print each step.

    Example:
        >>> rules = pg_assoc.mine([1, 1, 2], ["tea", "jam", "tea"], 0.5, 0.9)
        >>> rules[0].pre, rules[0].post
        (['jam'], ['tea'])
    """
    options = given(locals())
    del options["tids"], options["items"]
    columns = {"items": _sized(items)} if tids is None else {"tids": tids, "items": items}
    tid = None if tids is None else "tids"
    read = baskets(
        columns, tid, "items", memory_limit=memory_limit, max_rules=max_rules, threads=threads
    )
    return read.rules(**options)


def _is_a_list_of_rows(data: Any) -> bool:
    is_nested = isinstance(data, list | tuple) and all(
        isinstance(row, list | tuple | np.ndarray) for row in data
    )
    return is_nested and len(set(map(len, data))) == 1


def _sized(values: Iterable[Any]) -> Any:
    """Return a sequence or an array unchanged, and any other iterable as a list."""
    is_column = isinstance(values, Sequence) or hasattr(values, "dtype") or hasattr(values, "type")
    return values if is_column else list(values)
