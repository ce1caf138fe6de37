"""This module defines how a relation can hold baskets, and reads the usual layout of item rows."""

from collections.abc import Iterable
from typing import Protocol

from pg_assoc.core.baskets.loading import RowBatch
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading import equality
from pg_assoc.postgres.reading.coding import ItemCoder
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.ids import BasketIds, id_columns
from pg_assoc.postgres.types import Type
from pg_assoc.workflows.source import Options


class Layout(Protocol):
    """A layout says how a relation holds its baskets, and turns scanned batches into basket rows.

    `arguments` holds `tid_col` and `item_col` as quoted SQL. `has_a_row_an_item` says that each row
    holds exactly one item.
    """

    item_type: Type
    ids: BasketIds
    arguments: dict[str, str | None]
    has_a_row_an_item: bool

    def fields(self, with_ids: bool) -> list[Field]:
        """Start a new reading of the relation, and return the fields that the scan must read."""

    def batches(self, columns: list[Strings], groups: Ints | None) -> Iterable[RowBatch]:
        """Convert one batch of the scan to basket rows, given its columns and each row's group."""

    def last_batches(self) -> Iterable[RowBatch]:
        """Return the basket rows that were held back until the whole relation had been scanned."""
        return ()

    def spellings(self) -> Strings:
        """Return the text of each distinct item that was read, in order of code.

        The text is in the database's encoding.
        """


class ItemRows(Layout):
    """In this layout, each row of the relation holds one item of a basket, or an array of items."""

    def __init__(self, relation: Relation, options: Options) -> None:
        self._session = session = relation.session
        self._item = item = relation.column(options["item_col"], "item_col")
        self.item_type = item.element or item.type
        self.has_a_row_an_item = not item.element
        equality.require_groupable(item, self.item_type, "item_col", session)
        argument = "sid_col" if "sid_col" in options else "tid_col"
        self.ids = BasketIds(id_columns(relation, options[argument], argument), session)
        if not (self.ids.columns or item.element):
            raise BadArgument(
                f'tid_col is NULL, but item_col "{item.name}" is not an array',
                "Name the column that says which basket a row belongs to.",
            )
        tid_col = ", ".join(column.sql for column in self.ids.columns) or None
        self.arguments = {"tid_col": tid_col, "item_col": item.sql}

    def fields(self, with_ids: bool) -> list[Field]:
        self._coder = ItemCoder(self._item, self._session)
        return [*self.ids.fields(with_ids), self._coder.field]

    def batches(self, columns: list[Strings], groups: Ints | None) -> Iterable[RowBatch]:
        *keys, items = columns
        key = Strings.zipped(keys, self._session.budget)
        pending = self._coder.pending(items)
        return [RowBatch(key, pending.codes, groups, pending=pending)]

    def spellings(self) -> Strings:
        return self._coder.spellings()
