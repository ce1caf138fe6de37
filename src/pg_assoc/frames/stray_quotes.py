"""Tells a cell of several lines from the rows that lie between two stray quotes.

Both are sound CSV. But where rows were swallowed, the cell's lines hold those rows' separators.
"""

import re
from collections.abc import Sequence

import pyarrow as pa

from pg_assoc.frames.cells import have_line_breaks, holds


def swallowing_cell(
    columns: Sequence[pa.Array], place: int, is_read: bool, separator: str
) -> str | None:
    """Return the first cell of the column at this place that seems to have swallowed rows.

    Ids and items seldom have line breaks, so little is asked of a column that `is_read`. Notes and
    addresses often do, so any other column's lines must look just like rows.
    """
    if not holds(columns[place], b"\n", b"\r"):
        return None
    are_broken = have_line_breaks(columns[place])
    cells, firsts = (columns[each].filter(are_broken).to_pylist() for each in (place, 0))
    for cell, first in zip(cells, firsts, strict=True):
        lines = [line for line in re.split(r"[\r\n]", cell) if line.strip()]
        # A swallowed row has a separator before any column but the first.
        telling = lines if place == 0 else lines[1:]
        if is_read and (len(columns) == 1 or any(separator in line for line in telling)):
            return str(cell)
        if _are_rows(lines, first, place, len(columns), separator):
            return str(cell)
    return None


def _are_rows(lines: list[str], first_cell: str, place: int, width: int, separator: str) -> bool:
    """Return whether the lines end one row and begin others, which start much as that one does."""
    expected = [width - 1 - place, *[width - 1] * (len(lines) - 2), place]
    if width == 1 or [line.count(separator) for line in lines] != expected:
        return False
    own, next_one = (text.partition(separator)[0] for text in (first_cell, lines[1]))
    return _shape(own) == _shape(next_one)


def _shape(cell: str) -> str:
    """Return 9 for a number, and otherwise the punctuation between the cell's words."""
    return "9" if cell.strip().isdecimal() else re.sub(r"\w+", "a", cell.strip())
