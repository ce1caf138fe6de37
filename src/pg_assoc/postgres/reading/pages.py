"""Reads a plain table by ranges of pages, each packed as it is scanned.

That needs no sort and no copy of the rows. But pages do not say how many bytes a batch will be,
since values may be compressed or lie elsewhere. So a range that turns out to have a wide row is
read again, and cut by width.
"""

from collections.abc import Iterator

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading.packing import BYTES_PER_BATCH, Packer
from pg_assoc.postgres.session import literal

_PAGES_PER_BATCH, _FIELDS_PER_BATCH = 256, 16
# PostgreSQL compresses nothing in a row this short, so its pages do bound such a batch.
_NARROW = 512


class PageReader:
    """With `drops_early`, which is a little faster, rows with a NULL are not even counted."""

    def __init__(self, relation: Relation, select: str, packer: Packer, drops_early: bool) -> None:
        self._relation, self._select, self._packer = relation, select, packer
        self._session, self._drops_early = relation.session, drops_early

    @staticmethod
    def can_read(relation: Relation, packer: Packer) -> bool:
        return (
            relation.kind in "rm"
            and bool(relation.has_plain_pages)
            and not (relation.in_family or relation.has_policy)
            and not any(field.is_array or field.has_window for field in packer.fields.values())
            # A scan by page range takes no predicate lock.
            and relation.session.setting("transaction_isolation") != "serializable"
        )

    @property
    def query(self) -> str:
        fields = self._packer.fields.values()
        # The size is taken after the snapshot, so it covers every row that the snapshot sees.
        size = f"pg_catalog.pg_relation_size({literal(self._relation.sql)})"
        pages = f"pg_catalog.int8div({size}, {int(self._session.setting('block_size'))})"
        step = _PAGES_PER_BATCH // -(-len(fields) // _FIELDS_PER_BATCH)
        bound = "pg_catalog.format('(%s,0)', {})::pg_catalog.tid"
        end = bound.format(f"pg_catalog.int8pl(pages.first, {step})")
        kept = " AND ".join(self._packer.are_present.values()) if self._drops_early else "true"
        rows = f"""(
            {self._select}
            WHERE ctid OPERATOR(pg_catalog.>=) pg_assoc_range.pg_assoc_first
                AND ctid OPERATOR(pg_catalog.<) pg_assoc_range.pg_assoc_end
            {"OFFSET 0" if any(field.is_costly for field in fields) else ""}
        ) AS fields WHERE {kept}"""
        return f"""
            SELECT batch.*
            FROM (
                SELECT {bound.format("pages.first")}, {end}
                FROM pg_catalog.generate_series(0, {pages}, {step}) AS pages (first)
            ) AS pg_assoc_range (pg_assoc_first, pg_assoc_end),
                LATERAL ({self._batches_of(rows)}) AS batch"""

    def batches(self, cursor: str) -> Iterator[tuple[int, list[Strings]]]:
        return map(self._packer.batch, self._session.fetched(cursor))

    def _batches_of(self, rows: str) -> str:
        """A query for one batch of `rows` or, if any of them is wide, for several."""
        packer, has_nulls = self._packer, not self._drops_early
        widest = packer.widest
        if not packer.widths:
            return f"SELECT {widest}, {packer.aggregates(None, has_nulls)} FROM {rows}"
        narrow = max(_NARROW // len(packer.widths), 1)
        is_wide = f"pg_catalog.int4gt(pg_assoc_whole.widest, {narrow})"
        return f"""
            SELECT pieces.*
            FROM (
                SELECT {widest}, {packer.aggregates(narrow, has_nulls)} FROM {rows}
            ) AS pg_assoc_whole, LATERAL (
                SELECT pg_assoc_whole.* WHERE {is_wide} IS NOT TRUE
                UNION ALL
                SELECT {widest}, {packer.aggregates(packer.widest_allowed, has_nulls)} FROM (
                    SELECT *,
                        pg_catalog.sum({packer.row_width}) OVER (ROWS UNBOUNDED PRECEDING) AS size
                    FROM {rows} AND {is_wide}
                ) AS measured
                GROUP BY pg_catalog.int8div(size::pg_catalog.int8, {BYTES_PER_BATCH})
            ) AS pieces"""
