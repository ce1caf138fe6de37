"""Arrays in their text form, without a Python object for each element."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.arrays import Ints, Lists, Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.kernels.array_text import join_quoted, split_arrays
from pg_assoc.server import literals

_CHUNK_BYTES, _CHUNK_ROWS = 2**21, 2**15


def split(arrays: Strings, budget: Budget) -> tuple[Lists, Strings, int]:
    """Each array as a list of places among the elements, the elements, and the NULLs left out."""
    starts, data, bounds, nulls = split_arrays(arrays, budget)
    elements = Strings(data, bounds)
    return Lists(starts, np.arange(len(elements), dtype=np.int32)), elements, nulls


def literal(strings: Strings, indexes: Ints, budget: Budget) -> bytes:
    """Of these strings, in whatever encoding they have."""
    return b"{%b}" % join_quoted(strings, np.ascontiguousarray(indexes), budget).data


def chunks(columns: Sequence[tuple[Strings, Ints]], budget: Budget) -> Iterator[list[bytes]]:
    """A literal for each column, a few rows at a time. A column is strings, and which to take."""
    first = 0
    while first < len(columns[0][1]):
        budget.check()
        some = [(strings, rows[first : first + _CHUNK_ROWS]) for strings, rows in columns]
        sizes = np.cumsum(sum(s.bounds[rows + 1] - s.bounds[rows] for s, rows in some))
        taken = max(int(np.searchsorted(sizes, _CHUNK_BYTES)), 1)
        yield [literal(strings, rows[:taken], budget) for strings, rows in some]
        first += taken


def floats(numbers: NDArray[np.float64], budget: Budget) -> tuple[str, str]:
    """Integers m and e such that each number is exactly m / 2^53 * 2^e: faster than decimals."""
    mantissas, exponents = np.frexp(numbers)
    return literals.integers(mantissas * 2.0**53, budget), literals.integers(exponents, budget)
