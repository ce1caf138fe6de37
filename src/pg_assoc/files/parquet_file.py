"""This module reads a Parquet file as a table, loading only the columns that are asked for."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.tables import ROWS_PER_BATCH, Stream, Table, kinds_in


class ParquetFile(Table):
    def __init__(self, path: Path, budget: Budget) -> None:
        self._path = path
        with self._opened() as file:
            self._schema, self._metadata = file.schema_arrow, file.metadata
        self.names, self.kinds = self._schema.names, kinds_in(self._schema)
        budget.rows_expected = self._metadata.num_rows

    def _opened(self) -> Any:
        from pyarrow import parquet

        try:
            # As nanoseconds, which is the default, Spark's times wrap around past the year 2262.
            return parquet.ParquetFile(self._path, coerce_int96_timestamp_unit="us")
        except pa.ArrowInvalid as error:
            raise BadArgument(f"cannot read {self._path}: {error}", "Check the file.") from None

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        distinct = list(dict.fromkeys(places))
        schema = pa.schema(map(self._schema.field, distinct))
        with self._opened() as file:
            batches = file.iter_batches(ROWS_PER_BATCH, columns=schema.names)
            in_order = (batch.select(schema.names) for batch in batches)
            stream = Stream(pa.RecordBatchReader.from_batches(schema, in_order))
            yield from stream.batches(list(map(distinct.index, places)))

    def require_order_of(self, place: int) -> None:
        """Refuse a column that was saved as an ordered category, if the file has lost the order.

        Arrow keeps the order only for text, and only in a dictionary page.
        """
        metadata = self._metadata
        name = self.names[place]
        stored = (metadata.metadata or {}).get(b"ARROW:schema")
        written = pa.ipc.read_schema(pa.py_buffer(b64decode(stored))) if stored else pa.schema([])
        if not any(f.name == name and getattr(f.type, "ordered", False) for f in written):
            return
        leaf = [column.path for column in metadata.schema].index(name)
        chunks = (metadata.row_group(n).column(leaf) for n in range(metadata.num_row_groups))
        has_pages = all(chunk.has_dictionary_page for chunk in chunks if chunk.num_values)
        if not (has_pages and pa.types.is_dictionary(self._schema.field(place).type)):
            raise BadArgument(
                f'time_col: "{name}" is an ordered category, but {self._path} lacks its order',
                "Save it as plain numbers or dates that are in order, or as a category of text"
                " with dictionary encoding.",
            )
