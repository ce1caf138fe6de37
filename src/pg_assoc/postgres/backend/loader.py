"""This module imports pg_assoc and NumPy into a backend, from the library directory only.

The SQL function _assoc_load runs this file by its path, before the package can be imported. So the
file uses only the standard library. It does not change sys.path. cli/library.py describes the
library directory.
"""

import importlib
import importlib.machinery
import importlib.util
import json
import os
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

NUMPY_MAJOR = 2

_MAJORS = range(14, 19)
# The bridge's declarations of the server's structs are right only for a build with these values.
_USUAL_BUILD = {
    "max_identifier_length": "63",
    "max_function_args": "100",
    "max_index_keys": "32",
    "float8_by_value": "true",
    "pointer_bytes": "8",
    "byte_order": "little",
}
SERVER_FACTS = """
    SELECT pg_catalog.current_setting('server_version_num') AS version,
        pg_catalog.current_setting('max_identifier_length') AS max_identifier_length,
        pg_catalog.current_setting('max_function_args') AS max_function_args,
        pg_catalog.current_setting('max_index_keys') AS max_index_keys,
        (SELECT typbyval::pg_catalog.text FROM pg_catalog.pg_type
            WHERE pg_catalog.oideq(oid, 701)) AS float8_by_value"""
_REINSTALL = "Run pg-assoc install on the database host; pg-assoc check says more."
# An outcome is an answer and a problem, one of which is None.
_Outcome = tuple[str | None, str | None]


class _Unusable(Exception):
    """This error means that pg_assoc cannot run in this backend. It takes a message and a hint."""


class Outcomes(Iterator[_Outcome]):
    """This iterator loads pg_assoc, runs one request, and yields the rows of _assoc_enter.

    `home` is this version's folder in the library directory. `session` is PL/Python's GD, the
    dictionary that lasts for the connection.

    When a backend is terminated, PL/Python drops its iterator even in the middle of a row. A bare
    generator would then be freed while it runs. This class wraps the generator so that the running
    `__next__` keeps it alive.
    """

    def __init__(self, home: str, version: str, session: dict[str, Any], *request: str) -> None:
        self._outcomes = _outcomes(home, version, session, *request)

    def __next__(self) -> _Outcome:
        return next(self._outcomes)


def _outcomes(
    home: str, version: str, session: dict[str, Any], *request: str
) -> Iterator[_Outcome]:
    # A nested call uses the outer call's build, even if another build was installed meanwhile.
    running: list[ModuleType] = session.setdefault("pg_assoc.running", [])
    set_aside = session.setdefault("pg_assoc.set_aside", {})
    try:
        entry = running[-1] if running else _entry(home, version, set_aside)
    except _Unusable as error:
        yield _problem(*error.args)
        return
    except (ImportError, OSError) as error:
        yield _problem(f"could not load pg_assoc from {home}", _REINSTALL, str(error).strip())
        return
    running.append(entry)
    try:
        yield from entry.call(*request)
    finally:
        running.pop()


def _problem(message: str, hint: str, detail: str | None = None) -> tuple[None, str]:
    problem = {"sqlstate": "55000", "message": message, "detail": detail, "hint": hint}
    return None, json.dumps(problem)


def _entry(home: str, version: str, set_aside: dict[str, dict[str, ModuleType]]) -> ModuleType:
    """Import the current build in `home`, check its version, and return its `entry` module."""
    build = os.path.join(home, os.readlink(f"{home}/current"))
    if _loaded_from() != build:
        import plpy

        require_known_server(plpy.execute(SERVER_FACTS)[0])
        _import_numpy(home)
        _switch_to(build, set_aside)
    found = importlib.import_module("pg_assoc.version").VERSION
    if found != version:
        raise _Unusable(
            f"the SQL of pg_assoc is version {version}, but the Python code in {home} is {found}",
            _REINSTALL,
        )
    return importlib.import_module("pg_assoc.postgres.backend.entry")


def require_known_server(facts: dict[str, str]) -> None:
    """Raise an error unless the C bridge supports this server's version and build options.

    `facts` is the row that the query SERVER_FACTS returns.
    """
    hint = "Use the Python client, pg_assoc.connect, which needs nothing on the server."
    if (major := int(facts["version"]) // 10000) not in _MAJORS:
        known = f"PostgreSQL {_MAJORS[0]} to {_MAJORS[-1]}"
        raise _Unusable(f"this release of pg_assoc runs inside {known}, not {major}", hint)
    pointer_bytes = str((sys.maxsize.bit_length() + 1) // 8)
    facts = {"pointer_bytes": pointer_bytes, "byte_order": sys.byteorder, **facts}
    for name, usual in _USUAL_BUILD.items():
        if facts[name] != usual:
            message = f"pg_assoc needs a server built with {name} {usual}, not {facts[name]}"
            raise _Unusable(message, hint)


def _loaded_from() -> str:
    """Return the folder that pg_assoc was imported from, or an empty string if it is not loaded."""
    file = getattr(sys.modules.get("pg_assoc"), "__file__", None)
    return os.path.dirname(os.path.dirname(file or ""))


def _switch_to(build: str, set_aside: dict[str, dict[str, ModuleType]]) -> None:
    """Replace the pg_assoc modules in sys.modules with those of the folder `build`.

    The old modules are kept in `set_aside`, because a compiled module can be loaded only once.
    """
    previous = _loaded_from()
    names = [name for name in sys.modules if name.partition(".")[0] == "pg_assoc"]
    set_aside[previous] = {name: sys.modules.pop(name) for name in names}
    if build in set_aside:
        sys.modules.update(set_aside.pop(build))
    else:
        _import_from(build, "pg_assoc")


def _import_numpy(home: str) -> None:
    python = "{}.{}".format(*sys.version_info)
    folder = f"{home}/python{python}"
    if not os.path.isdir(folder):
        raise _Unusable(f"{home} holds no NumPy for the server's Python {python}", _REINSTALL)
    if "numpy" not in sys.modules:
        _import_without_threads(folder)
    numpy = sys.modules["numpy"]
    if not numpy.__version__.startswith(f"{NUMPY_MAJOR}."):
        raise _Unusable(
            f"pg_assoc needs NumPy {NUMPY_MAJOR}, but this session has already loaded"
            f" {numpy.__version__} from {numpy.__file__}",
            "Call pg_assoc on a new connection, before other PL/Python code imports NumPy.",
        )


def _import_without_threads(folder: str) -> None:
    """Import NumPy from `folder`, with OpenBLAS limited to one thread.

    OpenBLAS would otherwise start threads that outlive the call and receive the backend's signals.
    """
    before = os.environ.get("OPENBLAS_NUM_THREADS")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        _import_from(folder, "numpy")
    finally:
        if before is None:
            del os.environ["OPENBLAS_NUM_THREADS"]
        else:
            os.environ["OPENBLAS_NUM_THREADS"] = before


def _import_from(folder: str, package: str) -> None:
    source = importlib.machinery.SourceFileLoader(package, f"{folder}/{package}/__init__.py")
    spec = importlib.util.spec_from_loader(package, source)
    assert spec is not None
    module = sys.modules[package] = importlib.util.module_from_spec(spec)
    try:
        source.exec_module(module)
    except BaseException:
        del sys.modules[package]
        raise
