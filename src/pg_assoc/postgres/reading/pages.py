"""Reads a table by ranges of pages, each packed as it is scanned.

That needs no sort and no copy of the rows. But pages do not say how many bytes a batch will be,
since values may be compressed or lie elsewhere. So a range that turns out to have a wide row is
read again, and cut by width.

A cursor gets no parallel workers, but a query that it runs does, under the cursor's snapshot. So a
large table is read in rounds. Each is a UNION ALL with a branch for each process, which packs its
whole share before it sends any: a batch is larger than a worker's queue, so a worker would
otherwise wait for a leader that is busy packing.
"""

import math
from collections.abc import Iterator

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import sqlstates
from pg_assoc.postgres.reading import page_ranges
from pg_assoc.postgres.reading.packing import BYTES_PER_BATCH, Packer
from pg_assoc.postgres.reading.page_ranges import Extent
from pg_assoc.postgres.session import Row, Workers, literal

_PAGES_PER_BATCH, _FIELDS_PER_BATCH = 128, 16
# PostgreSQL compresses nothing in a row this short, so its pages do bound such a batch.
_NARROW = 512
# A round is held whole, and each starts its workers anew.
_RANGES_PER_ROUND, _LIMIT_PER_RANGE = range(4, 129), 8 * BYTES_PER_BATCH


class PageReader:
    """With `drops_early`, which is a little faster, rows with a NULL are not even counted."""

    def __init__(self, extent: Extent, select: str, packer: Packer, drops_early: bool) -> None:
        relation = extent.table
        self._relation, self._extent, self._select, self._packer = relation, extent, select, packer
        self._session, self._drops_early = relation.session, drops_early
        self._narrow = max(_NARROW // len(packer.widths), 1) if packer.widths else None
        self._step = _PAGES_PER_BATCH // -(-len(packer.fields) // _FIELDS_PER_BATCH)
        self._block_size = int(self._session.setting("block_size"))
        self._workers = (
            None if relation.is_temporary else self._session.parallel_workers(extent.size)
        )

    @staticmethod
    def can_pack(packer: Packer) -> bool:
        return not any(field.is_array or field.has_window for field in packer.fields.values())

    @property
    def query(self) -> str:
        packed = self._in_rounds(self._workers) if self._workers else self._one_by_one()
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

    def batches(self, cursor: str) -> Iterator[tuple[int, list[Strings]]]:
        rows = self._session.fetched(cursor)
        yield from map(self._packer.batch, self._with_room(rows) if self._workers else rows)
        if self._relation.kind == "p" and not page_ranges.extent_of(self._relation):
            raise sqlstates.not_serializable(f"the partitions of {self._relation.sql} changed")

    def _with_room(self, rows: Iterator[Row]) -> Iterator[Row]:
        """A round waits in work_mem. One that a view has widened past that goes to the disk."""
        room = f"{self._ranges_per_round * BYTES_PER_BATCH // 2**10 * 2 // 3}kB"
        while True:
            with self._session.having("work_mem", room):
                row = next(rows, None)
            if row is None:
                return
            yield row

    @property
    def _ranges_per_round(self) -> int:
        room = self._session.budget.memory_limit // _LIMIT_PER_RANGE
        return max(min(room, _RANGES_PER_ROUND[-1]), _RANGES_PER_ROUND[0])

    def _one_by_one(self) -> str:
        """What stands after FROM, with a row pg_assoc_whole for each range."""
        return f"{self._tables}, LATERAL {self._packed(f'({self._ranges})')}"

    def _in_rounds(self, workers: Workers) -> str:
        """The same, through the function that runs a query on the bounds of some ranges."""
        # Only a guess, which makes the rounds even.
        ranges = self._extent.size // (self._step * self._block_size) + self._extent.tables
        most = self._ranges_per_round
        processes = min(workers.most + 1, most)
        share = math.ceil(ranges / math.ceil(ranges / most) / processes)
        each = share * processes
        # Each share is planned anew, and must not see a partition that has come since the first.
        is_listed = "AND tableoid OPERATOR(pg_catalog.=) ANY ($3)" * (self._relation.kind == "p")
        given = "ROWS FROM (pg_catalog.unnest($1), pg_catalog.unnest($2))"
        one_share = literal(f"SELECT pg_assoc_whole.* FROM {self._packed(given, is_listed)}")
        packed = ", ".join(f"{name} pg_catalog.bytea" for name in self._packer.fields)
        whole = f"""pg_assoc_whole (pg_assoc_first pg_catalog.tid, pg_assoc_end pg_catalog.tid,
            widest integer, read bigint, {packed})"""
        runs = (f"[{first + 1}:{first + share}]" for first in range(0, each, share))
        calls = (
            f"SELECT * FROM {workers.function}({one_share}, $1{run}, $2{run}, $3) AS {whole}"
            for run in runs
        )
        # The planner cannot see into the function, so `never_run` shows it what must be safe there.
        one_round = f"WITH never_run AS ({self._select}) {' UNION ALL '.join(calls)}"
        return f"""{self._tables}, LATERAL (
                SELECT pg_catalog.array_agg(pg_assoc_first), pg_catalog.array_agg(pg_assoc_end)
                FROM (
                    SELECT *, pg_catalog.row_number() OVER () AS place
                    FROM ({self._ranges}) AS ranges
                ) AS numbered
                GROUP BY pg_catalog.int8div(pg_catalog.int8mi(place, 1), {each})
            ) AS pg_assoc_round (firsts, ends),
            {workers.function}({literal(one_round)}, firsts, ends, listed) AS {whole}"""

    @property
    def _tables(self) -> str:
        return f"(SELECT {page_ranges.leaves(self._relation)} OFFSET 0) AS pg_assoc_tables (listed)"

    @property
    def _ranges(self) -> str:
        return page_ranges.ranges("pg_assoc_tables.listed", self._step, self._block_size)

    def _packed(self, ranges: str, more: str = "") -> str:
        first, end = "pg_assoc_range.pg_assoc_first", "pg_assoc_range.pg_assoc_end"
        return f"""{ranges} AS pg_assoc_range (pg_assoc_first, pg_assoc_end), LATERAL (
            SELECT {first}, {end}, {self._aggregates(self._narrow)}
            FROM {self._rows(first, end, more)}
        ) AS pg_assoc_whole"""

    def _aggregates(self, widest: int | None) -> str:
        return f"{self._packer.widest}, {self._packer.aggregates(widest, not self._drops_early)}"

    def _rows(self, first: str, end: str, more: str = "") -> str:
        packer = self._packer
        kept = " AND ".join(packer.are_present.values()) if self._drops_early else "true"
        return f"""(
            {self._select}
            WHERE ctid OPERATOR(pg_catalog.>=) {first} AND ctid OPERATOR(pg_catalog.<) {end} {more}
            {"OFFSET 0" if any(field.is_costly for field in packer.fields.values()) else ""}
        ) AS fields WHERE {kept}"""
