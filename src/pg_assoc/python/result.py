"""A table of answers, as a Python caller sees it."""

import html
from collections import namedtuple
from collections.abc import Iterator
from functools import cache
from numbers import Integral
from os import PathLike
from typing import Any, Self

import numpy as np
import pyarrow as pa

from pg_assoc.core.errors import listed
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.frames import arrow
from pg_assoc.frames.saving import save
from pg_assoc.report.wording import counted

_ROWS_SHOWN, _ROWS_PER_STEP = 10, 2**14


class Result:
    """Has a length, and iterates as named rows.

    `result[3]` is a row, and `result["lift"]` or `result.lift` a column as a NumPy array. A slice,
    a mask or a list of row numbers gives a result of those rows.
    """

    _noun = "row"

    def __init__(self, table: pa.Table) -> None:
        self._table = table

    @property
    def columns(self) -> list[str]:
        return list(self._table.column_names)

    def __len__(self) -> int:
        return len(self._table)

    def to_arrow(self) -> pa.Table:
        return self._table

    def to_pandas(self) -> Any:
        """Lists of items stay in Arrow's memory, and read as Python lists."""
        import pandas as pd

        return self.to_arrow().to_pandas(
            types_mapper=lambda type: pd.ArrowDtype(type) if arrow.is_list(type) else None,
            integer_object_nulls=True,
        )

    def to_polars(self) -> Any:
        import polars as pl

        return pl.from_arrow(self._for_polars(), rechunk=False)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def save(self, path: str | PathLike[str]) -> None:
        """As .csv or .parquet. In CSV, a list of items is a JSON array."""
        save(self._tables(2**18), path)

    def __iter__(self) -> Iterator[Any]:
        row = _row_type(tuple(self.columns))
        for table in self._tables(_ROWS_PER_STEP):
            yield from map(row, *(column.to_pylist() for column in table.columns))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            if key not in self.columns:
                raise KeyError(f'no column "{key}" among {listed(self.columns, 20)}')
            return self._column(key)
        if isinstance(key, Integral):
            return next(iter(self._take(np.array([range(len(self))[int(key)]], np.int32))))
        if isinstance(key, slice):
            return self._take(np.arange(*key.indices(len(self)), dtype=np.int32))
        chosen = np.asarray(key)
        return self._take(np.arange(len(self), dtype=np.int32)[chosen if chosen.size else []])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "columns" or name not in self.columns:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._column(name)

    def __repr__(self) -> str:
        rows = [self.columns, *self._first_rows()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([*lines, self._caption()])

    def _repr_html_(self) -> str:
        def cells(tag: str, row: list[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in row)}</tr>"

        body = "".join(cells("td", row) for row in self._first_rows())
        table = f"<table><thead>{cells('th', self.columns)}</thead><tbody>{body}</tbody></table>"
        # Notebooks would take the text between two dollar signs for a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}<p>{self._caption()}</p></div>'

    def _take(self, rows: Ints) -> Self:
        return type(self)(self._table.take(rows))

    def _column(self, name: str) -> Any:
        return self.to_arrow()[name].to_numpy()

    def _for_polars(self) -> pa.Table:
        return self.to_arrow()

    def _tables(self, rows: int) -> Iterator[pa.Table]:
        """At least one."""
        return (self._table.slice(first, rows) for first in range(0, len(self) or 1, rows))

    def _first_rows(self) -> list[list[str]]:
        return [list(map(shown, row)) for row in self[:_ROWS_SHOWN]]

    def _caption(self) -> str:
        return f"the first {_ROWS_SHOWN} of " * (len(self) > _ROWS_SHOWN) + counted(
            len(self), self._noun
        )


def shown(value: Any) -> str:
    """On one line, with nothing that a terminal would obey."""
    if isinstance(value, list):
        return (" > " if value and isinstance(value[0], list) else ", ").join(map(shown, value))
    text = f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    plain = namedtuple("Row", columns, rename=True)  # type: ignore[misc]
    return type(
        "Row", (plain,), {"__slots__": (), "__reduce__": lambda row: (_row, (columns, (*row,)))}
    )


def _row(columns: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return _row_type(columns)(*values)
