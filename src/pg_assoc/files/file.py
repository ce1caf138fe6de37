"""This module opens an input file with the reader for its format, text or Parquet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.headed_file import HeadedFile
from pg_assoc.files.parquet_file import ParquetFile
from pg_assoc.files.text_file import TextFile
from pg_assoc.frames.labels import label
from pg_assoc.frames.tables import Table

_WORKBOOKS = (".xlsx", ".xls", ".ods")
_CHARACTERS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class File:
    """The path of an input file, with the settings for reading it if it is a text file."""

    path: Path
    encoding: str = "utf-8"
    separator: str | None = None
    skip: int | None = None
    no_header: bool = False

    def table(self, wanted: Sequence[Any], budget: Budget) -> Table:
        """Open the file as a table. A text file's header is found by the column names `wanted`."""
        if self.is_parquet:
            return ParquetFile(self.checked_path(), budget)
        return HeadedFile(self.text(budget), list(map(label, wanted)), not self.no_header)

    def text(self, budget: Budget) -> TextFile:
        if not (self.skip is None or (isinstance(self.skip, int) and self.skip >= 0)):
            raise BadArgument(
                f"{budget.option('skip')} must be 0 or more, got {self.skip!r}", "Count lines."
            )
        separator = character(self.separator)
        return TextFile(self.checked_path(), self.encoding, separator, self.skip or 0, budget)

    @property
    def is_parquet(self) -> bool:
        return self.path.suffix.lower() in (".parquet", ".pq")

    def checked_path(self) -> Path:
        if self.path.suffix.lower() in _WORKBOOKS:
            raise BadArgument(f"{self.path} is a workbook", "Save its sheet as CSV.")
        if not self.path.is_file():
            problem = "is not a regular file" if self.path.exists() else "does not exist"
            raise BadArgument(
                f"{self.path} {problem}", "Name a CSV or Parquet file. A pipe will not do."
            )
        return self.path


def character(given: str | None) -> str | None:
    """Return the character that a name such as "tab" stands for, or other text unchanged."""
    return _CHARACTERS.get(given, given) if given else given
