"""Evaluates a relation once, and yields its rows in batches, each column packed into one value.

A plain table is packed as it is scanned, a range of pages at a time. Anything else goes through a
cursor whose rows are packed a fetch at a time, which costs about half as much again.

Neither pages nor rows say how many bytes a batch will be: values may be compressed, or computed.
So a batch is packed whole only if all its rows are narrow, and is otherwise cut by their widths.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pg_assoc.core.arrays import Bytes, Strings
from pg_assoc.server import spi
from pg_assoc.server.call import Call
from pg_assoc.server.names import Relation
from pg_assoc.server.types import FIXED_WIDTHS, FLOAT, TEXT

_PAGES_PER_BATCH, _FIELDS_PER_BATCH = 256, 16
# PostgreSQL compresses nothing in a row this short, so its pages do bound such a batch.
_NARROW_ON_A_PAGE = 512
_FIRST_FETCH, _LARGEST_FETCH, _BYTES_PER_BATCH = 64, 65536, 2**21
# A value is copied about this often on its way from the table into Python.
_COPIES = 8
_ZERO = "pg_catalog.decode('00', 'hex')"


@dataclass(frozen=True)
class Field:
    """An expression over the relation, read as text or as a type of fixed width.

    A row in which any field is NULL is dropped. A field that is not `row_by_row` has a
    set-returning or window function in it. One that `is_costly` is worked out once for each
    row, and not again for each test. Text comes as UTF-8, unless it `is_raw`: converting it
    could make two values one.
    """

    expression: str
    type: str = TEXT
    row_by_row: bool = True
    is_costly: bool = False
    is_raw: bool = False


class Scan:
    """Making one locks all that the fields read, such as the partitions under a view."""

    def __init__(self, relation: Relation, fields: Sequence[Field], call: Call) -> None:
        self._relation, self._call = relation, call
        self._fields = {f"f{number}": field for number, field in enumerate(fields)}
        self._texts = [name for name, field in self._fields.items() if field.type == TEXT]
        self._is_utf8 = spi.setting("server_encoding") == "UTF8"
        listed = (f"({f.expression})::{f.type} AS {name}" for name, f in self._fields.items())
        self._select = f"SELECT {', '.join(listed)} FROM {relation.sql}"
        plan = "".join(line for row in spi.run(f"EXPLAIN {self._select}") for line in row.values())
        self.rows_read = self.rows_kept = 0
        self._by_pages = (
            relation.kind in "rm"
            and bool(relation.has_plain_pages)
            and not (relation.in_family or relation.has_policy)
            # An extension such as Citus keeps the rows elsewhere.
            and "Custom Scan" not in plan
            and all(field.row_by_row for field in fields)
            # A scan by page range takes no predicate lock.
            and spi.setting("transaction_isolation") != "serializable"
        )

    @property
    def query(self) -> str:
        if not self._by_pages:
            return self._select
        # The size is taken after the snapshot, so it covers every row that the snapshot sees.
        size = f"pg_catalog.pg_relation_size({spi.literal(self._relation.sql)})"
        pages = f"pg_catalog.int8div({size}, {int(spi.setting('block_size'))})"
        step = _PAGES_PER_BATCH // -(-len(self._fields) // _FIELDS_PER_BATCH)
        bound = "pg_catalog.format('(%s,0)', {})::pg_catalog.tid"
        end = bound.format(f"pg_catalog.int8pl(pages.first, {step})")
        rows = f"""(
            {self._select}
            WHERE ctid OPERATOR(pg_catalog.>=) pg_assoc_range.pg_assoc_first
                AND ctid OPERATOR(pg_catalog.<) pg_assoc_range.pg_assoc_end
            {"OFFSET 0" if any(field.is_costly for field in self._fields.values()) else ""}
        ) AS fields"""
        return f"""
            SELECT batch.*
            FROM (
                SELECT {bound.format("pages.first")}, {end}
                FROM pg_catalog.generate_series(0, {pages}, {step}) AS pages (first)
            ) AS pg_assoc_range (pg_assoc_first, pg_assoc_end),
                LATERAL ({self._batches_of(rows, _NARROW_ON_A_PAGE)}) AS batch"""

    def batches(self, cursor: str | None = None) -> Iterator[list[Strings]]:
        """A caller that needs one snapshot for several queries opens `query` itself."""
        cursor = cursor or self._call.open_cursors([self.query])[0]
        runs_users_code = self._relation.kind in "vf" or self._relation.has_policy
        with self._call.under_own_name(runs_users_code):
            for row in self._pages(cursor) if self._by_pages else self._fetches(cursor):
                self._call.check()
                if (row["widest"] or 0) > self._widest_allowed:
                    self._call.charge(_COPIES * row["widest"])  # Which refuses.
                self.rows_read += row["read"]
                if columns := self._unpacked(row):
                    self.rows_kept += len(columns[0])
                    yield columns
        self._call.close_cursor(cursor)

    @property
    def _widest_allowed(self) -> int:
        return min(int(self._call.memory.limit) // _COPIES, 2**30)

    def _pages(self, cursor: str) -> Iterator[spi.Row]:
        while rows := spi.run(f"FETCH 1 FROM {spi.quoted(cursor)}"):
            yield rows[0]

    def _fetches(self, cursor: str) -> Iterator[spi.Row]:
        columns = ", ".join(f"{name} {field.type}" for name, field in self._fields.items())
        size = _FIRST_FETCH
        while True:
            fetch = f"{self._call.schema}._assoc_fetch({spi.literal(cursor)}, {size})"
            batches = self._batches_of("fields", narrow=4 * _BYTES_PER_BATCH // size)
            read = packed = 0
            for row in spi.stream(
                f"WITH fields AS (SELECT * FROM {fetch} AS fetched ({columns})) {batches}"
            ):
                read += row["read"]
                packed += sum(len(row[name] or b"") for name in self._fields)
                yield row
            if read < size:
                return
            size = max(min(8 * size, _LARGEST_FETCH, _BYTES_PER_BATCH // (packed // size + 1)), 1)

    def _batches_of(self, rows: str, narrow: int) -> str:
        """A query for one batch of `rows` or, if any text is wider than `narrow`, for several."""
        if not self._texts:
            return f"SELECT {self._packed(narrow)} FROM {rows}"
        narrow = min(narrow // len(self._texts), self._widest_allowed)
        is_wide = f"pg_catalog.int4gt(pg_assoc_whole.widest, {narrow})"
        width = "0"
        for name in self._texts:
            width = f"pg_catalog.int8pl({width}, COALESCE(pg_catalog.octet_length({name}), 0))"
        return f"""
            SELECT pieces.* FROM (SELECT {self._packed(narrow)} FROM {rows}) AS pg_assoc_whole,
            LATERAL (
                SELECT pg_assoc_whole.* WHERE {is_wide} IS NOT TRUE
                UNION ALL
                SELECT {self._packed(self._widest_allowed)} FROM (
                    SELECT *, pg_catalog.sum({width}) OVER (ROWS UNBOUNDED PRECEDING) AS reached
                    FROM {rows} WHERE {is_wide}
                ) AS measured
                GROUP BY pg_catalog.int8div(reached::pg_catalog.int8, {_BYTES_PER_BATCH})
            ) AS pieces"""

    def _packed(self, widest: int) -> str:
        """Aggregates. They leave out text wider than `widest`, which the column `widest` shows."""
        widths = [f"pg_catalog.octet_length({name})" for name in self._texts]
        packed = [
            "pg_catalog.count(*) AS read",
            f"pg_catalog.max(GREATEST({', '.join(widths)})) AS widest" if widths else "0 AS widest",
        ]
        schema, whole = self._call.schema, " AND ".join(f"{n} IS NOT NULL" for n in self._fields)
        for name, field in self._fields.items():
            fitting = f"{whole} AND pg_catalog.int4le(pg_catalog.octet_length({name}), {widest})"
            if field.type != TEXT:
                column = (
                    f"{schema}._assoc_image(pg_catalog.array_agg({name}) FILTER (WHERE {whole}))"
                )
            elif self._is_utf8 or field.is_raw:
                column = f"{schema}._assoc_pack({name}, {_ZERO}) FILTER (WHERE {fitting})"
            else:
                utf8 = f"pg_catalog.convert_to({name}, 'UTF8')"
                column = f"pg_catalog.string_agg({utf8}, {_ZERO}) FILTER (WHERE {fitting})"
            packed.append(f"{column} AS {name}")
        return ", ".join(packed)

    def _unpacked(self, row: spi.Row) -> list[Strings]:
        """Empty if every row was dropped."""
        columns = []
        for name, field in self._fields.items():
            if row[name] is None:
                return []
            data = np.frombuffer(row[name], np.uint8)
            if field.type == TEXT:
                columns.append(
                    Strings.zero_separated(data, len(data) - int(np.count_nonzero(data)) + 1)
                )
            else:
                width = 8 if field.type == FLOAT else FIXED_WIDTHS[field.type]
                columns.append(Strings.fixed_width(array_elements(data, width), width))
        return columns


def array_elements(image: Bytes, width: int) -> Bytes:
    """Of an array as `_assoc_image` gives it, whose fourth word is its length."""
    return image[-int(image[12:16].view(np.int32)[0]) * width :]
