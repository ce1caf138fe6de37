"""Write one offline HTML page to explore a rules table."""

import argparse
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psycopg

from pg_assoc.cli.database import connect
from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import AssocError, BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import names
from pg_assoc.postgres.client import connection as client
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rule_columns import CATEGORIES
from pg_assoc.postgres.stored.summary import Summary
from pg_assoc.report.chosen import DEFAULT_LIMIT, Subject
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
    parser.add_argument("--title", help="the heading (default: the table's name)")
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
    record = _recorded(args.dsn, args.table)
    with connect(args.dsn) as connection:
        # One snapshot, so that the totals describe the rules that are shown.
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        connection.read_only = True
        with connection.transaction():
            relation = find_relation(connection, args.table)
            categories = relation.subject.categories or record.categories
            subject = relation.subject._replace(title=args.title, categories=categories)
            groups = best_rules(
                connection, replace(relation, subject=subject), args.order_by, args.limit
            )
    # Rules that were mined again meanwhile may not be the record's.
    if record == _recorded(args.dsn, args.table):
        subject = subject._replace(mined_on=record.mined_on, arguments=record.arguments)

    args.output.write_text(render(subject, groups, args.order_by), "utf-8")
    print(f"Wrote {args.output}. {summary(subject, groups, args.order_by)}")
    if doubt := warning(groups):
        print(doubt, file=sys.stderr)
    return 0


def _recorded(dsn: str | None, table: str) -> Subject:
    """What the table's summary says, if it has one that this role can use."""
    found = Subject(table, [])

    def read(summaries: list[Summary]) -> None:
        nonlocal found
        if len(summaries) == 1 and (record := summaries[0].record):
            found = Subject(table, [], mined_on=summaries[0].mined_on(), arguments=record.arguments)

    with suppress(AssocError, psycopg.DatabaseError), client.connect(dsn or "") as connection:
        connection.read_only = True
        with client.session_on(connection, Budget()) as session:
            relation = names.relation(table, "--table", session)
            with_summaries(relation, read)
            has_column = any(column.name == CATEGORIES.name for column in relation.columns)
            if (taxonomy := found.arguments.get("taxonomy")) and not has_column:
                edges = read_pairs("taxonomy", names.relation(taxonomy, "taxonomy", session))
                found = found._replace(categories=frozenset(categories_of(edges)))
    return found
