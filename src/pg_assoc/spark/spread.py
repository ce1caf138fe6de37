"""Python values on the executors, kept in a DataFrame, since Spark Connect has no RDDs."""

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
# The most results that one task, or the driver, puts together.
_FAN_IN = 32


@dataclass(frozen=True)
class Spread(Generic[Value]):
    """Each value has a number. `partitions` is how many there are, if that is known."""

    frame: DataFrame
    partitions: int = 0

    @staticmethod
    def of(
        frame: DataFrame, make: Callable[[Iterable[pa.RecordBatch]], Iterable[tuple[int, Other]]]
    ) -> "Spread[Other]":
        return Spread(frame.mapInArrow(partial(_pickled, make), _COLUMNS))

    def map_partitions(
        self, make: Callable[[Iterator[tuple[int, Value]]], Iterable[tuple[int, Other]]]
    ) -> "Spread[Other]":
        made = Spread.of(self.frame, lambda batches: make(_unpickled(batches)))
        return Spread(made.frame, self.partitions)

    def by_number(self, count: int) -> "Spread[Value]":
        """A partition for each remainder of the numbers by `count`."""
        if count == 1:
            return Spread(self.frame.coalesce(1), 1)
        # Spark places a row by its key's hash, so each remainder gets a key that hashes to it.
        tried = self.frame.sparkSession.range(0, 64 * count, 1, 1)
        keys = dict(tried.select(sf.pmod(sf.hash("id"), sf.lit(count)), "id").collect())
        listed = sf.lit(",".join(str(keys[number]) for number in range(count)))
        key = sf.split(listed, ",").cast("array<bigint>")[sf.col("number") % count]
        return Spread(self.frame.repartition(count, key), count)

    def counted(self) -> "Spread[Value]":
        """Runs a job, for values that are numbered by their partitions."""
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
        """None if there is no value. Many results are combined in a tree."""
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
    for number, first in values:
        result = work(first)
        del first  # Before the next is read.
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
