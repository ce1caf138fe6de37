"""This module downloads PostgreSQL with PL/Python from conda-forge, and caches it for reuse."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fcntl import LOCK_EX, flock
from pathlib import Path

import rattler

from pg_assoc.core.errors import AssocError

VERSIONS = (14, 15, 16, 17, 18)
PYTHON = "3.13"
# Importing these loads all the standard modules that pg_assoc and NumPy use.
_STANDARD_MODULES = (
    "contextvars, ctypes, dataclasses, datetime, decimal, fractions, importlib.util, json, pickle,"
    " platform, signal, sysconfig, textwrap, threading, typing"
)


@contextmanager
def locked_cache() -> Iterator[Path]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pg_assoc")
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / ".lock").open("w") as lock:
        flock(lock, LOCK_EX)
        yield cache


def copy_into_cache(folder: Path, entry: Path) -> None:
    """Copy a folder to the cache as `entry`.

    The copy is renamed into place at the end, so an interrupted copy cannot pass for a whole one.
    """
    draft = entry.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(folder, draft)
    draft.rename(entry)


def link_postgres(version: int, prefix: Path) -> None:
    """Install PostgreSQL under `prefix` by linking it from the cache, downloading it if needed.

    Each server gets its own installation, because installing an extension writes files there.
    """
    with locked_cache() as cache:
        try:
            asyncio.run(_link(version, prefix, cache))
        except Exception as error:  # py-rattler's errors have no common base class.
            raise AssocError(
                f"could not get PostgreSQL {version} from conda-forge",
                f"The first run needs a network. To start afresh, remove {cache}.",
                str(error),
            ) from error
    # Python's bytecode is stale once it is unpacked. A server that may not write there would spend
    # 200 ms compiling it for each connection. Importing the modules once saves fresh bytecode.
    subprocess.run([prefix / "bin/python", "-I", "-c", f"import {_STANDARD_MODULES}"], check=True)


async def _link(version: int, prefix: Path, cache: Path) -> None:
    # Keeping the solved list means that later runs need no network.
    solved = cache / f"postgresql{version}-python{PYTHON}"
    records: list[rattler.RepoDataRecord]
    if solved.exists():
        records = [rattler.PrefixRecord.from_path(path) for path in solved.glob("*.json")]
    else:
        print(f"downloading PostgreSQL {version} into {cache}", file=sys.stderr)
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql-plpython {version}.*", f"python {PYTHON}.*"],
            gateway=rattler.Gateway(cache_dir=cache / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
    if not solved.exists():
        copy_into_cache(prefix / "conda-meta", solved)
