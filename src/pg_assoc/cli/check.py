"""`pg-assoc check` reports what is installed in a database, what is wrong and how to fix it."""

import argparse
import os
import textwrap
import time
from collections.abc import Callable, Iterator
from functools import partial

import psycopg
from psycopg import sql

from pg_assoc.cli import database
from pg_assoc.cli.database import Connection, Installation
from pg_assoc.cli.interpreter import require_plpython
from pg_assoc.cli.permissions import refuse_if_others_can_write
from pg_assoc.core.errors import AssocError
from pg_assoc.version import VERSION

# This trial call writes nothing and reads a public catalog, so it runs for any role, and on a
# standby.
_TRIAL = sql.SQL("SELECT count(*) FROM {}.assoc_mine(1, 1, 'oid', 'amname', 'pg_catalog.pg_am')")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dsn", help="the database (default: the PG* variables)")


def run(args: argparse.Namespace) -> int:
    with database.administering(args.dsn) as connection:
        passed = [_report(check) for check in _checks(connection)]
    return 0 if all(passed) else 1


def _report(check: Callable[[], str]) -> bool:
    """Run one check, print its outcome, and return whether it passed."""
    try:
        print(f"ok       {check()}")
    except AssocError as error:
        print("problem  " + textwrap.indent(str(error), " " * 9).lstrip())
        return False
    return True


def _checks(connection: Connection) -> Iterator[Callable[[], str]]:
    """Yield the checks of a database's server and of each installation of pg_assoc in it.

    Each check is a function that returns a description of what it found, or raises AssocError.
    """
    yield partial(_server, connection)
    installations = database.installations(connection)
    if not installations:
        yield partial(_absent, connection)
    for installation in installations:
        yield partial(_version, installation)
        if installation.is_extension:
            yield partial(_extension_files, connection)
        yield partial(_library, installation)
        yield partial(_trial, connection, installation)


def _server(connection: Connection) -> str:
    require_plpython(connection)
    return f"PostgreSQL {connection.info.parameter_status('server_version')} has PL/Python"


def _absent(connection: Connection) -> str:
    raise AssocError(
        f'pg_assoc is not installed in database "{connection.info.dbname}"',
        "Run pg-assoc install on the database host.",
    )


def _version(found: Installation) -> str:
    kind = "an extension" if found.is_extension else "a plain migration"
    description = f'pg_assoc {found.version} is in schema "{found.schema}", as {kind}'
    if found.version == VERSION:
        return description
    upgrade = "pg-assoc install"
    if not found.is_extension:
        upgrade += f" --files-only, then apply pg-assoc migration --from {found.version}"
    raise AssocError(
        f"{description}, but this command is version {VERSION}",
        f"With the later of the two versions, run {upgrade}.",
    )


def _extension_files(connection: Connection) -> str:
    query = "SELECT default_version FROM pg_available_extensions WHERE name = 'pg_assoc'"
    if row := connection.execute(query).fetchone():
        return f"the server has the extension's script for {row[0]}"
    raise AssocError(
        "the server lacks the extension's script, so a dump could not be restored here",
        "Run pg-assoc install on the database host.",
    )


def _library(found: Installation) -> str:
    if not os.path.isdir(found.library):
        return f"{found.library} is not visible from here, so its permissions are not checked"
    owner = found.library.stat().st_uid
    refuse_if_others_can_write(found.library, (os.geteuid(), owner))
    return f"only its owner (user {owner}) can write {found.library}"


def _trial(connection: Connection, found: Installation) -> str:
    start = time.perf_counter()
    try:
        with connection.transaction():
            connection.execute(_TRIAL.format(sql.Identifier(found.schema)))
    except psycopg.Error as error:
        message = f"a trial call failed: {error.diag.message_primary or error}"
        raise AssocError(message, error.diag.message_hint, error.diag.message_detail) from error
    return f"a trial call loaded the code and mined in {time.perf_counter() - start:.2f} s"
