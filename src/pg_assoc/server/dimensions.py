"""A dimension of a cube: codes for its values on the way in, and JSON on the way out."""

import json
from collections.abc import Iterator

import numpy as np

from pg_assoc.core.arrays import Ints, Mask, Strings
from pg_assoc.core.kernels.memory import Buffer
from pg_assoc.server import matching, spi
from pg_assoc.server.call import Call
from pg_assoc.server.coding import NullableCoder
from pg_assoc.server.names import Column

_CODES_PER_STEP = 2**20
_VALUES_PER_QUERY = 4096


class Dimension:
    def __init__(self, column: Column, call: Call) -> None:
        self._column, self._call = column, call
        self._coder, self._codes = NullableCoder(column, call), Buffer(call)
        self._spellings: list[str | None] = []
        self.fields = self._coder.fields
        self.span = range(0)

    def add(self, values: Strings, present: Strings) -> None:
        self._codes.append(self._coder.encode(values, present).astype(np.int32).tobytes())

    def finish(self, first_code: int) -> Ints:
        """Each row's code, within `span`. Values that GROUP BY finds equal share one."""
        spellings = self._coder.spellings()
        self._spellings = self._coder.texts(spellings)
        self.span = range(first_code, first_code + len(self._spellings))
        codes: Ints = self._codes.array(np.int32)
        final = np.arange(self.span.start, self.span.stop, dtype=np.int32)
        if not self._column.type.has_one_spelling:
            order = spellings.byte_order(self._call)
            first = matching.first_equals(spellings, order, [], self._column.type, self._call)
            final[order + 1] = final[order[first] + 1]
        for piece in _pieces(codes, self._call):
            piece[:] = final[piece]
        return codes

    def members(self, wanted: Mask) -> Iterator[str]:
        """For each wanted code of this dimension, its name and value as they stand in an object."""
        key = json.dumps(self._column.name, ensure_ascii=False)
        # The text of a char(n) has lost its padding, which only the declared type puts back.
        is_padded = self._column.type.name == "pg_catalog.bpchar"
        type = self._column.declared if is_padded else self._column.type.name
        query = f"""
            SELECT CASE WHEN spelling IS NULL THEN 'null'
                ELSE pg_catalog.to_jsonb(spelling::{type})::pg_catalog.text END AS value
            FROM pg_catalog.unnest($1) WITH ORDINALITY AS given (spelling, place) ORDER BY place"""
        codes = np.flatnonzero(wanted[self.span.start : self.span.stop])
        for first in range(0, len(codes), _VALUES_PER_QUERY):
            spellings = [self._spellings[code] for code in codes[first : first + _VALUES_PER_QUERY]]
            for row in spi.run(query, spellings):
                self._call.charge(3 * (len(key) + len(row["value"])) + 100)
                yield f"{key}:{row['value']}"


def codes_in(codes: Ints, how_many: int, call: Call) -> Mask:
    found = call.array(how_many, np.bool_, zeroed=True)
    for piece in _pieces(codes, call):
        found[piece] = True
    return found


def _pieces(codes: Ints, call: Call) -> Iterator[Ints]:
    for first in call.each(range(0, len(codes), _CODES_PER_STEP)):
        yield codes[first : first + _CODES_PER_STEP]
