"""Reads rows that each hold a large bytea. Packing those together would only copy them."""

from collections.abc import Iterator

import numpy as np

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.reading.packing import Packer
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import BYTEA


class LargeRowReader:
    """Each row is a batch. No field may be NULL."""

    def __init__(self, select: str, packer: Packer, is_read_only: bool, session: Session) -> None:
        self._packer, self._is_read_only, self._session = packer, is_read_only, session
        fits = f"pg_catalog.int8le({packer.row_width}, {packer.widest_allowed})"
        values = (
            f"CASE WHEN {fits} THEN {name if field.type == BYTEA else packer.as_bytes(name)} END"
            f" AS {name}"
            for name, field in packer.fields.items()
        )
        self.query = (
            f"SELECT {packer.row_width} AS widest, {', '.join(values)} FROM ({select}) AS fields"
        )

    def batches(self, cursor: str) -> Iterator[tuple[int, list[Strings]]]:
        for row in self._session.fetched(cursor, self._is_read_only):
            self._packer.require_room(row["widest"])
            values = (
                self._session.unpacked_array(row[name], field.width)
                if field.width
                else np.frombuffer(row[name], np.uint8)
                for name, field in self._packer.fields.items()
            )
            yield 1, [Strings(data, np.array([0, len(data)], np.int64)) for data in values]
