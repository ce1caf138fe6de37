"""This module defines the temporary storage that a host provides, and stores baskets in it."""

from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

from pg_assoc.core.runtime.arrays import Lists, Longs
from pg_assoc.core.runtime.budget import Budget


class TemporaryFile(Protocol):
    """A temporary file that is written in full before it is read."""

    def append(self, data: bytes) -> None: ...

    def read(self, start: int, end: int) -> bytes: ...

    def close(self) -> None: ...


class TemporaryStorage(Protocol):
    """A host's source of temporary files. The host closes any file that a call leaves open."""

    def create(self) -> TemporaryFile: ...


class SpillFile:
    """A temporary file of byte records under integer keys. Add all records before reading any."""

    def __init__(self, storage: TemporaryStorage) -> None:
        self.storage = storage
        self._file, self._keys, self._bounds = storage.create(), array("q"), array("q", [0])

    def add(self, key: int, data: bytes) -> None:
        self._file.append(data)
        self._keys.append(key)
        self._bounds.append(self._bounds[-1] + len(data))

    def read(self, keys: range) -> Iterator[tuple[int, bytes]]:
        """Yield the key and bytes of each record under `keys`, by key and then in order added."""
        order, in_order = self._index
        first, end = np.searchsorted(in_order, [keys.start, keys.stop])
        for record in order[first:end].tolist():
            yield self._keys[record], self._file.read(*self._bounds[record : record + 2])

    def close(self) -> None:
        self._file.close()

    @cached_property
    def _index(self) -> tuple[Longs, Longs]:
        """Return the record numbers sorted by key, and the keys in that same order."""
        order = np.argsort(self._keys, kind="stable")
        return order, np.asarray(self._keys)[order]


def serialized(baskets: Lists) -> Iterator[bytes]:
    """Yield baskets as chunks of bytes: the number of baskets, their lengths, then their items."""
    for numbers in (np.array([len(baskets)], np.int32), baskets.lengths, baskets.entries):
        for first in range(0, len(numbers), 2**18):
            yield numbers[first : first + 2**18].tobytes()


class StoredParts(Sequence[Lists]):
    """A sequence of parts of the baskets, each read from temporary storage on every access.

    Part i is the output of `serialized` that was stored under the keys in `runs[i]`.
    """

    def __init__(self, spilled: SpillFile, runs: list[range], budget: Budget) -> None:
        self._spilled, self._runs, self._budget = spilled, runs, budget

    @property
    def storage(self) -> TemporaryStorage:
        """The storage that holds these parts, for a pass that must store something of its own."""
        return self._spilled.storage

    def __len__(self) -> int:
        return len(self._runs)

    def __getitem__(self, index: Any) -> Any:
        budget = self._budget
        lengths, items = [np.zeros(1, np.int32)], []
        for _, pieces in groupby(self._spilled.read(self._runs[index]), itemgetter(0)):
            stored = budget.gathered(piece for _, piece in pieces).view(np.int32)
            lengths.append(stored[1 : 1 + stored[0]])
            items.append(stored[1 + stored[0] :])
        starts = budget.joined(lengths, np.int32)
        return Lists(np.cumsum(starts, out=starts), budget.joined(items, np.int32))
