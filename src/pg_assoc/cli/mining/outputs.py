"""This module declares the flags that say where a command's result goes, and writes it there."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from pg_assoc.cli.mining.inputs import Opened, files_read
from pg_assoc.core.errors import BadArgument
from pg_assoc.files.replacing import require_writable
from pg_assoc.python.keywords import OrderBy
from pg_assoc.python.result import Result
from pg_assoc.python.rules import Rules

_DATA_FORMATS = (".csv", ".parquet")


def add_output_flags(parser: argparse.ArgumentParser, of_rules: bool) -> None:
    """Add the flag -o to a parser, and also --title and --into if the command's result is rules.

    Only rules can go into a report or a database table.
    """
    add = parser.add_argument_group("output: by default, a table is printed").add_argument
    formats = ".csv, .parquet, or .html for the report" if of_rules else ".csv or .parquet"
    add("-o", "--output", type=Path, metavar="FILE", help=formats)
    parser.set_defaults(title=None, into=None)
    if of_rules:
        add("--title", help="the report's heading")
        add(
            "--into",
            metavar="TABLE",
            help="write a table and its summary, as the SQL function does",
        )


def check_output(args: argparse.Namespace, of_rules: bool) -> None:
    """Raise any error of the output flags that is known before the input is read."""
    if args.title and not (args.output and args.output.suffix.lower() == ".html"):
        raise BadArgument("--title is only for a report", "Give -o a name that ends in .html.")
    if args.output:
        require_a_new_file(args, (*_DATA_FORMATS, ".html") if of_rules else _DATA_FORMATS)


def require_a_new_file(args: argparse.Namespace, suffixes: Sequence[str]) -> None:
    """Raise unless -o names a file that can be written, has one of the suffixes and is no input."""
    if args.output.suffix.lower() not in suffixes:
        raise BadArgument(
            f"cannot tell how to write {args.output}", f"End it in {', '.join(suffixes)}."
        )
    require_writable(args.output)
    if args.output.exists() and any(map(args.output.samefile, files_read(args))):
        raise BadArgument(f"{args.output} is an input", "Write to another file.")


def check_table(args: argparse.Namespace, given: Opened) -> None:
    """Raise before mining if the table that --into names cannot be written."""
    if given.db and args.into:
        given.db._check_writable(given.baskets, args.into)


def written(
    result: Result, args: argparse.Namespace, given: Opened, order_by: OrderBy = "leverage"
) -> list[str]:
    """Write a result to wherever the flags say, and return a sentence that reports each write.

    `order_by` chooses the rules that a report shows.
    """
    given.limits.progress.show("writing")
    said = []
    if isinstance(result, Rules) and args.output and args.output.suffix.lower() == ".html":
        shown = result.report(args.output, order_by=order_by, title=args.title)
        said.append(f"Wrote {args.output}. {shown}")
    elif args.output:
        result.save(args.output)
        said.append(f"Wrote {args.output}.")
    if isinstance(result, Rules) and given.db and args.into:
        table = given.db.write(result, args.into)[0]
        said.append(f"Wrote the table {table.output_schema}.{table.output_table}.")
    return said
