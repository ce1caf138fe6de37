"""From rows with a time to sequences of events."""

from dataclasses import dataclass

import numpy as np

from pg_assoc.core.baskets._baskets import recode
from pg_assoc.core.baskets.baskets import LocalBaskets
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.details import NULL, Details
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask, starts_a_run
from pg_assoc.core.runtime.budget import Budget

# The arrays by row that NumPy makes along the way.
_WORKING_BYTES_PER_ROW = 64
_NEVER = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Events:
    """Events are numbered through all the sequences, in order.

    `entries` has a row for each item of each event: the item's number and the event. Numbers rise
    within an event, and a last row has an event that none reaches. `spans` has each event's
    sequence, and the last event within reach of it. `places` lists each item's entries.
    """

    code_of: Ints
    is_included: Mask
    entries: Ints
    spans: Ints
    places: Lists
    least_count: int


class Sequences:
    """`baskets` has the items of each, whatever their order."""

    def __init__(self, details: Details, catalog: Catalog, budget: Budget) -> None:
        assert details.timeline
        budget.charge(_WORKING_BYTES_PER_ROW * len(details.owners))
        owners, items, times = (
            details.owners,
            details.item_codes(catalog),
            details.codes["time_col"],
        )
        if (times == NULL).any():
            owners, items, times = (each[times != NULL] for each in (owners, items, times))
        times = details.timeline.rank_of[times]
        rows = Lists.by_key(owners, int(owners.max(initial=0)) + 1, budget)
        rows = Lists(rows.starts[starts_a_run(rows.starts)], rows.items)
        rows.arrange((times.astype(np.int64) << 32) + items, budget)
        self._owners, self._items, self._times = rows.owners(), items[rows.items], times[rows.items]
        same = Lists.of_singles(np.arange(len(catalog), dtype=np.int32))
        held = Lists(*recode(Lists(rows.starts, self._items), same, len(catalog), budget))
        self.baskets, self.held = LocalBaskets.of([held], len(catalog), budget), held

    @property
    def have_one_event_each(self) -> bool:
        return bool(starts_a_run(self._owners, self._times).sum() == self.baskets.total)

    def events(self, question: Question, reach: Ints | None, budget: Budget) -> Events:
        """Of the frequent items, in the sequences that have an included one.

        `reach` has, for each time, the last that may follow it.
        """
        least = question.least_count(self.baskets.total)
        code_of = question.candidates(self.baskets, least)
        number_of = np.full(len(self.baskets.counts) + 1, -1, np.int32)
        number_of[code_of] = np.arange(len(code_of), dtype=np.int32)
        items, is_included = number_of[self._items], question.roles(code_of)[2]
        is_useful = np.zeros(self.baskets.total, np.bool_)
        is_useful[self._owners[np.append(is_included, False)[items]]] = True
        is_kept = (items >= 0) & is_useful[self._owners]
        is_kept &= starts_a_run(self._owners, self._times, items)
        budget.check()
        owners, times, items = self._owners[is_kept], self._times[is_kept], items[is_kept]
        opens = starts_a_run(owners, times)
        entries = np.full((len(items) + 1, 2), _NEVER, np.int32)
        entries[:-1, 0], entries[:-1, 1] = items, np.cumsum(opens, dtype=np.int32) - 1
        budget.check()
        owners, times = owners[opens], times[opens]
        if reach is None:
            last = np.cumsum(np.bincount(owners))[owners] - 1
        else:
            bases = owners.astype(np.int64) << 32
            last = np.searchsorted(bases + times, bases + reach[times], "right") - 1
        spans = np.column_stack([owners, last.astype(np.int32)])
        places = Lists.by_key(items, len(code_of), budget)
        return Events(code_of, is_included, entries, spans, places, least)
