"""Temporary storage, which a host provides, and parts of the baskets as they lie there."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Protocol

import numpy as np

from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget


class SpillFile(Protocol):
    def read(self, keys: range) -> Iterable[tuple[int, bytes]]:
        """The bytes stored under these keys, by key and then as they came, cut anywhere."""

    def close(self) -> None: ...


class TemporaryStorage(Protocol):
    """Its host closes what is still open when the call ends."""

    def keep(self, records: Iterable[tuple[int, bytes]]) -> SpillFile: ...


def serialized(baskets: Lists) -> Iterator[bytes]:
    """The number of baskets, their lengths, then their items."""
    for numbers in (np.array([len(baskets)], np.int32), baskets.lengths, baskets.entries):
        for first in range(0, len(numbers), 2**18):
            yield numbers[first : first + 2**18].tobytes()


class StoredParts(Sequence[Lists]):
    """Part i is what `serialized` stored under the keys runs[i]. Each use reads it anew."""

    def __init__(self, spilled: SpillFile, runs: list[range], budget: Budget) -> None:
        self._spilled, self._runs, self._budget = spilled, runs, budget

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
