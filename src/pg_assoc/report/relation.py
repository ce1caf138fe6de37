"""Finds a rules table by name, and tells its group columns from its rule columns."""

from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg import sql

from pg_assoc.api import assoc_mine
from pg_assoc.core.errors import BadArgument
from pg_assoc.report.chosen import Subject

RULE_COLUMNS = tuple(assoc_mine.FUNCTION.columns)

_DESCRIBE = """
SELECT c.oid::pg_catalog.regclass::pg_catalog.text, n.nspname, c.relname,
       ARRAY(SELECT attname::pg_catalog.text FROM pg_catalog.pg_attribute
             WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum)
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = pg_catalog.to_regclass(%s)
"""
# A column of that name that is no array is someone else's.
_CATEGORIES = sql.SQL("""
SELECT DISTINCT pg_catalog.unnest(listed::pg_catalog.text[])
FROM (SELECT DISTINCT categories::pg_catalog.text AS listed FROM {}
      WHERE pg_catalog.pg_typeof(categories) = 'pg_catalog.text[]'::pg_catalog.regtype) AS lists
""")
_NAME_HINT = "Give --table as in SQL, such as shop.rules or '\"My Rules\"'."


@dataclass(frozen=True)
class Relation:
    subject: Subject
    identifier: sql.Identifier


def find_relation(connection: psycopg.Connection[Any], table: str) -> Relation:
    try:
        found = connection.execute(_DESCRIBE, [table]).fetchone()
    except (psycopg.errors.InvalidName, psycopg.errors.SyntaxError):
        found = None  # Before PostgreSQL 16, to_regclass raises for a malformed name.
    if found is None:
        raise BadArgument(f"table {table!r} does not exist", _NAME_HINT)
    name, schema, relation, columns = found
    if missing := [column for column in RULE_COLUMNS if column not in columns]:
        raise BadArgument(
            f"{name} is not a rules table: it lacks {', '.join(missing)}",
            f"Name a table or view with the columns {', '.join(RULE_COLUMNS)}.",
        )
    leading = columns[: columns.index("ruleid")]
    group_columns = [column for column in leading if column not in RULE_COLUMNS]
    identifier, categories = sql.Identifier(schema, relation), []
    if "categories" in columns[len(leading) :]:
        categories = connection.execute(_CATEGORIES.format(identifier)).fetchall()
    subject = Subject(name, group_columns, categories=frozenset(each for (each,) in categories))
    return Relation(subject, identifier)
