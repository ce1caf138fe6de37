"""This module reads the columns that identify a basket, as keys to match rows by and as labels."""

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
    """Return the relation's columns that identify a basket.

    `tid_col` names one column, or several with commas between them and optional parentheses around
    them. None gives an empty list.
    """
    listed = re.sub(r"(?s)^\s*\((.*)\)\s*$", r"\1", tid_col or "")
    texts = [] if tid_col is None else split_at_commas(listed)
    return equality.groupable_columns(relation, texts, argument)


def has_one_spelling(column: Column) -> bool:
    """Return whether equal values of the column always print as the same text.

    That includes a `numeric` with a declared scale, since all its values have that scale.
    """
    return column.type.has_one_spelling or (column.type.name == NUMERIC and "(" in column.declared)


class BasketIds:
    """This class reads the id columns of a relation as basket keys, and turns keys into labels.

    If there are no id columns, the key is the row's number. Text in a key has the database's
    encoding, unless `are_in_utf8` is set.
    """

    def __init__(self, columns: list[Column], session: Session, are_in_utf8: bool = False) -> None:
        self.columns, self._session, self._are_in_utf8 = columns, session, are_in_utf8
        # Each part of a key has a width: the bytes of an integer, or None for text.
        self.widths = [INTEGER_WIDTHS.get(column.type.name) for column in columns] or [8]

    def fields(self, with_ids: bool) -> list[Field]:
        """Return the fields that a scan reads as a basket's key.

        Two keys have equal bytes exactly when the ids are equal. Keys can later be passed to
        `labels` only if they were read `with_ids`.
        """
        keys = [_key(column, with_ids, self._session) for column in self.columns]
        return keys or [Field(_ROW_NUMBER, BIGINT, has_window=True)]

    def parts(self, keys: Strings, session: Session) -> list[Strings | Longs]:
        """Split basket keys into one part for each id column, as either integers or text."""
        parts: list[Strings | Longs] = []
        unzipped = keys.unzipped(len(self.widths), session.budget)
        for part, width in zip(unzipped, self.widths, strict=True):
            if width:
                parts.append(part.data.view(f"i{width}").astype(np.int64))
            else:
                parts.append(labelling.from_utf8(part, session) if self._are_in_utf8 else part)
        return parts

    def labels(self, keys: Strings, session: Session) -> Strings:
        """Return the label of each basket key, which is the id's text in results.

        The session is an argument because a client may ask in a later session than the one that
        read the keys.
        """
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
        """Return SQL for the label of a row's basket id, for results that are made in SQL."""
        keys = [f"({field.expression})" for field in self.fields(with_ids=True)]
        if len(self.columns) > 1:
            is_whole = " AND ".join(f"{c.sql} IS DISTINCT FROM NULL" for c in self.columns)
            return f"CASE WHEN {is_whole} THEN {self._row_label(keys, self._session)} END"
        if self.columns and not (type := self.columns[0].type).has_steady_text:
            return labelling.label(f"{keys[0]}::{type.sql}", type, self._session)
        return f"{keys[0]}::{TEXT}"

    def _row_label(self, spellings: Sequence[str], session: Session) -> str:
        """Return SQL for the label of an id of several columns, which prints as a row value."""
        values = (
            labelling.justified(_as_value(spelling, column), column.type)
            for spelling, column in zip(spellings, self.columns, strict=True)
        )
        return session.labelled(f"ROW({', '.join(values)})")


def _as_value(spelling: str, column: Column) -> str:
    """Return SQL that casts the text expression `spelling` back to a value of the column.

    The declared type is used only if it has a length or a scale, since nothing else in it changes
    how a value prints.
    """
    has_modifier = "(" in column.declared and not column.closed_schema
    return f"{spelling}::{column.type.sql}" + (f"::{column.declared}" if has_modifier else "")


def _key(column: Column, with_ids: bool, session: Session) -> Field:
    """Return a field for an id column, whose bytes are equal exactly when the ids are equal."""
    type = column.type
    if type.name in (INTEGER_WIDTHS if with_ids else FIXED_WIDTHS):
        return Field(column.sql, type.name)
    spelling = labelling.spelling(column.sql, type, session)
    if has_one_spelling(column):
        return Field(spelling, is_costly=not type.is_plain_text, is_raw=True)
    if type.name == NUMERIC and not with_ids:
        return Field(f"pg_catalog.trim_scale({column.sql})", is_costly=True)
    # Equal ids may print differently, so each row takes the least spelling among its equals.
    least = f'pg_catalog.min({spelling} COLLATE pg_catalog."C") OVER (PARTITION BY {column.sql})'
    return Field(least, has_window=True, is_raw=True)
