"""This module reads a table by ranges of pages, and has the server pack each range into one row.

That needs no sort and no copy of the rows. But the number of pages does not limit the bytes of a
batch, since values may be compressed or stored outside their rows. So a range that turns out to
have a wide row is read again, and cut into batches by the widths of its rows.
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
# PostgreSQL compresses nothing in a row this short, so the page count does limit a batch of them.
_NARROW = 512


class PageReader:
    """This reader runs a scan of a plain table by ranges of pages.

    `fetched` is a function that yields the rows of the cursor with a given name.
    """

    def __init__(self, scan: Scan, fetched: Callable[[str], Iterator[Row]]) -> None:
        self._relation = scan.relation
        self._session = scan.relation.session
        self._fetched = fetched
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
        """Return a query that packs the rows in each range of a table's pages into one result row.

        A range of pages that holds a wide row is split into batches by size, with a result row for
        each batch.
        """
        packed = self._packed_ranges()
        whole = ", ".join(f"pg_assoc_whole.{n}" for n in ("widest", "read", *self._packer.fields))
        if not self._narrow:
            return f"SELECT {whole} FROM {packed}"
        packer = self._packer
        is_wide = f"pg_catalog.int4gt(pg_assoc_whole.widest, {self._narrow})"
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
        """Return SQL to follow FROM, which gives one row for each range of the table's pages.

        That row is called pg_assoc_whole. It holds the range's bounds, and the range's table rows
        packed into one value for each column.
        """
        first, end = "pg_assoc_range.pg_assoc_first", "pg_assoc_range.pg_assoc_end"
        ranges = page_ranges.ranges("pg_assoc_tables.listed", self._step, self._block_size)
        tables = page_ranges.leaves(self._relation)
        rows = self._rows(first, end)
        return f"""(SELECT {tables} OFFSET 0) AS pg_assoc_tables (listed),
            LATERAL ({ranges}) AS pg_assoc_range,
            LATERAL (
                SELECT {first}, {end}, {self._aggregates(self._narrow)} FROM {rows}
            ) AS pg_assoc_whole"""

    def _aggregates(self, widest: int | None) -> str:
        return f"{self._packer.widest}, {self._packer.aggregates(widest, not self._drops_early)}"

    def _rows(self, first: str, end: str) -> str:
        """Return SQL to follow FROM, which reads the rows from the tid `first` to before `end`."""
        packer = self._packer
        kept = " AND ".join(packer.are_present.values()) if self._drops_early else "true"
        return f"""(
            {self._select}
            WHERE ctid OPERATOR(pg_catalog.>=) {first} AND ctid OPERATOR(pg_catalog.<) {end}
            {"OFFSET 0" if any(field.is_costly for field in packer.fields.values()) else ""}
        ) AS fields WHERE {kept}"""
