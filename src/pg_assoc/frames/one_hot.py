"""This module turns a table with a column for each item into one list of items per row."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Mask, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.tables import Table
from pg_assoc.workflows.functions.assoc_one_hot import NO, YES, not_one_hot

_CELLS_PER_BATCH = 2**23
# With at least this many rows, a column in which no number repeats is an id and not a quantity.
_TELLING_ROWS = 20


class OneHot(Table):
    """A view of a one-hot table that adds a last column, which lists the items in each row.

    `columns` holds the positions of the item columns. If `are_named` is false, the user did not
    choose them, so a column that looks like an id is refused.

    Reading sets two attributes. `unfilled_rows` counts the rows in which every item's cell is null.
    `has_said_no` is true once a cell has marked an item as absent, with a value such as 0.
    """

    makes_lists = True

    def __init__(
        self, table: Table, columns: Sequence[int], are_named: bool, budget: Budget
    ) -> None:
        self._table = table
        self._columns = columns
        self._are_named = are_named
        self._options = (
            budget.option("tid"),
            budget.option("columns"),
            f"give {budget.option('attributes')}",
        )
        self.names = [*table.names, "items"]
        self._items = pa.array([table.names[place] for place in columns], pa.string())
        self.kinds, self.is_trimmed = table.kinds, table.is_trimmed
        self.has_said_no = False
        self.unfilled_rows = 0
        if not columns:
            raise BadArgument("there is no column of items", "Give a column for each item.")

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        """Yield batches of the columns at `places`. The first must be the column of item lists."""
        step = max(_CELLS_PER_BATCH // len(self._columns), 1)
        others = len(places) - 1
        is_checked = self._are_named
        for arrays in self._table.batches([*places[1:], *self._columns]):
            if not is_checked and len(arrays[0]):
                self._refuse_an_id(arrays[others:])
                is_checked = True
            # An empty batch is passed on too, because it gives the columns' types.
            for first in range(0, max(len(arrays[0]), 1), step):
                some = [array.slice(first, step) for array in arrays]
                yield [self._lists(some[others:]), *some[:others]]

    def _lists(self, arrays: list[pa.Array]) -> pa.Array:
        if all(array.null_count for array in arrays):
            self.unfilled_rows += reduce(pc.or_, map(pc.is_valid, arrays)).false_count
        held = np.stack(list(map(self._holds, arrays, self._items.to_pylist())), axis=1)
        items = pa.DictionaryArray.from_arrays(np.nonzero(held)[1].astype(np.int32), self._items)
        return pa.ListArray.from_arrays(starts_of(held.sum(axis=1)), items)

    def _holds(self, cells: pa.Array, name: str) -> Mask:
        """Return a mask of the rows that hold an item, given the cells of the item's column."""
        if arrow.is_text(cells.type):
            cells = cells.cast(pa.large_string()).dictionary_encode()
        if pa.types.is_dictionary(cells.type):
            says = pa.array(self._says(cells.dictionary, name)).take(cells.indices)
            return np.asarray(says.fill_null(False))
        return self._says(cells, name)

    def _says(self, values: pa.Array, name: str) -> Mask:
        """Return a mask of the values that mean yes. Refuse any that mean neither yes nor no."""
        type = values.type
        if arrow.is_text(type):
            values = values.cast(pa.large_string())
            yes, no = (
                pc.match_substring_regex(values, each, ignore_case=True) for each in (YES, NO)
            )
            if len(unclear := values.filter(pc.invert(pc.or_(yes, no)))):
                raise not_one_hot(name, f'holds "{unclear[0]}"', *self._options)
        elif pa.types.is_boolean(type) or pa.types.is_null(type):
            yes = values.cast(pa.bool_())
        elif pa.types.is_integer(type) or pa.types.is_floating(type) or pa.types.is_decimal(type):
            yes = pc.greater(values.cast(pa.float64(), safe=False), 0)
        else:
            raise not_one_hot(name, f"has type {type}", *self._options)
        self.has_said_no |= bool(yes.false_count)
        return np.asarray(yes.fill_null(False))

    def _refuse_an_id(self, arrays: list[pa.Array]) -> None:
        for array, name in zip(arrays, self._items.to_pylist(), strict=True):
            values = arrow.decoded(array.slice(0, 1000)).to_pylist()
            if len(values) < 4 or len(set(values)) < len(values):
                continue
            texts = list(map(str, values))
            start = int(texts[0]) if texts[0].isdecimal() else 0
            counts_up = texts == [str(start + row) for row in range(len(texts))]
            if counts_up or (len(texts) >= _TELLING_ROWS and all(map(str.isdecimal, texts))):
                raise BadArgument(
                    f'column "{name}" has another number in each row, like an id',
                    f"Give it as {self._options[0]}, or list the items in {self._options[1]}.",
                )
