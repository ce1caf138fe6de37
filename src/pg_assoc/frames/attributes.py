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

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import Ints, Longs, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.frames.scales import Scale, are_numbers, are_placeholders, scale_of
from pg_assoc.frames.tables import Table, folded
from pg_assoc.frames.values import ArrayCoder
from pg_assoc.workflows.attributes import FIRST_BIN, LATER_BIN, bin_of, is_cut, prefix_of

_MUST_FIT = "Name fewer columns, since attributes must fit in memory"
# An unbinned column with more distinct values than this gets a notice if most of them occur only
# once, because it is then unlikely to be an attribute.
_MANY_VALUES = 100
# With so many distinct numbers for each other text, a column was probably meant to be numeric.
_NUMBERS_PER_STRAY = 10
# This finds the likes of 12,50, 1,299.00, 31/01/2025 and 31 Jan 2025.
_LOCAL_NUMBER_OR_DATE = r"[0-9]([,/]|\.[0-9]+\.|[ -][A-Za-z]{3,9}[ -]|, )[0-9]"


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
                items += (prefix_of(reference.name) + label for label in labels)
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
        present = set(map(folded, table.names))
        known = [each for each in attributes if each.scale or folded(each.name) in present]
        if not known:
            return attributes
        places = [table.place_of(each.name, option) for each in known]
        found = dict(zip(known, _read(table, places, [], self._budget)[0], strict=True))
        for own, reference in found.items():
            own.take_after(reference, self._table.is_text, option)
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
        """Count the rows of each distinct value of the column, once all its batches are read.

        If the values can be cut into bins, as numbers and times can, set `scale` to their sortable
        form.
        """
        self._distinct = self._coder.finish()
        self._rows: Longs = np.zeros(len(self._distinct), np.int64)
        for codes in self._budget.each(self.codes):
            np.add.at(self._rows, codes[codes >= 0], 1)
        if not (self._is_a_category and kind is None):
            self._put_on_a_scale(kind, is_typed_text)

    def take_after(self, reference: "_Attribute", is_typed_text: bool, option: str) -> None:
        """Read this column as the same kind of value as `reference`, or raise if it is not."""
        if reference.scale is None:
            if self.scale and len(self._distinct) and not is_typed_text:
                raise BadArgument(
                    f'{option}: column "{self.name}" holds no {self.scale.name} there',
                    "Convert one of the two.",
                )
            self.scale = None
            return
        if self.scale is None:
            self._put_on_a_scale(None, is_typed_text=True)
        if not len(self._on_scale):
            self.scale = reference.scale._replace(values=reference.scale.values[:0])
        if self.scale is None or self.scale.name != reference.scale.name:
            strays = self._texts_that_are_no_numbers() if reference.scale.name == "number" else []
            raise BadArgument(
                f'{option}: column "{self.name}" holds a {reference.scale.name} there, but'
                f" {listed(strays, 3) or 'other values'} here",
                "Convert one of the two, or leave such cells empty.",
            )

    def _put_on_a_scale(self, kind: type | None, is_typed_text: bool) -> None:
        values = self._coder.array(self._distinct)
        # These codes go on the scale. A placeholder such as NA is left off, as a missing value.
        self._on_scale = np.arange(len(values))
        if is_typed_text and arrow.is_text(values.type):
            self._on_scale = pc.indices_nonzero(pc.invert(are_placeholders(values))).to_numpy()
        self.scale = scale_of(values.take(self._on_scale), kind, is_typed_text)

    def _texts_that_are_no_numbers(self) -> list[str]:
        texts = arrow.texts(self._coder.labels(self._distinct))
        is_sound = pc.or_(are_numbers(texts), are_placeholders(texts))
        return list(texts.filter(pc.invert(is_sound)).to_pylist())

    def labels(self, reference: "_Attribute", bins: int) -> tuple[list[str], Longs]:
        """Return the labels of the column's items, and the index of each value code's label.

        The values of `reference` decide where the bins are cut. A placeholder such as NA in a
        column of numbers or times has the index -1.
        """
        if self.scale is None:
            if reference is self:
                self._tell_if_bins_were_meant()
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
        """Return where the column's bins are cut, as indexes into its distinct values.

        Each is the index in `scale.values` of the least value of a bin after the first. Return None
        if the column has too few distinct values to be cut into bins.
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

    def _tell_if_bins_were_meant(self) -> None:
        """Tell the caller of an unbinned column that looks like numbers or dates, or like ids."""
        values = len(self._rows)
        option = self._budget.option
        strays = self._texts_that_are_no_numbers()
        if strays and len(strays) * _NUMBERS_PER_STRAY <= values and not self._is_a_category:
            self._budget.tell(
                f'column "{self.name}" is not binned, since it holds {listed(strays, 3)} among its'
                " numbers. If those are missing values, leave their cells empty."
            )
        elif self._is_nearly_unique() or self._has_local_numbers_or_dates():
            self._budget.tell(
                f'column "{self.name}" has {values:,} values, such as "{self._distinct[0][:40]}",'
                " and is not binned, since they are not all plain numbers or ISO dates."
                f" Convert it, give it as {option('tid')}, or leave it out of {option('columns')}."
            )

    def _is_nearly_unique(self) -> bool:
        values = len(self._rows)
        return bool(values > _MANY_VALUES and 2 * np.count_nonzero(self._rows == 1) > values)

    def _has_local_numbers_or_dates(self) -> bool:
        texts = arrow.texts(self._coder.labels(self._distinct))
        alike = pc.match_substring_regex(texts, _LOCAL_NUMBER_OR_DATE).true_count
        return bool(alike >= _NUMBERS_PER_STRAY and not self._is_a_category)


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
