"""What a workflow gives: batches of rows, as named columns with no Python object for a row."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.runtime.arrays import Ints, Lists, Mask, Strings
from pg_assoc.core.runtime.budget import Budget

ROWS_PER_BATCH = 2**15


class Texts(NamedTuple):
    """Row i is strings[indexes[i]], or NULL if that index is -1. They may spell numbers."""

    strings: Strings
    indexes: Ints

    @classmethod
    def of(cls, *texts: str | None) -> "Texts":
        places = [-1 if text is None else place for place, text in enumerate(texts)]
        return cls(Strings.of(text or "" for text in texts), np.array(places, np.int32))


class TextLists(NamedTuple):
    """Row i is the strings at lists[i]. In a jsonb column, those are an object's members."""

    strings: Strings
    lists: Lists


class EventLists(NamedTuple):
    """Row i is the strings at lists[i], parted into events where `opens` marks an entry."""

    strings: Strings
    lists: Lists
    opens: Mask


# In an array of floats NaN is NULL. A list, of numbers and None, is for results of a few rows.
Column = NDArray[Any] | Texts | TextLists | EventLists | list[Any]
Batch = Mapping[str, Column]


def runs(length: int) -> Iterator[slice]:
    """The rows of each batch."""
    return (
        slice(first, min(first + ROWS_PER_BATCH, length))
        for first in range(0, length, ROWS_PER_BATCH)
    )


def few_rows(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[Batch]:
    """From rows of numbers, None and text."""
    columns = (
        Texts.of(*values) if isinstance(values[0], str) else list(values)
        for values in zip(*rows, strict=True)
    )
    return [dict(zip(names, columns, strict=True))] if rows else []


def total_time(budget: Budget) -> str:
    """For a column of type interval."""
    return f"{time.perf_counter() - budget.started:.6f} seconds"
