"""A Parquet file as a table. Only the columns that are asked for are read."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames.tables import ROWS_PER_BATCH, Table


class ParquetFile(Table):
    def __init__(self, path: Path, budget: Budget) -> None:
        from pyarrow import parquet

        try:
            self._file = parquet.ParquetFile(path)
        except pa.ArrowInvalid as error:
            raise BadArgument(f"cannot read {path}: {error}", "Check the file.") from None
        self.names, budget.rows_expected = (
            self._file.schema_arrow.names,
            self._file.metadata.num_rows,
        )

    def batches(self, places: Sequence[int]) -> Iterator[list[pa.Array]]:
        names = [self.names[place] for place in places]
        yield [pa.nulls(0, self._file.schema_arrow.types[place]) for place in places]
        with self._file:
            for batch in self._file.iter_batches(
                ROWS_PER_BATCH, columns=list(dict.fromkeys(names))
            ):
                yield [batch.column(name) for name in names]
