"""This module works out the order of the values in an ordered categorical column.

Each chunk of the column has its own dictionary, which may list only some of the values. Neighbours
in a dictionary become an edge of a graph, and a topological sort of the graph gives the order.
"""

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
    """The order of a categorical column's values, merged from the dictionaries of its chunks.

    `coder` must be the coder that codes the column's rows.
    """

    def __init__(self, coder: ArrayCoder, budget: Budget) -> None:
        self._coder, self._budget = coder, budget
        self._last: pa.Array | None = None
        self._earlier: dict[int, set[int]] = {}

    def add(self, dictionary: pa.Array) -> None:
        if self._last is not None and dictionary.equals(self._last):
            return
        self._last = dictionary
        known = len(self._earlier)
        codes = self._coder.encode_or_null(dictionary)
        in_order = dict.fromkeys(codes[codes >= 0].tolist())
        for code in self._budget.each(in_order):
            self._earlier.setdefault(code, set())
        for before, after in self._budget.each(pairwise(in_order)):
            self._earlier[after].add(before)
        self._budget.charge(_BYTES_PER_CATEGORY * (len(self._earlier) - known))

    def ranks(self, labels: Strings) -> Ints:
        """Return the rank of each value code in the one order that fits all the chunks.

        Raise an error if the chunks contradict each other, or leave two values unordered.
        """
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
