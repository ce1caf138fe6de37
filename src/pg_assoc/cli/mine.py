"""`pg-assoc mine` finds the association rules in a file, a table or a query."""

import argparse
import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pg_assoc.cli.mine_flags import FOR_A_FILE, SEARCH_OPTIONS, add_arguments, file_columns, flag
from pg_assoc.cli.terminal import CommandLimits, print_rules
from pg_assoc.core.errors import BadArgument
from pg_assoc.files.file import File
from pg_assoc.files.replacing import require_writable
from pg_assoc.frames.labels import label
from pg_assoc.python import arguments, files
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.keywords import OrderBy
from pg_assoc.python.rules import Rules
from pg_assoc.python.shapes import Shape
from pg_assoc.report.wording import counted
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.options import SIDE_COLUMNS

if TYPE_CHECKING:
    from pg_assoc.python.database import Database

__all__ = ["add_arguments", "run"]

_WITH_NO_THRESHOLD = {"top_k": 50, "max_itemset_size": 4, "max_rhs_size": 1}
_RULES_PRINTED = 50
_FORMATS = (".csv", ".parquet", ".html")


def run(args: argparse.Namespace) -> int:
    _check_input_and_output(args)
    options = _search_options(args)
    limits = CommandLimits(
        memory_limit=args.memory_limit,
        max_rules=args.max_rules,
        threads=args.threads,
        verbose=args.verbose,
        reads_a_file=bool(args.file),
    )
    said = []
    with limits.progress as progress, ExitStack() as stack:
        db = None
        if args.into or not args.file:
            db = stack.enter_context(_database(args.dsn or "", limits))
        options |= _sides_in_files(args, limits)
        baskets = _of_file(args, limits) if args.file or not db else _of_database(args, db)
        if isinstance(edges := options["taxonomy"], list) and edges:
            named = {label(name) for edge in edges for name in edge if name is not None}
            files.tell_of_lookalikes(baskets, limits.budget(), sorted(named))
        if db and args.into:
            db._check_writable(baskets, args.into)
        rules = baskets.rules(**options)
        # The command writes items as text, as a table of rules has them.
        rules = rules._with(rules._rule_set.with_record(has_integer_items=False))
        progress.budget, progress.stage = None, "writing"
        if args.output:
            said.append(_saved(rules, args.output, options["order_by"], args.title))
        if db and args.into:
            written = db.write(rules, args.into)[0]
            said.append(f"Wrote the table {written.output_schema}.{written.output_table}.")
    if rules and not said:
        said.append(_printed(rules, options))
    total = rules._rule_set.record.total_baskets or 0
    print(f"{counted(len(rules), 'rule')} in {counted(total, 'basket')}.", *said)
    return 0


def _check_input_and_output(args: argparse.Namespace) -> None:
    if [args.file, args.table, args.query].count(None) != 2:
        raise BadArgument("expected one input", "Give a file, --table or --query.")
    misplaced = [flag(name) for name in FOR_A_FILE if getattr(args, name) is not None]
    if args.layout == "baskets":
        misplaced.append("--layout baskets")
    if misplaced and not args.file:
        raise BadArgument(f"{misplaced[0]} is only for a file", "Shape the rows in a --query.")
    if args.title and not (args.output and args.output.suffix.lower() == ".html"):
        raise BadArgument("--title is only for a report", "Give -o a name that ends in .html.")
    if args.output:
        if args.output.suffix.lower() not in _FORMATS:
            raise BadArgument(
                f"cannot tell how to write {args.output}", f"End it in {', '.join(_FORMATS)}."
            )
        require_writable(args.output)
        inputs = map(
            Path, filter(None, (args.file, args.taxonomy, args.item_values, args.bins_from))
        )
        if args.output.exists() and any(
            each.exists() and each.samefile(args.output) for each in inputs
        ):
            raise BadArgument(f"{args.output} is an input", "Write to another file.")


def _search_options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the search options from the command line, with defaults if no threshold is given.

    The options are checked here, so that a mistake is reported before the input is read.
    """
    options = {name: getattr(args, name) for name in SEARCH_OPTIONS}
    is_open = all(options[name] is None for name in ("support", "min_count", "top_k"))
    if is_open:
        options |= {
            name: value for name, value in _WITH_NO_THRESHOLD.items() if options[name] is None
        }
    named = {option: [] for option in SIDE_COLUMNS if options[option]}  # type: ignore[var-annotated]
    options["order_by"] = arguments.checked(assoc_mine.FUNCTION, options | named)["order_by"]
    if is_open:
        print(
            f"With no --support, --min-count or --top-k: the {options['top_k']} best rules by"
            f" {options['order_by']}, of at most {options['max_itemset_size']} items with"
            f" {options['max_rhs_size']} on the right, at confidence {options['confidence']:g}.",
            file=sys.stderr,
        )
    return options


def _file(args: argparse.Namespace, path: Path) -> File:
    return File(path, args.encoding or "utf-8")


def _sides_in_files(args: argparse.Namespace, limits: CommandLimits) -> dict[str, Any]:
    """Read the files that --taxonomy and --item-values name, and return their pairs by option.

    If the input is in a database, a name that matches no file is left for the database to read as a
    table.
    """
    names = {option: getattr(args, option) for option in SIDE_COLUMNS}
    return {
        option: files.pairs_of(option, _file(args, Path(name)), limits.budget())
        for option, name in names.items()
        if name and (args.file or Path(name).is_file())
    }


def _of_file(args: argparse.Namespace, limits: CommandLimits) -> Baskets:
    how = {"separator": args.separator, "skip": args.skip, "no_header": bool(args.no_header)}
    tid, columns, group_cols = map(file_columns, (args.tid, args.columns, args.group_cols))
    file = replace(_file(args, args.file), **how)
    shape = Shape(args.layout, tid, args.item, columns, group_cols, bins=args.bins)
    return files.baskets_of(file, shape, args.split, args.bins_from, limits)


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
    )


def _saved(rules: Rules, path: Path, order_by: OrderBy, title: str | None) -> str:
    """Write the rules to a data file or an HTML report, and return a sentence that says so."""
    if path.suffix.lower() == ".html":
        return f"Wrote {path}. {rules.report(path, order_by=order_by, title=title)}"
    rules.save(path)
    return f"Wrote {path}."


def _printed(rules: Rules, options: dict[str, Any]) -> str:
    """Print the best rules, and return a sentence that says which rules those are."""
    most = max(options["top_k"] or 0, _RULES_PRINTED)
    best = rules
    # Rules that top_k kept are already in order, so they are ranked only if there are too many.
    if not options["top_k"] or len(rules) > most:
        best = rules.best(most, options["order_by"])[:most]
        best = best[best._rule_set.group_of_rule.argsort(kind="stable")]
    print_rules(best)
    if len(best) == len(rules):
        return f"They are in order of {options['order_by']}."
    return f"These are the best {len(best)} by {options['order_by']}; -o or --into keeps them all."
