"""Temporary storage outside a database: files with no name, which the system removes."""

import mmap
import weakref
from tempfile import TemporaryFile


class FileStorage:
    def create(self) -> "_File":
        return _File()


class _File:
    """A file that is written once, and then read by any number of threads and forked processes."""

    def __init__(self) -> None:
        self._file = TemporaryFile(prefix="pg_assoc-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def append(self, data: bytes) -> None:
        self._file.write(data)
        self._file.flush()

    def read(self, start: int, end: int) -> bytes:
        """Return these bytes without using the file's offset, which forked processes share.

        Only this stretch is mapped, because a map of the whole file would count as resident memory.
        """
        if start == end:
            return b""
        aligned = start - start % mmap.ALLOCATIONGRANULARITY
        descriptor = self._file.fileno()
        with mmap.mmap(descriptor, end - aligned, offset=aligned, access=mmap.ACCESS_READ) as view:
            return view[start - aligned :]

    def close(self) -> None:
        """Baskets that answer many questions share the file, so it goes with its last user."""
