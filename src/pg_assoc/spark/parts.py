"""This module distributes rows into parts of whole baskets, which stay on Spark's executors.

A hash of each basket's key chooses its part, so every part is a random sample whatever the order of
the input. When an executor is lost, Spark rebuilds its parts from the input, which may have changed
by then. So each part carries a checksum of its rows, and every pass verifies that checksum.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NoReturn

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark import TaskContext

from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.loading import NO_ITEM, RowBatch, Rows
from pg_assoc.core.errors import AssocError, LimitExceeded
from pg_assoc.core.runtime.arrays import Coder, Ints, Lists, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import arrow
from pg_assoc.spark.chunks import Census, item_indexes, key_hashes
from pg_assoc.spark.spread import Spread

_MODULUS = 2**64


class InputChanged(AssocError):
    """An error raised when Spark reads the input again and gets different rows."""


@dataclass(frozen=True)
class Part:
    """One part of the baskets on an executor, with its baskets ordered by group."""

    number: int
    checksum: int
    baskets: Lists
    group_starts: Ints

    def of_groups(self, first: int, end: int) -> Lists:
        """Return a view of the baskets of the groups from `first` up to `end`."""
        return self.baskets.slice(int(self.group_starts[first]), int(self.group_starts[end]))


def into_parts(
    chunks: Spread[bytes],
    count: int,
    seen: Strings,
    groups: Strings,
    catalog: Catalog,
    budget: Budget,
) -> Spread[Part | AssocError]:
    """Shuffle chunks of rows into `count` parts, and assemble the baskets of each part.

    A part that gets no rows is left out.
    """
    deal = partial(_deal, count, seen, groups, task_budget(budget))
    assemble = partial(_assemble, catalog, max(len(groups), 1), task_budget(budget))
    return chunks.map_partitions(deal).by_number(count).map_partitions(assemble)


def require_same_rows(checksums: Iterable[int], census: Census) -> None:
    """Raise InputChanged unless the rows in the parts of the baskets are those first read.

    The parts' `checksums` must add up to the total from `census`, the summary of the first read.
    """
    sums = np.append(census.items["sum"].to_numpy(), np.uint64(census.empty_sum % _MODULUS))
    if sum(checksums) % _MODULUS != int(sums @ _weights(len(sums) - 1)):
        raise changed()


def _deal(
    count: int,
    seen: Strings,
    groups: Strings,
    new_budget: Callable[[], Budget],
    chunks: Iterable[tuple[int, bytes]],
) -> Iterator[tuple[int, bytes]]:
    """Split chunks of rows among `count` parts by the hash of each row's basket key.

    Yield each part's number with its piece of each chunk. Item labels are replaced by their indexes
    in `seen`, and group texts by their indexes in `groups`.
    """
    # These labels fit in a task's budget, because the driver has held them under the same limit.
    item_coder, group_coder = Coder(new_budget()), Coder(new_budget())
    item_coder.encode(seen)
    group_coder.encode(groups)
    for _, stored in chunks:
        chunk = arrow.unpacked(stored)
        places = item_coder.encode(arrow.strings(chunk["item"].dictionary))
        items = np.append(places, np.int32(NO_ITEM))[item_indexes(chunk)]
        chunk = chunk.set_column(2, "item", pa.array(items))
        if "group" in chunk.column_names:
            places = group_coder.encode(arrow.strings(chunk["group"].dictionary))
            chunk = chunk.set_column(3, "group", pa.array(places).take(chunk["group"].indices))
        part_of = (key_hashes(chunk) % count).astype(np.min_scalar_type(count))
        if count > 1:
            chunk = chunk.take(np.argsort(part_of, kind="stable"))
        sizes = np.bincount(part_of)
        ends = np.cumsum(sizes)
        for part in np.flatnonzero(sizes).tolist():
            yield part, arrow.packed(chunk[ends[part] - sizes[part] : ends[part]])


def _assemble(
    catalog: Catalog,
    group_count: int,
    new_budget: Callable[[], Budget],
    pieces: Iterator[tuple[int, bytes]],
) -> Iterator[tuple[int, Part | AssocError]]:
    """Assemble the rows that were shuffled to one Spark partition into a part of whole baskets.

    Yield the part's number with the part, or with the error that assembling it raised.
    """
    if (first := next(pieces, None)) is None:
        return
    number = first[0]
    weights = _weights(len(catalog.codes))
    checksum = 0

    def batches() -> Iterator[RowBatch]:
        nonlocal checksum
        for part, data in chain([first], pieces):
            assert part == number, "two parts share a partition"
            piece = arrow.unpacked(data)
            items = piece["item"].to_numpy()
            groups = piece["group"].to_numpy() if "group" in piece.column_names else None
            if items.max() >= len(catalog.codes) or (
                groups is not None and groups.max() >= group_count
            ):
                raise changed()
            checksum += int(key_hashes(piece) @ weights[items])
            yield RowBatch(arrow.strings(piece["key"]), items, groups)

    try:
        rows = Rows(_NoStorage(), new_budget()).finish(batches())
        [whole] = rows.assembled(catalog, np.arange(group_count, dtype=np.int32))
        yield number, Part(number, checksum % _MODULUS, whole.baskets, whole.group_starts)
    except AssocError as error:
        yield number, error


class _NoStorage:
    """A stand-in for temporary storage that refuses to create files.

    Each part of the baskets must fit in its executor's memory.
    """

    def create(self) -> NoReturn:
        raise LimitExceeded(
            "a part of the baskets does not fit in memory_limit", "Raise memory_limit or parts."
        )


def task_budget(budget: Budget) -> Callable[[], Budget]:
    """Return a function that makes a Spark task's budget, with the driver's current memory limit.

    The current limit may be lower than `memory_limit`, because `top_k` lowers it for an attempt.
    """
    limit = budget.memory_limit
    allowed = budget.memory.limit
    stage = budget.stage
    reached = budget.reached

    def new_budget() -> Budget:
        task = TaskContext.get()
        own = Budget(limit, threads=task.cpus() if task else 1)
        own.memory.limit = allowed
        own.stage = stage
        own.reached = reached
        return own

    return new_budget


def _weights(items: int) -> NDArray[np.uint64]:
    """Return a fixed random checksum weight for each item, and a last weight for NO_ITEM.

    A checksum is the sum, over the rows, of the key's hash times the item's weight.
    """
    return np.random.PCG64(0).random_raw(items + 1)


def changed() -> InputChanged:
    return InputChanged(
        "the input gave other rows when Spark read it again",
        "Mine a copy that stays as it is: df.checkpoint(), or a Parquet file.",
    )
