"""Tells a cell of several lines from the rows that lie between two stray quotes.

Both are sound CSV. But where rows were swallowed, the cell's lines hold those rows' separators.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from pg_assoc.files.cells import have_line_breaks, holds


class Suspect(NamedTuple):
    """A cell that may have swallowed rows. It `is_certain` if it has no other likely reading."""

    cell: str
    is_certain: bool


def suspects(
    columns: Sequence[pa.Array], place: int, is_read: bool, separator: str
) -> Iterator[Suspect]:
    """Yield the cells of the column at this place that may have swallowed rows.

    Ids and items seldom have line breaks, so little is asked of a column that `is_read`. Notes and
    addresses often do, so any other column's lines must look just like rows.
    """
    if not holds(columns[place], b"\n", b"\r"):
        return
    width, are_broken = len(columns), have_line_breaks(columns[place])
    # Prose has a space after its commas, and a row seldom does.
    bare_separator = re.compile(f"{re.escape(separator)}(?! )")
    for cell in columns[place].filter(are_broken).to_pylist():
        lines = [line for line in re.split(r"[\r\n]", cell) if line.strip()]
        # A swallowed row has a separator before any column but the first.
        telling = lines if place == 0 else lines[1:]
        if is_read and (width == 1 or any(separator in line for line in telling)):
            yield Suspect(cell, True)
        elif width > 1:
            counts = [len(bare_separator.findall(line)) for line in lines]
            of_rows = [width - 1 - place, *[width - 1] * (len(lines) - 2), place]
            if counts == of_rows or width - 1 in counts[1:-1]:
                yield Suspect(cell, counts == of_rows)
