"""This module inspects the server's Python interpreter, and byte-compiles code for it."""

import compileall
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pg_assoc.cli.database import Connection
from pg_assoc.cli.files import write_atomically
from pg_assoc.core.errors import AssocError

OLDEST = (3, 11)
_THE_CLIENT = "pg-assoc mine --dsn and pg_assoc.connect need nothing on the server."

# These functions are created inside a transaction that is rolled back.
# pg_temp.bytecode returns the bytes of a hash-checked .pyc file (PEP 552).
_PROBES = """
CREATE EXTENSION IF NOT EXISTS plpython3u;
CREATE FUNCTION pg_temp.python(OUT major int, OUT minor int, OUT uid bigint) AS $$
import os, sys
return sys.version_info.major, sys.version_info.minor, os.geteuid()
$$ LANGUAGE plpython3u;
CREATE FUNCTION pg_temp.can_read(path bytea) RETURNS boolean AS $$
import os
return os.access(path, os.R_OK)
$$ LANGUAGE plpython3u;
CREATE FUNCTION pg_temp.bytecode(source bytea) RETURNS bytea AS $$
import importlib.util, marshal
header = importlib.util.MAGIC_NUMBER + bytes([3, 0, 0, 0]) + importlib.util.source_hash(source)
return header + marshal.dumps(compile(source, "", "exec", dont_inherit=True))
$$ LANGUAGE plpython3u;
"""


@dataclass(frozen=True)
class Interpreter:
    """An `Interpreter` is the Python that will run pg_assoc inside the database server.

    If it has a `connection`, it can run code in the server. Otherwise only its version is known.
    """

    major: int
    minor: int
    uid: int = 0
    connection: Connection | None = None

    def __post_init__(self) -> None:
        if (self.major, self.minor) < OLDEST:
            raise AssocError(
                "pg_assoc needs Python {}.{} or later in the server, got {}".format(*OLDEST, self),
                "The PL/Python of RHEL 9 and of Ubuntu 22.04 is too old. " + _THE_CLIENT,
            )

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"

    @classmethod
    def of_server(cls, connection: Connection) -> "Interpreter":
        """Return the Python interpreter of the server behind a connection.

        The result is valid until the caller's transaction ends. The caller should roll that
        transaction back, because this method creates functions in it.
        """
        require_plpython(connection)
        connection.execute(_PROBES)
        [(major, minor, uid)] = connection.execute("SELECT * FROM pg_temp.python()")
        return cls(major, minor, uid, connection)

    def require_readable(self, path: Path) -> None:
        if self.connection and not self._ask("SELECT pg_temp.can_read(%s)", os.fsencode(path)):
            raise AssocError(
                f"the server cannot read {path}",
                "Run pg-assoc on the database host, with a --lib-dir that the server's user can"
                " enter.",
            )

    def byte_compile(self, folder: Path) -> None:
        """Compile the Python files in a folder to bytecode for the server's version of Python.

        The server cannot write __pycache__, so each connection would otherwise compile all that it
        imports.
        """
        for source in folder.rglob("*.py"):
            name = f"{source.stem}.cpython-{self.major}{self.minor}.pyc"
            compiled = source.parent / "__pycache__" / name
            if compiled.exists() or "tests" in source.relative_to(folder).parts:
                continue
            if self.connection:
                compiled.parent.mkdir(exist_ok=True)
                bytecode = self._ask("SELECT pg_temp.bytecode(%s)", source.read_bytes())
                write_atomically(compiled, bytecode)
            elif self.can_compile:
                compileall.compile_file(source, quiet=1)

    @property
    def can_compile(self) -> bool:
        return self.connection is not None or (self.major, self.minor) == sys.version_info[:2]

    def _ask(self, query: str, argument: bytes) -> Any:
        assert self.connection
        [(answer,)] = self.connection.execute(query, [argument], binary=True)
        return answer


def require_plpython(connection: Connection) -> None:
    available = "SELECT FROM pg_available_extensions WHERE name = 'plpython3u'"
    if not connection.execute(available).rowcount:
        major = connection.info.server_version // 10000
        raise AssocError(
            "the server has no PL/Python (plpython3u)",
            f"On Debian 12, Ubuntu 24.04 or later, install postgresql-plpython3-{major}; no restart"
            f" is needed. Elsewhere it must embed Python 3.11 or later. {_THE_CLIENT}",
        )
