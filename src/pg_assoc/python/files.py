"""The way in from a file."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.basket_file import BasketFile
from pg_assoc.frames.cells import Cleaned, lookalikes
from pg_assoc.frames.headed_file import HeadedFile
from pg_assoc.frames.labels import label
from pg_assoc.frames.one_hot import OneHot
from pg_assoc.frames.parquet_file import ParquetFile
from pg_assoc.frames.reading import Roles
from pg_assoc.frames.tables import Table
from pg_assoc.frames.text_file import TextFile
from pg_assoc.python import arguments
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.limits import Limits
from pg_assoc.python.reading import Names, of_table, with_roles

LAYOUTS = ("rows", "baskets", "one-hot")
_WORKBOOKS = (".xlsx", ".xls", ".ods")
_CHARACTERS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class File:
    """A file, and how to read it if it is text."""

    path: Path
    encoding: str = "utf-8"
    separator: str | None = None
    skip: int | None = None
    no_header: bool = False

    def table(self, wanted: Sequence[Any], budget: Budget) -> Table:
        """`wanted` are names that its header has."""
        if self.is_parquet:
            return ParquetFile(self._checked_path(), budget)
        return HeadedFile(self.text(budget), list(map(label, wanted)), not self.no_header)

    def text(self, budget: Budget) -> TextFile:
        if not (self.skip is None or (isinstance(self.skip, int) and self.skip >= 0)):
            raise BadArgument(
                f"{budget.option('skip')} must be 0 or more, got {self.skip!r}", "Count lines."
            )
        separator = _character(self.separator)
        return TextFile(self._checked_path(), self.encoding, separator, self.skip or 0, budget)

    @property
    def is_parquet(self) -> bool:
        return self.path.suffix.lower() in (".parquet", ".pq")

    def _checked_path(self) -> Path:
        if self.path.suffix.lower() in _WORKBOOKS:
            raise BadArgument(f"{self.path} is a workbook", "Save its sheet as CSV.")
        if not self.path.is_file():
            problem = "is not a regular file" if self.path.exists() else "does not exist"
            raise BadArgument(
                f"{self.path} {problem}", "Name a CSV or Parquet file. A pipe will not do."
            )
        return self.path


def _character(given: str | None) -> str | None:
    """Return the character with this name, such as "tab", or else the text as it is."""
    return given and _CHARACTERS.get(given, given)


def read(
    path: str | os.PathLike[str],
    tid: Any = None,
    item: Any = None,
    *,
    layout: str = "rows",
    columns: Sequence[Any] | None = None,
    group_cols: Any = None,
    time_col: Any = None,
    value_col: Any = None,
    split: str | None = None,
    encoding: str = "utf-8",
    separator: str | None = None,
    skip: int | None = None,
    no_header: bool = False,
    memory_limit: str | None = None,
    max_rules: int | None = None,
    threads: int | None = None,
) -> Baskets:
    """Reads a CSV file, plain or gzipped, or a Parquet file, as `pg-assoc mine` does."""
    file = File(Path(path), encoding, separator, skip, no_header)
    limits = Limits(memory_limit, max_rules, threads)
    names = Names(tid, item, columns, group_cols, time_col, value_col)
    return baskets_of(file, layout, names, split, limits)


def baskets_of(file: File, layout: str, names: Names, split: str | None, limits: Limits) -> Baskets:
    budget, layout = limits.budget(), str(layout).lower().replace("_", "-")
    if layout not in LAYOUTS:
        raise BadArgument(f"unknown layout {layout!r}", f"Choose from {', '.join(LAYOUTS)}.")
    wanted, split = names.listed(), _character(split)
    if layout == "baskets":
        return _of_lines(file, bool(wanted or split), limits, budget)
    source = file.table(wanted, budget)
    cleaned, is_one_hot = Cleaned(source), layout == "one-hot"
    if is_one_hot:
        _require_item_names(source, file, budget)
        if names.tid is None and source.names[0] == "":
            names = names._replace(tid="")
    table, roles = with_roles(cleaned, names, is_one_hot, budget)
    cleaned.of_times = roles.details.get("time_col")
    if isinstance(source, ParquetFile) and cleaned.of_times is not None:
        source.require_order_of(cleaned.of_times)
    if isinstance(source, HeadedFile) and split and "\n" in split:
        source.may_have_lines = [roles.item]
    cleaned.needed = roles.ids if is_one_hot else [*roles.ids, roles.item]
    cleaned.split = {roles.item: split} if split and not is_one_hot else {}
    cleaned.of_totals = roles.ids[:is_one_hot]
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
    """A taxonomy or item values. With no named header, a first row could be lost unseen."""
    table = file.table(["item", arguments.SIDE_COLUMNS[option]], budget)
    return arguments.rows_of(option, Cleaned(table))


def _of_lines(file: File, has_names: bool, limits: Limits, budget: Budget) -> Baskets:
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
    """Only their author knows whether Tea and tea are one item. With `named`, only of those."""
    labels = baskets.kept.items.labels
    others = labels.lacking(list(named), budget)
    alike = lookalikes(pa.concat_arrays([arrow.texts(labels), pa.array(others, pa.large_string())]))
    if alike and not (named and set(others).isdisjoint(alike)):
        budget.tell(
            f"kept apart, though alike but for case, spaces or encoding: {listed(alike, 4)}"
        )
    return baskets


def _require_item_names(table: Table, file: File, budget: Budget) -> None:
    if (
        all(re.fullmatch(r"(?i)true|false|[01]|", name) for name in table.names)
        and len(table.names) > 2
    ):
        raise BadArgument(
            f"{file.path} has no header to name its items",
            f"Add one, or give {budget.option('no_header')}.",
        )
