"""`pg-assoc uninstall` removes the functions from a database.

Result tables stay, and nothing is dropped by cascade.
"""

import argparse

import psycopg

from pg_assoc.cli import database, script, upgrade
from pg_assoc.cli.database import Connection, Installation
from pg_assoc.cli.definitions import Definition, definitions
from pg_assoc.core.errors import AssocError
from pg_assoc.workflows.functions import FUNCTIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dsn", help="the database, as a superuser (default: the PG* variables)")


def run(args: argparse.Namespace) -> int:
    with database.administering(args.dsn) as connection:
        database.require_superuser(connection, "uninstalling")
        installations = database.installations(connection)
        for installation in installations:
            _drop(connection, installation)
        if not installations:
            print(f'pg_assoc is not installed in database "{connection.info.dbname}"')
    for gone in installations:
        print(f'removed pg_assoc {gone.version} from schema "{gone.schema}"')
        print(f"left its code in {gone.library}, which other databases may use")
    return 0


def _drop(connection: Connection, found: Installation) -> None:
    statements = "DROP EXTENSION pg_assoc" if found.is_extension else _undoing(found)
    try:
        connection.execute(statements)
    except psycopg.errors.DependentObjectsStillExist as error:
        raise AssocError(
            "nothing was removed, because other objects depend on pg_assoc",
            "Drop or change them, then run pg-assoc uninstall again.",
            error.diag.message_detail,
        ) from error


def _undoing(found: Installation) -> str:
    """Return the SQL that drops the objects of a plain migration.

    The database does not record which objects a migration created, so they are listed from its
    script.
    """
    upgrade.require_known(found.version)
    created = list(definitions(script.template(found.version)).values())
    routines = [each.reference for each in created if each.is_routine]
    routines += (
        upgrade.kept_name(function, version)
        for version in script.released_versions()
        for function in FUNCTIONS
    )
    statements = [f"DROP ROUTINE IF EXISTS {', '.join(routines)};"]
    statements += (_dropping(each) for each in created if not each.is_routine)
    return script.filled("\n".join(statements), script.quoted_schema(found.schema), found.library)


def _dropping(type: Definition) -> str:
    if "INPUT =" in type.statement:
        return script.source("upgrade", "drop_base_type.sql").replace("@type@", type.reference)
    return f"DROP {type.kind} IF EXISTS {type.reference};"
