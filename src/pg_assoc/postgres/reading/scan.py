"""Evaluates a relation once, and yields its rows in batches, with no Python object for a row."""

from collections.abc import Iterator, Sequence

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import names
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading import page_ranges
from pg_assoc.postgres.reading.large_rows import LargeRowReader
from pg_assoc.postgres.reading.packing import Field, Packer
from pg_assoc.postgres.reading.pages import PageReader
from pg_assoc.postgres.session import Reader
from pg_assoc.postgres.types import BYTEA


class Scan:
    """Making one locks all that the fields read, such as the partitions under a view.

    `condition` picks rows. Unless it `counts_dropped`, `rows_read` may leave out those with a NULL.
    """

    def __init__(
        self,
        relation: Relation,
        fields: Sequence[Field],
        condition: str = "",
        counts_dropped: bool = True,
    ) -> None:
        self._relation, self._session = relation, relation.session
        packer = Packer(fields, self._session)
        select = _select(relation.source, packer, condition)
        if relation.kind == "v" and not relation.query:
            self._session.query(f"{select} LIMIT 0")
        self._reader: Reader
        if any(field.type == BYTEA for field in fields):
            self._reader = LargeRowReader(select, packer, bool(relation.query), self._session)
        elif (
            not condition and PageReader.can_pack(packer) and page_ranges.has_plain_pages(relation)
        ):
            select = _select(page_ranges.source(relation), packer, condition)
            self._reader = PageReader(relation, select, packer, drops_early=not counts_dropped)
        else:
            self._reader = self._session.reader(select, packer, is_read_only=bool(relation.query))
        self._cursor = ""
        self.rows_read = self.rows_kept = 0

    @staticmethod
    def open_together(scans: Sequence["Scan"]) -> None:
        """Under one snapshot."""
        session = scans[0]._session
        names.require_seen_whole(session)
        is_read_only = any(scan._relation.query for scan in scans)
        cursors = session.open([scan._reader.query for scan in scans], is_read_only)
        for scan, cursor in zip(scans, cursors, strict=True):
            scan._relation.require_same()
            scan._cursor = cursor

    def batches(self) -> Iterator[list[Strings]]:
        """A column for each field."""
        if not self._cursor:
            self.open_together([self])
        is_computed = self._relation.kind in "vf" or self._relation.has_policy
        with self._session.running_callers_code(is_computed):
            for read, columns in self._reader.batches(self._cursor):
                self._session.budget.check()
                self.rows_read += read
                if columns:
                    self.rows_kept += len(columns[0])
                    yield columns
        self._session.close(self._cursor)


def _select(source: str, packer: Packer, condition: str) -> str:
    fields = packer.fields.items()
    listed = (f"({f.expression})::{f.type}{'[]' * f.is_array} AS {name}" for name, f in fields)
    where = f" WHERE {condition}" * bool(condition)
    select = f"SELECT {', '.join(listed)} FROM {source}{where}"
    if not any(field.is_array for _, field in fields):
        return select
    # In one query, Citus would unnest before it numbers the rows.
    unnested = (f"pg_catalog.unnest({n}) AS {n}" if field.is_array else n for n, field in fields)
    return f"SELECT {', '.join(unnested)} FROM ({select}) AS arrays"
