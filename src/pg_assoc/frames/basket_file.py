"""A text file with a basket in each line, as a table with one column of lists."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.frames.cells import holds
from pg_assoc.frames.tables import Table
from pg_assoc.frames.text_file import TextFile

_LINES_PER_BATCH = 2**12


class BasketFile(Table):
    names = ("baskets",)

    def __init__(self, file: TextFile) -> None:
        self._file = file

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        rows, type = self._file.rows(), pa.list_(pa.string())
        yield [pa.array([], type)]
        while some := list(islice(rows, _LINES_PER_BATCH)):
            lists = pa.array(filter(None, some), type)
            if any(holds(lists.values, end) for end in (b"\n", b"\r")):
                self._file.require_closed_quotes()
            yield [lists]

    def refuse_a_heading(self) -> None:
        """This layout has no header, so a first line that looks like one or a title is unclear."""
        rows = [
            [*filter(None, map(str.strip, row))] for row in self._file.parsed(self._file.sample)
        ]
        above = next((number for number, row in enumerate(rows) if row), 0)
        first, *rest = rows[above:] or [[]]
        below = [row for row in rest if row]
        if not below or not set(first).isdisjoint(item for row in below for item in row):
            return
        numbers = [int(n) for cell in first for n in re.findall(r"\d{1,9}$", cell)]
        is_numbered = len(numbers) > 1 and numbers == list(
            range(numbers[0], numbers[0] + len(numbers))
        )
        is_header = is_numbered and numbers[0] < 2 and len(first) >= max(map(len, below))
        gap = rest.index(below[0])
        is_title = gap > 0 and all(rest[gap : gap + len(below)]) and len(below) > 1
        if (is_header and not all(map(str.isdecimal, below[0]))) or is_title:
            skip = self._file.budget.option("skip")
            raise BadArgument(
                f'{self._file.path} may begin with a heading: "{", ".join(first)[:60]}"',
                f"Give {skip} {above + 1} to leave that out, or {skip} 0 to keep it.",
            )
