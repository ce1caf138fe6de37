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

# PL/Python reads a function's source as UTF-8, whatever the database's encoding.
_ONLY_IN_UTF8 = """DO $$
BEGIN
    IF pg_catalog.getdatabaseencoding() <> 'UTF8' THEN
        RAISE 'the schema needs an ASCII name in a % database', pg_catalog.getdatabaseencoding();
    END IF;
END
$$;

"""


def objects(schema: str, library: Path) -> str:
    """The statements that create every object. `schema` is SQL, already quoted."""
    sources = {f.name: f for f in files("pg_assoc.sql").iterdir() if f.name.endswith(".sql")}
    names = [*_FIRST, *sorted(sources.keys() - set(_FIRST))]
    script = "\n".join(_with_signature(name, sources[name].read_text("utf-8")) for name in names)
    return _filled(script, schema, library, VERSION)


def pointer_to_code(schema: str, library: Path, version: str = VERSION) -> str:
    """The statement that points an installation at its Python code."""
    source = (files("pg_assoc.sql") / "_assoc_load.sql").read_text("utf-8")
    return _filled(source, schema, library, version)


def upgrades(schema: str, library: Path) -> dict[str, tuple[str, str]]:
    """For each sql/upgrades/OLD--NEW.sql, OLD maps to NEW and the statements."""
    folder = files("pg_assoc.sql") / "upgrades"
    steps = {}
    for source in folder.iterdir() if folder.is_dir() else ():
        old, new = source.name.removesuffix(".sql").split("--")
        changes = _filled(source.read_text("utf-8"), schema, library, new)
        steps[old] = new, f"{changes}\n{pointer_to_code(schema, library, new)}"
    return steps


def upgrade_from(version: str, schema: str, library: Path) -> str:
    """The statements of every step from that version to this one."""
    steps, statements, reached = upgrades(schema, library), [], version
    while reached != VERSION:
        if reached not in steps:
            raise AssocError(
                f"pg-assoc {VERSION} cannot upgrade from version {version}",
                f"Use pg-assoc {version} or a later release.",
            )
        reached, step = steps.pop(reached)
        statements.append(step)
    return "\n".join(statements)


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


def _filled(source: str, schema: str, library: Path, version: str) -> str:
    source = source.replace("@version@", version).replace("@library@", _python_literal(library))
    return source.replace("@schema@", schema)


def _python_literal(path: Path) -> str:
    """Escapes whatever SQL, psql, Flyway or CREATE EXTENSION might read as more than text."""
    return '"' + re.sub(r"[^A-Za-z0-9/._ -]", lambda c: f"\\x{ord(c[0]):02x}", str(path)) + '"'


def _with_signature(file_name: str, source: str) -> str:
    function = file_name.removesuffix(".sql")
    if function not in SIGNATURES:
        return source
    signature = SIGNATURES[function]
    pairs = ", ".join(f"'{name}', ${n}" for n, name in enumerate(signature.names, 1))
    call = f"@schema@._assoc_call('{function}', pg_catalog.json_build_object({pairs}))"
    source = source.replace("@parameters@", _parameters(signature))
    return source.replace("@settings@", _SETTINGS).replace("@call@", call)


def _parameters(signature: Signature) -> str:
    lines = []
    for name in signature.names:
        option = OPTIONS[name]
        default = f" DEFAULT {sql.quote(option.default)}" if name in signature.optional else ""
        lines.append(f'\n    "{name}" pg_catalog.{option.sql_type}{default}')
    return ",".join(lines) + "\n"
