"""This module opens an input file with the reader for its format: text, workbook or Parquet."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.headed_file import HeadedFile
from pg_assoc.files.numbers import NumberReader
from pg_assoc.files.parquet_file import ParquetFile
from pg_assoc.files.sheet import Sheet
from pg_assoc.files.text_file import TextFile
from pg_assoc.frames.labels import label
from pg_assoc.frames.tables import Table

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_CHARACTERS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class File:
    """The path of an input file, with the settings for reading it as text or as a workbook."""

    path: Path
    encoding: str = "utf-8"
    separator: str | None = None
    skip: int | None = None
    no_header: bool = False
    sheet: str | None = None
    decimal: str | None = None

    def table(self, wanted: Sequence[Any], budget: Budget) -> Table:
        """Open the file as a table. A text file's header is found by the column names `wanted`."""
        if self.is_parquet:
            self._refuse_a_sheet(budget)
            return ParquetFile(self.checked_path(), budget)
        return HeadedFile(self.text(budget), list(map(label, wanted)), not self.no_header)

    def text(self, budget: Budget) -> TextFile:
        if not (self.skip is None or (isinstance(self.skip, int) and self.skip >= 0)):
            raise BadArgument(
                f"{budget.option('skip')} must be 0 or more, got {self.skip!r}", "Count lines."
            )
        if self.is_a_workbook:
            return Sheet(self.checked_path(), self.sheet, self.skip or 0, self.decimal, budget)
        self._refuse_a_sheet(budget)
        separator = character(self.separator)
        return TextFile(self.checked_path(), self.encoding, separator, self.skip or 0, budget)

    @property
    def is_parquet(self) -> bool:
        return self.path.suffix.lower() in (".parquet", ".pq")

    @property
    def is_a_workbook(self) -> bool:
        return self.path.suffix.lower() in _WORKBOOKS

    def beside(self, path: str | PathLike[str]) -> "File":
        """Return a `File` for another path, with this file's encoding and decimal mark.

        It serves for a second input, such as a taxonomy.
        """
        return File(Path(path), self.encoding, decimal=self.decimal)

    def number_reader(self, table: Table, budget: Budget) -> NumberReader:
        """Return a reader for the numbers in this file, which has been opened as `table`."""
        may_have_commas = isinstance(table, HeadedFile) and table.separator in ";\t|"
        return NumberReader(self.path, self.decimal, may_have_commas, budget)

    def _refuse_a_sheet(self, budget: Budget) -> None:
        if self.sheet is not None:
            raise BadArgument(
                f"{budget.option('sheet')} is only for a workbook, and {self.path} is none",
                f"A workbook's name ends in {', '.join(_WORKBOOKS)}.",
            )

    def checked_path(self) -> Path:
        if not self.path.is_file():
            problem = "is not a regular file" if self.path.exists() else "does not exist"
            raise BadArgument(
                f"{self.path} {problem}",
                "Name a CSV file, a workbook or a Parquet file. A pipe will not do.",
            )
        return self.path


def character(given: str | None) -> str | None:
    """Return the character that a name such as "tab" stands for, or other text unchanged."""
    return _CHARACTERS.get(given, given) if given else given
