"""This module checks that no untrusted user can write to the library directory.

Whoever can write there can run code as the database server.
"""

import os
import shlex
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pg_assoc.core.errors import AssocError


def refuse_if_others_can_write(library: Path, trusted_users: Collection[int]) -> None:
    """Raise if anyone but root and the trusted users could change the library directory.

    The check covers the directory, everything in it and every directory above it. It follows both
    the given path and the path with symbolic links resolved.
    """
    real = library.resolve()
    for path in {library, real, *real.rglob("*")}:
        _check(path, trusted_users, sticky_is_enough=False)
    for path in {*library.parents, *real.parents}:
        # In a sticky directory such as /tmp, nobody can replace another user's entry.
        _check(path, trusted_users, sticky_is_enough=True)


def _check(path: Path, trusted_users: Collection[int], sticky_is_enough: bool) -> None:
    try:
        status = path.lstat()
    except FileNotFoundError:
        return
    if status.st_uid not in (0, *trusted_users):
        raise AssocError(
            f"{path} belongs to user {status.st_uid}, who could change the server's code",
            f"Choose another --lib-dir, or run: chown root {shlex.quote(str(path))}",
        )
    if stat.S_ISLNK(status.st_mode) or (sticky_is_enough and status.st_mode & stat.S_ISVTX):
        return
    if status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise AssocError(
            f"others can write {path} (mode {stat.S_IMODE(status.st_mode):o}),"
            " and so change the code that the server runs",
            f"Choose another --lib-dir, or run: chmod go-w {shlex.quote(str(path))}",
        )


@contextmanager
def umask_for_server() -> Iterator[None]:
    """Set the umask for a block, so the server can read new files and only we can write them."""
    before = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(before)
