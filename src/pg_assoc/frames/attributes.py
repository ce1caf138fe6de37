"""This module turns a table with a column for each attribute into one list of items per row.

A cell becomes an item such as colour=red. A column of numbers or times with many values is cut into
bins of about equal row counts, which gives items such as age=[30,40). The cuts depend on the whole
column, so every cell is first coded and kept in memory. The codes are then mapped to items.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, Longs, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.scales import Scale, are_placeholders, scale_of
from pg_assoc.frames.tables import Table
from pg_assoc.frames.values import ArrayCoder
from pg_assoc.workflows.attributes import FIRST_BIN, LATER_BIN, bin_of, is_cut, prefix_of

_MUST_FIT = "Name fewer columns, since attributes must fit in memory"
# An unbinned column with more distinct values than this gets a notice if most of them occur only
# once, because it is then unlikely to be an attribute.
_MANY_VALUES = 100


class Attributes(Table):
    """A view of a table that adds a last column, which lists each row's attributes as items.

    The items are those that `assoc_items` would make. If the table `bins_from` is given, its values
    decide where the bins are cut.
    """

    makes_lists = True

    def __init__(
        self,
        table: Table,
        columns: Sequence[int],
        bins: int,
        bins_from: Table | None,
        budget: Budget,
    ) -> None:
        self._table = table
        self._columns = columns
        self._budget = budget
        self._bins, self._bins_from = bins, bins_from
        self.names = [*table.names, "items"]
        self.lists_at = len(table.names)
        self.kinds, self.is_trimmed = table.kinds, table.is_trimmed
        if not columns:
            raise BadArgument("there is no column of attributes", "Give a column for each.")

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        """Yield batches of the columns at `places`. The first must be the column of item lists."""
        with self._budget.step("reading", _MUST_FIT):
            attributes, others = _read(self._table, self._columns, places[1:], self._budget)
            items: list[str] = []
            item_of = []
            for attribute, reference in zip(attributes, self._references(attributes), strict=True):
                labels, label_of = attribute.labels(reference, self._bins)
                # The entry added at the end maps a missing value's code, -1, to no item.
                item_of.append(np.append(np.where(label_of < 0, -1, label_of + len(items)), -1))
                items += (prefix_of(attribute.name) + label for label in labels)
        dictionary = pa.array(items, pa.large_string())
        for batch, rest in enumerate(others):
            coded = zip(item_of, attributes, strict=True)
            cells = np.column_stack([item[attribute.codes[batch]] for item, attribute in coded])
            lengths = (cells >= 0).sum(axis=1)
            held = pa.DictionaryArray.from_arrays(cells[cells >= 0].astype(np.int32), dictionary)
            # As in assoc_items, a row with no value makes no basket.
            are_null = pa.array(lengths == 0)
            yield [pa.ListArray.from_arrays(starts_of(lengths), held, mask=are_null), *rest]

    def _references(self, attributes: list["_Attribute"]) -> list["_Attribute"]:
        """Return, for each attribute, the column whose values decide where its bins are cut."""
        if (table := self._bins_from) is None:
            return attributes
        option = self._budget.option("bins_from")
        binned = [each for each in attributes if each.scale]
        if not binned:
            return attributes
        places = [table.place_of(each.name, option) for each in binned]
        found = dict(zip(binned, _read(table, places, [], self._budget)[0], strict=True))
        for own, other in found.items():
            if own.scale and (other.scale is None or other.scale.name != own.scale.name):
                raise BadArgument(
                    f'{option}: column "{own.name}" holds no {own.scale.name} there',
                    "Convert one of the two.",
                )
        return [found.get(each, each) for each in attributes]


class _Attribute:
    """One attribute column, stored as an integer code for each row of each batch.

    A missing value has the code -1.
    """

    def __init__(self, name: str, type: pa.DataType, budget: Budget) -> None:
        self.name, self._budget = name, budget
        self._coder = ArrayCoder(type, name, budget)
        self._is_a_category = pa.types.is_dictionary(type)
        self.codes: list[Ints] = []
        self.scale: Scale | None = None

    def add(self, cells: pa.Array) -> None:
        self.codes.append(self._coder.encode_or_null(cells))

    def finish(self, kind: type | None, is_typed_text: bool) -> None:
        """Count the rows of each distinct value, and set `scale` if the column can be binned."""
        self._distinct = self._coder.finish()
        self._rows: Longs = np.zeros(len(self._distinct), np.int64)
        for codes in self._budget.each(self.codes):
            np.add.at(self._rows, codes[codes >= 0], 1)
        if self._is_a_category and kind is None:
            return
        values = self._coder.array(self._distinct)
        # These codes go on the scale. A placeholder such as NA is left off, as a missing value.
        self._on_scale = np.arange(len(values))
        if is_typed_text and arrow.is_text(values.type):
            self._on_scale = pc.indices_nonzero(pc.invert(are_placeholders(values))).to_numpy()
        self.scale = scale_of(values.take(self._on_scale), kind, is_typed_text)

    def labels(self, reference: "_Attribute", bins: int) -> tuple[list[str], Longs]:
        """Return the labels of the column's items, and the index of each value code's label.

        The values of `reference` decide where the bins are cut. A placeholder such as NA in a
        column of numbers or times has the index -1.
        """
        if self.scale is None:
            self._tell_if_nearly_unique()
            texts = self._coder.labels(self._distinct).texts(self._budget)
            return texts, np.arange(len(texts))
        assert reference.scale
        label_of = np.full(len(self._distinct), -1)
        values = self.scale.values
        cuts = reference.cut_points(bins)
        if cuts is None:
            _, firsts, label_of[self._on_scale] = np.unique(
                values, return_index=True, return_inverse=True
            )
            return list(map(self.scale.label, firsts.tolist())), label_of
        label_of[self._on_scale] = np.searchsorted(reference.scale.values[cuts], values, "right")
        bounds = [*map(reference.scale.label, cuts.tolist()), ""]
        return [FIRST_BIN % bounds[0], *(LATER_BIN % pair for pair in pairwise(bounds))], label_of

    def cut_points(self, bins: int) -> Longs | None:
        """Return the index in `scale.values` of the least value of each bin after the first.

        Return None if the column has too few distinct values to be cut into bins.
        """
        assert self.scale
        distinct, firsts, places = np.unique(
            self.scale.values, return_index=True, return_inverse=True
        )
        if not is_cut(len(distinct), bins):
            return None
        rows = np.bincount(places, self._rows[self._on_scale]).astype(np.int64)
        numbers = bin_of(np.cumsum(rows), rows, rows.sum(), bins)
        cuts: Longs = firsts[1:][np.diff(numbers) > 0]
        return cuts

    def _tell_if_nearly_unique(self) -> None:
        values = len(self._rows)
        option = self._budget.option
        if values > _MANY_VALUES and 2 * np.count_nonzero(self._rows == 1) > values:
            self._budget.tell(
                f'column "{self.name}" has {values:,} values, such as "{self._distinct[0][:40]}",'
                " and is not binned, since they are not all plain numbers or ISO dates."
                f" Convert it, give it as {option('tid')}, or leave it out of {option('columns')}."
            )


def _read(
    table: Table, columns: Sequence[int], others: Sequence[int], budget: Budget
) -> tuple[list[_Attribute], list[list[pa.Array]]]:
    """Read a whole table, and return its coded attributes and the batches of its other columns.

    `columns` holds the positions of the attributes, and `others` those of the columns kept as read.
    """
    attributes: list[_Attribute] = []
    kept = []
    for arrays in budget.each(table.batches([*others, *columns])):
        rest, cells = arrays[: len(others)], arrays[len(others) :]
        if not attributes:
            named = zip(columns, cells, strict=True)
            attributes = [_Attribute(table.names[n], array.type, budget) for n, array in named]
        for attribute, array in zip(attributes, cells, strict=True):
            attribute.add(array)
        budget.charge(sum(array.nbytes for array in rest))
        kept.append(rest)
    for attribute, place in zip(attributes, columns, strict=True):
        attribute.finish(table.kinds.get(place), table.is_text)
    return attributes, kept
