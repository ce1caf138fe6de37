"""This module provides temporary storage outside a database.

The files have no name, so the operating system removes them once they are closed.
"""

import mmap
import weakref
from tempfile import TemporaryFile


class FileStorage:
    def create(self) -> "_File":
        return _File()


class _File:
    """A temporary file that is written once, then read by any number of threads or forks."""

    def __init__(self) -> None:
        self._file = TemporaryFile(prefix="pg_assoc-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def append(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()

    def read(self, start: int, end: int) -> bytes:
        """Return the file's bytes from `start` to `end`.

        The bytes are read through a memory map, because forked processes share the file's offset.
        Only this range is mapped, because a map of the whole file would count as resident memory.
        """
        if start == end:
            return b""
        aligned = start - start % mmap.ALLOCATIONGRANULARITY
        descriptor = self._file.fileno()
        with mmap.mmap(descriptor, end - aligned, offset=aligned, access=mmap.ACCESS_READ) as view:
            return view[start - aligned :]

    def close(self) -> None:
        """Leave the file open, because baskets that answer many questions share it.

        The file closes when the last reference to it is dropped.
        """
