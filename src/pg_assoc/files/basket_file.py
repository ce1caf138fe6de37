"""This module reads a text file that has one basket on each line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile

import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.files.cells import cleaned, have_line_breaks, holds
from pg_assoc.files.text_file import TextFile
from pg_assoc.frames.basket_checks import is_a_matrix, matrix_error, refuse_printed_lists
from pg_assoc.frames.tables import Table

_LINES_PER_BATCH = 2**12
_MOST_TITLES = 6


class BasketFile(Table):
    """A text file with one basket on each line, read as a table with one column of item lists."""

    names = ("baskets",)

    def __init__(self, file: TextFile) -> None:
        self._file = file

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        rows = self._file.rows()
        type = pa.list_(pa.string())
        yield [pa.array([], type)]
        while some := list(islice(rows, _LINES_PER_BATCH)):
            lists = pa.array(filter(None, some), type)
            if holds(lists.values, b"\n", b"\r"):
                self._file.require_closed_quotes()
                if len(broken := lists.values.filter(have_line_breaks(lists.values))):
                    raise self._file.swallowed_lines(broken[0].as_py())
            if holds(lists.values, b"[", b"{", b"("):
                refuse_printed_lists(cleaned(lists))
            yield [lists]

    def refuse_a_matrix(self) -> None:
        rows = ([cell.strip() for cell in row] for row, _ in self._file.first_rows)
        filled = [row for row in rows if any(row)]
        if is_a_matrix(filled):
            raise matrix_error(filled[-1], f"give {self._file.budget.option('layout')} one-hot")

    def refuse_a_heading(self) -> None:
        """Raise an error if the file's first lines look like a header, a title or comments.

        A file of baskets has no header, so the user must say whether to skip such lines. Lines are
        suspect only if none of their cells appears in the rest of the sampled lines.
        """
        rows = [[*filter(None, map(str.strip, row))] for row, _ in self._file.first_rows]
        filled = [number for number, row in enumerate(rows) if row]
        if len(filled) < 2:
            return
        # A single gap of blank lines near the top suggests that the lines above it are a title.
        gaps = [above for above, below in pairwise(filled) if below > above + 1]
        is_set_apart = (
            len(gaps) == 1 and gaps[0] < filled[0] + _MOST_TITLES and gaps[0] < filled[-2]
        )
        comments = list(takewhile(lambda number: rows[number][0].startswith(("# ", "% ")), filled))
        end = max([gaps[0] if is_set_apart else filled[0], *comments]) + 1
        heading = [item for row in rows[:end] for item in row]
        rest = [item for row in rows[end:] for item in row]
        is_header = _is_numbered(rows[filled[0]]) and not all(map(str.isdecimal, rest))
        is_marked = bool(rest and comments) or heading[0] == "sep="
        if set(heading).isdisjoint(rest) and (is_set_apart or is_header or is_marked):
            skip = self._file.budget.option("skip")
            raise BadArgument(
                f'{self._file.path} may begin with a heading: "{", ".join(heading)[:60]}"',
                f"Give {skip} {end} to leave that out, or {skip} 0 to keep it.",
            )


def _is_numbered(cells: list[str]) -> bool:
    """Return whether cells end in numbers that count up from 0 or 1, as in Item 1, Item 2."""
    numbers = [int(n) for cell in cells for n in re.findall(r"\d{1,9}$", cell)]
    return len(numbers) > 1 and numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)])
