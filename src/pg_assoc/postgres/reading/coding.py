"""This module gives integer codes to the values of a column, and to combinations of group values.

Values are told apart by their *spelling*, which is their text as this connection prints it.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets.loading import NO_ITEM, ONE_GROUP
from pg_assoc.core.runtime._dictionary import PendingCodes
from pg_assoc.core.runtime.arrays import Coder, Ints, Strings
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.reading import equality, labelling
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import BIGINT, BOOLEAN, FIXED_WIDTHS, INTEGER_WIDTHS, TEXT, Type
from pg_assoc.workflows.source import BYTES_PER_GROUP, Group


class ValueCoder:
    """A value coder gives an integer code to each distinct value of a column, by the value's text.

    Integers are read in binary, and only the distinct ones are turned into text at the end.
    """

    def __init__(self, type: Type, session: Session) -> None:
        self._type, self._session = type, session
        self._coder = Coder(session.budget)
        self._width = INTEGER_WIDTHS.get(type.name)
        self._read_as = type.name if self._width else TEXT

    def spellings(self) -> Strings:
        """Return the text of each distinct value, in order of code and in the database's encoding.

        The coder cannot be used afterwards.
        """
        if self._width:
            return Strings.decimals(self.integers(), self._session.budget)
        return self._coder.finish()

    def integers(self) -> NDArray[Any]:
        """Return the distinct values in order of code, for a column that was read as integers.

        The coder cannot be used afterwards.
        """
        return self._coder.finish().data.view(f"i{self._width}")

    def _spelled(self, value: str) -> str:
        """Return SQL that reads the expression `value`: an integer as it is, and others as text."""
        return value if self._width else labelling.spelling(value, self._type, self._session)

    def _field(self, expression: str, is_array: bool = False) -> Field:
        is_costly = not (self._width or self._type.is_plain_text)
        return Field(expression, self._read_as, is_array, is_costly=is_costly, is_raw=True)


class ItemCoder(ValueCoder):
    """An item coder gives a code to each distinct item in a column of items or of arrays of items.

    `field` is what the scan must read. An array gives a row for each element. An empty array gives
    one row, whose code is NO_ITEM.
    """

    def __init__(self, column: Column, session: Session) -> None:
        super().__init__(column.element or column.type, session)
        self._marks_empty = column.element is not None
        if not column.element:
            self.field = self._field(self._spelled(column.sql))
            return
        # A random value marks an empty array, because a flag beside each row would make reading 50%
        # slower. The mark is coded before any item. As a number, it is too large for every integer
        # type but bigint.
        mark = str(int.from_bytes(os.urandom(16)))
        if self._width:
            self._width, self._read_as = 8, BIGINT
            mark = f"1{mark[-18:]}"
        self._coder.encode(
            Strings.of_bytes([np.int64(mark).tobytes() if self._width else mark.encode()])
        )
        elements = f"{column.sql}::{self._read_as}[]"
        one = self._spelled("element")
        if one not in ("element", f"element::{TEXT}"):
            each = f"(SELECT pg_catalog.unnest({column.sql})) AS elements (element)"
            elements = f"ARRAY(SELECT {one} FROM {each})"
        is_empty = f"pg_catalog.int4eq(pg_catalog.cardinality({column.sql}), 0)"
        self.field = self._field(
            f"CASE WHEN {is_empty} THEN '{{{mark}}}' ELSE {elements} END", is_array=True
        )

    def pending(self, values: Strings) -> PendingCodes:
        """Return the job of coding a batch of items, for a kernel to carry out later."""
        return self._coder.pending(values, first_code=NO_ITEM if self._marks_empty else 0)

    def spellings(self) -> Strings:
        spellings = super().spellings()
        first_item = 1 if self._marks_empty else 0
        return replace(spellings, bounds=spellings.bounds[first_item:])


class NullableCoder(ValueCoder):
    """This coder gives codes to the values of a column in which NULL is a value too, with code 0.

    A scan drops any row with a NULL field. So the coder reads two `fields`: the value with a
    stand-in for NULL, and a flag that says whether the value is present.
    """

    def __init__(
        self,
        column: Column,
        session: Session,
        expression: str = "",
        type: Type | None = None,
        as_integers: bool = False,
    ) -> None:
        """Prepare to code the values of `column`, or of an `expression` of some `type` over it.

        `as_integers` reads a date or a time as the integer that PostgreSQL stores. The values are
        then available from `integers`, but not as text.
        """
        super().__init__(type or column.type, session)
        self._name = column.name
        anything = "0"
        if as_integers:
            self._width, self._read_as = FIXED_WIDTHS[column.type.name], column.type.name
            anything = "2000-01-01 00:00"
        value = f"{self._spelled(expression or column.sql)}::{self._read_as}"
        field = self._field(f"COALESCE({value}, '{anything}')")
        self.fields = [
            field._replace(is_costly=True) if expression else field,
            Field(f"{column.sql} IS DISTINCT FROM NULL", BOOLEAN),
        ]

    def encode(self, values: Strings, present: Strings) -> Ints:
        if present.data.all():
            return self._coder.encode(values) + np.int32(1)
        rows = np.flatnonzero(present.data).astype(np.int32)
        codes = np.zeros(len(values), np.int32)
        codes[rows] = self._coder.encode(values.take(rows, self._session.budget)) + 1
        return codes

    def texts(self, spellings: Strings) -> list[str | None]:
        """Decode the coder's spellings into a list that is indexed by code, with None at code 0."""
        decoded = labelling.in_utf8(spellings, self._session)
        if decoded is not spellings:
            labelling.require_distinct(decoded, f'column "{self._name}"', self._session)
        self._session.budget.charge(4 * len(decoded.data) + 100 * len(decoded))
        return [None, *decoded.texts(self._session.budget)]


class GroupCoder:
    """A group coder gives a code to each distinct combination of values in the group columns."""

    def __init__(self, columns: Sequence[Column], session: Session) -> None:
        self._columns, self._session = columns, session
        self._combinations = Coder(session.budget)
        self._coders = [NullableCoder(column, session) for column in columns]
        self.fields = [field for coder in self._coders for field in coder.fields]

    def encode(self, fields: Sequence[Strings]) -> Ints:
        codes = [coder.encode(*fields[2 * n : 2 * n + 2]) for n, coder in enumerate(self._coders)]
        known = len(self._combinations)
        groups = self._combinations.encode(Strings.of_rows(np.column_stack(codes)))
        self._session.budget.charge(BYTES_PER_GROUP * (len(self._combinations) - known))
        return groups

    def finish(self) -> tuple[Ints, list[Group]]:
        """Return the group number of each code, and the column values of each group.

        Groups are numbered in the order in which PostgreSQL sorts the columns. Codes whose values
        are equal, though spelled differently, share a group.
        """
        if not self._columns:
            return ONE_GROUP, [()]
        codes = self._combinations.finish().data.view(np.int32).reshape(-1, len(self._coders))
        columns = [
            list(map(coder.texts(coder.spellings()).__getitem__, codes[:, number].tolist()))
            for number, coder in enumerate(self._coders)
        ]
        rows = list(zip(*columns, strict=True))
        groups = equality.ranks(self._columns, rows, self._session)
        values: dict[int, Group] = {}
        for group, row in self._session.budget.each(zip(groups, rows, strict=True)):
            # Rows of one group have their NULLs in the same places, so they can be compared.
            values[group] = min(values.get(group, row), row)
        return np.array(groups, np.int32), [values[group] for group in range(len(values))]
