"""These functions convert a result's items to integers, display names or tuples for pandas."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pg_assoc.core.runtime.arrays import Longs, Strings, starts_of
from pg_assoc.frames import arrow


def as_integers(labels: Strings) -> Longs | None:
    """Return the 64-bit integers that print as these labels, or None if any label is not one."""
    texts = arrow.texts(labels)
    try:
        numbers = texts.cast(pa.int64())
    except pa.ArrowInvalid:
        return None
    integers: Longs = numbers.to_numpy()
    return integers if numbers.cast(texts.type).equals(texts) else None


def leaves(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the labels of all the items in a column of items, or of lists of them at any depth."""
    while arrow.is_list(column.type):
        column = pc.list_flatten(column)
    return column.cast(pa.string())


def renamed(column: pa.ChunkedArray, names: Mapping[str, str]) -> pa.ChunkedArray:
    """Return a column of items or item lists, with each label in `names` replaced by its name."""

    def rename(items: pa.Array) -> pa.Array:
        coded = items.cast(pa.string()).dictionary_encode()
        shown = [names.get(label, label) for label in coded.dictionary.to_pylist()]
        return pa.array(shown, pa.string()).take(coded.indices)

    chunks = column.chunks or [pa.array([], column.type)]
    return pa.chunked_array([_with_leaves(chunk, rename) for chunk in chunks])


def _with_leaves(array: pa.Array, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Apply `change` to the innermost values of an array, and keep any lists around them."""
    if not arrow.is_list(array.type):
        return change(array)
    starts = starts_of(pc.list_value_length(array).to_numpy())
    return pa.ListArray.from_arrays(starts, _with_leaves(array.flatten(), change))


def as_objects(column: pa.ChunkedArray) -> NDArray[Any]:
    """Return a column as Python objects, with lists as tuples. Equal items are one object."""
    if arrow.is_list(column.type):
        lengths = pc.list_value_length(column).to_numpy()
        return tuples(as_objects(pc.list_flatten(column)), starts_of(lengths, np.int64))
    distinct = column.unique()
    places = pc.index_in(column, distinct).to_numpy()
    objects: NDArray[Any] = np.array(distinct.to_pylist(), object).take(places)
    return objects


def tuples(objects: NDArray[Any], starts: NDArray[Any]) -> NDArray[Any]:
    """Return an array whose entry i is the tuple of `objects[starts[i]:starts[i + 1]]`."""
    lengths = np.diff(starts)
    made = np.empty(len(lengths), object)
    made.fill(())
    # `zip` makes tuples of one length several times as fast as slicing does.
    for length in np.unique(lengths[lengths > 0]).tolist():
        rows = np.flatnonzero(lengths == length)
        members = objects[starts[rows] + np.arange(length)[:, None]].tolist()
        made[rows] = np.fromiter(zip(*members, strict=True), object, len(rows))
    return made
