"""Renders sql/ as one script: the extension's and the plain migration's."""

from importlib.resources import files

from psycopg import sql

from pg_assoc.options import OPTIONS, SIGNATURES, Signature
from pg_assoc.version import VERSION

# A SQL body is checked as it is created, so what it uses comes first: types, then helpers.
_FIRST = ("types.sql", "_assoc_python.sql")


def objects(schema: str, library: str) -> str:
    """The statements that create every object. `schema` is SQL, already quoted."""
    sources = {f.name: f for f in files("pg_assoc.sql").iterdir() if f.name.endswith(".sql")}
    names = [*_FIRST, *sorted(sources.keys() - set(_FIRST))]
    script = "\n".join(_with_signature(name, sources[name].read_text("utf-8")) for name in names)
    script = script.replace("@version@", VERSION).replace("@library@", ascii(library))
    return script.replace("@schema@", schema)


def _with_signature(file_name: str, source: str) -> str:
    function = file_name.removesuffix(".sql")
    if function not in SIGNATURES:
        return source
    signature = SIGNATURES[function]
    pairs = ", ".join(f"'{name}', ${n}" for n, name in enumerate(signature.names, 1))
    call = f"@schema@._assoc_call('{function}', pg_catalog.json_build_object({pairs}))"
    return source.replace("@parameters@", _parameters(signature)).replace("@call@", call)


def _parameters(signature: Signature) -> str:
    lines = []
    for name in signature.names:
        option = OPTIONS[name]
        default = f" DEFAULT {sql.quote(option.default)}" if name in signature.optional else ""
        lines.append(f'\n    "{name}" pg_catalog.{option.sql_type}{default}')
    return ",".join(lines) + "\n"
