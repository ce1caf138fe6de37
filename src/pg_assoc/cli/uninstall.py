"""Remove the functions from a database. Result tables stay, and nothing cascades."""

import argparse
import uuid

import psycopg

from pg_assoc.cli import database, script
from pg_assoc.cli.database import Connection, Installation
from pg_assoc.core.errors import AssocError
from pg_assoc.version import VERSION

_OBJECTS_IN_SCHEMA = """
SELECT CASE classid WHEN 'pg_proc'::regclass THEN 'ROUTINE' ELSE upper(object.type) END,
       string_agg(object.identity, ', ')
FROM pg_depend, pg_identify_object(classid, objid, objsubid) AS object
WHERE refclassid = 'pg_namespace'::regclass AND refobjid = %s::regnamespace
GROUP BY 1 ORDER BY 1  -- routines go before the types that they use
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dsn", help="the database, as a superuser (default: the PG* variables)")


def run(args: argparse.Namespace) -> int:
    with database.connect(args.dsn) as connection:
        database.require_superuser(connection, "uninstalling")
        installations = database.installations(connection)
        with connection.transaction():
            for installation in installations:
                _drop(connection, installation)
        if not installations:
            print(f'pg_assoc is not installed in database "{connection.info.dbname}"')
    for gone in installations:
        print(f'removed pg_assoc {gone.version} from schema "{gone.schema}"')
        print(f"left its code in {gone.library}, which other databases may use")
    return 0


def _drop(connection: Connection, found: Installation) -> None:
    statements = "DROP EXTENSION pg_assoc" if found.is_extension else _undoing(connection, found)
    try:
        connection.execute(statements)
    except psycopg.errors.DependentObjectsStillExist as error:
        raise AssocError(
            "nothing was removed, because other objects depend on pg_assoc",
            "Drop or change them, then run pg-assoc uninstall again.",
            error.diag.message_detail,
        ) from error


def _undoing(connection: Connection, found: Installation) -> str:
    """Nothing records a migration's objects, so it is run in a scratch schema to list them."""
    if found.version != VERSION:
        raise AssocError(
            f"pg-assoc {VERSION} cannot list the objects of the migration of {found.version}",
            f"Run pg-assoc uninstall from version {found.version}.",
        )
    scratch = f"assoc_{uuid.uuid4().hex}"
    with connection.transaction(force_rollback=True):
        connection.execute(f"CREATE SCHEMA {scratch};\n{script.objects(scratch, found.library)}")
        kinds = connection.execute(_OBJECTS_IN_SCHEMA, [scratch]).fetchall()
    statements = "".join(f"DROP {kind} IF EXISTS {names};" for kind, names in kinds)
    return statements.replace(scratch, script.quoted_schema(found.schema))
