"""This module reads a Spark input once, into packed chunks that stay on the executors.

It also summarizes the chunks' rows and items for the driver.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import TaskContext
from pyspark.sql import DataFrame

from pg_assoc.core.baskets.loading import NO_ITEM
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.frames import arrow
from pg_assoc.spark.spread import Spread

_CHUNK_BYTES = 16 * 2**20
_SKETCH = 256


@dataclass(frozen=True)
class Census:
    """A summary of an input's rows, used to choose how to divide them and to notice changed input.

    `items` lists each item's label, with the sum of the hashes of the basket keys in that item's
    rows. The sum does not depend on the order of the rows. `empty_sum` is the same sum for the rows
    that stand for an empty basket. `least_hashes` holds the smallest distinct key hashes, whose
    spacing gives an estimate of the number of baskets.
    """

    rows: int
    key_bytes: int
    items: pa.Table
    least_hashes: NDArray[np.uint32]
    empty_sum: int = 0
    groups: frozenset[str] = frozenset()

    @staticmethod
    def of(stored: bytes) -> "Census":
        """Summarize one serialized chunk of input rows: its size, items, groups and key hashes."""
        chunk = arrow.unpacked(stored)
        labels = chunk["item"].dictionary
        sums = np.zeros(len(labels) + 1, np.uint64)
        np.add.at(sums, item_indexes(chunk), key_hashes(chunk).astype(np.uint64))
        least = np.sort(chunk["hash"].unique().to_numpy().view(np.uint32))[:_SKETCH]
        items = pa.table({"label": labels, "sum": sums[:NO_ITEM]})
        groups = chunk["group"].dictionary.to_pylist() if "group" in chunk.column_names else ()
        return Census(
            rows=len(chunk),
            key_bytes=chunk["key"].nbytes,
            items=items,
            least_hashes=least,
            empty_sum=int(sums[NO_ITEM]),
            groups=frozenset(groups),
        )

    def __add__(self, other: "Census") -> "Census":
        both = pa.concat_tables([self.items, other.items])
        summed = both.group_by("label", use_threads=False).aggregate([("sum", "sum")])
        return Census(
            self.rows + other.rows,
            self.key_bytes + other.key_bytes,
            summed.rename_columns({"sum_sum": "sum"}),
            np.union1d(self.least_hashes, other.least_hashes)[:_SKETCH],
            self.empty_sum + other.empty_sum,
            self.groups | other.groups,
        )

    @property
    def estimated_baskets(self) -> int:
        if len(self.least_hashes) < _SKETCH:
            return len(self.least_hashes)
        return (_SKETCH - 1) * 2**32 // int(self.least_hashes[-1])


def read(rows: DataFrame) -> Spread[bytes]:
    """Pack a DataFrame's rows into chunks on the executors, each numbered by its partition."""
    return Spread.of(rows, lambda batches: ((_partition(), chunk) for chunk in pack(batches)))


def take_census(chunks: Spread[bytes]) -> Census:
    no_items = pa.schema({"label": pa.large_string(), "sum": pa.uint64()}).empty_table()
    nothing = Census(0, 0, no_items, np.zeros(0, np.uint32))
    census = chunks.reduced(Census.of, Census.__add__)
    return nothing + (nothing if census is None else census)


def key_hashes(chunk: pa.RecordBatch) -> NDArray[np.uint32]:
    hashes: NDArray[np.uint32] = chunk["hash"].to_numpy().view(np.uint32)
    return hashes


def item_indexes(chunk: pa.RecordBatch) -> Ints:
    """Return each row's index into the chunk's own item labels, or NO_ITEM if it has no item."""
    indexes: Ints = chunk["item"].indices.fill_null(NO_ITEM).to_numpy()
    return indexes


def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[bytes]:
    """Join Arrow batches into chunks of about _CHUNK_BYTES, and yield each chunk serialized."""
    held, size = [], 0
    for batch in filter(len, batches):
        held.append(batch)
        size += batch.get_total_buffer_size()
        if size >= _CHUNK_BYTES:
            yield _chunk(held)
            held, size = [], 0
    if held:
        yield _chunk(held)


def _chunk(batches: list[pa.RecordBatch]) -> bytes:
    key, hashes, item, *group = pa.concat_batches(batches).columns
    coded = item.dictionary_encode()
    item = pa.DictionaryArray.from_arrays(coded.indices, arrow.labels(coded.dictionary))
    columns = {"key": key, "hash": hashes, "item": item}
    if group:
        columns["group"] = group[0].dictionary_encode()
    return arrow.packed(pa.record_batch(columns))


def _partition() -> int:
    task = TaskContext.get()
    return task.partitionId() if task else 0
