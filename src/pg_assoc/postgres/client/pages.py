"""Reads a table by ranges of pages, each packed as it is scanned.

That needs no sort and no copy of the rows. But pages do not say how many bytes a batch will be,
since values may be compressed or lie elsewhere. So a range that turns out to have a wide row is
read again, and cut by width.
"""

from collections.abc import Callable, Iterator

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import sqlstates
from pg_assoc.postgres.client import page_ranges
from pg_assoc.postgres.client.packing import BYTES_PER_BATCH, Packer
from pg_assoc.postgres.reading.fields import select
from pg_assoc.postgres.reading.scan import Scan
from pg_assoc.postgres.session import Row
from pg_assoc.postgres.types import BYTEA

_PAGES_PER_BATCH, _FIELDS_PER_BATCH = 128, 16
# PostgreSQL compresses nothing in a row this short, so its pages do bound such a batch.
_NARROW = 512


class PageReader:
    """Reads a scan of a plain table. `fetched` yields the rows of a cursor."""

    def __init__(self, scan: Scan, fetched: Callable[[str], Iterator[Row]]) -> None:
        self._relation, self._session, self._fetched = scan.relation, scan.relation.session, fetched
        self._select = select(scan.fields, page_ranges.source(scan.relation), "")
        self._packer = packer = Packer(scan.fields, self._session)
        # Rows with a NULL are dropped a little faster if they need not be counted.
        self._drops_early = not scan.counts_dropped
        self._narrow = max(_NARROW // len(packer.widths), 1) if packer.widths else None
        self._step = _PAGES_PER_BATCH // -(-len(packer.fields) // _FIELDS_PER_BATCH)
        self._block_size = int(self._session.setting("block_size"))
        self.query = self._query()

    @staticmethod
    def can_read(scan: Scan) -> bool:
        is_unfit = (each.is_array or each.has_window or each.type == BYTEA for each in scan.fields)
        return not (scan.condition or any(is_unfit)) and page_ranges.has_plain_pages(scan.relation)

    def _query(self) -> str:
        packed = self._packed_ranges()
        whole = ", ".join(f"pg_assoc_whole.{n}" for n in ("widest", "read", *self._packer.fields))
        if not self._narrow:
            return f"SELECT {whole} FROM {packed}"
        packer, is_wide = self._packer, f"pg_catalog.int4gt(pg_assoc_whole.widest, {self._narrow})"
        rows = self._rows("pg_assoc_whole.pg_assoc_first", "pg_assoc_whole.pg_assoc_end")
        return f"""
            SELECT pieces.* FROM {packed}, LATERAL (
                SELECT {whole} WHERE {is_wide} IS NOT TRUE
                UNION ALL
                SELECT {self._aggregates(packer.widest_allowed)} FROM (
                    SELECT *,
                        pg_catalog.sum({packer.row_width}) OVER (ROWS UNBOUNDED PRECEDING) AS size
                    FROM {rows} AND {is_wide}
                ) AS measured
                GROUP BY pg_catalog.int8div(size::pg_catalog.int8, {BYTES_PER_BATCH})
            ) AS pieces"""

    def read(self, cursor: str, take: Callable[[list[Strings]], None]) -> int:
        read = 0
        for row in self._fetched(cursor):
            self._packer.require_room(row["widest"])
            if columns := self._packer.unpacked(row):
                take(columns)
            read += row["read"] or (len(columns[0]) if columns else 0)
        if self._relation.kind == "p" and not page_ranges.has_plain_pages(self._relation):
            raise sqlstates.not_serializable(f"the partitions of {self._relation.sql} changed")
        return read

    def _packed_ranges(self) -> str:
        """Return what stands after FROM, with a row pg_assoc_whole for each range."""
        first, end = "pg_assoc_range.pg_assoc_first", "pg_assoc_range.pg_assoc_end"
        ranges = page_ranges.ranges("pg_assoc_tables.listed", self._step, self._block_size)
        tables, rows = page_ranges.leaves(self._relation), self._rows(first, end)
        return f"""(SELECT {tables} OFFSET 0) AS pg_assoc_tables (listed),
            LATERAL ({ranges}) AS pg_assoc_range,
            LATERAL (
                SELECT {first}, {end}, {self._aggregates(self._narrow)} FROM {rows}
            ) AS pg_assoc_whole"""

    def _aggregates(self, widest: int | None) -> str:
        return f"{self._packer.widest}, {self._packer.aggregates(widest, not self._drops_early)}"

    def _rows(self, first: str, end: str) -> str:
        packer = self._packer
        kept = " AND ".join(packer.are_present.values()) if self._drops_early else "true"
        return f"""(
            {self._select}
            WHERE ctid OPERATOR(pg_catalog.>=) {first} AND ctid OPERATOR(pg_catalog.<) {end}
            {"OFFSET 0" if any(field.is_costly for field in packer.fields.values()) else ""}
        ) AS fields WHERE {kept}"""
