"""Evaluates a relation once, and hands over its rows in batches."""

from collections.abc import Callable, Sequence
from typing import Protocol, cast

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import names
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading.fields import Field, select


class Reader(Protocol):
    """A host's way to get the rows of a scan. `query` is opened as a cursor, which `read` takes."""

    query: str

    def read(self, cursor: str, take: Callable[[list[Strings]], None]) -> int:
        """Call `take` with each batch of rows that have no NULL. Return how many rows were read."""


class ReadsScans(Protocol):
    """The part of every host's `Session` that only a scan uses."""

    def reader(self, scan: "Scan") -> Reader:
        """Return the host's best way to read this scan."""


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
        self.relation, self.fields, self._session = relation, fields, relation.session
        self.condition, self.counts_dropped = condition, counts_dropped
        self.query = select(fields, relation.source, condition)
        if relation.kind == "v" and not relation.query:
            self._session.query(f"{self.query} LIMIT 0")
        self._reader, self._cursor = cast(ReadsScans, self._session).reader(self), ""
        self.rows_read = self.rows_kept = 0

    @staticmethod
    def open_together(scans: Sequence["Scan"]) -> None:
        """Start the scans under one snapshot."""
        session = scans[0]._session
        names.require_seen_whole(session)
        cursors = session.open(
            [scan._reader.query for scan in scans],
            is_read_only=any(scan.relation.query for scan in scans),
            # Workers give rows in no fixed order, and a window may number the rows.
            may_be_parallel=not any(field.has_window for scan in scans for field in scan.fields),
        )
        for scan, cursor in zip(scans, cursors, strict=True):
            scan.relation.require_same()
            scan._cursor = cursor

    def read(self, take: Callable[[list[Strings]], object]) -> None:
        """Call `take` with each batch, as a column for each field. It must run no query."""
        if not self._cursor:
            self.open_together([self])

        def counting(columns: list[Strings]) -> None:
            self._session.budget.check()
            self.rows_kept += len(columns[0])
            take(columns)

        self.rows_read = self._reader.read(self._cursor, counting)
        self._session.close(self._cursor)
