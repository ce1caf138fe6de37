"""Any kind of table, as named columns that come in batches of Arrow arrays."""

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
    """`kinds` has, by place, the type of the values of a column that had to become labels.

    A table `is_trimmed` if the spaces around its text have been dropped.
    """

    names: Sequence[str]
    kinds: Mapping[int, type | None] = {}
    is_trimmed: bool = False
    # Whether its cells come from a text file, where numbers and dates are text too.
    is_text: bool = False
    # Whether it makes its lists of items itself, so that they cannot be a matrix's rows.
    makes_lists: bool = False

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        """Of the columns at these places. There is at least one batch, to tell their types."""

    def place_of(self, name: Any, argument: str) -> int:
        """A name that no column has exactly matches whatever its letter case and spaces."""
        wanted = label(name)
        places = [place for place, own in enumerate(self.names) if own == wanted] or [
            place for place, own in enumerate(self.names) if folded(own) == folded(wanted)
        ]
        if len(places) != 1:
            problem = (
                f'{len(places)} columns are named "{wanted}"' if places else f'no column "{wanted}"'
            )
            hint = "Rename all but one." if places else f"The columns are {listed(self.names, 20)}."
            raise BadArgument(f"{argument}: {problem}", hint)
        return places[0]


def folded(name: str) -> str:
    return name.strip().casefold()


class Columns(Table):
    """Only the columns that are read are converted, so the others may hold anything."""

    def __init__(self, names: Sequence[Any], column_at: Callable[[int], Any]) -> None:
        self.names, self._column_at = list(map(label, names)), column_at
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
    """Arrow's batches, which can be read once."""

    def __init__(self, reader: pa.RecordBatchReader) -> None:
        self._reader, self.names = reader, reader.schema.names
        self.kinds = kinds_in(reader.schema)

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        fields = [self._reader.schema.field(place) for place in places]
        yield [_readable(pa.nulls(0, field.type), field) for field in fields]
        for batch in self._reader:
            for first in range(0, len(batch), ROWS_PER_BATCH):
                arrays = (batch.column(place).slice(first, ROWS_PER_BATCH) for place in places)
                yield list(map(_readable, arrays, fields))


def kinds_in(schema: pa.Schema) -> dict[int, type | None]:
    """Return, by place, the kinds of the columns that a `Stream` turns into labels."""
    return {n: periods.Period for n, field in enumerate(schema) if periods.frequency_of(field)}


def _readable(array: pa.Array, field: pa.Field) -> pa.Array:
    frequency = periods.frequency_of(field)
    return periods.labelled(array, frequency) if frequency else array


def table_of(data: Any, wanted: Sequence[Any] | None = None) -> Table | None:
    """None if it has no columns.

    A mapping or a matrix is a table only to a caller that has `wanted` names, even if none. A
    pandas index counts as a column if its name is among them.
    """
    if hasattr(data, "collect_schema"):  # polars, lazy or not.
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
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema") | hasattr(data, "columns"):
        return Stream(pa.RecordBatchReader.from_stream(data))
    if isinstance(data, Mapping) and wanted is not None:
        return Columns.of(data)
    if isinstance(data, np.ndarray) and data.ndim == 2 and wanted is not None:
        return Columns(range(data.shape[1]), data.T.__getitem__)
    if isinstance(data, Sequence) and data and isinstance(data[0], Mapping):
        names = list(dict.fromkeys(name for record in data for name in record))
        return Columns(names, lambda place: [record.get(names[place]) for record in data])
    return None
