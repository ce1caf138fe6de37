"""This module gives every kind of table one interface: named columns, read as Arrow batches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.frames import periods
from pg_assoc.frames.labels import label
from pg_assoc.frames.objects import converted

ROWS_PER_BATCH = 2**17


class Table(Protocol):
    """A table with named columns, which are read in batches of Arrow arrays.

    A column's "place" is its position in `names`. `kinds` maps the place of each column that was
    converted to text to the original Python type of its values. `is_trimmed` says that the spaces
    around the table's text have been dropped.
    """

    names: Sequence[str]
    kinds: Mapping[int, type | None] = {}
    is_trimmed: bool = False
    # This is true if the cells come from a text file, where numbers and dates are text too.
    is_text: bool = False
    # This is true if the table builds its own item lists, which then cannot be a matrix's rows.
    makes_lists: bool = False

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        """Yield the columns at the positions `places`, a batch of rows at a time.

        There is always at least one batch, even if empty, so that the caller learns the types.
        """

    def place_of(self, name: Any, argument: str) -> int:
        """Return the position of the column with this name, or raise an error about `argument`.

        If no column has exactly this name, letter case and surrounding spaces are ignored.
        """
        wanted = label(name)
        places = [place for place, own in enumerate(self.names) if own == wanted]
        if not places:
            places = [
                place for place, own in enumerate(self.names) if folded(own) == folded(wanted)
            ]
        if not places:
            raise BadArgument(
                f'{argument}: no column "{wanted}"', f"The columns are {listed(self.names, 20)}."
            )
        if len(places) > 1:
            raise BadArgument(
                f'{argument}: {len(places)} columns are named "{wanted}"', "Rename all but one."
            )
        return places[0]


def folded(name: str) -> str:
    """Return a column name without its letter case or surrounding spaces, for loose matching."""
    return name.strip().casefold()


class Columns(Table):
    """A table whose columns are in memory, where `column_at(i)` returns column i.

    Only the columns that are read are converted to Arrow, so the others may hold anything.
    """

    def __init__(self, names: Sequence[Any], column_at: Callable[[int], Any]) -> None:
        self.names = list(map(label, names))
        self._column_at = column_at
        self.kinds: dict[int, type | None] = {}

    @classmethod
    def of(cls, columns: Mapping[Any, Any]) -> "Columns":
        return cls(list(columns), list(columns.values()).__getitem__)

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        arrays = []
        for place in places:
            array, self.kinds[place] = converted(self._column_at(place), self.names[place])
            arrays.append(array)
        lengths = dict(sorted(zip(places, map(len, arrays), strict=True)))
        if len(set(lengths.values())) > 1:
            raise BadArgument(
                f"{' and '.join(self.names[place] for place in lengths)} must be equally long,"
                f" got {' and '.join(map(str, lengths.values()))}",
                "Give the columns of one table.",
            )
        stream = Stream(pa.table(arrays, list(map(str, places))).to_reader())
        self.kinds.update((places[number], kind) for number, kind in stream.kinds.items())
        return stream.batches(range(len(places)))


class Stream(Table):
    """A table over a stream of Arrow record batches, which can be read only once."""

    def __init__(self, reader: pa.RecordBatchReader) -> None:
        self._reader = reader
        self.names = reader.schema.names
        self.kinds = kinds_in(reader.schema)

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        fields = [self._reader.schema.field(place) for place in places]
        yield [_readable(pa.nulls(0, field.type), field) for field in fields]
        for batch in self._reader:
            for first in range(0, len(batch), ROWS_PER_BATCH):
                arrays = (batch.column(place).slice(first, ROWS_PER_BATCH) for place in places)
                yield list(map(_readable, arrays, fields))


def kinds_in(schema: pa.Schema) -> dict[int, type | None]:
    """Map the position of each column of pandas periods, which is read as text, to `Period`."""
    return {n: periods.Period for n, field in enumerate(schema) if periods.frequency_of(field)}


def _readable(array: pa.Array, field: pa.Field) -> pa.Array:
    """Return a column of pandas periods as their labels, or any other column unchanged."""
    frequency = periods.frequency_of(field)
    return periods.labelled(array, frequency) if frequency else array


def table_of(data: Any, wanted: Sequence[Any] | None = None) -> Table | None:
    """Wrap a frame, Arrow data or a list of records as a `Table`, or return None for other data.

    `wanted` holds the column names that the caller will ask for. A mapping or a NumPy matrix counts
    as a table only if `wanted` is given, even as an empty list. A pandas index counts as a column
    if its name is in `wanted`.
    """
    if hasattr(data, "collect_schema"):  # This is a polars frame, lazy or not.
        frame = data.lazy().collect()
        return Columns(frame.columns, frame.to_series)
    if hasattr(data, "iloc") and data.ndim == 2:
        if levels := [n for n in data.index.names if n in (wanted or ()) and n not in data.columns]:
            data = data.reset_index(levels)
        return Columns(data.columns, lambda place: data.iloc[:, place])
    # pyarrow 21 crashes when it passes views of short text through its C interface.
    if isinstance(data, pa.RecordBatch):
        data = pa.Table.from_batches([data])
    if isinstance(data, pa.Table | pa.RecordBatchReader):
        return Stream(data.to_reader() if isinstance(data, pa.Table) else data)
    if hasattr(data, "__arrow_c_stream__") and (
        hasattr(data, "schema") or hasattr(data, "columns")
    ):
        return Stream(pa.RecordBatchReader.from_stream(data))
    if isinstance(data, Mapping) and wanted is not None:
        return Columns.of(data)
    if isinstance(data, np.ndarray) and data.ndim == 2 and wanted is not None:
        return Columns(range(data.shape[1]), data.T.__getitem__)
    if isinstance(data, Sequence) and data and isinstance(data[0], Mapping):
        names = list(dict.fromkeys(name for record in data for name in record))
        return Columns(names, lambda place: [record.get(names[place]) for record in data])
    return None
