"""The rows of a fetch that are too wide to be packed with the others.

A cursor cannot be asked for so many bytes, nor be read twice. So the query that packs a fetch hands
each wide row to `set_aside`, where a value that repeats is held only once.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pg_assoc.core.arrays import Strings
from pg_assoc.core.budget import Budget

_BYTES_PER_BATCH, _BYTES_PER_VALUE = 2**21, 100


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
                if size >= _BYTES_PER_BATCH or row is self._rows[-1]:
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
