"""assoc_prepare reads an input once, and stores its baskets in compact pieces for later calls."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

import numpy as np

from pg_assoc.core.baskets import pieces
from pg_assoc.core.runtime.arrays import Lists, Longs, Strings, number_distinct
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.results import Batch, few_rows, total_time
from pg_assoc.workflows.source import Group, Input

FUNCTION = Function(
    (*INPUT, "output_table"),
    ("output_schema", "group_cols", "append", "input_query"),
    "assoc_prepare_results",
    {
        "output_schema": "text",
        "output_table": "text",
        "total_baskets": "int8",
        "total_time": "interval",
    },
    rows=1,
    writes=True,
)
# Each piece repeats the labels of its items, so larger pieces are more compact. These sizes still
# fit in the lowest memory limit.
_MOST_ENTRIES = 2**20
_MOST_BYTES = 3 * 2**20
# A row holds a piece's group, its number of baskets, and its bytes.
Row = tuple[Group, int, bytes]


class PieceStore(Protocol):
    """This protocol stands for the table that the pieces of prepared baskets are written to."""

    schema: str
    name: str
    types: list[str]

    def id_columns(self, keys: Strings) -> list[Strings | Longs]:
        """Split basket keys into id columns, in a form that every connection reads the same way."""

    def write(self, rows: Iterable[Row]) -> int:
        """Store the rows of packed baskets, and return the number of baskets in them."""


def run(read: Input, destination: PieceStore, budget: Budget) -> Iterable[Batch]:
    """Write the input's baskets to `destination`, and return one row that reports the outcome.

    The input must have been read with its ids, and must keep each spelling of an item apart.
    An item's label is its least spelling, and that depends on which rows a later call selects.
    """
    with budget.step("writing"):
        total = destination.write(_rows(read, destination, budget))
    took = total_time(budget)
    return few_rows([*FUNCTION.columns], [(destination.schema, destination.name, total, took)])


def _rows(read: Input, destination: PieceStore, budget: Budget) -> Iterator[Row]:
    """Pack runs of the input's baskets into bytes, and yield (group, basket count, bytes) rows."""
    preparation = int.from_bytes(os.urandom(8))
    labels = read.catalog.labels
    place_of = budget.array(len(labels), np.int32)
    for part in read.with_ids():
        assert part.keys is not None
        ids = destination.id_columns(part.keys.take(part.key_places(budget), budget))

        def pack(
            run: slice, all_baskets: Lists = part.baskets, ids: list[Strings | Longs] = ids
        ) -> bytes:
            baskets = all_baskets.slice(run.start, run.stop)
            items = labels.take(number_distinct(baskets.entries, place_of, first=0), budget)
            own = Lists(baskets.starts - baskets.starts[0], place_of[baskets.entries])
            some = [each.slice(run) if isinstance(each, Strings) else each[run] for each in ids]
            piece = pieces.Piece(preparation, destination.types, items, own, some)
            return pieces.packed(piece, budget)

        for group, _ in part.groups():
            first, end = part.group_starts[group : group + 2].tolist()
            for count, data in _cut(part.baskets, first, end, pack):
                budget.check()
                yield read.group_values[group], count, data


def _cut(
    baskets: Lists, first: int, end: int, pack: Callable[[slice], bytes]
) -> Iterator[tuple[int, bytes]]:
    """Cut the baskets from `first` to `end` into pieces, and yield each one's count and bytes.

    A piece with too many bytes is packed again with fewer baskets, unless it has only one.
    """
    most = _MOST_ENTRIES
    while first < end:
        fitting = int(np.searchsorted(baskets.starts, baskets.starts[first] + most, "right")) - 1
        stop = min(max(fitting, first + 1), first + most, end)
        data = pack(slice(first, stop))
        if len(data) > _MOST_BYTES and stop > first + 1:
            most = max(most // 2, 1)
        else:
            yield stop - first, data
            first = stop
