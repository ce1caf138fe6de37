"""These functions convert between lists of strings and the text form of PostgreSQL's arrays.

Arrays have that form as the parameters of a query, and as the sides of a stored rule.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, Strings, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import _array_text

# One chunk's text may take this many bytes. It is small because PostgreSQL makes several copies.
CHUNK_BYTES = 2**21
_BYTES_PER_ELEMENT = 8


def split(arrays: Strings, budget: Budget) -> tuple[Lists, Strings, int]:
    """Parse the text of PostgreSQL arrays into their elements.

    Return each array as a list of indexes into the elements, the elements themselves, and how many
    NULL elements were left out.
    """
    starts, data, bounds, nulls = _array_text.split_arrays(arrays, budget)
    elements = Strings(data, bounds)
    return Lists(starts, np.arange(len(elements), dtype=np.int32)), elements, nulls


def of_texts(strings: Strings, indexes: Ints, budget: Budget) -> bytes:
    """Return the text of one array of the `strings` at `indexes`, in the strings' own encoding."""
    return bytes(_array_text.join_array(strings, np.ascontiguousarray(indexes), budget))


def of_list(texts: Sequence[str], budget: Budget) -> bytes:
    """Return the text of one array of these texts, in UTF-8."""
    return of_texts(Strings.of(texts), np.arange(len(texts), dtype=np.int32), budget)


def sizes_of(strings: Strings, indexes: Ints) -> Longs:
    """Estimate how many bytes each of the `strings` at `indexes` takes in the text of an array."""
    return np.maximum(strings.lengths_of(indexes), 0) + _BYTES_PER_ELEMENT


def chunks(sizes: Longs, budget: Budget) -> Iterator[slice]:
    """Yield slices of consecutive rows whose `sizes` add up to at most CHUNK_BYTES.

    A row that is larger than that gets a slice of its own.
    """
    reached = starts_of(sizes, np.int64)
    first = 0
    while first < len(sizes):
        budget.check()
        end = max(int(np.searchsorted(reached, reached[first] + CHUNK_BYTES)) - 1, first + 1)
        yield slice(first, end)
        first = end
