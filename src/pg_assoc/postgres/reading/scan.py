"""This module defines a scan, which reads a relation once and delivers its rows in batches."""

from collections.abc import Callable, Sequence
from typing import Protocol, cast

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import names
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading.fields import Field, select


class Reader(Protocol):
    """A reader fetches the rows of a scan in the way that suits one kind of session.

    The scan opens the reader's `query` as a cursor, and passes the cursor's name to `read`.
    """

    query: str

    def read(self, cursor: str, take: Callable[[list[Strings]], None]) -> int:
        """Call `take` with each batch of rows that have no NULL. Return how many rows were read."""


class ReadsScans(Protocol):
    """This protocol is the part of a session that supplies a reader for each scan."""

    def reader(self, scan: "Scan") -> Reader:
        """Return the best reader that this session has for the scan."""


class KeepsPlans(Protocol):
    """This protocol is the part of a backend's session that reruns a query with new parameters.

    The session keeps the query's plan between runs.
    """

    def open_with(self, query: str, parameters: Sequence[Sequence[str]]) -> str: ...


class Scan:
    """A scan reads some fields from each row of a relation, once, and drops rows with a NULL field.

    Creating a scan locks all that the fields read, such as the partitions under a view. `condition`
    is SQL that picks the rows to read.

    After `read`, `rows_kept` counts the rows delivered, and `rows_read` counts the dropped rows
    too. If `counts_dropped` is false, `rows_read` may leave out the dropped rows.
    """

    def __init__(
        self,
        relation: Relation,
        fields: Sequence[Field],
        condition: str = "",
        counts_dropped: bool = True,
    ) -> None:
        self.relation, self.fields = relation, fields
        self._session = relation.session
        self.condition, self.counts_dropped = condition, counts_dropped
        self.query = select(fields, relation.source, condition)
        if relation.kind == "v" and not relation.query:
            self._session.query(f"{select(fields, relation.source, '')} LIMIT 0")
        self._reader = cast(ReadsScans, self._session).reader(self)
        self._cursor = ""
        self.rows_read = self.rows_kept = 0

    @staticmethod
    def open_together(scans: Sequence["Scan"]) -> None:
        """Open a cursor for each scan, all on one snapshot if the session can arrange that."""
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

    def open_with(self, parameters: Sequence[Sequence[str]]) -> None:
        """Open the scan's cursor with `parameters` for its condition, and cache the plan."""
        names.require_seen_whole(self._session)
        host = cast(KeepsPlans, self._session)
        self._cursor = host.open_with(self._reader.query, parameters)
        self.relation.require_same()

    def read(self, take: Callable[[list[Strings]], object]) -> None:
        """Run the scan, and call `take` with each batch of rows as a column for each field.

        `take` must not run a query, because the scan's own query is still running.
        """
        if not self._cursor:
            self.open_together([self])

        def counting(columns: list[Strings]) -> None:
            self._session.budget.check()
            self.rows_kept += len(columns[0])
            take(columns)

        self.rows_read = self._reader.read(self._cursor, counting)
        self._session.close(self._cursor)
