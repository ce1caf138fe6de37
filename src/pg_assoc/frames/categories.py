"""The order of an ordered category, whose chunks may each list only some of its values."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np
import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.values import ArrayCoder

_BYTES_PER_CATEGORY = 400


class CategoryOrder:
    """Each chunk's dictionary says which value comes before which. `coder` codes the column."""

    def __init__(self, coder: ArrayCoder, budget: Budget) -> None:
        self._coder, self._budget = coder, budget
        self._last: pa.Array | None = None
        self._earlier: dict[int, set[int]] = {}

    def add(self, dictionary: pa.Array) -> None:
        if self._last is not None and dictionary.equals(self._last):
            return
        self._last, known = dictionary, len(self._earlier)
        codes = self._coder.encode_or_null(dictionary)
        in_order = dict.fromkeys(codes[codes >= 0].tolist())
        for code in self._budget.each(in_order):
            self._earlier.setdefault(code, set())
        for before, after in self._budget.each(pairwise(in_order)):
            self._earlier[after].add(before)
        self._budget.charge(_BYTES_PER_CATEGORY * (len(self._earlier) - known))

    def ranks(self, labels: Strings) -> Ints:
        """Return each code's place in the one order that fits all the chunks."""
        sorter = TopologicalSorter(self._earlier)
        try:
            sorter.prepare()
        except CycleError as cycle:
            raise _unclear("disagree on", [labels[code] for code in cycle.args[1][1:]]) from None
        ranks = np.empty(len(labels), np.int32)
        for rank in self._budget.each(range(len(labels))):
            ready = sorter.get_ready()
            if len(ready) > 1:
                raise _unclear("do not give", [labels[code] for code in ready])
            ranks[ready[0]] = rank
            sorter.done(ready[0])
        return ranks


def _unclear(fault: str, labels: list[str]) -> BadArgument:
    return BadArgument(
        f"time_col is an ordered category whose chunks {fault} the order of"
        f" {listed(sorted(labels), 4)}",
        "Give every chunk the same categories, or make the column dates or numbers.",
    )
