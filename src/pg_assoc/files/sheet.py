"""This module reads one sheet of a workbook as if it had been saved as separated text.

So a sheet's titles, header and cells are understood by the same code as those of a CSV file. A cell
gives the value that it stores, whatever its format shows. So a date is ISO text.
"""

from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.files.text_file import TextFile
from pg_assoc.frames.tables import folded

# No cell holds ASCII's unit separator, so no cell of several lines can look like swallowed rows.
_SEPARATOR = "\x1f"
_MIDNIGHT = " 00:00:00"


class Sheet(TextFile):
    """A sheet of a workbook, without its first `skip` rows.

    `name` may be None if the workbook has only one sheet. The cells that hold numbers are written
    with the mark `decimal`, so that they read as the numbers that were typed in as text do.
    """

    def __init__(
        self, path: Path, name: str | None, skip: int, decimal: str | None, budget: Budget
    ) -> None:
        import fastexcel

        try:
            workbook = fastexcel.read_excel(path)
            name = _chosen(name, workbook.sheet_names, path, budget)

            def columns(type: fastexcel.DType) -> list[pa.Array]:
                sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes=type)
                return list(sheet.to_arrow().slice(skip).columns)

            texts = list(map(_without_midnights, columns("string")))
            if decimal == ",":
                # A cell converts to a boolean only if it holds a number or a boolean, and no text.
                texts = list(map(_with_decimal_commas, texts, columns("boolean")))
        except fastexcel.FastExcelError as error:
            cause = str(error).partition("\n")[0]
            hint = "Check that it is a workbook with no password. If it is text, name it .csv."
            raise BadArgument(f"cannot read {path}: {cause}", hint) from None
        sink = pa.BufferOutputStream()
        table = pa.table(texts, list(map(str, range(len(texts)))))
        csv.write_csv(table, sink, csv.WriteOptions(include_header=False, delimiter=_SEPARATOR))
        self._text = sink.getvalue()
        super().__init__(path, "utf-8", _SEPARATOR, 0, budget)

    def stream(self) -> IO[bytes]:
        stream: IO[bytes] = pa.BufferReader(self._text)
        return stream

    def doubt_of_header(self, cells: str) -> str:
        option = self.budget.option
        return (
            f"It seems to be {cells}. If that is wrong,"
            f" give {option('sheet')}, {option('no_header')} or {option('layout')}."
        )


def _chosen(wanted: str | None, names: list[str], path: Path, budget: Budget) -> str:
    """Return the name of the sheet to read, or raise an error that lists the workbook's sheets."""
    matching = [name for name in names if wanted is None or folded(name) == folded(str(wanted))]
    if len(matching) == 1:
        return matching[0]
    problem = f"has {len(names)} sheets" if wanted is None else f'has no sheet "{wanted}"'
    raise BadArgument(
        f"{path} {problem}",
        f"Give one of {listed(names, 20)} as {budget.option('sheet')}."
        " Any workbook but that of the baskets must have a single sheet.",
    )


def _without_midnights(cells: pa.Array) -> pa.Array:
    """Drop the time from each cell that is a timestamp at midnight, as a workbook stores a date."""
    if not pc.ends_with(cells, _MIDNIGHT).true_count:
        return cells
    return pc.replace_substring_regex(cells, rf"^(\d{{4}}-\d\d-\d\d){_MIDNIGHT}$", r"\1")


def _with_decimal_commas(cells: pa.Array, as_booleans: pa.Array) -> pa.Array:
    return pc.if_else(as_booleans.is_valid(), pc.replace_substring(cells, ".", ","), cells)
