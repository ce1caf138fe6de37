"""This module reads a table of prepared baskets, whose rows each hold a *piece* of many baskets.

The table records the types of the items and ids as extra columns that hold only NULL. The types
therefore survive a view, a rename and a dump. And no type name that a user could forge ever goes
into a query.
"""

from collections.abc import Iterator, Sequence
from itertools import count, takewhile

import numpy as np

from pg_assoc.core.baskets import pieces
from pg_assoc.core.baskets.loading import RowBatch
from pg_assoc.core.baskets.pieces import Piece
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Coder, Ints, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import equality, labelling
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.ids import BasketIds, has_one_spelling
from pg_assoc.postgres.reading.item_rows import Layout
from pg_assoc.postgres.reading.matching import first_equals
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import BYTEA, Type

PIECE, ITEM_TYPE, ID_TYPE = "piece", "piece_item", "piece_tid{}"


def type_names(item_type: Type, ids: Sequence[Column]) -> list[str]:
    """Return the type names of the items and id columns, as a piece of prepared baskets has them.

    A reader compares the names with its columns, to detect a cast since the piece was written. A
    type that is not built in gets an empty name, because a user may rename it.
    """
    names = [item_type.name, *(column.type.name for column in ids)]
    own = [
        name.partition(".")[2].strip('"') if name.startswith("pg_catalog.") else ""
        for name in names
    ]
    return own if ids else [*own, "row number"]


def holds_pieces(relation: Relation) -> bool:
    """Return whether a table or view has the columns of prepared baskets."""
    types = {column.name: column.type.name for column in relation.columns}
    return ITEM_TYPE in types and types.get(PIECE) == BYTEA


class PreparedPieces(Layout):
    """In this layout, each row of the relation holds a piece: many baskets packed into a bytea."""

    has_a_row_an_item = False

    def __init__(self, relation: Relation) -> None:
        self._relation, self._session = relation, relation.session
        columns = {column.name: column for column in relation.columns}
        if not holds_pieces(relation):
            raise BadArgument(
                f"item_col must not be NULL, since {relation.sql} does not hold prepared baskets",
                "Name the column of items. A view of prepared baskets must keep all the columns"
                f' whose names start with "{PIECE}".',
            )
        ids = [columns[n] for n in takewhile(columns.__contains__, map(ID_TYPE.format, count(1)))]
        for column in (columns[ITEM_TYPE], *ids):
            equality.require_groupable(column, column.type, "input_table", self._session)
        self.item_type = columns[ITEM_TYPE].type
        self.ids = BasketIds(ids, self._session, are_in_utf8=True)
        self.arguments = {"tid_col": None, "item_col": None}

    def fields(self, with_ids: bool) -> list[Field]:
        self._coder = Coder(self._session.budget)
        self._waiting = list[tuple[Piece, Ints | None]]()
        self._preparations = set[int]()
        return [Field(f"COALESCE({PIECE}, '')", BYTEA)]

    @property
    def has_several_preparations(self) -> bool:
        """Return whether the baskets read so far were prepared by more than one call."""
        return len(self._preparations) > 1

    def batches(self, columns: list[Strings], groups: Ints | None) -> Iterator[RowBatch]:
        (stored,) = columns
        budget = self._session.budget
        for row in budget.each(range(len(stored))):
            piece = pieces.unpacked(stored.data[slice(*stored.bounds[row : row + 2])].data, budget)
            self._check(piece)
            group = None if groups is None else groups[row : row + 1]
            if all(map(has_one_spelling, self.ids.columns)):
                yield self._rows_of(piece, group)
            else:
                # Another piece may spell the same id differently, so this one waits for the rest.
                self._waiting.append((held(piece, budget), group))

    def last_batches(self) -> Iterator[RowBatch]:
        give_ids_one_spelling([each for each, _ in self._waiting], self.ids.columns, self._session)
        while self._waiting:
            yield self._rows_of(*self._waiting.pop())

    def spellings(self) -> Strings:
        return labelling.from_utf8(self._coder.finish(), self._session)

    def _rows_of(self, piece: Piece, group: Ints | None) -> RowBatch:
        keys = [
            each if isinstance(each, Strings) else Strings.of_rows(each.astype(f"i{width}"))
            for each, width in zip(piece.ids, self.ids.widths, strict=True)
        ]
        return RowBatch(
            Strings.zipped(keys, self._session.budget),
            self._coder.encode(piece.items).take(piece.baskets.items),
            None if group is None else np.repeat(group, len(piece.baskets)),
            piece.baskets.starts,
        )

    def _check(self, piece: Piece) -> None:
        """Raise an error if a piece of prepared baskets has other types than the table's columns.

        Also raise if the baskets have no ids, and an earlier piece was prepared by another call.
        """
        are_texts = [isinstance(each, Strings) for each in piece.ids]
        types = type_names(self.item_type, self.ids.columns)
        if piece.types != types or are_texts != [not width for width in self.ids.widths]:
            raise BadArgument(
                f"a piece in {self._relation.sql} was prepared from other types than its"
                " columns have",
                f'Keep all the columns whose names start with "{PIECE}" as they were written.',
            )
        self._preparations.add(piece.preparation)
        if self.has_several_preparations and not self.ids.columns:
            raise BadArgument(
                f"{self._relation.sql} mixes baskets that were prepared apart with no tid_col",
                "Prepare them in one call, or with a tid_col.",
            )


def held(piece: Piece, budget: Budget) -> Piece:
    """Count a piece of prepared baskets against the memory limit until the call ends.

    Return the same piece.
    """
    ids = sum(len(each.data) * 2 if isinstance(each, Strings) else 0 for each in piece.ids)
    baskets = 8 * len(piece.baskets.items) + 24 * len(piece.baskets) * len(piece.ids)
    budget.charge(len(piece.items.data) + 8 * len(piece.items) + ids + baskets)
    return piece


def give_ids_one_spelling(found: Sequence[Piece], ids: Sequence[Column], session: Session) -> None:
    """Rewrite the basket ids of the pieces `found` in place, so that equal ids have equal bytes.

    Two calls that prepared baskets may have spelled one id differently. Only PostgreSQL can tell
    which spellings are equal.
    """
    if len({piece.preparation for piece in found}) < 2:
        return
    budget = session.budget
    for place, column in enumerate(ids):
        if has_one_spelling(column):
            continue
        coder = Coder(budget)
        codes = [coder.encode(piece.ids[place]) for piece in found]  # type: ignore[arg-type]
        distinct = coder.finish()
        order = distinct.byte_order(budget)
        spellings = labelling.from_utf8(distinct, session)
        least_of = np.empty_like(order)
        least_of[order] = order[first_equals(spellings, order, [], column.type, session)]
        for piece, own in zip(found, codes, strict=True):
            piece.ids[place] = distinct.take(least_of[own], budget)
