"""This module turns rows with a time into sequences of events.

An event is the set of items that one sequence has at one time.
"""

from dataclasses import dataclass

import numpy as np

from pg_assoc.core.baskets._baskets import add_counts
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.details import NULL, Details, held_items
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import (
    Ints,
    Lists,
    Longs,
    Mask,
    counts_before,
    selected,
    starts_a_run,
    steps_of,
    taken,
)
from pg_assoc.core.runtime.budget import Budget

# This allows for NumPy's temporary arrays, which have an entry for each row.
_WORKING_BYTES_PER_ROW = 64
_NEVER = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Events:
    """This class holds the events of all the sequences, in the arrays that the searches read.

    The events are numbered in order, from one sequence to the next. `entries` has a row for each
    item of each event, holding the item's number and the event. Item numbers ascend within an
    event. A last row is a sentinel, with an event later than any real one. `spans` gives each
    event's sequence, and the last event within its reach. `places` lists each item's entries.

    Only the frequent items are numbered here. `numbers` gives each such item's number in the
    sequences' baskets, and `code_of` gives its code.
    """

    numbers: Ints
    code_of: Ints
    is_included: Mask
    entries: Ints
    spans: Ints
    places: Lists
    least_count: int


class Sequences:
    """This class holds rows with a time, grouped into sequences and sorted by time.

    `baskets` has one basket for each sequence, with the sequence's items regardless of time.
    """

    def __init__(self, details: Details, catalog: Catalog, budget: Budget) -> None:
        assert details.timeline
        budget.charge(_WORKING_BYTES_PER_ROW * len(details.owners))
        items, code_of = details.numbered_items(catalog, budget)
        owners, times = details.owners, details.codes["time_col"]
        if (times == NULL).any():
            owners, items, times = _only([owners, items, times], times != NULL, budget)
        times = taken(details.timeline.rank_of, times, budget)
        rows = Lists.by_key(owners, int(owners.max(initial=0)) + 1, budget)
        rows = Lists(rows.starts[starts_a_run(rows.starts)], rows.items)
        rows.arrange(_keys(times, items, budget), budget)
        self._owners = rows.owners()
        self._items, self._times = (taken(each, rows.items, budget) for each in (items, times))
        self.held, self.baskets = held_items(Lists(rows.starts, self._items), code_of, budget)

    @property
    def have_one_event_each(self) -> bool:
        return bool(np.count_nonzero(starts_a_run(self._owners, self._times)) == self.baskets.total)

    def events(self, question: Question, reach: Ints | None, budget: Budget) -> Events:
        """Return the events of the frequent items, in the sequences that hold an included item.

        `reach` gives, for each time, the latest time that may follow it. None means no limit.
        """
        least = question.least_count(self.baskets.total)
        numbers = question.candidates(self.baskets, least)
        code_of = self.baskets.codes_of(numbers)
        is_included = question.roles(code_of)[2]
        owners, times, items = self._rows_of(numbers, is_included, budget)
        opens = starts_a_run(owners, times)
        entries = np.empty((len(items) + 1, 2), np.int32)
        events = counts_before(opens, budget)[1:]
        for step in steps_of(len(items), budget):
            entries[step, 0], entries[step, 1] = items[step], events[step] - 1
        entries[-1] = _NEVER
        owners, times = _only([owners, times], opens, budget)
        spans = _spans(owners, times, reach, budget)
        places = Lists.by_key(items, len(numbers), budget)
        return Events(numbers, code_of, is_included, entries, spans, places, least)

    def _rows_of(self, numbers: Ints, is_included: Mask, budget: Budget) -> list[Ints]:
        """Return the sequence, time and item of each distinct row that the search needs.

        A row is needed if its item is among `numbers` and its sequence holds an included item.
        Items are returned as positions in `numbers`.
        """
        # The last entry of each table is for an item that has no number.
        place_of = np.full(len(self.baskets.counts) + 1, -1, np.int32)
        place_of[numbers] = np.arange(len(numbers), dtype=np.int32)
        items = taken(place_of, self._items, budget)
        is_included = np.append(is_included, False)
        is_useful = np.zeros(self.baskets.total, np.bool_)
        for step in steps_of(len(items), budget):
            is_useful[self._owners[step][is_included[items[step]]]] = True
        is_kept = starts_a_run(self._owners, self._times, items)
        is_kept &= taken(is_useful, self._owners, budget) & (items >= 0)
        return _only([self._owners, self._times, items], is_kept, budget)


def _spans(owners: Ints, times: Ints, reach: Ints | None, budget: Budget) -> Ints:
    """Return a row for each event, with its sequence and the last event that may follow it.

    `reach` gives, for each time, the latest time that may follow it. None means no limit.
    """
    spans = np.empty((len(owners), 2), np.int32)
    for step in steps_of(len(owners), budget):
        spans[step, 0] = owners[step]
    if reach is None:
        lengths = np.zeros(int(owners.max(initial=0)) + 1, np.int64)
        add_counts(owners, lengths, budget)
        last_of = np.cumsum(lengths) - 1
        for step in steps_of(len(owners), budget):
            spans[step, 1] = last_of[owners[step]]
        return spans
    keys = _keys(owners, times, budget)
    for step in steps_of(len(owners), budget):
        ends = _keys(owners[step], reach[times[step]], budget)
        spans[step, 1] = np.searchsorted(keys, ends, "right") - 1
    return spans


def _keys(first: Ints, second: Ints, budget: Budget) -> Longs:
    """Return 64-bit keys that sort by `first`, and then by `second`."""
    keys = np.empty(len(first), np.int64)
    for step in steps_of(len(keys), budget):
        keys[step] = (first[step].astype(np.int64) << 32) + second[step]
    return keys


def _only(columns: list[Ints], is_kept: Mask, budget: Budget) -> list[Ints]:
    return [selected(column, is_kept, budget) for column in columns]
