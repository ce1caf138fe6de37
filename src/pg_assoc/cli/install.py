"""`pg-assoc install` places the server's code, and creates or upgrades the extension."""

import argparse
import re
from pathlib import Path

from psycopg import sql

from pg_assoc.cli import database, library, script, upgrade
from pg_assoc.cli.database import Connection, Installation
from pg_assoc.cli.files import write_atomically
from pg_assoc.cli.interpreter import Interpreter
from pg_assoc.cli.permissions import umask_for_server
from pg_assoc.core.errors import AssocError
from pg_assoc.version import VERSION

_CONTROL = f"""comment = 'association-rule mining'
default_version = '{VERSION}'
encoding = 'UTF8'
relocatable = false
requires = 'plpython3u'
superuser = true
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dsn", help="the database, as a superuser (default: the PG* variables)")
    add("--schema", help="the exact name of the schema for the functions (default: public)")
    add(
        "--lib-dir",
        type=Path,
        help=f"where the Python code goes (default: where it is, or {library.DEFAULT_LIBRARY})",
    )
    add("--wheels", type=Path, metavar="DIR", help="take NumPy from this folder, not the network")
    add("--files-only", action="store_true", help="place the code, and change no database")
    add(
        "--python-version",
        type=_major_and_minor,
        metavar="X.Y",
        help="the server's Python, so that --files-only needs no connection",
    )
    add(
        "--share-dir",
        type=Path,
        metavar="DIR",
        help="with --files-only, also place the extension's scripts: $(pg_config --sharedir)",
    )
    add(
        "--destdir",
        type=Path,
        metavar="DIR",
        help="with --python-version, write everything under this folder, to make a package of it",
    )


def run(args: argparse.Namespace) -> int:
    if (args.python_version or args.share_dir) and not args.files_only:
        raise AssocError(
            "--python-version and --share-dir need --files-only",
            "Leave them out: a full install asks the server.",
        )
    if args.destdir and not args.python_version:
        raise AssocError("--destdir needs --python-version", "Add that, and --files-only.")
    if args.python_version:
        _place_files(args, Interpreter(*args.python_version), None, args.share_dir)
        return 0
    with database.administering(args.dsn) as connection:
        database.require_superuser(connection, "installing")
        outcome = _install(connection, args)
    if outcome:
        print(outcome)
    return 0


def _install(connection: Connection, args: argparse.Namespace) -> str | None:
    """Install the server's code, create or upgrade the extension, and return any message."""
    present = next(iter(database.installations(connection)), None)
    default_schema = present.schema if present else "public"
    schema = default_schema if args.schema is None else args.schema
    share_dir = args.share_dir
    if not args.files_only:
        _refuse_conflict(present, schema)
        [(share_dir,)] = connection.execute("SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")
    with connection.transaction(force_rollback=True):
        lib_dir = _place_files(args, Interpreter.of_server(connection), present, share_dir)
    if args.files_only:
        return None
    done = _create_or_upgrade(connection, present, schema, lib_dir)
    return f'pg_assoc {VERSION} {done} schema "{schema}" of database "{connection.info.dbname}"'


def _refuse_conflict(present: Installation | None, schema: str) -> None:
    quoted = script.quoted_schema(schema)
    if present is None:
        return
    if not present.is_extension:
        raise AssocError(
            f'a plain migration has put pg_assoc {present.version} in schema "{present.schema}"',
            "Run pg-assoc install --files-only, and upgrade with pg-assoc migration --from"
            f" {present.version}.",
        )
    if present.schema != schema:
        raise AssocError(
            f'pg_assoc is already in schema "{present.schema}", not {quoted}',
            "Leave out --schema, or run pg-assoc uninstall first.",
        )
    upgrade.require_known(present.version)


@umask_for_server()
def _place_files(
    args: argparse.Namespace,
    python: Interpreter,
    present: Installation | None,
    share_dir: Path | str | None,
) -> Path:
    default = present.library if present else library.DEFAULT_LIBRARY
    lib_dir = library.checked_path(args.lib_dir or default)
    try:
        if args.destdir:
            _stage(args.destdir, lib_dir, python, args.wheels, args.share_dir)
            return lib_dir
        library.place(lib_dir, python, args.wheels)
        if share_dir:
            _write_extension(Path(share_dir, "extension"), lib_dir)
    except PermissionError as error:
        raise AssocError(
            f"no permission to write in {Path(error.filename).parent}",
            "Run pg-assoc as root, or as the owner of that directory.",
        ) from error
    print(f"placed the code of pg_assoc {VERSION} for Python {python} in {lib_dir}")
    if not python.can_compile:
        print("the code is not byte-compiled, which slows each connection's first call;")
        print("to mend that, repeat this with --dsn in place of --python-version")
    return lib_dir


def _stage(
    root: Path, lib_dir: Path, python: Interpreter, wheels: Path | None, share_dir: Path | None
) -> None:
    """Write the library and any extension scripts under `root`, to be made into a package.

    No server reads these files yet. Whatever installs the package should byte-compile them.
    """
    library.write(Path(f"{root}{lib_dir}", VERSION), python, wheels)
    if share_dir:
        folder = Path(f"{root}{share_dir.absolute()}", "extension")
        folder.mkdir(parents=True, exist_ok=True)
        _write_extension(folder, lib_dir)


def _write_extension(folder: Path, lib_dir: Path) -> None:
    if not folder.is_dir():
        raise AssocError(
            f"the server's extension directory {folder} is not on this machine",
            "Run pg-assoc install on the database host.",
        )
    scripts = {VERSION: script.filled(script.template(), "@extschema@", lib_dir)}
    for old in script.released_versions():
        scripts[f"{old}--{VERSION}"] = upgrade.statements(old, "@extschema@", lib_dir)
    for versions, statements in scripts.items():
        write_atomically(folder / f"pg_assoc--{versions}.sql", statements.encode())
    write_atomically(folder / "pg_assoc.control", _CONTROL.encode())


def _create_or_upgrade(
    connection: Connection, present: Installation | None, schema: str, lib_dir: Path
) -> str:
    """Create or upgrade the extension, and return a phrase that says what was done."""
    quoted = script.quoted_schema(schema)
    if present is None:
        connection.execute(script.prerequisites(quoted))
        create = sql.SQL("CREATE EXTENSION pg_assoc SCHEMA {}")
        connection.execute(create.format(sql.Identifier(schema)))
        return "is installed in"
    if present.version != VERSION:
        connection.execute("ALTER EXTENSION pg_assoc UPDATE")
        return f"has replaced {present.version} in"
    if present.library != lib_dir:
        connection.execute(upgrade.statements(VERSION, quoted, lib_dir))
    return "is up to date in"


def _major_and_minor(text: str) -> tuple[int, int]:
    if not (version := re.fullmatch(r"(\d+)\.(\d+)(\.\d+)?", text)):
        raise argparse.ArgumentTypeError(f"expected a version such as 3.11, got {text!r}")
    return int(version[1]), int(version[2])
