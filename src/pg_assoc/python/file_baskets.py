"""This module reads a file as baskets, and tells the caller what it left out.

A file's table is read through a chain of views. `Cleaned` trims its cells. `with_order_cells`
gives each row its order's cells. A wide table then gains a column of items. Last, `Purchases`
leaves out what is no purchase, and parses the times and values.
"""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.basket_file import BasketFile
from pg_assoc.files.cells import Cleaned, lookalikes
from pg_assoc.files.dates import TimeReader, asking_for_a_format
from pg_assoc.files.file import File, character
from pg_assoc.files.headed_file import HeadedFile
from pg_assoc.files.order_cells import with_order_cells
from pg_assoc.files.parquet_file import ParquetFile
from pg_assoc.files.purchases import Extras, Purchases
from pg_assoc.frames import arrow
from pg_assoc.frames.one_hot import OneHot
from pg_assoc.frames.reading import Roles
from pg_assoc.frames.scales import are_placeholders
from pg_assoc.frames.tables import Table
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.keywords import Layout
from pg_assoc.python.limits import Limits
from pg_assoc.python.shapes import Shape, of_table, reference_frame

LAYOUTS = get_args(Layout)


class CellMeanings(NamedTuple):
    """`CellMeanings` holds the keywords of `pg_assoc.read` that say what a file's cells mean."""

    split: str | None = None
    quantity: Any = None
    price: Any = None
    time_format: str | None = None
    name_column: Any = None

    def columns(self) -> dict[str, Any]:
        """Map the keywords quantity, price and name_column, if given, to their columns."""
        named = {"quantity": self.quantity, "price": self.price, "name_column": self.name_column}
        return {keyword: name for keyword, name in named.items() if name is not None}

    def check(self, shape: Shape, budget: Budget) -> None:
        """Raise if quantity, price, name_column or time_format does not suit the file's `shape`."""
        option = budget.option
        if shape.layout != "rows" and self.columns():
            raise BadArgument(
                f"{option(next(iter(self.columns())))} needs a row for each item",
                f"Leave it out, since the layout is {shape.layout}.",
            )
        if self.price is not None and shape.value_col is not None:
            raise BadArgument(
                f"{option('price')} does not go with {option('value_col')}",
                "Give the price of one unit or the value of the whole row, but not both.",
            )
        if self.time_format is not None and shape.time_col is None:
            raise BadArgument(
                f"{option('time_format')} needs {option('time_col')}", "Name the column of times."
            )


def baskets_of(
    file: File, shape: Shape, cells: CellMeanings, bins_from: Any, limits: Limits
) -> Baskets:
    """Read a file as baskets, and tell the caller of any rows that were left out."""
    budget, layout = limits.budget(), str(shape.layout).lower().replace("_", "-")
    if layout not in LAYOUTS:
        raise BadArgument(f"unknown layout {layout!r}", f"Choose from {', '.join(LAYOUTS)}.")
    shape, cells = shape._replace(layout=layout), cells._replace(split=character(cells.split))
    cells.check(shape, budget)
    if layout == "baskets":
        shape.checked_bins(bins_from is not None, budget)
        baskets = _of_lines(file, bool(shape.names() or cells.split), limits, budget)
    else:
        with asking_for_a_format(budget):
            baskets = _of_columns(file, shape, cells, bins_from, limits, budget)
    baskets._reading = baskets._reading._replace(path=str(file.path))
    tell_of_lookalikes(baskets, budget)
    _warn_of_placeholders(baskets, budget)
    if told := [f"{kind} ({count:,})" for kind, count in baskets._reading.left_out.items()]:
        budget.tell(f"left out of {file.path}: {', '.join(told)}")
    return baskets


def _of_columns(
    file: File, shape: Shape, cells: CellMeanings, bins_from: Any, limits: Limits, budget: Budget
) -> Baskets:
    """Read a file whose columns have names."""
    if cells.price is not None:
        shape = shape._replace(value_col=cells.price)
    source = file.table([*shape.names(), *cells.columns().values()], budget)
    place_of = {
        keyword: source.place_of(name, budget.option(keyword))
        for keyword, name in cells.columns().items()
    }
    is_wide = shape.layout != "rows"
    if shape.layout == "one-hot":
        _require_item_names(source, file, budget)
    if is_wide and shape.tid is None and source.names[0] == "":
        shape = shape._replace(tid="")
    roles = shape.roles_in(source, budget)
    if isinstance(source, ParquetFile) and "time_col" in roles.details:
        source.require_order_of(roles.details["time_col"])
    if isinstance(source, HeadedFile) and cells.split and "\n" in cells.split:
        source.may_have_lines = [roles.item]

    split = {roles.item: cells.split} if cells.split and not is_wide else {}
    cleaned = Cleaned(source, split, of_totals=roles.ids[:1] if is_wide else ())
    filled = with_order_cells(cleaned, roles, budget)
    table = shape.with_items(filled, roles, _reference(file, bins_from, budget), budget)
    times = None
    if cells.time_format is not None:
        times = TimeReader(file.path, cells.time_format, file.is_a_workbook, budget)
    extras = Extras(place_of.get("quantity"), place_of.get("name_column"), "price" in place_of)
    purchases = Purchases(table, roles, extras, file.number_reader(source, budget), times, budget)
    baskets = of_table(purchases, purchases.roles, limits, budget)

    if isinstance(table, OneHot):
        _check_empty_baskets(table, 0 if roles.ids else cleaned.blank_rows, file, budget)
    if purchases.item_names is not None:
        baskets = baskets._named(purchases.item_names)
    baskets._reading = baskets._reading._replace(
        rows=baskets._reading.rows + purchases.no_id_or_item + purchases.returns + cleaned.totals,
        no_id_or_item=purchases.no_id_or_item,
        returns=purchases.returns,
        totals=cleaned.totals,
        titles=source.titles if isinstance(source, HeadedFile) else 0,
        repeated_headers=source.repeated_headers if isinstance(source, HeadedFile) else 0,
    )
    return baskets


def _reference(file: File, bins_from: Any, budget: Budget) -> Table | None:
    """Return `bins_from` as a table, whose values decide where attributes are cut into bins.

    If it is a path, that file is read with the settings of the input `file`.
    """
    if not isinstance(bins_from, str | os.PathLike):
        return reference_frame(bins_from)
    other = replace(file, path=Path(bins_from))
    return Cleaned((other if other.is_a_workbook else replace(other, sheet=None)).table([], budget))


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
    return of_table(Cleaned(lines), Roles(0), limits, budget)


def tell_of_lookalikes(baskets: Baskets, budget: Budget, named: Collection[str] = ()) -> None:
    """Warn of items that differ only in case, spaces or encoding.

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


def _warn_of_placeholders(baskets: Baskets, budget: Budget) -> None:
    """Warn if a word for a missing value, such as NULL, would be taken for one customer."""
    if baskets._kept.customers:
        labels = arrow.texts(baskets._kept.customers[0].labels)
        if words := labels.filter(are_placeholders(labels)).to_pylist():
            budget.warn(
                f"{budget.option('customer_col')}: {listed(words)} counts as a customer",
                "If those baskets have no customer, leave the cells empty.",
            )


def _check_empty_baskets(table: OneHot, blank_rows: int, file: File, budget: Budget) -> None:
    """Refuse or tell of the rows of a one-hot file that may or may not be empty baskets.

    `blank_rows` counts the rows that were dropped, though they would have needed no id.
    """
    if blank_rows and not table.has_said_no:
        raise BadArgument(
            f"{blank_rows} rows of {file.path} are blank: empty baskets, or no baskets?",
            f"Remove them, write 0 for an absent item, or name a column as {budget.option('tid')}.",
        )
    if table.has_said_no and table.unfilled_rows:
        budget.tell(
            f"counted as empty baskets, though they may be footnotes: rows of {file.path} with"
            f" nothing under any item ({table.unfilled_rows:,})"
        )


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
