"""Reads any relation with stock SQL, by fetching its rows from a cursor.

Stock SQL could pack these rows only after sorting them all, and that one long fetch would not
pass a statement_timeout. Fetching them as they are takes no longer, and no temporary file.

A cursor can be asked for a number of rows, but not for a number of bytes. So the query follows
each wide row with empty filler rows, in proportion to its width, and those end the fetch early.
"""

from collections.abc import Callable, Iterator
from itertools import compress, repeat
from typing import Any

import numpy as np
from psycopg.pq.abc import PGresult

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.reading.packing import Field, Packer

_VALUES_PER_FETCH, _BYTES_PER_FILLER = 2**16, 256
_UUID_BYTES = 16


class RowReader:
    """Reads the rows of `select`. `execute` runs a statement and returns its binary result."""

    def __init__(self, select: str, packer: Packer, execute: Callable[[str], PGresult]) -> None:
        self._packer, self._execute = packer, execute
        self._rows_per_fetch = _VALUES_PER_FETCH // max(len(packer.fields), 2)
        is_sent = f"is_real AND pg_catalog.int8le(width, {packer.widest_allowed})"
        values = (f"CASE WHEN {is_sent} THEN {self._as_sent(name)} END" for name in packer.fields)
        fillers = f"LEAST(pg_catalog.int8div(width, {_BYTES_PER_FILLER}), {self._rows_per_fetch})"
        self.query = f"""
            SELECT {", ".join(values)}, CASE WHEN is_real THEN width END FROM (
                SELECT *, pg_catalog.int8eq(pg_catalog.generate_series(0, {fillers}), 0) AS is_real
                FROM (
                    SELECT *, {packer.row_width}::bigint AS width FROM ({select} OFFSET 0) AS fields
                ) AS measured
            ) AS filled"""

    def batches(self, cursor: str) -> Iterator[tuple[int, list[Strings]]]:
        while True:
            result = self._execute(f"FETCH {self._rows_per_fetch} FROM {cursor}")
            yield self._batch(result)
            if result.ntuples < self._rows_per_fetch:
                return

    def _as_sent(self, name: str) -> str:
        """Return the expression to send. The server would convert any text to UTF-8."""
        field = self._packer.fields[name]
        is_kept_as_it_is = field.width or self._packer.encoding_of(field) == "UTF8"
        return name if is_kept_as_it_is else self._packer.as_bytes(name)

    def _batch(self, result: PGresult) -> tuple[int, list[Strings]]:
        """Return how many rows were read, and the columns of those that have no NULL."""
        fields, read = self._packer.fields.values(), result.ntuples
        columns = [_column(result, place) for place in range(len(fields))]
        if any(None in column for column in columns):
            widths = _unpacked(_column(result, len(fields)))
            self._packer.require_room(int(widths.max(initial=0)))
            is_whole = [None not in row for row in zip(*columns, strict=True)]
            read, columns = len(widths), [list(compress(each, is_whole)) for each in columns]
        return read, list(map(_as_strings, columns, fields)) if columns[0] else []


def _column(result: PGresult, place: int) -> list[Any]:
    return list(map(result.get_value, range(result.ntuples), repeat(place)))


def _unpacked(widths: list[bytes | None]) -> np.ndarray:
    return np.frombuffer(b"".join(filter(None, widths)), ">i8")


def _as_strings(values: list[bytes], field: Field) -> Strings:
    if not field.width:
        return Strings.zero_separated(np.frombuffer(b"\0".join(values), np.uint8), len(values))
    # The server sends a number with its highest byte first.
    kind = f"V{field.width}" if field.width == _UUID_BYTES else f"u{field.width}"
    return Strings.of_rows(np.frombuffer(b"".join(values), f">{kind}").astype(kind))
