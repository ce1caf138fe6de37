"""This module finds CSV cells in which two stray quotes have swallowed the rows between them.

Such a cell is valid CSV, just like a cell that is meant to have several lines. The difference is
that the lines of swallowed rows still hold those rows' separators.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa

from pg_assoc.files.cells import have_line_breaks, holds


class Suspect(NamedTuple):
    """A CSV cell that may have swallowed rows because of stray quotes.

    `is_certain` is true if the cell has no other likely explanation.
    """

    cell: str
    is_certain: bool


def suspects(
    columns: Sequence[pa.Array], place: int, is_read: bool, separator: str
) -> Iterator[Suspect]:
    """Yield the cells of `columns[place]` that may have swallowed rows because of stray quotes.

    `is_read` says that the column holds data to mine, such as ids or items. Those seldom have line
    breaks, so one separator in the cell is enough evidence. Other columns may hold notes or
    addresses, which often have line breaks, so their lines must have as many separators as rows do.
    """
    if not holds(columns[place], b"\n", b"\r"):
        return
    width = len(columns)
    are_broken = have_line_breaks(columns[place])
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
