"""This module turns the lines of a shop's export into purchases, with their times and values."""

from collections.abc import Iterator, Sequence
from decimal import MAX_PREC, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pg_assoc.core.baskets.details import value_of_a_list
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.cells import rounded_ids
from pg_assoc.files.common_names import CommonNames
from pg_assoc.files.dates import TimeReader
from pg_assoc.files.numbers import NumberReader
from pg_assoc.frames import arrow
from pg_assoc.frames.reading import Roles
from pg_assoc.frames.tables import Table
from pg_assoc.frames.values import are_all_present

_EXACT = Context(prec=MAX_PREC)
_NUMBERS_REMEMBERED = 2**16
# A stray row may lack its id. More than this share of the items lack theirs by design.
_MOST_WITH_NO_ID = 0.25


class Extras(NamedTuple):
    """The positions of the quantity and item name columns, which are read only from a file.

    If `is_a_price` is true, the value column holds the price of one unit.
    """

    quantity: int | None = None
    name: int | None = None
    is_a_price: bool = False


class _Numbers(NamedTuple):
    """A column of numbers, in which row i has `distinct[indexes[i]]`. An empty cell has None."""

    distinct: list[Decimal | None]
    indexes: Ints


class Purchases(Table):
    """A view of a file's table that keeps only the purchases, and parses their times and values.

    The parsed times and values are two more columns, since the cells that they come from may have
    other uses too. The attribute `roles` holds the positions of those new columns.

    Reading counts the rows that it leaves out in `no_id_or_item` and `returns`. If there is a
    column of names, it also sets `item_names`.
    """

    def __init__(
        self,
        table: Table,
        roles: Roles,
        extras: Extras,
        numbers: NumberReader,
        times: TimeReader | None,
        budget: Budget,
    ) -> None:
        self._table = table
        self._given = roles
        self._extras = extras
        self._number_reader = numbers
        self._time_reader = times
        self._budget = budget
        self._number = lru_cache(_NUMBERS_REMEMBERED)(numbers.read)
        self._time_at, self._value_at = len(table.names), len(table.names) + 1
        self.names = [*table.names, "time", "value"]
        self.kinds, self.is_trimmed = table.kinds, table.is_trimmed
        self.makes_lists = table.makes_lists
        details = dict(roles.details)
        if times:
            details["time_col"] = self._time_at
        if "value_col" in details:
            details["value_col"] = self._value_at
        self.roles = roles._replace(details=details)
        of_ids = dict.fromkeys([*roles.ids, roles.item, roles.customer])
        self._unwarned = [place for place in of_ids if place is not None]
        self.no_id_or_item = self.returns = 0
        self._with_an_item = self._with_both = 0
        self.item_names: dict[str, str] | None = None

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        """Yield batches of the columns at `places`. The first must be the column of items."""
        given, extras = self._given, self._extras
        wanted = [*places, *given.details.values(), extras.quantity, extras.name]
        read = [each for each in dict.fromkeys(wanted) if each is not None and each < self._time_at]
        names = None
        for arrays in self._table.batches(read):
            columns = self._purchases(dict(zip(read, arrays, strict=True)))
            self._warn_of_rounded_ids(columns)
            if self._time_reader:
                place = given.details["time_col"]
                columns[self._time_at] = self._time_reader.read(columns[place], self.names[place])
            if "value_col" in given.details:
                columns[self._value_at] = self._values(columns)
            if extras.name is not None:
                names = names or self._common_names(columns[given.item], columns[extras.name])
                names.add(columns[given.item], columns[extras.name])
            yield [columns[place] for place in places]
        self._number_reader.finish()
        if self._time_reader:
            self._time_reader.finish()
        self._warn_of_missing_ids()
        self.item_names = names.finish() if names else None

    def _purchases(self, columns: dict[int, pa.Array]) -> dict[int, pa.Array]:
        """Drop and count the rows with no id or no item, then those with a quantity of 0 or less.

        The former are dropped before any cell is parsed, since a line of totals or notes may hold
        anything.
        """
        item = self._given.item
        self._with_an_item += len(columns[item]) - columns[item].null_count
        needed = (columns[place] for place in (*self._given.ids, item))
        if (are_whole := are_all_present(needed)) is not None:
            self.no_id_or_item += are_whole.false_count
            columns = _only(columns, are_whole)
        self._with_both += len(columns[item])
        if self._extras.quantity is None:
            return columns
        quantities = self._numbers(columns, self._extras.quantity)
        is_bought = np.array([each is None or each > 0 for each in quantities.distinct], np.bool_)
        are_bought = pa.array(is_bought[quantities.indexes])
        self.returns += are_bought.false_count
        return _only(columns, are_bought) if are_bought.false_count else columns

    def _warn_of_missing_ids(self) -> None:
        """Warn if many rows lack a basket id, as when only each order's first line has the id."""
        lacking = self._with_an_item - self._with_both
        if self._given.ids and lacking > max(_MOST_WITH_NO_ID * self._with_an_item, 2):
            self._budget.warn(
                f"{lacking:,} of the {self._with_an_item:,} rows with an item have no id,"
                " so they are in no basket",
                "If only an order's first line has the id, as with merged cells, fill it down.",
            )

    def _warn_of_rounded_ids(self, columns: dict[int, pa.Array]) -> None:
        """Warn once for each column in which a spreadsheet may have merged different ids."""
        for place in list(self._unwarned):
            if rounded := rounded_ids(columns[place]):
                self._unwarned.remove(place)
                self._budget.warn(
                    f'column "{self.names[place]}" holds {listed(rounded, 2)}, as if a spreadsheet'
                    " had rounded long ids, so that different ones are now the same",
                    "Export the file again with that column as text, or read the workbook itself.",
                )

    def _values(self, columns: dict[int, pa.Array]) -> pa.Array:
        """Return what each row is worth: the number in its value column, or price times quantity.

        The product is exact, since both numbers are decimals.
        """
        if arrow.is_list(columns[self._given.item].type):
            raise value_of_a_list()
        place, quantity = self._given.details["value_col"], self._extras.quantity
        if self._extras.is_a_price and quantity is not None:
            values = _products(self._numbers(columns, place), self._numbers(columns, quantity))
        elif arrow.is_text(columns[place].type):
            values = self._numbers(columns, place)
        else:
            return columns[place]
        texts = [None if each is None else str(each) for each in values.distinct]
        return pa.array(texts, pa.large_string()).take(values.indexes)

    def _numbers(self, columns: dict[int, pa.Array], place: int) -> _Numbers:
        cells, name = arrow.decoded(columns[place]), self.names[place]
        is_text = arrow.is_text(cells.type) or pa.types.is_null(cells.type)
        if not (is_text or _is_a_number(cells.type)):
            raise BadArgument(f'column "{name}" has type {cells.type}', "Name a column of numbers.")
        coded = cells.cast(pa.large_string()).dictionary_encode(null_encoding="encode")
        distinct: list[Decimal | None] = []
        for text in self._budget.each(coded.dictionary.to_pylist()):
            if text is None or (text == "nan" and not is_text):
                distinct.append(None)
            else:
                # A typed number prints with a point, whatever decimal mark the text cells have.
                distinct.append(self._number(text, name) if is_text else _finite(text, name))
        return _Numbers(distinct, coded.indices.to_numpy())

    def _common_names(self, items: pa.Array, names: pa.Array) -> CommonNames:
        if arrow.is_list(items.type):
            raise BadArgument(
                f"{self._budget.option('name_column')} needs a row for each item",
                f"Give a file of names as {self._budget.option('names')}.",
            )
        return CommonNames(items.type, names.type, self._budget)


def _products(prices: _Numbers, quantities: _Numbers) -> _Numbers:
    """Multiply two columns, with one multiplication for each distinct pair of numbers."""
    width = len(quantities.distinct)
    pairs = pa.array(prices.indexes.astype(np.int64) * width + quantities.indexes)
    coded = pairs.dictionary_encode()
    products = []
    for pair in coded.dictionary.to_pylist():
        price, quantity = prices.distinct[pair // width], quantities.distinct[pair % width]
        is_known = price is not None and quantity is not None
        products.append(_EXACT.multiply(price, quantity) if is_known else None)
    return _Numbers(products, coded.indices.to_numpy())


def _finite(text: str, column: str) -> Decimal:
    if not (number := Decimal(text)).is_finite():
        raise BadArgument(f'column "{column}" holds {text}', "Give finite numbers.")
    return number


def _is_a_number(type: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    return any(test(type) for test in tests)


def _only(columns: dict[int, pa.Array], are_kept: pa.Array) -> dict[int, pa.Array]:
    return {place: arrow.only(cells, are_kept) for place, cells in columns.items()}
