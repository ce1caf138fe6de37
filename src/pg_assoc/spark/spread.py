"""This module keeps Python values on Spark's executors, pickled inside a DataFrame.

A DataFrame is used because Spark Connect has no RDDs.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, Generic, Self, TypeVar

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as sf

Value = TypeVar("Value")
Other = TypeVar("Other")
_COLUMNS = "number int, value binary"
# One task, or the driver, combines at most this many results.
_FAN_IN = 32


@dataclass(frozen=True)
class Spread(Generic[Value]):
    """A collection of numbered Python values that is spread over Spark's executors.

    `partitions` is the number of Spark partitions that hold the values, or 0 if that is unknown.
    """

    frame: DataFrame
    partitions: int = 0

    @staticmethod
    def of(
        frame: DataFrame, make: Callable[[Iterable[pa.RecordBatch]], Iterable[tuple[int, Other]]]
    ) -> "Spread[Other]":
        """Turn each partition of `frame` into numbered Python values that stay on the executors.

        `make` takes one partition's Arrow batches, and yields pairs of a number and a value.
        """
        return Spread(frame.mapInArrow(partial(_pickled, make), _COLUMNS))

    def map_partitions(
        self, make: Callable[[Iterator[tuple[int, Value]]], Iterable[tuple[int, Other]]]
    ) -> "Spread[Other]":
        made = Spread.of(self.frame, lambda batches: make(_unpickled(batches)))
        return Spread(made.frame, self.partitions)

    def by_number(self, count: int) -> "Spread[Value]":
        """Shuffle the numbered values into `count` Spark partitions, by number modulo `count`."""
        if count == 1:
            return Spread(self.frame.coalesce(1), 1)
        # Spark places a row by its key's hash, so each remainder gets a key that hashes to it.
        tried = self.frame.sparkSession.range(0, 64 * count, 1, 1)
        keys = dict(tried.select(sf.pmod(sf.hash("id"), sf.lit(count)), "id").collect())
        listed = sf.lit(",".join(str(keys[number]) for number in range(count)))
        key = sf.split(listed, ",").cast("array<bigint>")[sf.col("number") % count]
        return Spread(self.frame.repartition(count, key), count)

    def counted(self) -> "Spread[Value]":
        """Return these values with a count of the Spark partitions that hold them.

        Counting runs a Spark job. Each value must be numbered by the partition that holds it.
        """
        return Spread(self.frame, len(self.frame.select("number").toArrow()["number"].unique()))

    def only(self, number: int) -> "Spread[Value]":
        return Spread(self.frame.where(sf.col("number") == number), 1)

    @contextmanager
    def cached(self) -> Iterator[Self]:
        self.frame.persist(StorageLevel.MEMORY_AND_DISK)
        try:
            yield self
        finally:
            self.frame.unpersist()

    def reduced(
        self, work: Callable[[Value], Other], combine: Callable[[Other, Other], Other]
    ) -> Other | None:
        """Apply `work` to every value on Spark's executors, and return the combined result.

        Return None if there is no value. When there are many results, the executors combine them in
        a tree.
        """
        results = self.map_partitions(partial(_combined, work, combine))
        while results.partitions > _FAN_IN:
            fewer = results.by_number(-(-results.partitions // _FAN_IN))
            results = fewer.map_partitions(partial(_combined, lambda same: same, combine))
        found = [value for _, value in _unpickled(results.frame.toArrow().to_batches())]
        return reduce(combine, found) if found else None


def _combined(
    work: Callable[[Any], Other],
    combine: Callable[[Other, Other], Other],
    values: Iterator[tuple[int, Any]],
) -> Iterator[tuple[int, Other]]:
    """Apply `work` to each value of one partition, and yield the results combined into one."""
    for number, first in values:
        result = work(first)
        del first  # This frees the first value before the next one is read.
        yield number, reduce(combine, (work(value) for _, value in values), result)


def _pickled(
    make: Callable[[Iterable[pa.RecordBatch]], Iterable[tuple[int, Any]]],
    batches: Iterable[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    for number, value in make(batches):
        yield pa.record_batch(
            {"number": pa.array([number], pa.int32()), "value": [pickle.dumps(value)]}
        )


def _unpickled(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, Any]]:
    for batch in batches:
        for number, value in zip(batch["number"].to_pylist(), batch["value"], strict=True):
            yield number, pickle.loads(value.as_buffer())
