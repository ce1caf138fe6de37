"""`pg-assoc migration` prints the extension's objects as plain SQL, for Flyway, sqitch or psql."""

import argparse
from pathlib import Path

from pg_assoc.cli import script, upgrade
from pg_assoc.cli.library import DEFAULT_LIBRARY, checked_path
from pg_assoc.version import VERSION

_HEADER = f"""-- pg_assoc {VERSION}. Run this as a superuser, in one transaction.
-- Place the Python code on the database host with: pg-assoc install --files-only
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--schema", default="public", help="the exact name of the schema (default: %(default)s)")
    add(
        "--lib-dir",
        type=Path,
        default=DEFAULT_LIBRARY,
        help="where the Python code is on the database host (default: %(default)s)",
    )
    add("--from", dest="old", metavar="VERSION", help="print the upgrade from this version")


def run(args: argparse.Namespace) -> int:
    schema, library = script.quoted_schema(args.schema), checked_path(args.lib_dir)
    if args.old:
        parts = [upgrade.statements(args.old, schema, library)]
    else:
        parts = [script.prerequisites(schema), script.filled(script.template(), schema, library)]
    print(_HEADER, *parts, sep="\n", end="")
    return 0
