"""Packs the rows of a batch into one value for each column, in SQL, and unpacks that."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.session import Row, Session, literal
from pg_assoc.postgres.types import FIXED_WIDTHS, FLOAT, TEXT

BYTES_PER_BATCH = 2**21
ZERO = "pg_catalog.decode('00', 'hex')"
# A value is copied about this often on its way from the table into Python.
_COPIES = 8


class Field(NamedTuple):
    """An expression over a relation, read as text or as a type of fixed width.

    A row in which any field is NULL is dropped. A field that `is_array` gives a row for each of
    its elements. One that `is_costly` is worked out once for each row, and not again for each
    test. Text comes as UTF-8, unless it `is_raw`: converting it could make two values one.
    """

    expression: str
    type: str = TEXT
    is_array: bool = False
    has_window: bool = False
    is_costly: bool = False
    is_raw: bool = False

    @property
    def width(self) -> int | None:
        return 8 if self.type == FLOAT else FIXED_WIDTHS.get(self.type)


class Packer:
    """Its SQL is over rows whose columns are named as the keys of `fields`."""

    def __init__(self, fields: Sequence[Field], session: Session) -> None:
        self.fields = {f"f{number}": field for number, field in enumerate(fields)}
        self._session, self._server_encoding = session, session.setting("server_encoding")
        self.widest_allowed = min(int(session.budget.memory.limit) // _COPIES, 2**30)
        self.are_present = {name: f"{name} IS NOT NULL" for name in self.fields}
        # PostgreSQL knows a value's width without fetching or decompressing it.
        self.widths = {
            n: f"pg_catalog.octet_length({n})" for n, f in self.fields.items() if not f.width
        }
        self.row_width = reduce(
            "pg_catalog.int8pl({}, COALESCE({}, 0))".format, self.widths.values(), "0"
        )
        listed = ", ".join(self.widths.values())
        greatest = f"GREATEST({listed})" if len(self.widths) > 1 else listed
        self.widest = f"pg_catalog.max({greatest}) AS widest" if listed else "0 AS widest"

    def encoding_of(self, field: Field) -> str:
        return self._server_encoding if field.is_raw else "UTF8"

    def as_bytes(self, name: str) -> str:
        """One row's value of a field: its text, or what `unpacked_array` takes."""
        field = self.fields[name]
        if field.width:
            packed = self._session.packed_array(f"ARRAY[{name}]")
            return f"CASE WHEN {name} IS NOT NULL THEN {packed} END"
        return f"pg_catalog.convert_to({name}, {literal(self.encoding_of(field))})"

    def aggregates(self, widest: int | None = None, has_nulls: bool = True) -> str:
        """`read` and the fields. They leave out any text that is wider than `widest`.

        With no NULLs every row is packed, so the rows need no counting.
        """
        packed = [f"{'pg_catalog.count(*)' if has_nulls else 'NULL::bigint'} AS read"]
        for name, field in self.fields.items():
            tests = dict(self.are_present) if has_nulls else {}
            if widest and not field.width:
                tests[name] = f"pg_catalog.int4le({self.widths[name]}, {widest})"
            kept = f"FILTER (WHERE {' AND '.join(tests.values())})" if tests else ""
            if field.width:
                column = self._session.packed_array(f"pg_catalog.array_agg({name}) {kept}")
            elif self.encoding_of(field) == self._server_encoding:
                column = self._session.packed_text(name, kept)
            else:
                column = (
                    f"pg_catalog.string_agg(pg_catalog.convert_to({name}, 'UTF8'), {ZERO}) {kept}"
                )
            packed.append(f"{column} AS {name}")
        return ", ".join(packed)

    def unpacked(self, row: Row) -> list[Strings]:
        """Empty if every row was dropped."""
        columns = []
        for name, field in self.fields.items():
            if row[name] is None:
                return []
            if field.width:
                data = self._session.unpacked_array(row[name], field.width)
                columns.append(Strings.fixed_width(data, field.width))
            else:
                data = np.frombuffer(row[name], np.uint8)
                columns.append(
                    Strings.zero_separated(data, len(data) - int(np.count_nonzero(data)) + 1)
                )
        return columns

    def batch(self, row: Row) -> tuple[int, list[Strings]]:
        """What a reader yields, from a row that has `widest` and the aggregates."""
        self.require_room(row["widest"])
        columns = self.unpacked(row)
        return row["read"] or (len(columns[0]) if columns else 0), columns

    def require_room(self, widest: int | None) -> None:
        if widest and widest > self.widest_allowed:
            raise self._session.budget.out_of_memory()
