"""`pg-assoc report` writes one offline HTML page for exploring a rules table."""

import argparse
import sys
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import psycopg

from pg_assoc.core.errors import AssocError, BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.replacing import replacing, require_writable
from pg_assoc.postgres import names
from pg_assoc.postgres.client.connection import connect, session_on
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.session import QueryFailed
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.ranking import shortlists
from pg_assoc.postgres.stored.rules_relation import (
    KEEP_THE_SHAPE,
    all_categories,
    has_lost_its_shape,
    leading_columns,
    record_of,
    with_rule_columns,
)
from pg_assoc.postgres.stored.summary import Summary
from pg_assoc.report.content import DEFAULT_LIMIT, Content
from pg_assoc.report.page import render
from pg_assoc.report.wording import RANKINGS, summary, warning
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.rules import MEASURES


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
        choices=RANKINGS,
        default="leverage",
        help="what makes a rule one of the best (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    if args.limit < 1:
        raise BadArgument(f"expected a --limit of 1 or more, got {args.limit}")
    # A pipe or a terminal, such as /dev/stdout, cannot be replaced by a finished draft.
    is_stream = args.output.is_fifo() or args.output.is_char_device()
    if not is_stream:
        require_writable(args.output)
    with connect(args.dsn or "") as connection:
        # All queries share one snapshot, so the record and the totals describe the rules shown.
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        connection.read_only = True
        with session_on(connection, Budget()) as session:
            relation = with_rule_columns(args.table, MEASURES, "--table", session)
            names.require_seen_whole(session)
            if has_lost_its_shape(relation, _summaries(relation)):
                raise BadArgument(
                    f"a report of {relation.sql} might show what each customer has bought",
                    KEEP_THE_SHAPE,
                )
            record, groups = _record(relation), leading_columns(relation)
            best = shortlists(relation, groups, record.categories or (), args.order_by, args.limit)
    content = Content(record, [column.name for column in groups], best, args.order_by, args.title)
    with nullcontext(args.output) if is_stream else replacing(args.output) as draft:
        draft.write_text(render(content), "utf-8")
    print(f"Wrote {args.output}. {summary(content)}")
    if doubt := warning(content):
        print(doubt, file=sys.stderr)
    return 0


def _summaries(relation: Relation) -> list[Summary]:
    """Return the summary tables that record how a relation's rules were mined.

    The list is empty if they cannot be read.
    """
    with suppress(AssocError, QueryFailed), relation.session.recoverable():
        return with_summaries(relation, list)
    return []


def _record(relation: Relation) -> Record:
    """Return the record of how a table's rules were mined, as far as it can be read.

    An unreadable summary or taxonomy is not an error, because the report can do without them.
    """
    session = relation.session
    record = Record()
    taxonomy = None
    with suppress(AssocError, QueryFailed), session.recoverable():
        record = with_summaries(relation, record_of)
        if name := record.arguments.get("taxonomy"):
            taxonomy = read_pairs("taxonomy", names.relation(name, "taxonomy", session))
    shown_name = session.value("SELECT $1::pg_catalog.regclass::pg_catalog.text", relation.oid)
    return replace(record, name=shown_name, categories=all_categories(relation, taxonomy))
