"""Renders sql/ as one script: the extension's and the plain migration's."""

import re
from importlib.resources import files
from pathlib import Path

from psycopg import sql

from pg_assoc.core.errors import AssocError
from pg_assoc.options import OPTIONS, SIGNATURES, Signature
from pg_assoc.version import VERSION

# A SQL body is checked as it is created, so what it uses comes first: types, then helpers.
_FIRST = ("types.sql", "_assoc_load.sql", "_assoc_python.sql", "_assoc_raise.sql")

# In force during a call, and undone after it. The first three keep PostgreSQL's own memory and
# delays within bounds, the next two get the reader its plan, and the last prints floats exactly.
_SETTINGS = """SET work_mem = '16MB' SET hash_mem_multiplier = 1 SET jit = off
SET enable_tidscan = on SET cursor_tuple_fraction = 1 SET extra_float_digits = 3"""

# In JSON a bound relation is a number, and a name to look up is a string.
_AS_OID = "::pg_catalog.int8"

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
    """A file under sql/."""
    return files("pg_assoc.sql").joinpath(*path).read_text("utf-8")


def released_versions() -> list[str]:
    """The earlier releases, each of which has its template in sql/released."""
    saved = (
        each.name.removesuffix(".sql") for each in (files("pg_assoc.sql") / "released").iterdir()
    )
    return sorted(set(saved) - {VERSION})


def template(version: str = VERSION) -> str:
    """The statements that create every object, with @schema@ and @library@ still to be filled."""
    if version != VERSION:
        return source("released", f"{version}.sql")
    present = {each.name for each in files("pg_assoc.sql").iterdir() if each.name.endswith(".sql")}
    names = [*_FIRST, *sorted(present - set(_FIRST))]
    script = "\n".join(_with_signature(name, source(name)) for name in names)
    return script.replace("@version@", VERSION)


def filled(statements: str, schema: str, library: Path) -> str:
    """`schema` is SQL, already quoted."""
    return statements.replace("@library@", _python_literal(library)).replace("@schema@", schema)


def quoted_schema(name: str) -> str:
    """The name lands inside function bodies, so PostgreSQL's rule for extensions applies."""
    if re.search(r"""["$'\\]""", name) or not name.isprintable() or not 0 < len(name.encode()) < 64:
        raise AssocError(
            f"cannot install in a schema named {name!r}",
            "Choose a name of 1 to 63 bytes with no quote, dollar sign or backslash.",
        )
    return f'"{name}"'


def prerequisites(schema: str) -> str:
    """Creates PL/Python and the schema where they are missing. `schema` is SQL, already quoted."""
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
    """Escapes whatever SQL, psql, Flyway or CREATE EXTENSION might read as more than text."""
    return '"' + re.sub(r"[^A-Za-z0-9/._ -]", lambda c: f"\\x{ord(c[0]):02x}", str(path)) + '"'


def _with_signature(file_name: str, text: str) -> str:
    function = file_name.removesuffix(".sql")
    if function not in SIGNATURES:
        return text
    signature = SIGNATURES[function]
    pairs = ", ".join(
        f"'{name}', ${number}{_AS_OID if signature.sql_type(name) == 'regclass' else ''}"
        for number, name in enumerate(signature.names, 1)
    )
    call = f"@schema@._assoc_call('{function}', pg_catalog.json_build_object({pairs}))"
    text = text.replace("@parameters@", _parameters(signature))
    return text.replace("@settings@", _SETTINGS).replace("@call@", call)


def _parameters(signature: Signature) -> str:
    lines = []
    for name in signature.names:
        type = signature.sql_type(name)
        # A default relation is looked up at each call, so Python supplies it.
        value = None if type == "regclass" else OPTIONS[name].default
        default = f" DEFAULT {sql.quote(value)}" if name in signature.optional else ""
        lines.append(f'\n    "{name}" pg_catalog.{type}{default}')
    return ",".join(lines) + "\n"
