"""Reads the input once, into packed chunks that stay on the executors, and takes its census."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import RDD
from pyspark.sql import DataFrame, Row

from pg_assoc.core.baskets.loading import NO_ITEM
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.frames import arrow

_CHUNK_BYTES = 16 * 2**20
_SKETCH = 256


@dataclass(frozen=True)
class Census:
    """`items` has each label, with the sum of its rows' key hashes: no row order changes that.

    `empty_sum` is the same for the rows that stand for an empty basket. `least_hashes` are the
    smallest distinct hashes, whose spacing tells how many keys there are.
    """

    rows: int
    key_bytes: int
    items: pa.Table
    least_hashes: NDArray[np.uint32]
    empty_sum: int = 0

    @staticmethod
    def of(stored: Row) -> "Census":
        chunk = arrow.unpacked(stored.chunk)
        labels = chunk["item"].dictionary
        sums = np.zeros(len(labels) + 1, np.uint64)
        np.add.at(sums, item_indexes(chunk), key_hashes(chunk).astype(np.uint64))
        least = np.sort(chunk["hash"].unique().to_numpy().view(np.uint32))[:_SKETCH]
        items = pa.table({"label": labels, "sum": sums[:NO_ITEM]})
        return Census(len(chunk), chunk["key"].nbytes, items, least, int(sums[NO_ITEM]))

    def __add__(self, other: "Census") -> "Census":
        both = pa.concat_tables([self.items, other.items])
        summed = both.group_by("label", use_threads=False).aggregate([("sum", "sum")])
        return Census(
            self.rows + other.rows,
            self.key_bytes + other.key_bytes,
            summed.rename_columns({"sum_sum": "sum"}),
            np.union1d(self.least_hashes, other.least_hashes)[:_SKETCH],
            self.empty_sum + other.empty_sum,
        )

    @property
    def estimated_baskets(self) -> int:
        if len(self.least_hashes) < _SKETCH:
            return len(self.least_hashes)
        return (_SKETCH - 1) * 2**32 // int(self.least_hashes[-1])


def read(rows: DataFrame) -> "RDD[Row]":
    return rows.mapInArrow(pack, "chunk binary").rdd


def take_census(chunks: "RDD[Row]") -> Census:
    no_items = pa.schema({"label": pa.large_string(), "sum": pa.uint64()}).empty_table()
    nothing = Census(0, 0, no_items, np.zeros(0, np.uint32))
    census: Census = chunks.map(Census.of).treeAggregate(nothing, Census.__add__, Census.__add__)
    return census


def key_hashes(chunk: pa.RecordBatch) -> NDArray[np.uint32]:
    hashes: NDArray[np.uint32] = chunk["hash"].to_numpy().view(np.uint32)
    return hashes


def item_indexes(chunk: pa.RecordBatch) -> Ints:
    """Into the chunk's own labels."""
    indexes: Ints = chunk["item"].indices.fill_null(NO_ITEM).to_numpy()
    return indexes


def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    held, size = [], 0
    for batch in filter(len, batches):
        held.append(batch)
        size += batch.get_total_buffer_size()
        if size >= _CHUNK_BYTES:
            yield _chunk(held)
            held, size = [], 0
    if held:
        yield _chunk(held)


def _chunk(batches: list[pa.RecordBatch]) -> pa.RecordBatch:
    key, hashes, item = pa.concat_batches(batches).columns
    coded = item.dictionary_encode()
    item = pa.DictionaryArray.from_arrays(coded.indices, arrow.labels(coded.dictionary))
    chunk = pa.record_batch({"key": key, "hash": hashes, "item": item})
    return pa.record_batch({"chunk": [arrow.packed(chunk)]})
