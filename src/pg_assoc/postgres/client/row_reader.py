"""This module reads any relation from a client, by fetching plain rows from a cursor.

Stock SQL could pack these rows only after sorting them all, and that one long fetch could exceed a
statement_timeout. Fetching the rows unpacked takes no longer, and needs no temporary file.

A cursor can be asked for a number of rows, but not for a number of bytes. So the query follows each
wide row with empty filler rows, in proportion to its width. The fillers use up the fetch's row
count, which limits its bytes.
"""

from collections.abc import Callable
from itertools import compress, repeat
from typing import Any

import numpy as np
from psycopg.pq.abc import PGresult

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.client.packing import Packer, fixed_width
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.scan import Scan
from pg_assoc.postgres.types import BYTEA

_VALUES_PER_FETCH, _BYTES_PER_FILLER = 2**16, 256


class RowReader:
    """This reader runs a scan of any relation by fetching its rows from a cursor.

    `execute` is a function that runs a statement and returns its binary result.
    """

    def __init__(self, scan: Scan, execute: Callable[[str], PGresult]) -> None:
        self._packer = packer = Packer(scan.fields, scan.relation.session)
        self._execute = execute
        self._rows_per_fetch = _VALUES_PER_FETCH // max(len(packer.fields), 2)
        is_sent = f"is_real AND pg_catalog.int8le(width, {packer.widest_allowed})"
        values = (f"CASE WHEN {is_sent} THEN {packer.as_sent(name)} END" for name in packer.fields)
        fillers = f"LEAST(pg_catalog.int8div(width, {_BYTES_PER_FILLER}), {self._rows_per_fetch})"
        self.query = f"""
            SELECT {", ".join(values)}, CASE WHEN is_real THEN width END FROM (
                SELECT *, pg_catalog.int8eq(pg_catalog.generate_series(0, {fillers}), 0) AS is_real
                FROM (
                    SELECT *, {packer.row_width}::bigint AS width
                    FROM ({scan.query} OFFSET 0) AS fields
                ) AS measured
            ) AS filled"""

    def read(self, cursor: str, take: Callable[[list[Strings]], None]) -> int:
        fields = self._packer.fields.values()
        read = 0
        fetched = self._rows_per_fetch
        while fetched == self._rows_per_fetch:
            result = self._execute(f"FETCH {fetched} FROM {cursor}")
            columns = [_column(result, place) for place in range(len(fields))]
            fetched = real_rows = result.ntuples
            if any(None in column for column in columns):
                # The last column holds the width of each real row, and is NULL in a filler.
                widths = np.frombuffer(b"".join(filter(None, _column(result, len(fields)))), ">i8")
                self._packer.require_room(int(widths.max(initial=0)))
                is_whole = [None not in row for row in zip(*columns, strict=True)]
                real_rows = len(widths)
                columns = [list(compress(column, is_whole)) for column in columns]
            if columns[0]:
                take(list(map(_as_strings, columns, fields)))
            read += real_rows
        return read


def _column(result: PGresult, place: int) -> list[Any]:
    return list(map(result.get_value, range(result.ntuples), repeat(place)))


def _as_strings(values: list[bytes], field: Field) -> Strings:
    if field.width:
        return fixed_width(b"".join(values), field.width)
    if field.type == BYTEA:
        return Strings.of_bytes(values)
    return Strings.zero_separated(np.frombuffer(b"\0".join(values), np.uint8), len(values))
