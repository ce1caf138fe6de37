"""This module defines a workflow's result, which is a series of batches of named columns.

The columns are arrays, so a result needs no Python object for each row.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.runtime.arrays import Ints, Lists, Mask, Strings
from pg_assoc.core.runtime.budget import Budget

ROWS_PER_BATCH = 2**15


class Texts(NamedTuple):
    """This column holds one text in each row, which may be the text of a number.

    Row i is strings[indexes[i]], or NULL if that index is -1.
    """

    strings: Strings
    indexes: Ints

    @classmethod
    def of(cls, *texts: str | None) -> "Texts":
        places = [-1 if text is None else place for place, text in enumerate(texts)]
        return cls(Strings.of(text or "" for text in texts), np.array(places, np.int32))


class TextLists(NamedTuple):
    """This column holds a list of texts in each row.

    lists[i] holds the indexes into `strings` for row i. In a jsonb column, the texts are the
    members of an object.
    """

    strings: Strings
    lists: Lists


class EventLists(NamedTuple):
    """This column holds a sequence of events in each row, where an event is a list of texts.

    lists[i] holds the indexes into `strings` for row i. `opens` marks each entry that starts a
    new event.
    """

    strings: Strings
    lists: Lists
    opens: Mask


# In an array of floats, NaN stands for NULL. Only short results use a list of numbers and None.
Column = NDArray[Any] | Texts | TextLists | EventLists | list[Any]
Batch = Mapping[str, Column]


def runs(length: int) -> Iterator[slice]:
    """Yield the slices that divide `length` rows into batches."""
    return (
        slice(first, min(first + ROWS_PER_BATCH, length))
        for first in range(0, length, ROWS_PER_BATCH)
    )


def few_rows(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[Batch]:
    """Turn a few rows of numbers, text and None into one batch, or none if there is no row."""
    columns = (
        Texts.of(*values) if isinstance(values[0], str) else list(values)
        for values in zip(*rows, strict=True)
    )
    return [dict(zip(names, columns, strict=True))] if rows else []


def total_time(budget: Budget) -> str:
    """Return the time since the call started, as text for a column of type interval."""
    return f"{time.perf_counter() - budget.started:.6f} seconds"
