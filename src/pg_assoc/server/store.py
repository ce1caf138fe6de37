"""Temporary storage that is PostgreSQL's own: a scrollable cursor over a sort.

It spills past work_mem, obeys temp_file_limit, needs no right, works on a standby, and goes away
with the call however that ends.
"""

from array import array
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from pg_assoc.server import spi, streams
from pg_assoc.server.call import Call, Chunk

# A merge holds one row of each run, so rows must be small beside work_mem.
_PIECE = 2**17
_PIECES_PER_FETCH = 32
_serial = count()


class CursorStore:
    def __init__(self, call: Call) -> None:
        self._call = call

    def keep(self, records: Iterable[tuple[int, bytes]]) -> "_CursorShelf":
        return _CursorShelf(records, self._call)


class _CursorShelf:
    def __init__(self, records: Iterable[tuple[int, bytes]], call: Call) -> None:
        self._call, self._name = call, f"pg_assoc_shelf_{next(_serial)}"
        keys = array("q")

        def pieces() -> Iterator[tuple[Chunk, bytes]]:
            for key, data in records:
                for first in range(0, len(data), _PIECE):
                    keys.append(key)
                    call.charge(keys.itemsize)
                    yield [str(key), str(len(keys))], data[first : first + _PIECE]

        with streams.offering(pieces(), call.schema) as stream:
            spi.run(f"""
                DECLARE {self._name} SCROLL CURSOR FOR
                SELECT columns[1]::bigint AS key, payload FROM {stream} AS pieces
                ORDER BY 1, columns[2]::bigint""")
            spi.run(f"MOVE 1 IN {call.track(self._name)}")
        self._keys = np.frombuffer(keys, np.int64)
        self._keys.sort()

    def read(self, keys: range) -> Iterator[tuple[int, bytes]]:
        first, end = np.searchsorted(self._keys, [keys.start, keys.stop]).tolist()
        spi.run(f"MOVE ABSOLUTE {first} IN {self._name}")
        for place in self._call.each(range(first, end, _PIECES_PER_FETCH)):
            for row in spi.run(f"FETCH {min(end - place, _PIECES_PER_FETCH)} FROM {self._name}"):
                yield row["key"], row["payload"]

    def close(self) -> None:
        self._call.close_cursor(self._name)
