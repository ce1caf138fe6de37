"""This module declares the flags that describe a command's input, and reads its baskets.

A command calls `add_input_flags` and `add_limit_flags` on its parser. It then reads and mines the
baskets inside `with opened(args) as given:`, which shows the progress and holds any connection.
"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pg_assoc.cli.mining.flags import flag, split_list
from pg_assoc.cli.mining.terminal import CommandLimits
from pg_assoc.core.errors import BadArgument
from pg_assoc.files.file import File
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.file_baskets import LAYOUTS, CellMeanings, baskets_of
from pg_assoc.python.shapes import Shape
from pg_assoc.python.side_files import Products, item_values_in
from pg_assoc.workflows.options import OPTIONS

if TYPE_CHECKING:
    from pg_assoc.python.database import Database

_ONLY_FOR_A_FILE = (
    *("encoding", "separator", "skip", "no_header", "split", "sheet"),
    *("quantity", "price", "time_format", "decimal"),
)
_NAMING_A_FILE = ("file", "names", "taxonomy", "item_values", "bins_from")


def add_input_flags(
    parser: argparse.ArgumentParser, with_taxonomy: bool = True, with_groups: bool = True
) -> None:
    """Add the flags that say where the baskets are, and how to read them."""
    add = parser.add_argument_group("input: a file, a table or a query").add_argument
    add("file", nargs="?", type=Path, help="CSV, plain or gzipped; .xlsx, .xls or .ods; or Parquet")
    add("--dsn", help="a connection string or URI (default: the PG* variables)")
    add("--table", help="a table or view")
    add("--query", help="one SELECT")
    add("--layout", choices=LAYOUTS, default="rows", help="rows of an id and an item (the default),"
        " a basket in each line of a file, or a column for each item or attribute")  # fmt: skip
    add("--tid", action="append", metavar="A,B", help="the column or columns that name a basket")
    add("--item", metavar="COLUMN", help="the column of items")
    for name in ("customer_col", "time_col", "value_col"):
        add(flag(name), dest=name, metavar="COLUMN", help=OPTIONS[name].help)
    add("--columns", action="append", metavar="A,B", help="the columns of items or attributes")
    add("--bins", type=int, metavar="N", help="the most bins for an attribute (default: 4)")
    add("--bins-from", metavar="FILE_OR_TABLE", help="other rows to take the bins from")
    # A command that takes no groups hides the flag, but still says why it refuses it.
    group_help = OPTIONS["group_cols"].help if with_groups else argparse.SUPPRESS
    add("--group-cols", action="append", metavar="A,B", help=group_help)

    add = parser.add_argument_group("reading a file").add_argument
    add("--quantity", metavar="COLUMN", help="how many were bought; 0 or less is left out")
    add("--price", metavar="COLUMN", help="the price of one; the value is that times --quantity")
    add("--time-format", metavar="FORMAT", help='as for strptime, such as "%%d.%%m.%%Y %%H:%%M"')
    add("--decimal", metavar="MARK", help="the decimal mark of values and quantities: , or .")
    add("--sheet", metavar="NAME", help="the sheet of a workbook that has several")
    add("--encoding", help="default: utf-8")
    add("--separator", help="of cells, such as space; default: detected among , ; | and tab")
    add("--skip", type=int, metavar="N", help="lines to leave out at the start")
    add("--no-header", action="store_true", default=None, help="name the columns 1, 2 and so on")
    add("--split", metavar="TEXT", help="the separator, if one cell lists several items")

    add = parser.add_argument_group("describing the items").add_argument
    add("--names", metavar="FILE", help="show items by name: a file of the item and its name")
    add(
        "--name-column", metavar="COLUMN", help="the names' column in --names, or else in the input"
    )
    parser.set_defaults(taxonomy=None, taxonomy_columns=None)
    if with_taxonomy:
        add("--taxonomy", metavar="FILE_OR_TABLE", help="the columns item and parent; or a file of"
            " the item and then a column for each level, the nearest first")  # fmt: skip
        add("--taxonomy-columns", action="append", metavar="A,B", help="the levels in that file,"
            " the nearest first (default: all but the first column)")  # fmt: skip


def add_limit_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags for memory, the size of a result, threads and `verbose`."""
    add = parser.add_argument_group("limits").add_argument
    add("--memory-limit", metavar="SIZE", help="such as 512MB; past it, baskets go to disk")
    add("--max-rules", type=int, metavar="N", help="refuse a larger result (default: 10 million)")
    add("--threads", type=int, metavar="N", help="default: all cores")
    add("--verbose", action="store_true", help="report each step")


def files_read(args: argparse.Namespace) -> list[Path]:
    """Return the files that the command line names as inputs, so that none is written over."""
    named = (getattr(args, name, None) for name in _NAMING_A_FILE)
    return [Path(name) for name in named if name and Path(name).exists()]


class Opened(NamedTuple):
    """A command's baskets, its limits with the progress bar, and its database if it needs one."""

    baskets: Baskets
    limits: CommandLimits
    db: "Database | None"


@contextmanager
def opened(args: argparse.Namespace, needs_a_database: bool = False) -> Iterator[Opened]:
    """Read the baskets that the flags describe, with their names and taxonomy.

    Inside the `with` block a terminal shows the progress. `needs_a_database` connects to --dsn even
    if the input is a file.
    """
    require_one_input(args)
    limits = CommandLimits(
        memory_limit=args.memory_limit,
        max_rules=args.max_rules,
        threads=args.threads,
        verbose=args.verbose,
        reads_a_file=bool(args.file),
    )
    products = Products(
        args.names, args.name_column, args.taxonomy, _columns(args.taxonomy_columns)
    )
    has_a_table_of_parents = args.taxonomy and _names_a_table(args, args.taxonomy)
    if has_a_table_of_parents:
        products = products._replace(taxonomy=None)
    for path in filter(None, (products.names, products.taxonomy)):
        File(Path(path)).checked_path()  # A slip in a name need not wait for the baskets.
    with limits.progress, ExitStack() as stack:
        db = None
        if needs_a_database or not args.file:
            db = stack.enter_context(_database(args.dsn or "", limits))
        if db and not args.file:
            baskets = _of_database(args, db)
        else:
            baskets = _of_file(args, products, limits)
        baskets = products.added_to(baskets, _file(args))
        if has_a_table_of_parents:
            baskets._taxonomy = args.taxonomy
        # The command writes items as text, as a table of rules has them.
        baskets._record = replace(baskets._record, has_integer_items=False)
        yield Opened(baskets, limits, db)


def item_values(args: argparse.Namespace, limits: CommandLimits) -> Any:
    """Return the (item, value) pairs in the file that --item-values names.

    If the flag names a database table, return that name. If it is not given, return None.
    """
    if args.item_values is None or _names_a_table(args, args.item_values):
        return args.item_values
    return item_values_in(_file(args).beside(args.item_values), limits.budget())


def require_one_input(args: argparse.Namespace) -> None:
    """Raise unless exactly one file, table or query is given, and the other flags apply to it."""
    if [args.file, args.table, args.query].count(None) != 2:
        raise BadArgument("expected one input", "Give a file, --table or --query.")
    if args.file:
        return
    misplaced = [flag(name) for name in _ONLY_FOR_A_FILE if getattr(args, name) is not None]
    if args.layout == "baskets":
        misplaced.append("--layout baskets")
    if args.name_column and not args.names:
        misplaced.append("--name-column with no --names")
    if misplaced:
        raise BadArgument(f"{misplaced[0]} is only for a file", "Shape the rows in a --query.")


def _names_a_table(args: argparse.Namespace, name: str) -> bool:
    """Return whether a name given on the command line means a database table, not a file.

    It does if the baskets come from a database and no file has that name.
    """
    return not (args.file or Path(name).is_file())


def _file(args: argparse.Namespace) -> File:
    """Return the input file with its settings, such as the encoding and the decimal mark.

    If the input is a database, the path is a dummy, and the settings serve for any other files.
    """
    return File(
        path=args.file or Path(),
        encoding=args.encoding or "utf-8",
        separator=args.separator,
        skip=args.skip,
        no_header=bool(args.no_header),
        sheet=args.sheet,
        decimal=args.decimal,
    )


def _columns(given: list[str] | None) -> list[str] | None:
    """Return the column names in a repeated flag's comma-separated values, or None if unset."""
    return None if given is None else [name for each in given for name in split_list(each)]


def _of_file(args: argparse.Namespace, products: Products, limits: CommandLimits) -> Baskets:
    shape = Shape(
        layout=args.layout,
        tid=_columns(args.tid),
        item=args.item,
        columns=_columns(args.columns),
        group_cols=_columns(args.group_cols),
        time_col=args.time_col,
        value_col=args.value_col,
        bins=args.bins,
        customer_col=args.customer_col,
    )
    cells = CellMeanings(
        args.split, args.quantity, args.price, args.time_format, products.column_of_input
    )
    return baskets_of(_file(args), shape, cells, args.bins_from, limits)


def _database(dsn: str, limits: CommandLimits) -> "Database":
    from pg_assoc.postgres.client.connection import connect
    from pg_assoc.python.database import Database

    return Database(partial(connect, dsn), limits)


def _of_database(args: argparse.Namespace, db: "Database") -> Baskets:
    from pg_assoc.postgres.names import split_at_commas

    columns, group_cols = (
        given and split_at_commas(",".join(given)) for given in (args.columns, args.group_cols)
    )
    return db.baskets(
        args.table,
        args.tid,
        args.item,
        query=args.query,
        one_hot=args.layout == "one-hot",
        attributes=args.layout == "attributes",
        columns=columns,
        bins=args.bins,
        bins_from=args.bins_from,
        group_cols=group_cols,
        time_col=args.time_col,
        value_col=args.value_col,
        customer_col=args.customer_col,
    )
