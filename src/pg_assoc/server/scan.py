"""Evaluates a relation once, and yields its rows in batches, each column packed into one value.

A plain table is packed as it is scanned, a range of pages at a time. Anything else goes through a
cursor whose rows are packed a fetch at a time, which costs about half as much again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pg_assoc.core.arrays import Strings
from pg_assoc.server import spi
from pg_assoc.server.call import Call
from pg_assoc.server.equality import FIXED_WIDTHS
from pg_assoc.server.names import Relation

TEXT, FLOAT = "pg_catalog.text", "pg_catalog.float8"
_PAGES_PER_BATCH = 256
_FIRST_FETCH, _LARGEST_FETCH, _BYTES_PER_FETCH = 64, 65536, 2**21
_ZERO = "pg_catalog.decode('00', 'hex')"


@dataclass(frozen=True)
class Field:
    """An expression over the relation, read as UTF-8 text or as a type of fixed width.

    A row in which any field is NULL is dropped. A field that is not `row_by_row` has a
    set-returning or window function in it. One that `is_costly` is worked out once for each
    row, and not again for each test for NULL.
    """

    expression: str
    type: str = TEXT
    row_by_row: bool = True
    is_costly: bool = False


class Scan:
    def __init__(self, relation: Relation, fields: Sequence[Field], call: Call) -> None:
        self._relation, self._fields, self._call = relation, fields, call
        self.rows_read = self.rows_kept = 0
        self._by_pages = (
            relation.kind in "rm"
            and bool(relation.has_plain_pages)
            and not (relation.in_family or relation.has_policy)
            and all(field.row_by_row for field in fields)
            # A scan by page range takes no predicate lock.
            and spi.setting("transaction_isolation") != "serializable"
        )
        self._names = [f"f{number}" for number in range(len(fields))]

    @property
    def query(self) -> str:
        listed = ", ".join(
            f"({field.expression})::{field.type} AS {name}"
            for field, name in zip(self._fields, self._names, strict=True)
        )
        if not self._by_pages:
            return f"SELECT {listed} FROM {self._relation.sql}"
        # The size is taken after the snapshot, so it covers every row that the snapshot sees.
        size = f"pg_catalog.pg_relation_size({self._relation.oid})"
        pages = f"pg_catalog.int8div({size}, {int(spi.setting('block_size'))})"
        bound = "pg_catalog.format('(%s,0)', {})::pg_catalog.tid"
        end = bound.format(f"pg_catalog.int8pl(pages.first, {_PAGES_PER_BATCH})")
        return f"""
            SELECT batch.*
            FROM (
                SELECT {bound.format("pages.first")}, {end}
                FROM pg_catalog.generate_series(0, {pages}, {_PAGES_PER_BATCH}) AS pages (first)
            ) AS pg_assoc_range (pg_assoc_first, pg_assoc_end), LATERAL (
                SELECT {self._packed()} FROM (
                    SELECT {listed} FROM ONLY {self._relation.sql}
                    WHERE ctid OPERATOR(pg_catalog.>=) pg_assoc_range.pg_assoc_first
                        AND ctid OPERATOR(pg_catalog.<) pg_assoc_range.pg_assoc_end
                    {"OFFSET 0" if any(field.is_costly for field in self._fields) else ""}
                ) AS fields
            ) AS batch"""

    def batches(self, cursor: str | None = None) -> Iterator[list[Strings]]:
        """A caller that needs one snapshot for several queries opens `query` itself."""
        cursor = cursor or self._call.open_cursors([self.query])[0]
        runs_users_code = self._relation.kind in "vf" or self._relation.has_policy
        with self._call.under_own_name(runs_users_code):
            for row in self._pages(cursor) if self._by_pages else self._fetches(cursor):
                self._call.check()
                self.rows_read += row["read"]
                self.rows_kept += row["kept"]
                if row["kept"]:
                    yield self._unpacked(row)
        self._call.close_cursor(cursor)
        dropped = self.rows_read - self.rows_kept
        self._call.note(f"read {self.rows_read} rows, and dropped {dropped} with a NULL")

    def _pages(self, cursor: str) -> Iterator[spi.Row]:
        while rows := spi.run(f"FETCH 1 FROM {spi.quoted(cursor)}"):
            yield rows[0]

    def _fetches(self, cursor: str) -> Iterator[spi.Row]:
        columns = ", ".join(f"{n} {f.type}" for n, f in zip(self._names, self._fields, strict=True))
        size = _FIRST_FETCH
        while True:
            fetch = f"{self._call.schema}._assoc_fetch({spi.literal(cursor)}, {size})"
            row = spi.run(f"SELECT {self._packed()} FROM {fetch} AS fields ({columns})")[0]
            yield row
            if row["read"] < size:
                return
            width = sum(len(row[name] or b"") for name in self._names) // size + 1
            size = max(min(8 * size, _LARGEST_FETCH, _BYTES_PER_FETCH // width), 1)

    def _packed(self) -> str:
        whole = f"FILTER (WHERE {' AND '.join(f'{name} IS NOT NULL' for name in self._names)})"
        schema, is_utf8 = self._call.schema, spi.setting("server_encoding") == "UTF8"
        packed = ["pg_catalog.count(*) AS read", f"pg_catalog.count(*) {whole} AS kept"]
        for name, field in zip(self._names, self._fields, strict=True):
            if field.type != TEXT:
                column = f"{schema}._assoc_image(pg_catalog.array_agg({name}) {whole})"
            elif is_utf8:
                column = f"{schema}._assoc_pack({name}, {_ZERO}) {whole}"
            else:
                utf8 = f"pg_catalog.convert_to({name}, 'UTF8')"
                column = f"pg_catalog.string_agg({utf8}, {_ZERO}) {whole}"
            packed.append(f"{column} AS {name}")
        return ", ".join(packed)

    def _unpacked(self, row: spi.Row) -> list[Strings]:
        columns = []
        for name, field in zip(self._names, self._fields, strict=True):
            data = np.frombuffer(row[name], np.uint8)
            if field.type == TEXT:
                columns.append(Strings.zero_separated(data, row["kept"]))
            else:
                width = 8 if field.type == FLOAT else FIXED_WIDTHS[field.type]
                columns.append(Strings.fixed_width(data[-row["kept"] * width :], width))
        return columns
