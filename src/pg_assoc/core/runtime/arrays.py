"""This module holds the two ragged array types, `Lists` and `Strings`, and helpers for arrays."""

import builtins
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.runtime import _strings
from pg_assoc.core.runtime._dictionary import Dictionary, PendingCodes
from pg_assoc.core.runtime._ordering import KeyOrder, order_by_group
from pg_assoc.core.runtime.budget import Budget

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_ROWS_PER_STEP = 2**14
# One NumPy call on this many values takes a few milliseconds, even if they are Python objects.
_VALUES_PER_STEP = 2**16
_ENTRIES_PER_BLOCK = 2**18


def steps_of(length: int, budget: Budget) -> Iterator[slice]:
    """Yield short slices that cover `range(length)`, and check for a cancel before each one."""
    for first in range(0, length, _VALUES_PER_STEP):
        budget.check()
        yield slice(first, min(first + _VALUES_PER_STEP, length))


def taken(values: NDArray[Any], indexes: NDArray[Any], budget: Budget) -> NDArray[Any]:
    """Return `values[indexes]`, computed in steps so that the work can be cancelled."""
    result = np.empty(len(indexes), values.dtype)
    for step in steps_of(len(indexes), budget):
        result[step] = values[indexes[step]]
    return result


def selected(values: NDArray[Any], is_kept: Mask, budget: Budget) -> NDArray[Any]:
    """Return `values[is_kept]`, computed in steps so that the work can be cancelled."""
    result, done = np.empty(np.count_nonzero(is_kept), values.dtype), 0
    for step in steps_of(len(values), budget):
        some = values[step][is_kept[step]]
        result[done : done + len(some)] = some
        done += len(some)
    return result


def starts_of(lengths: NDArray[Any], dtype: type[np.integer[Any]] = np.int32) -> NDArray[Any]:
    """Return the offset at which each run of the given lengths starts, followed by the total."""
    starts = np.zeros(len(lengths) + 1, dtype)
    np.cumsum(lengths, out=starts[1:])
    return starts


def counts_before(is_counted: Mask, budget: Budget) -> Ints:
    """Return how many entries of a mask are true before each index, followed by the total.

    The result equals `starts_of(is_counted)`, but the work can be cancelled.
    """
    counts = np.zeros(len(is_counted) + 1, np.int32)
    for step in steps_of(len(is_counted), budget):
        own = counts[step.start + 1 : step.stop + 1]
        np.cumsum(is_counted[step], out=own)
        own += counts[step.start]
    return counts


def order_of(keys: Sequence[NDArray[Any]], budget: Budget) -> Ints:
    """Return the indexes that sort rows by columns of integer keys. Later columns break ties."""
    table = budget.array(len(keys[0]) * len(keys), np.int64).reshape(-1, len(keys))
    for column, key in enumerate(budget.each(keys)):
        for step in steps_of(len(key), budget):
            table[step, column] = key[step]
    order: Ints = KeyOrder(budget).of(table)
    return order


def in_number_order(numbers: Floats) -> Longs:
    """Map floats to integers that sort as the floats do in SQL, where NaN is the greatest."""
    bits = np.where(np.isnan(numbers), np.nan, numbers + 0.0).view(np.int64)
    return np.where(bits < 0, -(bits & (2**63 - 1)), bits)


def number_distinct(values: Ints, number_of: Ints, first: int) -> Ints:
    """Number the distinct values consecutively from `first`, and return them in that order.

    Each value's number is written to `number_of[value]`. The returned values are not sorted.
    """
    places = np.arange(len(values), dtype=np.int32)
    number_of[values] = places  # When a value repeats, only one of its places is kept.
    distinct: Ints = values[number_of[values] == places]
    number_of[distinct] = places[: len(distinct)] + first
    return distinct


def starts_a_run(*columns: NDArray[Any]) -> Mask:
    """Return a mask of the first row and of each row that differs from the one before it."""
    differs = np.zeros(len(columns[0]), np.bool_)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs


def used_numbers(arrays: Iterable[Ints], below: int) -> tuple[Ints, Ints]:
    """Return the sorted distinct numbers in `arrays`, and a table of each one's index among them.

    The table is indexed by number. Every number must be less than `below`.
    """
    is_used = np.zeros(below, np.bool_)
    for numbers in arrays:
        is_used[numbers] = True
    return np.flatnonzero(is_used).astype(np.int32), np.cumsum(is_used, dtype=np.int32) - 1


@dataclass(frozen=True, eq=False)
class Lists:
    """A sequence of integer lists, packed into two arrays.

    List i is `items[starts[i] : starts[i + 1]]`. Baskets are stored this way, as lists of item
    codes.
    """

    starts: Ints
    items: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Self:
        lengths = np.fromiter(map(len, lists), np.int32, len(lists))
        return cls(starts_of(lengths), np.fromiter(chain.from_iterable(lists), np.int32))

    @classmethod
    def of_lengths(cls, lengths: NDArray[Any], items: Ints) -> Self:
        """Cut `items` into lists of these lengths."""
        return cls(starts_of(lengths), items)

    @classmethod
    def of_singles(cls, items: Ints) -> Self:
        """Return one list for each item, which holds only that item."""
        return cls(np.arange(len(items) + 1, dtype=np.int32), items)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Ints:
        return self.items[self.starts[index] : self.starts[index + 1]]

    def slice(self, first: int, end: int) -> "Lists":
        """Return a view of the lists from `first` up to `end`. Its `starts` need not begin at 0."""
        return Lists(self.starts[first : end + 1], self.items)

    def blocks(self, budget: Budget) -> Iterator[tuple[builtins.slice, "Lists"]]:
        """Yield the lists in small blocks, each as a slice of indexes and a view of those lists.

        A loop over the blocks can be cancelled between them.
        """
        first = 0
        while first < len(self):
            budget.check()
            starts = self.starts[first : first + _VALUES_PER_STEP + 1]
            end = first + max(int(np.searchsorted(starts - starts[0], _ENTRIES_PER_BLOCK)) - 1, 1)
            yield slice(first, end), self.slice(first, end)
            first = end

    def take(self, indexes: Ints) -> "Lists":
        return self.spans(self.starts[indexes], self.starts[indexes + 1])

    def spans(self, firsts: Ints, ends: Ints) -> "Lists":
        """Return new lists, of which list i is a copy of `items[firsts[i] : ends[i]]`."""
        starts = starts_of(ends - firsts)
        shifts = np.repeat(firsts - starts[:-1], ends - firsts)
        return Lists(starts, self.items[np.arange(starts[-1]) + shifts])

    @classmethod
    def by_key(cls, keys: Ints, below: int, budget: Budget) -> Self:
        """Return, for each key less than `below`, the rising indexes at which `keys` holds it."""
        starts = budget.array(below + 2, np.int32, zeroed=True)
        position, places = (budget.array(len(keys), np.int32) for _ in range(2))
        order_by_group(np.ascontiguousarray(keys), starts, position, budget)
        for step in steps_of(len(keys), budget):
            places[position[step]] = np.arange(step.start, step.stop, dtype=np.int32)
        return cls(starts[:-1], places)

    def arrange(self, keys: Longs, budget: Budget) -> None:
        """Sort the items of each list in place, in rising order of `keys[item]`."""
        KeyOrder(budget).arrange(keys.reshape(-1, 1), self)

    def owners(self) -> Ints:
        """Return, for each item of each list in turn, the index of the list that holds it."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @classmethod
    def joined(cls, pieces: Sequence["Lists"]) -> Self:
        lengths = np.concatenate([np.zeros(0, np.int32), *(each.lengths for each in pieces)])
        items = np.concatenate([np.zeros(0, np.int32), *(each.entries for each in pieces)])
        return cls(starts_of(lengths), items)

    def merged(self, others: "Lists") -> "Lists":
        """Return lists in which list i holds the items of `self[i]` and `others[i]`, sorted."""
        rows = np.arange(len(self), dtype=np.int64) << 32
        keyed = [np.repeat(rows, each.lengths) | each.entries for each in (self, others)]
        lengths = self.lengths + others.lengths
        return Lists(starts_of(lengths), np.sort(np.concatenate(keyed)).astype(np.int32))

    def only(self, is_kept: Mask) -> "Lists":
        """Return the lists with only the items for which `is_kept[item]` is true."""
        kept = is_kept[self.items]
        return Lists(starts_of(kept)[self.starts], self.items[kept])

    @property
    def entries(self) -> Ints:
        """Return the items of all the lists, end to end. A view returns only its own items."""
        return self.items[self.starts[0] : self.starts[-1]]

    @property
    def lengths(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]


@dataclass(frozen=True, eq=False)
class Strings:
    """A sequence of byte strings, packed into one array.

    String i is `data[bounds[i] : bounds[i + 1] - gap]`. `gap` is the number of separator bytes
    after each string.
    """

    data: Bytes
    bounds: Longs
    gap: int = 0

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        return cls.of_bytes([text.encode() for text in texts])

    @classmethod
    def of_bytes(cls, encoded: Sequence[bytes]) -> Self:
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts_of(lengths, np.int64))

    @classmethod
    def fixed_width(cls, data: Bytes, width: int) -> Self:
        return cls(data, np.arange(0, len(data) + 1, width, dtype=np.int64))

    @classmethod
    def zero_separated(cls, data: Bytes, count: int) -> Self:
        bounds = np.empty(count + 1, np.int64)
        _strings.split_at_zeros(data, bounds)
        return cls(data, bounds, gap=1)

    @classmethod
    def decimals(cls, numbers: NDArray[Any], budget: Budget) -> Self:
        """Return the decimal text of each integer."""
        data = _strings.join_numbers(numbers.astype(np.int64), 0, budget)
        return cls.zero_separated(data, len(numbers))

    @classmethod
    def of_rows(cls, array: NDArray[Any]) -> Self:
        """Return the raw bytes of each row of an array, as one string for each row."""
        width = array.itemsize * math.prod(array.shape[1:])
        return cls.fixed_width(np.ascontiguousarray(array).reshape(-1).view(np.uint8), width)

    @classmethod
    def joined(cls, columns: Sequence[tuple["Strings", Ints | None]], budget: Budget) -> Self:
        """Concatenate several columns of strings, row by row.

        Each column is a pair of strings and indexes. The indexes choose the string of each row. If
        they are None, row i gets string i.
        """
        lengths = (each.lengths if at is None else each.lengths_of(at) for each, at in columns)
        bounds = starts_of(reduce(np.add, lengths), np.int64)
        data = budget.array(bounds[-1], np.uint8)
        for first in budget.each(range(0, len(bounds) - 1, _ROWS_PER_STEP)):
            run = slice(first, min(first + _ROWS_PER_STEP, len(bounds) - 1))
            places = bounds[run].copy()
            for each, at in columns:
                some = replace(each, bounds=each.bounds[first:]) if at is None else each
                _strings.put(some, None if at is None else at[run], data, places)
        return cls(data, bounds)

    @classmethod
    def zipped(cls, columns: Sequence["Strings"], budget: Budget) -> "Strings":
        """Combine columns of strings into one key for each row.

        Two rows get the same key only if they agree in every column. `unzipped` reverses this.
        """
        if len(columns) == 1:
            return columns[0]
        pairs = ((cls.of_rows(each.lengths.astype(np.int32)), each) for each in columns)
        return cls.joined([(each, None) for each in chain.from_iterable(pairs)], budget)

    def unzipped(self, columns: int, budget: Budget) -> list["Strings"]:
        """Split keys that each combine several strings back into one column for each string.

        The keys must have been made by `zipped`.
        """
        if columns == 1:
            return [self]
        cuts, place = [], self.bounds[:-1]
        for _ in range(columns):
            cuts += [place, place + 4]
            place = place + 4 + self.data[place[:, None] + np.arange(4)].view(np.int32).reshape(-1)
        pieces = Strings(self.data, np.append(np.column_stack(cuts), self.bounds[-1]))
        firsts = np.arange(0, len(pieces), len(cuts), dtype=np.int32)
        return [pieces.take(firsts + 2 * column + 1, budget) for column in range(columns)]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.bounds[index] : self.bounds[index + 1] - self.gap].tobytes().decode()

    @property
    def lengths(self) -> Longs:
        return np.diff(self.bounds) - self.gap

    def lengths_of(self, indexes: Ints) -> Longs:
        return self.bounds[indexes + 1] - self.bounds[indexes] - self.gap

    def texts(self, budget: Budget) -> list[str]:
        return list(self.each_text(budget))

    def each_text(self, budget: Budget) -> Iterator[str]:
        return map(self.__getitem__, budget.each(range(len(self))))

    def slice(self, run: slice) -> "Strings":
        """Return a view of a consecutive run of the strings."""
        return replace(self, bounds=self.bounds[run.start : run.stop + 1])

    def take(self, indexes: Ints, budget: Budget) -> "Strings":
        return Strings.joined([(self, np.ascontiguousarray(indexes))], budget)

    def places_of(self, others: "Strings", budget: Budget) -> Ints:
        """Return the index of each of `others` among these strings, which must be distinct.

        A string that is not found gets a new index, of `len(self)` or more.
        """
        coder = Coder(budget)
        coder.encode(self)
        return coder.encode(others)

    def respelled(self, aliases: Mapping[str, str], budget: Budget) -> "Strings":
        """Return these strings, with each one that is a key of `aliases` replaced by its value."""
        if not aliases:
            return self
        return Strings.of(aliases.get(text, text) for text in self.each_text(budget))

    def lacking(self, names: Sequence[str], budget: Budget) -> list[str]:
        """Return the names that are not among these strings, which must be distinct."""
        if not names:
            return []
        is_new = self.places_of(Strings.of(names), budget) >= len(self)
        return [names[place] for place in np.flatnonzero(is_new).tolist()]

    def are_among(self, names: Collection[str], budget: Budget) -> Mask:
        """Return a mask of the strings that appear in `names`. The strings must be distinct."""
        is_named = np.zeros(len(self) + len(names), np.bool_)
        is_named[self.places_of(Strings.of(names), budget)] = True
        return is_named[: len(self)]

    def byte_order(self, budget: Budget) -> Ints:
        """Return the indexes that sort the strings by their bytes."""
        order = np.arange(len(self), dtype=np.int32)
        _strings.ByteOrder(budget).arrange(self, order)
        return order


class Coder:
    """An encoder that gives each distinct string the next integer code, starting from 0."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._dictionary = budget, Dictionary(budget)

    def __len__(self) -> int:
        return int(self._dictionary.size)

    def encode(self, values: Strings) -> Ints:
        pending = self.pending(values)
        pending.fill()
        codes: Ints = pending.codes
        return codes

    def pending(self, values: Strings, first_code: int = 0) -> PendingCodes:
        """Return a job that encodes `values` when it is run later, with codes from `first_code`."""
        codes = self._budget.array(len(values), np.int32)
        return PendingCodes(self._dictionary, values, codes, first_code)

    def finish(self) -> Strings:
        """Return the distinct strings in code order. The coder cannot be used afterwards."""
        return Strings(*self._dictionary.finish())
