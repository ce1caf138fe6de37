"""Reads any relation with stock SQL, packed by aggregates.

A running total of the rows' widths cuts them into batches. PostgreSQL cannot know that the total
only rises, so it sorts by it, through its temporary files if need be. That takes about three times
as long as reading by pages, and a third of the time of taking the rows one by one.
"""

from collections.abc import Iterator

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.reading.packing import BYTES_PER_BATCH, Packer
from pg_assoc.postgres.session import Session

# Beside its text, so that rows with none fill a batch too.
_BYTES_PER_FIELD = 8


class SortedReader:
    def __init__(self, select: str, packer: Packer, session: Session) -> None:
        self._packer, self._session = packer, session
        width = f"pg_catalog.int8pl({packer.row_width}, {_BYTES_PER_FIELD * len(packer.fields)})"
        # A sum of integers is a bigint, and far cheaper than the numeric sum of bigints.
        counted = f"LEAST({width}, {BYTES_PER_BATCH})::integer"
        reached = f"pg_catalog.sum({counted}) OVER (ROWS UNBOUNDED PRECEDING)"
        self.query = f"""
            SELECT {packer.widest}, {packer.aggregates(packer.widest_allowed)}
            FROM (
                SELECT *, pg_catalog.int8div({reached}, {BYTES_PER_BATCH}) AS batch
                FROM ({select} OFFSET 0) AS fields ORDER BY batch
            ) AS measured GROUP BY batch"""

    def batches(self, cursor: str) -> Iterator[tuple[int, list[Strings]]]:
        return map(self._packer.batch, self._session.fetched(cursor))
