"""Reads any relation through a cursor, whose rows are packed a fetch at a time.

That costs about half as much again as reading by pages. A cursor cannot be asked for so many bytes,
nor be read twice. So the query that packs a fetch hands each wide row to `set_aside`, where a value
that repeats is held only once.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.reading.packing import BYTES_PER_BATCH, Packer
from pg_assoc.postgres.session import Session, literal

_FIRST_FETCH, _LARGEST_FETCH = 512, 65536
_BYTES_PER_VALUE = 100
# Goes before a query. plpy runs each in a subtransaction, and the mode ends with that.
READ_ONLY = "SET LOCAL transaction_read_only = on;"


class FetchReader:
    def __init__(
        self, select: str, packer: Packer, is_read_only: bool, session: Session, schema: str
    ) -> None:
        self.query, self._packer, self._session, self._schema = select, packer, session, schema
        self._mode = READ_ONLY * is_read_only

    def batches(self, cursor: str) -> Iterator[tuple[int, list[Strings]]]:
        fields, size = self._packer.fields, _FIRST_FETCH
        columns = ", ".join(f"{name} {field.type}" for name, field in fields.items())
        while True:
            wide = WideRows([field.width for field in fields.values()], self._session.budget)
            with wide.listening():
                (row,) = self._session.query(f"""{self._mode}
                    SELECT {self._packer.aggregates()}
                    FROM {self._schema}._assoc_fetch({literal(cursor)}, {size})
                        AS fields ({columns})
                    WHERE {self._is_narrow_or_set_aside(4 * BYTES_PER_BATCH // size)}""")
            self._packer.require_room(wide.widest)
            yield row["read"] + wide.count, self._packer.unpacked(row)
            yield from ((0, batch) for batch in wide.batches())
            if row["read"] + wide.count < size:
                return
            width = (wide.size + sum(len(row[name] or b"") for name in fields)) // size + 1
            size = max(min(8 * size, _LARGEST_FETCH, BYTES_PER_BATCH // width), 1)

    def _is_narrow_or_set_aside(self, narrow: int) -> str:
        packer = self._packer
        if not packer.widths:
            return "true"
        narrow = min(narrow // len(packer.widths), packer.widest_allowed)
        tests = " AND ".join(
            f"pg_catalog.int4le({each}, {narrow})" for each in packer.widths.values()
        )
        values = ", ".join(map(packer.as_bytes, packer.fields))
        fits = f"pg_catalog.int8le({packer.row_width}, {packer.widest_allowed})"
        return f"""CASE WHEN {tests} THEN true ELSE {self._schema}._assoc_set_aside(
            {packer.row_width}, CASE WHEN {fits} THEN ARRAY[{values}] END) END"""


class WideRows:
    """`widths` has the width of each field, or None for text."""

    def __init__(self, widths: Sequence[int | None], budget: Budget) -> None:
        self._widths, self._budget = widths, budget
        self._distinct: dict[bytes, bytes] = {}
        self._rows: list[list[bytes]] = []
        self.count = self.size = self.widest = self._held = 0

    @contextmanager
    def listening(self) -> Iterator[None]:
        _listening.append(self)
        try:
            yield
        finally:
            _listening.pop()

    def add(self, width: int, values: list[bytes | None] | None) -> None:
        """It must not raise, so a refusal waits for `batches`. Any role can send any values."""
        self.count, self.size, self.widest = (
            self.count + 1,
            self.size + width,
            max(self.widest, width),
        )
        present = [value for value in values or () if value is not None]
        if len(present) == len(self._widths) and self._held <= self._budget.free_memory:
            self._rows.append(list(map(self._held_once, present, self._widths)))

    def batches(self) -> Iterator[list[Strings]]:
        with self._budget.holding(self._held):
            batch, size = [], 0
            for row in self._budget.each(self._rows):
                batch.append(row)
                size += sum(map(len, row))
                if size >= BYTES_PER_BATCH or row is self._rows[-1]:
                    yield [Strings.of_bytes(column) for column in zip(*batch, strict=True)]
                    batch, size = [], 0

    def _held_once(self, value: bytes, width: int | None) -> bytes:
        value = value[-width:].rjust(width) if width else value
        self._held += _BYTES_PER_VALUE + len(value) * (value not in self._distinct)
        return self._distinct.setdefault(value, value)


# Innermost last: a view may call one of our functions.
_listening: list[WideRows] = []


def set_aside(width: int, values: list[bytes | None] | None) -> None:
    """What _assoc_set_aside calls."""
    if _listening:
        _listening[-1].add(width, values)
