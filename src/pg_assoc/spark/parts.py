"""Baskets whose parts live on the executors.

A hash of its key gives each basket its part, so that every part is a random sample whatever the
order of the input. When an executor is lost, Spark rebuilds its parts from the input, which may
have changed by then. So a part carries a checksum of its rows, and every pass checks it.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import RDD, StorageLevel, TaskContext
from pyspark.sql import Row

from pg_assoc.core.baskets.baskets import Baskets, LocalBaskets, PartWork, Pass, Value
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.loading import NO_ITEM, RowBatch, Rows
from pg_assoc.core.errors import AssocError, LimitExceeded
from pg_assoc.core.runtime.arrays import Coder, Ints, Lists, Longs, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.spark.chunks import Census, item_indexes, key_hashes

_MODULUS = 2**64


class InputChanged(AssocError):
    """Rows that were read again are not those that were read first."""


@dataclass(frozen=True)
class Part:
    number: int
    checksum: int
    baskets: Lists


@dataclass(frozen=True)
class SpreadBaskets(Baskets):
    """`checksums` is by part number."""

    _spread: "RDD[Part | AssocError]"
    _checksums: dict[int, int]

    @staticmethod
    def checked(
        spread: "RDD[Part | AssocError]", census: Census, catalog: Catalog, budget: Budget
    ) -> "SpreadBaskets":
        items = len(catalog)

        def tally(part: Part, budget: Budget) -> tuple[Longs, dict[int, tuple[int, int]]]:
            counts = LocalBaskets.of([part.baskets], items, budget).counts
            return counts, {part.number: (len(part.baskets), part.checksum)}

        counts, parts = _run(spread, tally, lambda a, b, _: (a[0] + b[0], a[1] | b[1]), budget)
        checksums = {number: checksum for number, (_, checksum) in parts.items()}
        sums = np.append(census.items["sum"].to_numpy(), np.uint64(census.empty_sum % _MODULUS))
        if sum(checksums.values()) % _MODULUS != int(sums @ _weights(len(sums) - 1)):
            raise _changed()
        return SpreadBaskets([parts[n][0] for n in range(len(parts))], counts, spread, checksums)

    def run(self, work: Pass[Value], budget: Budget) -> Value:
        over = partial(_checked, self._checksums, lambda part, budget: work.over([part], budget))
        return _run(self._spread, over, work.combine, budget)

    def run_on_part(self, number: int, work: PartWork[Value], budget: Budget) -> Value:
        only = self._spread.mapPartitionsWithIndex(
            lambda index, part: part if index == number else ()
        )
        return _run(
            only, partial(_checked, self._checksums, work.on), lambda first, *_: first, budget
        )

    def groups(self, catalog: Catalog, group_of: Ints) -> Iterator[tuple[int, Baskets]]:
        """They are all one group."""
        yield 0, self


def _checked(
    checksums: dict[int, int], work: Callable[[Lists, Budget], Value], part: Part, budget: Budget
) -> Value:
    if part.checksum != checksums[part.number]:
        raise _changed()
    budget.charge(part.baskets.starts.nbytes + part.baskets.items.nbytes)
    return work(part.baskets, budget)


def spread(
    chunks: "RDD[Row]", count: int, seen: Strings, catalog: Catalog, budget: Budget
) -> "RDD[Part | AssocError]":
    """One part in each partition, kept until the caller unpersists them."""
    deal = partial(_deal, count, seen, _task_budget(budget))
    if count == 1 and chunks.getNumPartitions():
        pieces = chunks.coalesce(1).mapPartitions(deal)
    else:
        pieces = chunks.mapPartitions(deal).partitionBy(count, int)
    assemble = partial(_assemble, catalog, _task_budget(budget))
    return pieces.mapPartitionsWithIndex(assemble).persist(StorageLevel.MEMORY_AND_DISK)


def _deal(
    count: int, seen: Strings, new_budget: Callable[[], Budget], chunks: Iterable[Row]
) -> Iterator[tuple[int, bytes]]:
    """Gives the items their places in `seen`, and cuts each chunk into a piece for each part."""
    # The driver has held these labels within the limit already.
    coder = Coder(new_budget())
    coder.encode(seen)
    for stored in chunks:
        chunk = arrow.unpacked(stored.chunk)
        places = coder.encode(arrow.strings(chunk["item"].dictionary))
        items = np.append(places, np.int32(NO_ITEM))[item_indexes(chunk)]
        chunk = chunk.set_column(2, "item", pa.array(items))
        part_of = (key_hashes(chunk) % count).astype(np.min_scalar_type(count))
        if count > 1:
            chunk = chunk.take(np.argsort(part_of, kind="stable"))
        sizes = np.bincount(part_of)
        ends = np.cumsum(sizes)
        for part in np.flatnonzero(sizes).tolist():
            yield part, arrow.packed(chunk[ends[part] - sizes[part] : ends[part]])


def _assemble(
    catalog: Catalog,
    new_budget: Callable[[], Budget],
    number: int,
    pieces: Iterable[tuple[int, bytes]],
) -> Iterator[Part | AssocError]:
    weights, checksum = _weights(len(catalog.codes)), 0

    def batches() -> Iterator[RowBatch]:
        nonlocal checksum
        for _, data in pieces:
            piece = arrow.unpacked(data)
            items = piece["item"].to_numpy()
            if items.max() >= len(catalog.codes):
                raise _changed()
            checksum += int(key_hashes(piece) @ weights[items])
            yield RowBatch(arrow.strings(piece["key"]), items)

    try:
        [whole] = Rows(batches(), _NoStorage(), new_budget()).assembled(catalog)
        yield Part(number, checksum % _MODULUS, whole.baskets)
    except AssocError as error:
        yield error


class _NoStorage:
    def keep(self, records: Iterable[tuple[int, bytes]]) -> NoReturn:
        raise LimitExceeded(
            "a part of the baskets does not fit in memory_limit", "Raise memory_limit or parts."
        )


def _run(
    spread: "RDD[Part | AssocError]",
    work: Callable[[Part, Budget], Value],
    combine: Callable[[Value, Value, Budget], Value],
    budget: Budget,
) -> Value:
    """Our errors travel as results: Spark would retry one that is raised, and lose its type."""
    new_budget = _task_budget(budget)

    def guarded(action: Callable[..., Value], *values: Any) -> Value | AssocError:
        for value in values:
            if isinstance(value, AssocError):
                return value
        try:
            return action(*values, new_budget())
        except AssocError as error:
            return error

    results = spread.map(partial(guarded, work))
    result: Value | AssocError = results.treeReduce(partial(guarded, combine))
    if isinstance(result, AssocError):
        raise result
    return result


def _task_budget(budget: Budget) -> Callable[[], Budget]:
    """Makes a budget like the driver's as it is now, which top_k may have lowered for a try."""
    limit, allowed, stage, reached = (
        budget.memory_limit,
        budget.memory.limit,
        budget.stage,
        budget.reached,
    )

    def new_budget() -> Budget:
        task = TaskContext.get()
        own = Budget(limit, threads=task.cpus() if task else 1)
        own.memory.limit, own.stage, own.reached = allowed, stage, reached
        return own

    return new_budget


def _weights(items: int) -> NDArray[np.uint64]:
    """A checksum is the sum over the rows of the key's hash times the item's weight.

    The last weight is that of NO_ITEM.
    """
    return np.random.PCG64(0).random_raw(items + 1)


def _changed() -> InputChanged:
    return InputChanged(
        "the input gave other rows when Spark read it again",
        "Mine a copy that stays as it is: df.checkpoint(), or a Parquet file.",
    )
