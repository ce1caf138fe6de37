"""This module reads baskets from CSV and Parquet files, and loads rules that were saved."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.basket_file import BasketFile
from pg_assoc.files.cells import Cleaned, lookalikes
from pg_assoc.files.file import File, character
from pg_assoc.files.headed_file import HeadedFile
from pg_assoc.files.parquet_file import ParquetFile
from pg_assoc.frames import arrow
from pg_assoc.frames.one_hot import OneHot
from pg_assoc.frames.reading import Roles
from pg_assoc.frames.tables import Table
from pg_assoc.python import arguments
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.keywords import (
    ColumnName,
    ColumnNames,
    Layout,
    public,
)
from pg_assoc.python.limits import Limits
from pg_assoc.python.rules import Rules
from pg_assoc.python.shapes import Shape, layout_of, of_table, reference_frame
from pg_assoc.workflows.options import SIDE_COLUMNS

LAYOUTS = get_args(Layout)


@public
def read(
    path: str | os.PathLike[str],
    tid: ColumnNames | None = None,
    item: ColumnName | None = None,
    *,
    layout: Layout = "rows",
    one_hot: bool = False,
    attributes: bool = False,
    columns: Sequence[ColumnName] | None = None,
    bins: int = 4,
    bins_from: Any = None,
    group_cols: ColumnNames | None = None,
    time_col: ColumnName | None = None,
    value_col: ColumnName | None = None,
    customer_col: ColumnName | None = None,
    split: str | None = None,
    encoding: str = "utf-8",
    separator: str | None = None,
    skip: int | None = None,
    no_header: bool = False,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
) -> Baskets:
    """Read a file as baskets, as `pg-assoc mine` does.

    Args:
        path: A CSV file, plain or gzipped, or a Parquet file.
        tid: The column or columns that name a basket. Without one, each row is a basket.
        item: The column of items, or of lists of items.
        layout: Whether the file has a row for each id and item, a line for each basket, a column
            for each item, or a column for each attribute.
        one_hot: The same as `layout="one-hot"`.
        attributes: The same as `layout="attributes"`.
        columns: The columns of items or attributes. By default, all that have no other role.
        bins: The most bins for an attribute of numbers or dates.
        bins_from: Another such file, or a frame, to take the bins from.
        group_cols: The columns whose groups are mined apart. Each result starts with them.
        time_col: The column that orders a customer's purchases, for `sequences` and `next`.
        value_col: The column of what each row is worth, for `bundles`.
        customer_col: The column that names a basket's customer, for `fit` and for fitted rules.
        split: The text that separates the items within one cell.
        encoding: The encoding of the text.
        separator: The character between cells, or "tab" or "space". By default, it is detected.
        skip: How many lines to leave out at the start.
        no_header: Name the columns 1, 2 and so on, since the first row is data.
        memory_limit: The most memory to use, such as "512MB". Baskets past it go to disk.
        max_rules: Refuse a result with more rows than this.
        threads: The most threads to use. The default is all cores.

    Example:
        >>> with open("orders.csv", "w") as file:
        ...     for line in ("order;product", "1;tea", "1;jam"):
        ...         print(line, file=file)
        >>> pg_assoc.read("orders.csv", tid="order", item="product")
        <baskets of 2 items>
    """
    chosen = layout_of(one_hot, attributes)
    if chosen == "rows":
        chosen = layout
    elif layout not in ("rows", chosen):
        raise BadArgument(f"{chosen} does not go with layout {layout!r}", "Give one of the two.")
    file = File(Path(path), encoding, separator, skip, no_header)
    shape = Shape(chosen, tid, item, columns, group_cols, time_col, value_col, bins, customer_col)
    return baskets_of(file, shape, split, bins_from, Limits(memory_limit, max_rules, threads))


@public
def load(
    path: str | os.PathLike[str],
    *,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
) -> Rules:
    """Read the rules that `Rules.save` wrote to Parquet, with all that it takes to apply them.

    Args:
        path: The Parquet file.
        memory_limit: The most memory that applying the rules may use, such as "512MB".
        max_rules: Refuse a result with more rows than this.
        threads: The most threads to use. The default is all cores.

    Example:
        >>> pg_assoc.baskets([["tea", "jam"]]).rules(1).save("rules.parquet")
        >>> pg_assoc.load("rules.parquet").recommend(["jam"]).item.tolist()
        ['tea']
    """
    from pg_assoc.python import rules_file

    limits = Limits(memory_limit, max_rules, threads)
    limits.budget()  # Making a budget checks the limits, so a bad one fails at once.
    rules, groups, names = rules_file.read(File(Path(path)).checked_path(), limits.unbounded())
    return Rules(rules, groups, limits, names=names)


def baskets_of(
    file: File, shape: Shape, split: str | None, bins_from: Any, limits: Limits
) -> Baskets:
    """Read a file as baskets, and tell the caller of any rows that were left out."""
    budget, layout = limits.budget(), str(shape.layout).lower().replace("_", "-")
    if layout not in LAYOUTS:
        raise BadArgument(f"unknown layout {layout!r}", f"Choose from {', '.join(LAYOUTS)}.")
    shape, split = shape._replace(layout=layout), character(split)
    if layout == "baskets":
        shape.checked_bins(bins_from is not None, budget)
        return _of_lines(file, bool(shape.names() or split), limits, budget)
    source = file.table(shape.names(), budget)
    cleaned, is_wide = Cleaned(source), layout != "rows"
    if layout == "one-hot":
        _require_item_names(source, file, budget)
    if is_wide and shape.tid is None and source.names[0] == "":
        shape = shape._replace(tid="")
    if isinstance(bins_from, str | os.PathLike):
        reference: Table | None = Cleaned(replace(file, path=Path(bins_from)).table([], budget))
    else:
        reference = reference_frame(bins_from)
    table, roles = shape.applied_to(cleaned, reference, budget)
    cleaned.of_times = roles.details.get("time_col")
    if isinstance(source, ParquetFile) and cleaned.of_times is not None:
        source.require_order_of(cleaned.of_times)
    if isinstance(source, HeadedFile) and split and "\n" in split:
        source.may_have_lines = [roles.item]
    cleaned.needed = roles.ids if is_wide else [*roles.ids, roles.item]
    cleaned.split = {roles.item: split} if split and not is_wide else {}
    cleaned.of_totals = roles.ids[:1] if is_wide else []
    found = tell_of_lookalikes(of_table(table, roles, limits, budget), budget)
    if isinstance(table, OneHot) and cleaned.blank_rows and not (roles.ids or table.has_said_no):
        raise BadArgument(
            f"{cleaned.blank_rows} rows of {file.path} are blank: empty baskets, or no baskets?",
            f"Remove them, write 0 for an absent item, or name a column as {budget.option('tid')}.",
        )
    if isinstance(table, OneHot) and table.has_said_no and table.unfilled_rows:
        budget.tell(
            f"counted as empty baskets, though they may be footnotes: rows of {file.path} with"
            f" nothing under any item ({table.unfilled_rows:,})"
        )
    left_out = {
        "rows with no id or no item": cleaned.rows_with_a_gap,
        "rows with no time, from the sequences only": cleaned.rows_with_no_time,
        "rows of totals": cleaned.totals,
    }
    if isinstance(source, HeadedFile):
        left_out |= {
            "lines above the header": source.titles,
            "repeats of the header": source.repeated_headers,
        }
    if told := [f"{what} ({count:,})" for what, count in left_out.items() if count]:
        budget.tell(f"left out of {file.path}: {', '.join(told)}")
    return found


def pairs_of(option: str, file: File, budget: Budget) -> list[tuple[Any, ...]]:
    """Read a file of (item, parent) or (item, value) pairs, for a taxonomy or item values.

    The file must have a header. Otherwise its first pair could be taken for one, and silently lost.
    """
    table = file.table(["item", SIDE_COLUMNS[option]], budget)
    return arguments.rows_of(option, Cleaned(table))


def _of_lines(file: File, has_names: bool, limits: Limits, budget: Budget) -> Baskets:
    """Read a text file that has one basket on each line."""
    if has_names or file.is_parquet:
        raise BadArgument(
            f"{budget.option('layout')} baskets is for a text file with no columns",
            f"For a column of lists, name it as {budget.option('item')} and leave the layout out.",
        )
    lines = BasketFile(file.text(budget))
    lines.refuse_a_matrix()
    if file.skip is None:
        lines.refuse_a_heading()
    return tell_of_lookalikes(of_table(Cleaned(lines), Roles(0), limits, budget), budget)


def tell_of_lookalikes(baskets: Baskets, budget: Budget, named: Collection[str] = ()) -> Baskets:
    """Warn of items that differ only in case, spaces or encoding, and return the baskets.

    Items such as Tea and tea are kept apart, because only the data's author knows whether they are
    the same. `named` lists further names, such as a taxonomy's. If it is given, warn only if one of
    those names is not an item and has a lookalike.
    """
    labels = baskets._kept.items.labels
    others = labels.lacking(list(named), budget)
    alike = lookalikes(pa.concat_arrays([arrow.texts(labels), pa.array(others, pa.large_string())]))
    if alike and not (named and set(others).isdisjoint(alike)):
        budget.tell(
            f"kept apart, though alike but for case, spaces or encoding: {listed(alike, 4)}"
        )
    return baskets


def _require_item_names(table: Table, file: File, budget: Budget) -> None:
    """Raise if the header of a one-hot file looks like a row of data, such as 0,1,1."""
    if (
        all(re.fullmatch(r"(?i)true|false|[01]|", name) for name in table.names)
        and len(table.names) > 2
    ):
        raise BadArgument(
            f"{file.path} has no header to name its items",
            f"Add one, or give {budget.option('no_header')}.",
        )
