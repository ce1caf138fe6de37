"""Gives codes to the values of an item column, and to the combinations of group columns."""

from collections.abc import Sequence

import numpy as np

from pg_assoc.core.arrays import Coder, Ints, Strings
from pg_assoc.core.loading import ONE_GROUP
from pg_assoc.server import equality, spi
from pg_assoc.server.call import Call
from pg_assoc.server.equality import Spellings
from pg_assoc.server.names import Column, Type
from pg_assoc.server.scan import TEXT, Field

# A group's spellings, and what its result holds on to.
_BYTES_PER_GROUP = 4000


class ValueCoder:
    """Codes values by their spelling. Integers are read as they are, and spelled at the end."""

    def __init__(self, type: Type, call: Call) -> None:
        self._type, self._call, self._coder = type, call, Coder(call)
        self._width = equality.INTEGER_WIDTHS.get(type.name)

    def field(self, expression: str, row_by_row: bool = True) -> Field:
        if self._width:
            return Field(expression, self._type.name, row_by_row)
        return Field(expression, row_by_row=row_by_row)

    def encode(self, values: Strings) -> Ints:
        return self._coder.encode(values)

    def spellings(self) -> Strings:
        """By code. The coder is spent."""
        distinct = self._coder.finish()
        if self._width:
            return Strings.decimals(distinct.data.view(f"i{self._width}"), self._call)
        return distinct


class NullableCoder:
    """As `ValueCoder`, for a column in which NULL is a value too. It reads two fields."""

    def __init__(self, column: Column, call: Call) -> None:
        self._call, self._values = call, ValueCoder(column.type, call)
        value, type = column.sql, self._values.field(column.sql).type
        # Other date styles abbreviate the time zone, and may not read back as the same instant.
        is_iso = spi.setting("DateStyle").startswith("ISO")
        if type == TEXT and not (is_iso or column.type.collate):
            value = f"{call.schema}._assoc_label({value})"
        self.fields = [
            Field(f"COALESCE({value}::{type}, '0')", type),
            Field(f"{column.sql} IS DISTINCT FROM NULL", "pg_catalog.bool"),
        ]

    def encode(self, values: Strings, present: Strings) -> Ints:
        """NULL is code 0."""
        codes: Ints = (self._values.encode(values) + 1) * present.data
        return codes

    def spellings(self) -> list[str | None]:
        distinct = self._values.spellings()
        self._call.charge(4 * len(distinct.data) + 100 * len(distinct))
        return [None, *distinct.texts(self._call)]


class GroupCoder:
    def __init__(self, columns: Sequence[Column], call: Call) -> None:
        self._columns, self._call, self._combinations = columns, call, Coder(call)
        self._coders = [NullableCoder(column, call) for column in columns]
        self.fields = [field for coder in self._coders for field in coder.fields]

    def encode(self, fields: Sequence[Strings]) -> Ints:
        codes = [coder.encode(*fields[2 * n : 2 * n + 2]) for n, coder in enumerate(self._coders)]
        rows = np.column_stack(codes).reshape(-1).view(np.uint8)
        known = len(self._combinations)
        groups = self._combinations.encode(Strings.fixed_width(rows, 4 * len(codes)))
        self._call.charge(_BYTES_PER_GROUP * (len(self._combinations) - known))
        return groups

    def finish(self) -> tuple[Ints, list[Spellings]]:
        """Each code's group, numbered in the columns' own order, and each group's values."""
        if not self._columns:
            return ONE_GROUP, [()]
        codes = self._combinations.finish().data.view(np.int32).reshape(-1, len(self._coders))
        columns = [
            list(map(coder.spellings().__getitem__, codes[:, number].tolist()))
            for number, coder in enumerate(self._coders)
        ]
        rows = list(zip(*columns, strict=True))
        groups = equality.ranks(self._columns, rows)
        values: dict[int, Spellings] = {}
        for group, row in self._call.each(zip(groups, rows, strict=True)):
            # Rows of one group have their NULLs in the same places, so they can be compared.
            values[group] = min(values.get(group, row), row)
        return np.array(groups, np.int32), [values[group] for group in range(len(values))]
