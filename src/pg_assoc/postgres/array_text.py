"""Arrays in their text form: the fastest way in and out for a caller with no special right."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.runtime._strings import join_numbers
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, Strings, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import _array_text

# What one chunk may take as text. PostgreSQL then makes several copies of it.
CHUNK_BYTES = 2**21
_BYTES_PER_ELEMENT = 8


def split(arrays: Strings, budget: Budget) -> tuple[Lists, Strings, int]:
    """Each array as a list of places among the elements, the elements, and the NULLs left out."""
    starts, data, bounds, nulls = _array_text.split_arrays(arrays, budget)
    elements = Strings(data, bounds)
    return Lists(starts, np.arange(len(elements), dtype=np.int32)), elements, nulls


def of_texts(strings: Strings, indexes: Ints, budget: Budget) -> bytes:
    """In whatever encoding the strings have."""
    one_list = np.array([0, len(indexes)], np.int32)
    return bytes(
        _array_text.join_arrays(strings, one_list, np.ascontiguousarray(indexes), False, budget)
    )


def of_lists(strings: Strings, lists: Lists, budget: Budget) -> bytes:
    """An array of arrays, each as text, since their lengths differ."""
    return b"{%b}" % _array_text.join_arrays(strings, lists.starts, lists.items, True, budget).data


def of_numbers(numbers: NDArray[Any], budget: Budget) -> bytes:
    """NaN is NULL."""
    if numbers.dtype.kind == "f":
        return b"{%b}" % _array_text.join_floats(numbers, budget).data
    return b"{%b}" % join_numbers(numbers.astype(np.int64), ord(","), budget).data


def sizes_of(strings: Strings, indexes: Ints) -> Longs:
    """About how many bytes each takes in an array."""
    return np.maximum(strings.lengths_of(indexes), 0) + _BYTES_PER_ELEMENT


def chunks(sizes: Longs, budget: Budget) -> Iterator[slice]:
    """Runs of rows of these sizes that each fit in a chunk, or are one row."""
    reached, first = starts_of(sizes, np.int64), 0
    while first < len(sizes):
        budget.check()
        end = max(int(np.searchsorted(reached, reached[first] + CHUNK_BYTES)) - 1, first + 1)
        yield slice(first, end)
        first = end
