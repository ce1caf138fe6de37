"""Write one offline HTML page to explore a rules table."""

import argparse
import sys
from pathlib import Path

import psycopg

from pg_assoc.cli.database import connect
from pg_assoc.core.errors import BadArgument
from pg_assoc.report.chosen import DEFAULT_LIMIT
from pg_assoc.report.page import render
from pg_assoc.report.relation import find_relation
from pg_assoc.report.selection import MERITS, best_rules
from pg_assoc.report.wording import summary, warning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dsn", help="a connection string or URI (default: the PG* variables)")
    parser.add_argument(
        "--table", default="assoc_rules", help="the rules table or view (default: %(default)s)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the HTML file to write"
    )
    parser.add_argument(
        "--limit",
        type=int,
        default=DEFAULT_LIMIT,
        metavar="N",
        help="the most rules to show, for each group (default: %(default)s)",
    )
    parser.add_argument(
        "--order-by",
        choices=MERITS,
        default="leverage",
        help="what makes a rule one of the best (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    if args.limit < 1:
        raise BadArgument(f"expected a --limit of 1 or more, got {args.limit}")
    with connect(args.dsn) as connection:
        # One snapshot, so that the totals describe the rules that are shown.
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        connection.read_only = True
        with connection.transaction():
            relation = find_relation(connection, args.table)
            groups = best_rules(connection, relation, args.order_by, args.limit)

    args.output.write_text(render(relation.subject, groups, args.order_by), "utf-8")
    print(f"Wrote {args.output}. {summary(relation.subject, groups, args.order_by)}")
    if doubt := warning(groups):
        print(doubt, file=sys.stderr)
    return 0
