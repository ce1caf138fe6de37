"""This module declares the command-line flags of `pg-assoc mine`.

The flags for the search are generated from the declaration of the SQL function assoc_mine.
"""

import argparse
import csv
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from pg_assoc.python.files import LAYOUTS
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.options import INPUT, OPTIONS

SEARCH_OPTIONS = assoc_mine.FUNCTION.without({*INPUT, "input_query", "verbose"}).arguments
FOR_A_FILE = ("encoding", "separator", "skip", "no_header", "split")


def flag(name: str) -> str:
    """Return the command-line flag for a Python keyword, such as --top-k for `top_k`."""
    word = name.replace("_", "-")
    return f"--layout {word}" if word in LAYOUTS else f"--{word}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    lists: dict[str, Any] = {"type": _listed, "action": "extend", "metavar": "A,B"}
    add = parser.add_argument_group("input: a file, a table or a query").add_argument
    add("file", nargs="?", type=Path, help="CSV, plain or gzipped, or Parquet")
    add("--dsn", help="a connection string or URI (default: the PG* variables)")
    add("--table", help="a table or view")
    add("--query", help="one SELECT")
    add("--layout", choices=LAYOUTS, default="rows", help="rows of an id and an item (the default),"
        " a basket in each line of a file, or a column for each item or attribute")  # fmt: skip
    add("--tid", action="append", metavar="A,B", help="the column or columns that name a basket")
    add("--item", help="the column of items")
    add("--columns", action="append", metavar="A,B", help="the columns of items or attributes")
    add("--bins", type=int, metavar="N", help="the most bins for an attribute (default: 4)")
    add("--bins-from", metavar="FILE_OR_TABLE", help="other rows to take the bins from")
    add("--group-cols", action="append", metavar="A,B", help=OPTIONS["group_cols"].help)

    add = parser.add_argument_group("reading a file").add_argument
    add("--encoding", help="default: utf-8")
    add("--separator", help="of cells, such as space; default: detected among , ; | and tab")
    add("--skip", type=int, metavar="N", help="lines to leave out at the start")
    add("--no-header", action="store_true", default=None, help="name the columns 1, 2 and so on")
    add("--split", metavar="TEXT", help="what parts the items within one cell")

    add = parser.add_argument_group("search: the options of assoc_rules").add_argument
    kinds: dict[str, dict[str, Any]] = {
        "float8": {"type": float, "metavar": "X"},
        "int4": {"type": int, "metavar": "N"},
        "numeric": {"type": _decimal, "metavar": "X"},
        "bool": {"action": "store_true"},
        "text": {"metavar": "WORD"},
        "text[]": lists,
        "regclass": {"metavar": "FILE_OR_TABLE"},
    }
    for option in map(OPTIONS.__getitem__, SEARCH_OPTIONS):
        default = f" (default: {option.default})" if option.default else ""
        add(
            flag(option.name),
            default=option.default,
            help=option.help + default,
            **kinds[option.sql_type],
        )

    add = parser.add_argument_group("output: by default, the best rules are printed").add_argument
    add("-o", "--output", type=Path, metavar="FILE", help=".csv, .parquet, or .html for the report")
    add("--title", help="the report's heading")
    add("--into", metavar="TABLE", help="write a table and its summary, as assoc_rules does")

    add = parser.add_argument_group("limits").add_argument
    add("--memory-limit", metavar="SIZE", help="such as 512MB; past it, baskets go to disk")
    add("--max-rules", type=int, metavar="N", help="refuse a larger result (default: 10 million)")
    add("--threads", type=int, metavar="N", help="default: all cores")
    add("--verbose", action="store_true", help="report each step")


def file_columns(given: list[str] | None) -> list[str] | None:
    """Return the column names in a repeated flag's comma-separated values, or None if unset."""
    return None if given is None else [name for each in given for name in _listed(each)]


def _listed(text: str) -> list[str]:
    """Split a flag's text at commas. A value that contains a comma must be in double quotes."""
    return [cell.strip() for row in csv.reader([text], skipinitialspace=True) for cell in row]


def _decimal(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise argparse.ArgumentTypeError(f"expected a number, got {text!r}") from None
