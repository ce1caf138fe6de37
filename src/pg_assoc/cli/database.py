"""This module connects to a database, and finds the installations of pg_assoc in it."""

import ast
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

from pg_assoc.core.errors import AssocError

Connection = psycopg.Connection[Any]

# Only a superuser can write a PL/Python function, so its text can be trusted.
_INSTALLATIONS = """
SELECT n.nspname, p.prosrc, e.extversion
FROM pg_proc p
JOIN pg_namespace n ON n.oid = p.pronamespace
JOIN pg_language l ON l.oid = p.prolang AND l.lanname = 'plpython3u'
LEFT JOIN pg_extension e ON e.extname = 'pg_assoc' AND e.extnamespace = n.oid
WHERE p.proname = '_assoc_load'
ORDER BY e.extversion IS NULL, n.nspname
"""


@dataclass(frozen=True)
class Installation:
    schema: str
    library: Path
    version: str
    is_extension: bool


def connect(dsn: str | None) -> Connection:
    """Open a connection in autocommit mode that never prepares a statement.

    A connection pooler would pass a prepared statement on to its next client.
    """
    return psycopg.connect(
        dsn or "", autocommit=True, client_encoding="utf8", prepare_threshold=None
    )


@contextmanager
def administering(dsn: str | None) -> Iterator[Connection]:
    """Yield a connection that is inside one transaction, with a safe search path.

    Behind a connection pooler, one transaction stays on one backend and leaves no state there.
    """
    with connect(dsn) as connection, connection.transaction():
        # We act as a superuser, so no user's object may stand in for a built-in one.
        connection.execute("SET LOCAL search_path = pg_catalog, pg_temp")
        yield connection


def require_superuser(connection: Connection, action: str) -> None:
    if connection.info.parameter_status("is_superuser") != "on":
        raise AssocError(
            f'{action} needs a superuser, and role "{connection.info.user}" is not one',
            "Connect as a superuser such as postgres: PL/Python is an untrusted language.",
        )


def installations(connection: Connection) -> list[Installation]:
    """Return the installations of pg_assoc in the database.

    The extension comes first, if there is one. Each schema that a plain migration filled follows.
    """
    found = []
    for schema, body, extension_version in connection.execute(_INSTALLATIONS):
        if written_in := re.search(r"^library, version = (.+)$", body, re.MULTILINE):
            library, version = ast.literal_eval(written_in[1])
            found.append(Installation(schema, Path(library), version, bool(extension_version)))
    return found
