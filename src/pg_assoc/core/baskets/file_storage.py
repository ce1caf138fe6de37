"""Temporary storage outside a database: files with no name, which the system removes."""

import mmap
import weakref
from array import array
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

import numpy as np


class FileStorage:
    def keep(self, records: Iterable[tuple[int, bytes]]) -> "_File":
        return _File(records)


class _File:
    """A file that is written once, and then read by any number of threads and forked processes."""

    def __init__(self, records: Iterable[tuple[int, bytes]]) -> None:
        self._file = TemporaryFile(prefix="pg_assoc-")  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        keys, self._bounds = array("q"), array("q", [0])
        for key, data in records:
            keys.append(key)
            self._bounds.append(self._bounds[-1] + self._file.write(data))
        self._file.flush()
        self._order = np.argsort(keys, kind="stable")
        self._keys = np.asarray(keys)[self._order]

    def read(self, keys: range) -> Iterator[tuple[int, bytes]]:
        for place in range(*np.searchsorted(self._keys, [keys.start, keys.stop])):
            record = self._order[place]
            yield int(self._keys[place]), self._between(*self._bounds[record : record + 2])

    def _between(self, start: int, end: int) -> bytes:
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
