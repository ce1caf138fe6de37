"""Arrays of text in their text form, as a parameter of a query or as the side of a stored rule."""

from collections.abc import Iterator

import numpy as np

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
    return bytes(_array_text.join_array(strings, np.ascontiguousarray(indexes), budget))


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
