"""This module writes a file through a draft, so an old file stays until the new one is whole."""

import ctypes
import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pg_assoc.core.errors import BadArgument

_HINT = "Name a file in a directory that you can write in."
_HINT_ON_WINDOWS = "Close it in any program that has it open, or name another file."


def require_writable(path: Path) -> None:
    """Raise an error unless a regular file can be created or replaced at this path."""
    old = _status(path)
    if old is not None and not (stat.S_ISREG(old.st_mode) and os.access(path, os.W_OK)):
        raise BadArgument(f"cannot write {path}", _HINT)
    # On Windows, only creating a file shows whether a folder allows it.
    try:
        _new_draft(path.resolve(), 0o600).unlink()
    except OSError:
        raise BadArgument(f"cannot write {path}", _HINT) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield the path of a draft file, which replaces `path` if the block ends without an error.

    The new file keeps the old file's owner, group and mode.
    """
    require_writable(path)
    path = path.resolve()
    old = _status(path)
    draft = _new_draft(path, 0o600 if old else 0o666)
    try:
        yield draft
        try:
            _put_in_place(draft, path, old)
        except OSError as error:
            hint = _HINT_ON_WINDOWS if sys.platform == "win32" else _HINT
            raise BadArgument(f"cannot write {path}: {error.strerror}", hint) from None
    finally:
        draft.unlink(missing_ok=True)


def _new_draft(path: Path, mode: int) -> Path:
    """Create an empty file beside `path`, and return its path."""
    # The draft's name does not extend the target's, which may already be as long as is allowed.
    draft = path.with_name(f".pg_assoc-{secrets.token_hex(8)}.part")
    draft.touch(mode, exist_ok=False)
    return draft


def _put_in_place(draft: Path, path: Path, old: os.stat_result | None) -> None:
    if old is None:
        draft.replace(path)
    elif sys.platform == "win32":
        # A rename would lose the old file's access control list, which this call keeps.
        backup = draft.with_suffix(".old")
        names = str(path), str(draft), str(backup)
        if not ctypes.windll.kernel32.ReplaceFileW(*names, 0, None, None):
            error = ctypes.WinError()
            if not path.exists():  # A failure halfway leaves the old file as the backup.
                backup.rename(path)
            raise error
        backup.unlink()
    elif _gave_owner(draft, old):
        shutil.copystat(path, draft)  # This copies the mode and any access control list.
        os.utime(draft)
        draft.replace(path)
    else:
        # Only root can give a file away, so someone else's file is overwritten in place.
        shutil.copyfile(draft, path)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:  # One cause is a loop of symbolic links.
        raise BadArgument(f"cannot write {path}: {error.strerror}", _HINT) from None


def _gave_owner(draft: Path, old: os.stat_result) -> bool:
    """Give a new file the owner and group of the file it replaces. Return false if not allowed."""
    new = draft.stat()
    try:
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
    except PermissionError:
        return False
    return True
