"""This module reads a separated text file, such as CSV, as rows of cells."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import IO

import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.other_formats import refuse_other_formats

SEPARATORS = (",", ";", "\t", "|")
LONGEST_ROW = 2**20
_LINES_SAMPLED = 100
_CHARACTERS_SAMPLED = 2**15
_QUOTING = 'Within quotes, write a quote twice: "7"" plate".'


class TextFile:
    """A separated text file, such as CSV, that can be read as rows of cells.

    The first `skip` lines are ignored. If `separator` is None, it is detected. `first_rows` holds a
    sample of the first rows, each with the number of its last line, counted after those skipped.
    """

    def __init__(
        self, path: Path, encoding: str, separator: str | None, skip: int, budget: Budget
    ) -> None:
        self.path = path
        self.skip = skip
        self.budget = budget
        try:
            self.encoding = codecs.lookup(encoding).name
        except LookupError:
            hint = "Give one such as utf-8, cp1252 or utf-16."
            raise BadArgument(f"unknown {budget.option('encoding')} {encoding!r}", hint) from None
        with self._lines() as lines:
            refuse_other_formats(lines, path)
        with self._lines() as lines:
            sample = list(islice(lines, _LINES_SAMPLED))
        self.separator = self._detected(sample) if separator is None else separator
        if len(self.separator) != 1 or not self.separator.isascii() or self.separator in '"\r\n':
            raise BadArgument(
                f"{budget.option('separator')} must be one ASCII character, got {separator!r}",
                "Leave it out to have it detected.",
            )
        self._is_checked = False
        # The `csv` module has one limit for the whole process, so we never lower it.
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
        self.first_rows = list(self._numbered(sample))

    def stream(self) -> IO[bytes]:
        compression = "gzip" if self.path.suffix.lower() == ".gz" else None
        stream: IO[bytes] = pa.input_stream(str(self.path), compression, buffer_size=2**16)
        return stream

    def parsed(self, text: str) -> list[list[str]]:
        """Split a piece of the file's text into rows of cells."""
        return [row for row, _ in self._numbered([text])]

    def rows(self, strict: bool = False) -> Iterator[list[str]]:
        with self._lines() as lines:
            yield from map(itemgetter(0), self._numbered(lines, strict))

    def _numbered(
        self, lines: Iterable[str], strict: bool = False
    ) -> Iterator[tuple[list[str], int]]:
        """Parse lines, and yield each row of cells with the number of the line that ends it."""
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)
        ended = 0
        try:
            for row in reader:
                yield row, (ended := reader.line_num)
        except csv.Error as error:
            line = f"line {self.skip + ended + 1} of {self.path}"
            if "field limit" in str(error):
                raise BadArgument(
                    f"a cell in {line} is longer than 1 MB, or its quote is left open",
                    f"Shorten it, or close the quote. {_QUOTING}",
                ) from None
            raise BadArgument(
                f"a quote in {line} is left open",
                f"Close it. {_QUOTING}",
                f"The reader says: {error}.",
            ) from None

    def swallowed_lines(self, cell: str) -> BadArgument:
        """Return the error for a cell that seems to run from one stray quote to another."""
        shown = cell if len(cell) <= 90 else f"{cell[:60]} ... {cell[-25:]}"
        return BadArgument(
            f"a cell of {self.path} has line breaks, and may have swallowed rows: {shown!r}",
            f"Look for a stray quote at each end of it. {_QUOTING}"
            " If it is one value, take out its line breaks or save the file as Parquet.",
        )

    def require_closed_quotes(self) -> None:
        """Raise an error if a quote anywhere in the file is left open.

        Call this on finding a cell of several lines, since an open quote makes such a cell out of
        the rows after it. Once the file has passed, it is not read again.
        """
        if not self._is_checked:
            for _ in self.budget.each(self.rows(strict=True)):
                pass
            self._is_checked = True

    def doubt_of_header(self, cells: str) -> str:
        """Return a hint that shows the presumed header, and the options that would change it."""
        option = self.budget.option
        return (
            f"Split at {self.separator!r}, it seems to be {cells}. If that is wrong,"
            f" give {option('separator')}, {option('no_header')} or {option('layout')}."
        )

    def undecodable(self, error: Exception) -> BadArgument:
        return BadArgument(
            f"{self.path} is not {self.encoding} text: {error}",
            f"Give its {self.budget.option('encoding')}: Excel saves cp1252 or utf-16.",
        )

    @contextmanager
    def _lines(self) -> Iterator[Iterator[str]]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with io.TextIOWrapper(self.stream(), encoding, newline="") as file:
                yield islice(file, self.skip, None)
        except UnicodeError as error:
            raise self.undecodable(error) from None
        except OSError as error:  # One cause is a damaged gzip stream.
            raise BadArgument(f"cannot read {self.path}: {error}", "Check the file.") from None

    def _detected(self, sample: list[str]) -> str:
        """Return the separator that a sample of the file's lines seems to use.

        CleverCSV chooses among several candidates, because DuckDB and Python's `csv` module
        misjudge files that are ragged or have a title.
        """
        # Very long lines are left out, because one of them would fill the whole sample.
        lines = [line for line in sample if len(line) < _CHARACTERS_SAMPLED] or sample
        text = "".join(lines)[:_CHARACTERS_SAMPLED]
        present = [separator for separator in SEPARATORS if separator in text]
        if not present:
            return SEPARATORS[0]
        if len(present) == 1:  # Returning here saves the 150 ms that importing CleverCSV takes.
            return present[0]
        from clevercsv import Detector

        # CleverCSV's parser refuses a NUL, which Arrow reads as any other character.
        dialect = Detector().detect(text.replace("\0", ""), present, method="consistency")
        if dialect is None:
            raise BadArgument(
                f"cannot tell what separates the cells of {self.path}",
                f"Give it as {self.budget.option('separator')}.",
            )
        return str(dialect.delimiter or SEPARATORS[0])
