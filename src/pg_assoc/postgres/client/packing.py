"""This module writes SQL that packs many rows into one value for each column, and unpacks those.

A column of fixed width is packed as a binary array. A column of text is joined with zero bytes,
which text cannot contain.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.reading.fields import Field, widest_allowed
from pg_assoc.postgres.session import Row, Session, literal
from pg_assoc.postgres.types import TEXT

BYTES_PER_BATCH = 2**21
_ZERO = "pg_catalog.decode('00', 'hex')"
_ARRAY_HEADER, _LENGTH_BYTES, _UUID_BYTES = 20, 4, 16


class Packer:
    """A packer writes the SQL that packs a scan's rows for the client, and unpacks the result.

    The SQL expects rows whose columns are named f0, f1 and so on, like the keys of `fields`.
    """

    def __init__(self, fields: Sequence[Field], session: Session) -> None:
        self.fields = {f"f{number}": field for number, field in enumerate(fields)}
        self._session = session
        self._server_encoding = session.setting("server_encoding")
        self.widest_allowed = widest_allowed(session)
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

    def as_sent(self, name: str) -> str:
        """Return SQL for the field `name`, in a form that the server sends without re-encoding."""
        field = self.fields[name]
        if field.type != TEXT or self._server_encoding == "UTF8":
            return name
        encoding = self._server_encoding if field.is_raw else "UTF8"
        return f"pg_catalog.convert_to({name}, {literal(encoding)})"

    def aggregates(self, widest: int | None = None, has_nulls: bool = True) -> str:
        """Return the SQL aggregates that count some rows as `read`, and pack each of their fields.

        The aggregates leave out each row with a NULL, and any text wider than `widest` bytes. If
        `has_nulls` is false, every row is packed. The rows then need no counting, and `read` is
        NULL.
        """
        packed = [f"{'pg_catalog.count(*)' if has_nulls else 'NULL::bigint'} AS read"]
        for name, field in self.fields.items():
            tests = dict(self.are_present) if has_nulls else {}
            if widest and not field.width:
                tests[name] = f"pg_catalog.int4le({self.widths[name]}, {widest})"
            kept = f"FILTER (WHERE {' AND '.join(tests.values())})" if tests else ""
            if field.width:
                column = f"pg_catalog.array_send(pg_catalog.array_agg({name}) {kept})"
            else:
                is_text = self._server_encoding == "UTF8"
                value = f"pg_catalog.textsend({name})" if is_text else self.as_sent(name)
                column = f"pg_catalog.string_agg({value}, {_ZERO}) {kept}"
            packed.append(f"{column} AS {name}")
        return ", ".join(packed)

    def unpacked(self, row: Row) -> list[Strings]:
        """Unpack a result row, in which each value packs one column of many rows, into columns.

        Return an empty list if no rows were packed.
        """
        columns = []
        for name, field in self.fields.items():
            if row[name] is None:
                return []
            if field.width:
                elements = memoryview(row[name])[_ARRAY_HEADER:]
                columns.append(fixed_width(elements, field.width, _LENGTH_BYTES))
            else:
                data = np.frombuffer(row[name], np.uint8)
                columns.append(
                    Strings.zero_separated(data, len(data) - int(np.count_nonzero(data)) + 1)
                )
        return columns

    def require_room(self, widest: int | None) -> None:
        """Raise the out-of-memory error if a value of `widest` bytes is wider than is allowed."""
        if widest and widest > self.widest_allowed:
            raise self._session.budget.out_of_memory()


def fixed_width(sent: bytes | memoryview, width: int, gap: int = 0) -> Strings:
    """Unpack binary values of `width` bytes each, skipping `gap` bytes before each value.

    The server sends a number with its highest byte first. The result has this machine's byte order.
    """
    kind = f"V{width}" if width == _UUID_BYTES else f"u{width}"
    layout = np.dtype([("gap", f"V{gap}"), ("value", f">{kind}")])
    return Strings.of_rows(np.frombuffer(sent, layout)["value"].astype(kind))
