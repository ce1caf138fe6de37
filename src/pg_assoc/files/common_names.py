"""This module names each item by the text that it most often has in another column of its rows."""

import numpy as np
import pyarrow as pa

from pg_assoc.core.runtime.arrays import Coder, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.values import ArrayCoder


class CommonNames:
    """A tally of how often each item appears with each name in a table's column of names.

    `item_type` and `name_type` are the Arrow types of the item column and the name column.
    """

    def __init__(self, item_type: pa.DataType, name_type: pa.DataType, budget: Budget) -> None:
        self._budget = budget
        self._items = ArrayCoder(item_type, "item", budget)
        self._names = ArrayCoder(name_type, "name_column", budget)
        self._pairs = Coder(budget)
        self._counts = np.zeros(0, np.int64)

    def add(self, items: pa.Array, names: pa.Array) -> None:
        """Add the (item, name) pairs of a batch of rows to the tally. No item may be null."""
        codes = np.column_stack([self._items.encode(items), self._names.encode_or_null(names)])
        pairs = self._pairs.encode(Strings.of_rows(codes))
        counts = np.bincount(pairs, minlength=len(self._counts))
        counts[: len(self._counts)] += self._counts
        self._counts = counts

    def finish(self) -> dict[str, str]:
        """Map each item's label to its most common name. A tie goes to the first in byte order."""
        items, names = (
            coder.labels(coder.finish()).texts(self._budget) for coder in (self._items, self._names)
        )
        pairs = self._pairs.finish().data.view(np.int32).reshape(-1, 2).tolist()
        best_first = sorted(
            (-count, names[name], items[item])
            for (item, name), count in zip(pairs, self._counts.tolist(), strict=True)
            if name >= 0
        )
        return {item: name for _, name, item in reversed(best_first)}
