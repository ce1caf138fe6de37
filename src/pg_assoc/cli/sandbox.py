"""`pg-assoc sandbox` opens psql on a private PostgreSQL with the extension and a sample shop."""

import argparse
import signal
import subprocess

import psycopg

from pg_assoc.cli import conda, shop
from pg_assoc.cli.private_server import PrivateServer

_MINE = "SELECT * FROM assoc_rules(0.01, 0.6, 'order_id', 'product', 'sales', NULL);"
_BEST = """SELECT pre, post, count, round(confidence::numeric, 2) AS confidence,
       round(lift::numeric, 1) AS lift
FROM assoc_rules ORDER BY support * (1 - 1 / lift) DESC, ruleid LIMIT 12;"""

_WELCOME = f"""A sample shop is in the tables sales, products, categories and customers. Try:

{_MINE}
{_BEST}

Load a file of your own with \\copy. Everything here is deleted when you quit with \\q.
Meanwhile, other programs can connect with: --dsn "{{dsn}}"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--postgres",
        type=int,
        choices=conda.VERSIONS,
        default=conda.VERSIONS[-1],
        help="the major version of PostgreSQL (default: %(default)s)",
    )
    add("--demo", action="store_true", help="mine the shop, print its best rules and quit")
    add("psql", nargs="*", metavar="-- PSQL_ARGUMENT", help="passed on, such as: -- -f mine.sql")


def run(args: argparse.Namespace) -> int:
    with PrivateServer(args.postgres) as server:
        with psycopg.connect(server.dsn) as connection:
            shop.load(connection)
        options = args.psql
        if args.demo:
            options = ["--no-psqlrc", "--echo-queries", "--pset=pager=off", "--set=ON_ERROR_STOP=1"]
            options += [f"--command={_MINE}", f"--command={_BEST}", *args.psql]
        elif not options:
            print(_WELCOME.format(dsn=server.dsn), flush=True)
        return _run_psql([str(server.programs / "psql"), f"--dbname={server.dsn}", *options])


def _run_psql(command: list[str]) -> int:
    # Ctrl-C reaches this process too. It is ignored, since it only asks psql to cancel a query.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command)
    finally:
        signal.signal(signal.SIGINT, before)
