"""This module fills in the cells that a shop's export has only on the first line of each order."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.runtime.arrays import Coder, Ints, Longs, Mask, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.reading import Roles
from pg_assoc.frames.tables import Table
from pg_assoc.frames.values import ArrayCoder, are_all_present

_NONE, _SEVERAL = -1, -2


def with_order_cells(table: Table, roles: Roles, budget: Budget) -> Table:
    """Return a view of a table that fills in empty group, customer and time cells of each basket.

    A cell takes its value from the basket's other rows. The groups are filled in first, because the
    same id in two groups names two baskets. The time is filled in only if there is a customer
    column. Without one, an id may name a whole sequence.
    """
    if roles.ids and roles.groups:
        table = _FilledIn(table, roles.ids, (), roles.groups, budget)
    if roles.ids and roles.customer is not None:
        places = [roles.customer]
        if "time_col" in roles.details:
            places.append(roles.details["time_col"])
        table = _FilledIn(table, roles.ids, roles.groups, places, budget)
    return table


class _FilledIn(Table):
    """A view of a table that fills an empty cell from the other rows of its basket, if they agree.

    The columns at `ids` and `groups` name a basket, and those at `filled` are filled in. A basket's
    rows may be anywhere in the file. So the first empty cell starts an extra pass over the table,
    and a file with no empty cell is read only once.
    """

    def __init__(
        self,
        table: Table,
        ids: Sequence[int],
        groups: Sequence[int],
        filled: Sequence[int],
        budget: Budget,
    ) -> None:
        self._table = table
        self._ids = ids
        self._naming = [*ids, *groups]
        self._filled = [place for place in dict.fromkeys(filled) if place not in self._naming]
        self._budget = budget
        self.names, self.kinds = table.names, table.kinds
        self.is_trimmed, self.is_text = table.is_trimmed, table.is_text

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        """Yield batches of the columns at `places`, with empty cells filled in from their baskets.

        `places` must include the columns that identify a basket, and those to be filled in.
        """
        for arrays in self._table.batches(places):
            columns = dict(zip(places, arrays, strict=True))
            has_an_id = _are_whole([columns[place] for place in self._ids])
            for place in self._filled:
                if len(rows := np.flatnonzero(has_an_id & ~_are_whole([columns[place]]))):
                    baskets = [columns[each].take(rows) for each in self._naming]
                    values = self._known.values(place, baskets)
                    columns[place] = _with_cells(columns[place], rows, values)
            yield [columns[place] for place in places]

    @cached_property
    def _known(self) -> "_BasketValues":
        return _BasketValues(self._table, self._naming, self._filled, self._budget)


class _BasketValues:
    """A lookup of the value that a basket's rows agree on, for each of some columns of a table.

    The columns at `naming` identify a basket, and those at `places` have the values.
    """

    def __init__(
        self, table: Table, naming: Sequence[int], places: Sequence[int], budget: Budget
    ) -> None:
        self._budget = budget
        self._baskets = Coder(budget)
        read = [*naming, *places]
        batches = table.batches(read)
        coders = [
            ArrayCoder(empty.type, table.names[place], budget)
            for place, empty in zip(read, next(batches), strict=True)
        ]
        self._of_names, of_values = coders[: len(naming)], coders[len(naming) :]
        self._code_of = {place: np.zeros(0, np.int32) for place in places}
        for arrays in budget.each(batches):
            baskets = self._numbers(arrays[: len(naming)])
            for place, coder, cells in zip(places, of_values, arrays[len(naming) :], strict=True):
                self._add(place, baskets, coder.encode_or_null(cells))
        self._distinct = {
            place: coder.array(coder.finish())
            for place, coder in zip(places, of_values, strict=True)
        }

    def values(self, place: int, baskets: Sequence[pa.Array]) -> pa.Array:
        """Return each basket's value in column `place`, or null if it has none or several."""
        codes = self._code_of[place][self._numbers(baskets)]
        return self._distinct[place].take(pa.array(codes, mask=codes < 0))

    def _numbers(self, baskets: Sequence[pa.Array]) -> Ints:
        named = zip(self._of_names, baskets, strict=True)
        codes = np.column_stack([coder.encode_or_null(cells) for coder, cells in named])
        return self._baskets.encode(Strings.of_rows(codes))

    def _add(self, place: int, baskets: Ints, codes: Ints) -> None:
        code_of = self._code_of[place]
        if len(code_of) < len(self._baskets):
            longer = self._budget.array(2 * len(self._baskets), np.int32)
            longer[: len(code_of)], longer[len(code_of) :] = code_of, _NONE
            code_of = self._code_of[place] = longer
        baskets, codes = baskets[codes != _NONE], codes[codes != _NONE]
        is_first = code_of[baskets] == _NONE
        code_of[baskets[is_first]] = codes[is_first]
        code_of[baskets[code_of[baskets] != codes]] = _SEVERAL


def _are_whole(columns: Sequence[pa.Array]) -> Mask:
    """Return a mask of the rows that have a value in all of these columns."""
    if (present := are_all_present(columns)) is None:
        return np.ones(len(columns[0]), np.bool_)
    are_whole: Mask = present.to_numpy(zero_copy_only=False)
    return are_whole


def _with_cells(cells: pa.Array, rows: Longs, values: pa.Array) -> pa.Array:
    """Return a column with `values` in the place of its cells in `rows`."""
    if values.null_count == len(values):
        return cells
    if pa.types.is_dictionary(cells.type):
        # An ordered category stays encoded, because its dictionary holds its order.
        codes = pc.index_in(values, cells.dictionary, skip_nulls=True).cast(cells.indices.type)
        indexes = _with_cells(cells.indices, rows, codes)
        return pa.DictionaryArray.from_arrays(indexes, cells.dictionary, ordered=cells.type.ordered)
    sources = np.arange(len(cells))
    sources[rows] = len(cells) + np.arange(len(rows))
    return pa.concat_arrays([cells, values.cast(cells.type)]).take(sources)
