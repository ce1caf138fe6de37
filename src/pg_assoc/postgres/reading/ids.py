"""The columns that name a basket: as keys to match rows by, and as the text of an id."""

import re
from collections.abc import Sequence

import numpy as np

from pg_assoc.core.runtime.arrays import Longs, Strings
from pg_assoc.postgres.names import Column, Relation, split_at_commas
from pg_assoc.postgres.reading import equality, labelling
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import BIGINT, FIXED_WIDTHS, INTEGER_WIDTHS, NUMERIC, TEXT

_ROW_NUMBER = "pg_catalog.row_number() OVER ()"


def id_columns(relation: Relation, tid_col: str | None, argument: str = "tid_col") -> list[Column]:
    """`tid_col` is a column, a list of them with commas, or None."""
    listed = re.sub(r"(?s)^\s*\((.*)\)\s*$", r"\1", tid_col or "")
    texts = [] if tid_col is None else split_at_commas(listed)
    return equality.groupable_columns(relation, texts, argument)


def has_one_spelling(column: Column) -> bool:
    """A numeric of a declared scale has only that scale."""
    return column.type.has_one_spelling or (column.type.name == NUMERIC and "(" in column.declared)


class BasketIds:
    """With no columns, the rows are numbered. Keys have the database's encoding, or else UTF-8."""

    def __init__(self, columns: list[Column], session: Session, are_in_utf8: bool = False) -> None:
        self.columns, self._session, self._are_in_utf8 = columns, session, are_in_utf8
        # For each part of a key: the bytes of an integer, or None for text.
        self.widths = [INTEGER_WIDTHS.get(column.type.name) for column in columns] or [8]

    def fields(self, with_ids: bool) -> list[Field]:
        """Their bytes are equal exactly when the ids are. Only those `with_ids` have `labels`."""
        keys = [_key(column, with_ids, self._session) for column in self.columns]
        return keys or [Field(_ROW_NUMBER, BIGINT, has_window=True)]

    def parts(self, keys: Strings, session: Session) -> list[Strings | Longs]:
        """For each column, its integers or its spellings."""
        parts: list[Strings | Longs] = []
        unzipped = keys.unzipped(len(self.widths), session.budget)
        for part, width in zip(unzipped, self.widths, strict=True):
            if width:
                parts.append(part.data.view(f"i{width}").astype(np.int64))
            else:
                parts.append(labelling.from_utf8(part, session) if self._are_in_utf8 else part)
        return parts

    def labels(self, keys: Strings, session: Session) -> Strings:
        """A client may ask in a later session than the one that read."""
        spellings = [
            part if isinstance(part, Strings) else Strings.decimals(part, session.budget)
            for part in self.parts(keys, session)
        ]
        if not self.columns:
            return spellings[0]
        if len(self.columns) == 1:
            labels = labelling.labelled(spellings[0], self.columns[0].type, session)
        else:
            row = self._row_label([f"spelling{n}" for n in range(len(spellings))], session)
            labels = labelling.rewritten(spellings, row, session)
        if labels is not spellings[0]:
            labelling.require_distinct(labels, "tid_col", session)
        return labels

    def label_in_sql(self) -> str:
        """An expression of type text, for a function whose rows stay in the database."""
        keys = [f"({field.expression})" for field in self.fields(with_ids=True)]
        if len(self.columns) > 1:
            is_whole = " AND ".join(f"{c.sql} IS DISTINCT FROM NULL" for c in self.columns)
            return f"CASE WHEN {is_whole} THEN {self._row_label(keys, self._session)} END"
        if self.columns and not (type := self.columns[0].type).has_steady_text:
            return labelling.label(f"{keys[0]}::{type.sql}", type, self._session)
        return f"{keys[0]}::{TEXT}"

    def _row_label(self, spellings: Sequence[str], session: Session) -> str:
        values = (
            labelling.justified(_as_value(spelling, column), column.type)
            for spelling, column in zip(spellings, self.columns, strict=True)
        )
        return session.labelled(f"ROW({', '.join(values)})")


def _as_value(spelling: str, column: Column) -> str:
    """Return a cast of the spelling. Only a declared length or scale changes how it prints."""
    has_modifier = "(" in column.declared and not column.closed_schema
    return f"{spelling}::{column.type.sql}" + (f"::{column.declared}" if has_modifier else "")


def _key(column: Column, with_ids: bool, session: Session) -> Field:
    type = column.type
    if type.name in (INTEGER_WIDTHS if with_ids else FIXED_WIDTHS):
        return Field(column.sql, type.name)
    spelling = labelling.spelling(column.sql, type, session)
    if has_one_spelling(column):
        return Field(spelling, is_costly=not type.is_plain_text, is_raw=True)
    if type.name == NUMERIC and not with_ids:
        return Field(f"pg_catalog.trim_scale({column.sql})", is_costly=True)
    least = f'pg_catalog.min({spelling} COLLATE pg_catalog."C") OVER (PARTITION BY {column.sql})'
    return Field(least, has_window=True, is_raw=True)
