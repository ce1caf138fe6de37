"""This module generates the SQL script that both the extension and the plain migration run.

The script joins the hand-written files in sql/ with a row type and a CREATE FUNCTION statement for
each declared function.
"""

import re
from importlib.resources import files
from itertools import starmap
from pathlib import Path

from psycopg import sql

from pg_assoc.core.errors import AssocError
from pg_assoc.postgres.session import CALL_SETTINGS, LABEL_SETTINGS, NO_SUCH_VALUE
from pg_assoc.version import VERSION
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions import FUNCTIONS, MADE_IN_SQL, declared, purpose_of

# PostgreSQL checks a default or a SQL body on creation, so the files that those use come first.
_FIRST = ("_assoc_load.sql",)

# These expressions convert arguments for JSON. A regclass becomes its OID, which tells it apart
# from a name that is still to be looked up. An interval becomes seconds.
_AS_JSON = {
    "regclass": "{}::pg_catalog.int8",
    "interval": "pg_catalog.date_part('epoch', {})",
    "anycompatiblearray": "@schema@._assoc_labels({})",
}

# PL/Python reads a function's source as UTF-8, whatever the database's encoding.
_ONLY_IN_UTF8 = """DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE 'the schema needs an ASCII name in a % database', pg_catalog.getdatabaseencoding();
    END IF;
END
$$;

"""


def source(*path: str) -> str:
    """Return the text of a file under sql/."""
    return files("pg_assoc.sql").joinpath(*path).read_text("utf-8")


def released_versions() -> list[str]:
    """Return the versions of the earlier releases, whose scripts are saved in sql/released."""
    saved = (
        each.name.removesuffix(".sql") for each in (files("pg_assoc.sql") / "released").iterdir()
    )
    return sorted(set(saved) - {VERSION})


def template(version: str = VERSION) -> str:
    """Return the SQL that creates a version's objects, with @schema@ and @library@ unfilled."""
    if version != VERSION:
        return source("released", f"{version}.sql")
    present = {each.name for each in files("pg_assoc.sql").iterdir() if each.name.endswith(".sql")}
    by_hand = "\n".join(map(source, [*_FIRST, *sorted(present - set(_FIRST))]))
    shared = {"label_settings": _set(LABEL_SETTINGS), "no_such_value": NO_SUCH_VALUE}
    for name, value in {"version": VERSION, **shared}.items():
        by_hand = by_hand.replace(f"@{name}@", str(value))
    functions = {name: declared(name) for name in FUNCTIONS}
    row_types = {function.row_type: _row_type(function) for function in functions.values()}
    return "\n".join([*row_types.values(), by_hand, *starmap(_function, functions.items())])


def filled(statements: str, schema: str, library: Path) -> str:
    """Replace @schema@ and @library@ in SQL statements. `schema` must already be quoted."""
    return statements.replace("@library@", _python_literal(library)).replace("@schema@", schema)


def quoted_schema(name: str) -> str:
    """Return a schema's name as a quoted identifier, or raise if the name is not safe to use.

    The name is pasted into function bodies, so PostgreSQL's rule for an extension's schema applies:
    no quote, dollar sign or backslash.
    """
    if re.search(r"""["$'\\]""", name) or not name.isprintable() or not 0 < len(name.encode()) < 64:
        raise AssocError(
            f"cannot install in a schema named {name!r}",
            "Choose a name of 1 to 63 bytes with no quote, dollar sign or backslash.",
        )
    return f'"{name}"'


def prerequisites(schema: str) -> str:
    """Return SQL that creates PL/Python and the schema, if they are missing.

    `schema` must already be quoted.
    """
    guard = "" if schema.isascii() else _ONLY_IN_UTF8
    return f"""{guard}CREATE EXTENSION IF NOT EXISTS plpython3u;

DO $$
BEGIN
    IF pg_catalog.to_regnamespace('{schema}') IS NULL THEN
        CREATE SCHEMA {schema};
        GRANT USAGE ON SCHEMA {schema} TO PUBLIC;
    END IF;
END
$$;
"""


def _python_literal(path: Path) -> str:
    """Return a path as a Python string literal that is safe inside a SQL script.

    Any character that SQL, psql, Flyway or CREATE EXTENSION might interpret is escaped.
    """
    return '"' + re.sub(r"[^A-Za-z0-9/._ -]", lambda c: f"\\x{ord(c[0]):02x}", str(path)) + '"'


def _set(settings: dict[str, str]) -> str:
    """Return a function's SET clauses. Each element of a list setting is quoted separately."""
    return "\n".join(
        f"SET {name} = {', '.join(map(sql.quote, value.split(', ')))}"
        for name, value in settings.items()
    )


def _row_type(function: Function) -> str:
    columns = ",".join(
        f'\n    "{name}" pg_catalog.{type}' for name, type in function.columns.items()
    )
    return f"CREATE TYPE @schema@.{function.row_type} AS ({columns}\n);\n"


def _function(name: str, function: Function) -> str:
    """Return the statements that create a declared function, and give it its comment.

    The SQL function returns a set even if it has only one row. Otherwise `SELECT (f()).*` would
    call it once for each column.
    """
    pairs = (
        f"'{argument}', {_AS_JSON.get(function.sql_type(argument), '{}').format(f'${number}')}"
        for number, argument in enumerate(function.arguments, 1)
    )
    arguments = f"pg_catalog.json_build_object({', '.join(pairs)})"
    body = source("bodies", "made_in_sql.sql" if name in MADE_IN_SQL else "default.sql")
    for placeholder, text in {
        "@settings@": _set(CALL_SETTINGS),
        "@call@": f"@schema@._assoc_answer(@schema@._assoc_enter('{name}', {arguments}))",
    }.items():
        body = body.replace(placeholder, text)
    parameters = ",".join(f"\n    {_parameter(each, function)}" for each in function.arguments)
    returns = f"RETURNS SETOF @schema@.{function.row_type} ROWS {function.rows}"
    types = ", ".join(_type(each, function) for each in function.arguments)
    return (
        f"CREATE FUNCTION @schema@.{name}({parameters}\n) {returns}\n{body}"
        f"COMMENT ON FUNCTION @schema@.{name}({types})\nIS {sql.quote(purpose_of(name))};\n"
    )


def _parameter(name: str, function: Function) -> str:
    type = function.sql_type(name)
    default = None if name in function.positional else function.option(name).default
    # A default relation is looked up at each call, so Python supplies it.
    value = {"regclass": None, "interval": f"{default}s"}.get(type, default)
    suffix = "" if name in function.required else f" DEFAULT {sql.quote(value)}"
    return f'"{name}" {_type(name, function)}{suffix}'


def _type(name: str, function: Function) -> str:
    """Return the type of a function's argument, with the schema of that type."""
    type = function.sql_type(name)
    return f"@schema@.{type}" if type.startswith("assoc_") else f"pg_catalog.{type}"
