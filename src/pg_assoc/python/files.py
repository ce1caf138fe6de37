"""This module holds `read`, which reads baskets from a file, and `load`, for saved rules."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pg_assoc.core.errors import BadArgument
from pg_assoc.files.file import File
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.file_baskets import CellMeanings, baskets_of
from pg_assoc.python.keywords import ColumnName, ColumnNames, Frame, ItemPairs, Layout, public
from pg_assoc.python.limits import Limits
from pg_assoc.python.rules import Rules
from pg_assoc.python.shapes import Shape, layout_of
from pg_assoc.python.side_files import Products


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
    quantity: ColumnName | None = None,
    price: ColumnName | None = None,
    time_format: str | None = None,
    decimal: Literal[",", "."] | None = None,
    names: Mapping[Any, Any] | Frame | str | os.PathLike[str] | None = None,
    name_column: ColumnName | None = None,
    taxonomy: ItemPairs | os.PathLike[str] | None = None,
    taxonomy_columns: ColumnNames | None = None,
    sheet: str | None = None,
    split: str | None = None,
    encoding: str = "utf-8",
    separator: str | None = None,
    skip: int | None = None,
    no_header: bool = False,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
) -> Baskets:
    """Read a file as baskets, as the `pg-assoc` command does.

    Args:
        path: A CSV file, plain or gzipped, a workbook (.xlsx, .xls or .ods) or a Parquet file.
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
        customer_col: The column that names a basket's customer, for `fit`, for fitted rules, and
            for `sequences` and `next`.
        quantity: The column of how many were bought. A row with 0 or less is left out.
        price: The column of the price of one. A row's value is that times its `quantity`, if any.
        time_format: The format of `time_col`, as for `strptime`, such as "%d.%m.%Y %H:%M".
        decimal: The decimal mark of values, prices and quantities. The other mark and spaces
            separate thousands.
        names: The names to show the items by: a mapping, or a frame or file with the item first.
        name_column: The column of `names` that has the name. Without `names` it is a column of this
            file, and each item takes its most common value there.
        taxonomy: The taxonomy for each question that takes one and is given none. A file of it has
            the columns item and parent, or the item and then each level, the nearest first.
        taxonomy_columns: The levels in the file of `taxonomy`, the nearest first. By default, all
            the columns after the first.
        sheet: The name of the sheet to read, if the workbook has several.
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
    file = File(Path(path), encoding, separator, skip, no_header, sheet, decimal)
    shape = Shape(chosen, tid, item, columns, group_cols, time_col, value_col, bins, customer_col)
    products = Products(names, name_column, taxonomy, taxonomy_columns)
    cells = CellMeanings(split, quantity, price, time_format, products.column_of_input)
    baskets = baskets_of(file, shape, cells, bins_from, Limits(memory_limit, max_rules, threads))
    return products.added_to(baskets, file)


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
