"""This module reads a separated text file with a header, such as a CSV file, as a table.

The header is looked for among the first lines, since titles may stand above it. Arrow then parses
the rows that have the usual number of cells. Any other row is set aside, parsed by Python's `csv`
module, and padded or cut to the header's width. Every cell is read as text.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from statistics import mode
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.files.cells import holds
from pg_assoc.files.stray_quotes import suspects
from pg_assoc.files.text_file import LONGEST_ROW, TextFile
from pg_assoc.frames.tables import Table, folded


class HeadedFile(Table):
    """A separated text file, read as a table whose columns are named by its header.

    The header is the first row that has all the `wanted` names. If no name is wanted, it is the
    first row that names every column. If `has_header` is false, the columns are named 1, 2 and so
    on.

    Set `may_have_lines` to the positions of any columns whose cells are meant to span lines.
    `titles` counts the non-blank rows above the header, and `repeated_headers` counts the later
    copies of the header that were dropped.
    """

    is_text = True

    def __init__(self, file: TextFile, wanted: Sequence[str], has_header: bool) -> None:
        self._file = file
        self._has_header = has_header
        self.separator = file.separator
        self.titles = 0
        self.repeated_headers = 0
        self.may_have_lines: Collection[int] = ()
        self._has_warned = False
        rows = [(row, line) for row, line in file.first_rows if _filled(row)]
        if not rows:
            raise BadArgument(f"{file.path} has no rows", "Check the file.")
        self._lines_above = file.skip
        widest = max(len(_filled(row)) for row, _ in rows)
        self.names = [str(number) for number in range(1, widest + 1)]
        if has_header:
            self.titles = self._header_among([_filled(row) for row, _ in rows], wanted, widest)
            header, lines = rows[self.titles]
            self.names = _filled(header)
            self._lines_above = file.skip + lines
            self._as_written = header
        below = rows[self.titles + 1 :] if has_header else rows
        self._width = max(mode([len(row) for row, _ in below] or [0]), len(self.names))

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        yield [pa.array([], pa.string())] * len(places)
        parsed = self._columns()
        repeats = 0
        for columns in _ahead(parsed) if self._file.budget.threads > 1 else parsed:
            for extra in columns[len(self.names) :]:
                self._require_blank(
                    pc.utf8_trim_whitespace(extra).filter(pc.not_equal(extra, "")).to_pylist()
                )
            if any(holds(cells, b"\n", b"\r") for cells in columns):
                self._file.require_closed_quotes()
                self._refuse_stray_quotes(columns[: len(self.names)], places)
            kept = self._without_headers([_unquoted(columns[place]) for place in places], places)
            repeats += len(columns[0]) - len(kept[0])
            yield kept
        self.repeated_headers = repeats

    def _refuse_stray_quotes(self, columns: list[pa.Array], read: Sequence[int]) -> None:
        """Raise an error if stray quotes clearly merged rows into a cell. Warn once if unsure."""
        for place in range(len(columns)):
            is_read = place in read and place not in self.may_have_lines
            for cell, is_certain in suspects(columns, place, is_read, self._file.separator):
                doubt = self._file.swallowed_lines(cell)
                if is_certain:
                    raise doubt
                if not self._has_warned:
                    self._file.budget.warn(doubt.message, doubt.hint or "")
                    self._has_warned = True

    def _header_among(self, rows: list[list[str]], wanted: Sequence[str], widest: int) -> int:
        """Return the index of the header among the first rows, or raise an error if none fits."""
        names = set(map(folded, wanted))
        for number, row in enumerate(rows):
            # pandas leaves the first column unnamed.
            if names <= set(map(folded, row)) and (names or (len(row) == widest and all(row[1:]))):
                return number
        # No row fits, so the error shows the likeliest header and says which columns it lacks.
        likeliest = max(
            rows, key=lambda row: (len(names & set(map(folded, row))), len(row) == widest)
        )
        lacking = [name for name in wanted if folded(name) not in map(folded, likeliest)]
        raise BadArgument(
            f"the header of {self._file.path} lacks {listed(lacking) or 'a name for each column'}",
            self._file.doubt_of_header(listed(likeliest, 20)),
        )

    def _columns(self) -> Iterator[list[pa.Array]]:
        """Parse the rows below the header, and yield each batch of them as columns of text."""
        file = self._file
        odd = deque[str]()
        names = list(map(str, range(self._width)))

        def set_aside(row: Any) -> str:
            odd.append(row.text)
            return "skip"

        try:
            with file.stream() as stream:
                reader = csv.open_csv(
                    stream,
                    csv.ReadOptions(
                        column_names=names,
                        skip_rows=self._lines_above,
                        encoding=file.encoding,
                        block_size=LONGEST_ROW,
                    ),
                    csv.ParseOptions(
                        delimiter=file.separator,
                        newlines_in_values=True,
                        invalid_row_handler=set_aside,
                    ),
                    csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
                )
                for batch in reader:
                    yield batch.columns
                    yield from self._evened(odd)
        except UnicodeError as error:
            raise file.undecodable(error) from None
        except (pa.ArrowInvalid, OSError) as error:
            file.require_closed_quotes()  # This also reports text that cannot be decoded.
            if "Empty CSV" not in str(error):
                raise BadArgument(f"cannot read {file.path}: {error}", "Check the file.") from None
        yield from self._evened(odd)

    def _evened(self, texts: deque[str]) -> Iterator[list[pa.Array]]:
        """Empty a queue of unparsed rows, and yield them as one batch of the header's width.

        Short rows are padded with empty cells. A long row is refused unless its extras are blank.
        """
        rows = [row for _ in range(len(texts)) for row in self._file.parsed(texts.popleft())]
        width = len(self.names)
        for row in rows:
            self._require_blank([cell.strip() for cell in row[width:]])
        if rows:
            padded = ((*row, *[""] * width)[:width] for row in rows)
            yield [pa.array(column, pa.string()) for column in zip(*padded, strict=True)]

    def _require_blank(self, extra: list[str]) -> None:
        if cell := next(filter(None, extra), None):
            option = self._file.budget.option
            raise BadArgument(
                f'a row of {self._file.path} has a cell past the last column: "{cell[:60]}"',
                f"Put a cell that holds {self._file.separator!r} in quotes. For a basket in each"
                f" line, give {option('layout')} baskets.",
            )

    def _without_headers(self, columns: list[pa.Array], places: Sequence[int]) -> list[pa.Array]:
        """Drop the rows that repeat the header, as in files that were concatenated."""
        names = [self.names[place] for place in places]
        if not (self._has_header and len(places) > 1):
            return columns
        if not pc.ends_with(columns[0], self._as_written[places[0]]).true_count:
            return columns
        tests = (
            pc.equal(pc.utf8_trim(cells, " \ufeff"), name)
            for cells, name in zip(columns, names, strict=True)
        )
        is_header = reduce(pc.and_, tests)
        return [cells.filter(pc.invert(is_header)) for cells in columns]


def _filled(row: list[str]) -> list[str]:
    """Return a row's cells, trimmed of spaces, up to the last cell that is not blank."""
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(cells: pa.Array) -> pa.Array:
    """Remove the quotes from each quoted cell that starts with spaces.

    Arrow treats a quote that follows a space as part of the text.
    """
    if not (
        holds(cells, b'"')
        and pc.starts_with(cells, ' "').true_count + pc.starts_with(cells, "  ").true_count
    ):
        return cells
    inner = pc.replace_substring_regex(cells, r'^ +"(.*)" *$', r"\1")
    return pc.if_else(pc.equal(inner, cells), cells, pc.replace_substring(inner, '""', '"'))


def _ahead(batches: Iterator[list[pa.Array]]) -> Iterator[list[pa.Array]]:
    """Yield each batch, while a second thread already parses the next one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch
