"""Deals the rows into parts of whole baskets, which live on the executors.

A hash of its key gives each basket its part, so that every part is a random sample whatever the
order of the input. When an executor is lost, Spark rebuilds its parts from the input, which may
have changed by then. So a part carries a checksum of its rows, and every pass checks it.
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
    """Rows that were read again are not those that were read first."""


@dataclass(frozen=True)
class Part:
    """Its baskets go by group."""

    number: int
    checksum: int
    baskets: Lists
    group_starts: Ints

    def of_groups(self, first: int, end: int) -> Lists:
        return self.baskets.slice(int(self.group_starts[first]), int(self.group_starts[end]))


def into_parts(
    chunks: Spread[bytes],
    count: int,
    seen: Strings,
    groups: Strings,
    catalog: Catalog,
    budget: Budget,
) -> Spread[Part | AssocError]:
    """A part that gets no row is left out."""
    deal = partial(_deal, count, seen, groups, task_budget(budget))
    assemble = partial(_assemble, catalog, max(len(groups), 1), task_budget(budget))
    return chunks.map_partitions(deal).by_number(count).map_partitions(assemble)


def require_same_rows(checksums: Iterable[int], census: Census) -> None:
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
    """Gives the items and groups their places, and cuts each chunk into a piece for each part."""
    # The driver has held these labels within the limit already.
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
    if (first := next(pieces, None)) is None:
        return
    number, weights, checksum = first[0], _weights(len(catalog.codes)), 0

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
    def create(self) -> NoReturn:
        raise LimitExceeded(
            "a part of the baskets does not fit in memory_limit", "Raise memory_limit or parts."
        )


def task_budget(budget: Budget) -> Callable[[], Budget]:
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


def changed() -> InputChanged:
    return InputChanged(
        "the input gave other rows when Spark read it again",
        "Mine a copy that stays as it is: df.checkpoint(), or a Parquet file.",
    )
