"""Temporary storage outside a database: files with no name, which the system removes."""

import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

import numpy as np


class FileStorage:
    def keep(self, records: Iterable[tuple[int, bytes]]) -> "_File":
        return _File(records)


class _File:
    def __init__(self, records: Iterable[tuple[int, bytes]]) -> None:
        self._file, self._lock = TemporaryFile(prefix="pg_assoc-"), threading.Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        keys, self._bounds = array("q"), array("q", [0])
        for key, data in records:
            keys.append(key)
            self._bounds.append(self._bounds[-1] + self._file.write(data))
        self._order = np.argsort(keys, kind="stable")
        self._keys = np.asarray(keys)[self._order]

    def read(self, keys: range) -> Iterator[tuple[int, bytes]]:
        for place in range(*np.searchsorted(self._keys, [keys.start, keys.stop])):
            record = self._order[place]
            with self._lock:
                self._file.seek(self._bounds[record])
                data = self._file.read(self._bounds[record + 1] - self._bounds[record])
            yield int(self._keys[place]), data

    def close(self) -> None:
        """Baskets that answer many questions share the file, so it goes with its last user."""
