"""Evaluates a relation once, and yields its rows in batches, each column packed into one value.

A plain table is packed as it is scanned, a range of pages at a time. Anything else goes through a
cursor whose rows are packed a fetch at a time, which costs about half as much again.

Neither pages nor rows say how many bytes a batch will be: values may be compressed, or computed.
So a range of pages that has a wide row is read again, and cut by width. A fetch sets them aside.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from pg_assoc.core.arrays import Bytes, Strings
from pg_assoc.server import spi
from pg_assoc.server.call import Call
from pg_assoc.server.names import Relation
from pg_assoc.server.types import FIXED_WIDTHS, FLOAT, TEXT
from pg_assoc.server.wide_rows import WideRows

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
        return None if self.type == TEXT else 8 if self.type == FLOAT else FIXED_WIDTHS[self.type]


class Scan:
    """Making one locks all that the fields read, such as the partitions under a view.

    Unless it `counts_dropped`, which takes a tenth longer, `rows_read` may leave out dropped rows.
    """

    def __init__(
        self, relation: Relation, fields: Sequence[Field], call: Call, counts_dropped: bool = True
    ) -> None:
        self._relation, self._call = relation, call
        self._fields = {f"f{number}": field for number, field in enumerate(fields)}
        self._texts = [name for name, field in self._fields.items() if field.type == TEXT]
        self._server_encoding = spi.setting("server_encoding")
        self._select = self._fields_of(relation)
        if relation.kind == "v":
            spi.run(f"{self._select} LIMIT 0")
        self.rows_read = self.rows_kept = 0
        self._by_pages = (
            relation.kind in "rm"
            and bool(relation.has_plain_pages)
            and not (relation.in_family or relation.has_policy)
            and not any(field.is_array or field.has_window for field in fields)
            # A scan by page range takes no predicate lock.
            and spi.setting("transaction_isolation") != "serializable"
        )
        self._drops_early = self._by_pages and not counts_dropped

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
        kept = " AND ".join(self._are_present.values()) if self._drops_early else "true"
        rows = f"""(
            {self._select}
            WHERE ctid OPERATOR(pg_catalog.>=) pg_assoc_range.pg_assoc_first
                AND ctid OPERATOR(pg_catalog.<) pg_assoc_range.pg_assoc_end
            {"OFFSET 0" if any(field.is_costly for field in self._fields.values()) else ""}
        ) AS fields WHERE {kept}"""
        return f"""
            SELECT batch.*
            FROM (
                SELECT {bound.format("pages.first")}, {end}
                FROM pg_catalog.generate_series(0, {pages}, {step}) AS pages (first)
            ) AS pg_assoc_range (pg_assoc_first, pg_assoc_end),
                LATERAL ({self._batches_of(rows)}) AS batch"""

    def batches(self, cursor: str | None = None) -> Iterator[list[Strings]]:
        """A caller that needs one snapshot for several queries opens `query` itself."""
        cursor = cursor or self._call.open_cursors([self.query])[0]
        runs_users_code = self._relation.kind in "vf" or self._relation.has_policy
        with self._call.under_own_name(runs_users_code):
            for columns in self._pages(cursor) if self._by_pages else self._fetches(cursor):
                self._call.check()
                if columns:
                    self.rows_kept += len(columns[0])
                    yield columns
        self._call.close_cursor(cursor)

    def _fields_of(self, relation: Relation) -> str:
        fields = self._fields.items()
        listed = (f"({f.expression})::{f.type}{'[]' * f.is_array} AS {name}" for name, f in fields)
        select = f"SELECT {', '.join(listed)} FROM {relation.sql}"
        if not any(field.is_array for _, field in fields):
            return select
        # In one query, Citus would unnest before it numbers the rows.
        unnested = (
            f"pg_catalog.unnest({name}) AS {name}" if f.is_array else name for name, f in fields
        )
        return f"SELECT {', '.join(unnested)} FROM ({select}) AS arrays"

    @property
    def _widest_allowed(self) -> int:
        return min(int(self._call.memory.limit) // _COPIES, 2**30)

    def _require_room(self, widest: int) -> None:
        if widest > self._widest_allowed:
            raise self._call.out_of_memory()

    def _pages(self, cursor: str) -> Iterator[list[Strings]]:
        while rows := spi.run(f"FETCH 1 FROM {spi.quoted(cursor)}"):
            self._require_room(rows[0]["widest"] or 0)
            self.rows_read += rows[0]["read"]
            yield self._unpacked(rows[0])

    def _batches_of(self, rows: str) -> str:
        """A query for one batch of `rows` or, if any of them is wide, for several."""
        if not self._texts:
            return f"SELECT 0 AS widest, {self._packed()} FROM {rows}"
        widest = f"pg_catalog.max(GREATEST({', '.join(self._widths)})) AS widest"
        narrow = _NARROW_ON_A_PAGE // len(self._texts)
        is_wide = f"pg_catalog.int4gt(pg_assoc_whole.widest, {narrow})"
        return f"""
            SELECT pieces.*
            FROM (SELECT {widest}, {self._packed(narrow)} FROM {rows}) AS pg_assoc_whole, LATERAL (
                SELECT pg_assoc_whole.* WHERE {is_wide} IS NOT TRUE
                UNION ALL
                SELECT {widest}, {self._packed(self._widest_allowed)} FROM (
                    SELECT *, pg_catalog.sum({self._width}) OVER (ROWS UNBOUNDED PRECEDING) AS size
                    FROM {rows} AND {is_wide}
                ) AS measured
                GROUP BY pg_catalog.int8div(size::pg_catalog.int8, {_BYTES_PER_BATCH})
            ) AS pieces"""

    def _fetches(self, cursor: str) -> Iterator[list[Strings]]:
        columns = ", ".join(f"{name} {field.type}" for name, field in self._fields.items())
        size = _FIRST_FETCH
        while True:
            wide = WideRows([field.width for field in self._fields.values()], self._call)
            with wide.listening():
                (row,) = spi.run(f"""
                    SELECT {self._packed()}
                    FROM {self._call.schema}._assoc_fetch({spi.literal(cursor)}, {size})
                        AS fields ({columns})
                    WHERE {self._is_narrow_or_set_aside(4 * _BYTES_PER_BATCH // size)}""")
            self._require_room(wide.widest)
            self.rows_read += row["read"] + wide.count
            yield self._unpacked(row)
            yield from wide.batches()
            if row["read"] + wide.count < size:
                return
            width = (wide.size + sum(len(row[name] or b"") for name in self._fields)) // size + 1
            size = max(min(8 * size, _LARGEST_FETCH, _BYTES_PER_BATCH // width), 1)

    def _is_narrow_or_set_aside(self, narrow: int) -> str:
        if not self._texts:
            return "true"
        schema, narrow = self._call.schema, min(narrow // len(self._texts), self._widest_allowed)
        values = ", ".join(
            f"CASE WHEN {name} IS NOT NULL THEN {schema}._assoc_image(ARRAY[{name}]) END"
            if field.width
            else f"pg_catalog.convert_to({name}, {self._encoding(field)})"
            for name, field in self._fields.items()
        )
        tests = " AND ".join(f"pg_catalog.int4le({width}, {narrow})" for width in self._widths)
        fits = f"pg_catalog.int8le({self._width}, {self._widest_allowed})"
        set_aside = (
            f"{schema}._assoc_set_aside({self._width}, CASE WHEN {fits} THEN ARRAY[{values}] END)"
        )
        return f"CASE WHEN {tests} THEN true ELSE {set_aside} END"

    @property
    def _are_present(self) -> dict[str, str]:
        return {name: f"{name} IS NOT NULL" for name in self._fields}

    @property
    def _widths(self) -> list[str]:
        """PostgreSQL knows a value's width without fetching or decompressing it."""
        return [f"pg_catalog.octet_length({name})" for name in self._texts]

    @property
    def _width(self) -> str:
        return reduce("pg_catalog.int8pl({}, COALESCE({}, 0))".format, self._widths, "0")

    def _encoding(self, field: Field) -> str:
        return spi.literal(self._server_encoding if field.is_raw else "UTF8")

    def _packed(self, widest: int | None = None) -> str:
        """Aggregates, which leave out any text that is wider than `widest`."""
        schema, packed = self._call.schema, ["pg_catalog.count(*) AS read"]
        for name, field in self._fields.items():
            tests = {} if self._drops_early else self._are_present
            if widest and not field.width:
                tests[name] = f"pg_catalog.int4le(pg_catalog.octet_length({name}), {widest})"
            kept = f"FILTER (WHERE {' AND '.join(tests.values())})" if tests else ""
            if field.width:
                column = f"{schema}._assoc_image(pg_catalog.array_agg({name}) {kept})"
            elif field.is_raw or self._server_encoding == "UTF8":
                column = f"{schema}._assoc_pack({name}, {_ZERO}) {kept}"
            else:
                column = (
                    f"pg_catalog.string_agg(pg_catalog.convert_to({name}, 'UTF8'), {_ZERO}) {kept}"
                )
            packed.append(f"{column} AS {name}")
        return ", ".join(packed)

    def _unpacked(self, row: spi.Row) -> list[Strings]:
        """Empty if every row was dropped."""
        columns = []
        for name, field in self._fields.items():
            if row[name] is None:
                return []
            data = np.frombuffer(row[name], np.uint8)
            if field.width:
                columns.append(Strings.fixed_width(array_elements(data, field.width), field.width))
            else:
                columns.append(
                    Strings.zero_separated(data, len(data) - int(np.count_nonzero(data)) + 1)
                )
        return columns


def array_elements(image: Bytes, width: int) -> Bytes:
    """Of an array as `_assoc_image` gives it, whose fourth word is its length."""
    return image[-int(image[12:16].view(np.int32)[0]) * width :]
