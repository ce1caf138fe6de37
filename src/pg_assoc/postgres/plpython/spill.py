"""Temporary storage that is PostgreSQL's own: a scrollable cursor over a sort.

It spills past work_mem, obeys temp_file_limit, needs no right, works on a standby, and goes away
with the call however that ends.
"""

from array import array
from collections.abc import Iterable, Iterator
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from pg_assoc.postgres.plpython import streams
from pg_assoc.postgres.plpython.replies import Chunk

if TYPE_CHECKING:
    from pg_assoc.postgres.plpython.backend import Backend

# A merge holds one row of each run, so rows must be small beside work_mem.
_PIECE = 2**17
_PIECES_PER_FETCH = 32
_serial = count()


class CursorStorage:
    def __init__(self, session: "Backend") -> None:
        self._session = session

    def keep(self, records: Iterable[tuple[int, bytes]]) -> "_SortedCursor":
        return _SortedCursor(records, self._session)


class _SortedCursor:
    def __init__(self, records: Iterable[tuple[int, bytes]], session: "Backend") -> None:
        self._session, self._name = session, f"pg_assoc_spill_{next(_serial)}"
        keys = array("q")

        def pieces() -> Iterator[tuple[Chunk, bytes]]:
            for key, data in records:
                for first in range(0, len(data), _PIECE):
                    keys.append(key)
                    session.budget.charge(keys.itemsize)
                    yield [str(key), str(len(keys))], data[first : first + _PIECE]

        with streams.offering(pieces(), session.schema) as stream:
            session.query(f"""
                DECLARE {self._name} SCROLL CURSOR FOR
                SELECT columns[1]::bigint AS key, payload FROM {stream} AS pieces
                ORDER BY 1, columns[2]::bigint""")
            session.cursors.append(self._name)
            session.query(f"MOVE 1 IN {self._name}")
        self._keys = np.frombuffer(keys, np.int64)
        self._keys.sort()

    def read(self, keys: range) -> Iterator[tuple[int, bytes]]:
        first, end = np.searchsorted(self._keys, [keys.start, keys.stop]).tolist()
        for place in self._session.budget.each(range(first, end, _PIECES_PER_FETCH)):
            # Another reading may have moved the cursor meanwhile.
            for row in self._session.query(f"""MOVE ABSOLUTE {place} IN {self._name};
                FETCH {min(end - place, _PIECES_PER_FETCH)} FROM {self._name}"""):
                yield row["key"], row["payload"]

    def close(self) -> None:
        self._session.close(self._name)
