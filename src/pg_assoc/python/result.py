"""This module holds `Result`, the table that the Python interface returns."""

import html
from collections import namedtuple
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pg_assoc.core.errors import listed
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.files.saving import save
from pg_assoc.frames import items
from pg_assoc.python.item_names import shown_names
from pg_assoc.python.keywords import Names
from pg_assoc.python.limits import Limits
from pg_assoc.report.wording import counted

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_ROWS_SHOWN = 10
_ROWS_PER_STEP = 2**14
_ROWS_PER_SAVE = 2**18


class Result:
    """A `Result` is a table of rows, which has a length and iterates as named tuples.

    `result[3]` is a row. `result["lift"]` or `result.lift` is a column, as a NumPy array. A slice,
    a mask or a list of row numbers gives a result of just those rows.

    Example:
        >>> itemsets = pg_assoc.baskets([["tea", "jam"], ["tea"]]).itemsets(0.5)
        >>> itemsets[itemsets.count > 1][0]
        Row(items=['tea'], count=2, support=1.0)
    """

    _noun = "row"
    _item_columns: Sequence[str] = ()

    def __init__(self, table: pa.Table, item_columns: Sequence[str] = ()) -> None:
        self._table, self._item_columns = table, item_columns

    @property
    def columns(self) -> list[str]:
        """This property lists the names of the columns, even if the result has no rows."""
        return self._column_names()

    def to_arrow(self) -> pa.Table:
        """Return the rows as an Arrow table.

        Example:
            >>> pg_assoc.baskets([[7, 8]]).itemsets(1).to_arrow()["items"].to_pylist()
            [[7], [8], [7, 8]]
        """
        return self._as_arrow()

    def to_pandas(self) -> "pd.DataFrame":
        """Return the rows as a pandas frame.

        Each list of items becomes a tuple, so that pandas can group by it.

        Example:
            >>> rules = pg_assoc.baskets([["tea", "jam"], ["tea"]]).rules(0.5)
            >>> rules.to_pandas().groupby("post")["confidence"].max().to_dict()
            {('jam',): 0.5, ('tea',): 1.0}
        """
        return self._as_pandas()

    def to_polars(self) -> "pl.DataFrame":
        """Return the rows as a polars frame.

        Example:
            >>> pg_assoc.baskets([["tea"], ["tea"]]).itemsets(1).to_polars().rows()
            [(['tea'], 2, 1.0)]
        """
        import polars as pl

        return pl.from_arrow(self._as_arrow(as_views=True), rechunk=False)

    def named(self, names: Names) -> Self:
        """Return the same result, with each item shown by its name.

        An item with no name keeps its label. Items that share a name are told apart by their
        labels, as in `MILK (1029743)`.

        Args:
            names: A mapping from items to names, or a frame or file with those two columns.

        Example:
            >>> itemsets = pg_assoc.baskets([[1, 2, 3]]).itemsets(1, kind="maximal")
            >>> itemsets.named({1: "MILK", 2: "MILK"})[0].items
            ['MILK (1)', 'MILK (2)', '3']
        """
        found = shown_names(names, self._labels(), self._earlier_names(), Limits().budget())
        return self._with_names(found)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the rows to a file. `pg_assoc.load` reads rules back from Parquet.

        Args:
            path: A name that ends in .csv or .parquet. In CSV, a list of items is a JSON array.

        Example:
            >>> pg_assoc.baskets([["tea", "jam"]]).rules(1).save("rules.csv")
        """
        save(self._tables(_ROWS_PER_SAVE), path, self._parquet_metadata)

    def __len__(self) -> int:
        return len(self._table)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __iter__(self) -> Iterator[Any]:
        row = _row_type(tuple(self.columns))
        for table in self._tables(_ROWS_PER_STEP):
            yield from map(row, *(column.to_pylist() for column in table.columns))

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...

    @overload
    def __getitem__(self, key: slice | Sequence[int] | NDArray[Any]) -> Self: ...

    @overload
    def __getitem__(self, key: SupportsIndex) -> Any: ...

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

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_") or name == "columns" or name not in self.columns:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._column(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self.columns)]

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

    def _column_names(self) -> list[str]:
        return list(self._table.column_names)

    def _labels(self) -> set[str]:
        """Return the labels of the items that the result may show."""
        columns = (items.leaves(self._table[name]) for name in self._item_columns)
        return {label for column in columns for label in column.unique().drop_null().to_pylist()}

    def _earlier_names(self) -> Mapping[str, str]:
        """Return the display names now in use, by item label, if the result keeps its labels."""
        return {}

    def _with_names(self, names: Mapping[str, str]) -> Self:
        table = self._table
        for name in self._item_columns:
            renamed = items.renamed(table[name], names)
            table = table.set_column(self.columns.index(name), name, renamed)
        return type(self)(table, self._item_columns)

    def _take(self, rows: Ints) -> Self:
        return type(self)(self._table.take(rows), self._item_columns)

    def _column(self, name: str) -> NDArray[Any]:
        column = self.to_arrow()[name]
        if name in self._item_columns and column.null_count:
            # NumPy would make floats of integer items, and so round the large ones.
            return np.array(column.to_pylist(), object)
        values: NDArray[Any] = column.to_numpy()
        return values

    def _as_arrow(self, as_views: bool = False) -> pa.Table:
        """Return the rows as an Arrow table.

        `as_views` asks for text as Arrow string views, which polars need not copy. A subclass
        honours it where views are cheap to make.
        """
        return self._table

    def _as_pandas(self) -> "pd.DataFrame":
        table = self._table
        lists = [name for name in self._item_columns if pa.types.is_list(table[name].type)]
        as_tuples = {name: items.as_objects(table[name]) for name in lists}
        return pandas_frame(self.columns, table.drop_columns(lists), as_tuples)

    def _parquet_metadata(self) -> dict[str, str]:
        return {}

    def _tables(self, rows: int) -> Iterator[pa.Table]:
        """Yield the result as Arrow tables of at most `rows` rows each.

        An empty result yields one empty table.
        """
        return (self._table.slice(first, rows) for first in range(0, len(self) or 1, rows))

    def _first_rows(self) -> list[list[str]]:
        return [list(map(shown, row)) for row in self[:_ROWS_SHOWN]]

    def _caption(self) -> str:
        whole = counted(len(self), self._noun)
        return f"the first {_ROWS_SHOWN} of {whole}" if len(self) > _ROWS_SHOWN else whole


def pandas_frame(
    columns: Sequence[str], plain: pa.Table, as_tuples: Mapping[str, NDArray[Any]]
) -> "pd.DataFrame":
    """Return a pandas frame that has the named columns, in order.

    A column comes from `as_tuples` if it is there, and otherwise from the Arrow table `plain`.
    """
    import pandas as pd

    frame = plain.to_pandas(integer_object_nulls=True)
    series = {name: pd.Series(each, dtype=object, copy=False) for name, each in as_tuples.items()}
    in_order = {name: series[name] if name in series else frame[name] for name in columns}
    return pd.DataFrame(in_order, copy=False)


def shown(value: Any) -> str:
    """Format a value as one line of text, with control characters escaped for a terminal."""
    if isinstance(value, list):
        separator = " > " if value and isinstance(value[0], list) else ", "
        return separator.join(map(shown, value))
    if value is None:
        return ""
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    """Return a named tuple class with these fields. Pickle rebuilds its rows through `_row`."""
    plain = namedtuple("Row", columns, rename=True)  # type: ignore[misc]
    return type(
        "Row", (plain,), {"__slots__": (), "__reduce__": lambda row: (_row, (columns, (*row,)))}
    )


def _row(columns: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return _row_type(columns)(*values)
