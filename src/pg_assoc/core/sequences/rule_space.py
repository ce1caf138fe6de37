"""This module prepares the search for sequential rules: the frequent pairs and each item's runs.

A run is a range of consecutive windows in which an item has the same first event, or the same last
event. next_rules.py explains the windows.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.runtime.arrays import (
    Ints,
    Lists,
    Mask,
    counts_before,
    selected,
    starts_a_run,
    starts_of,
    steps_of,
    taken,
)
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.records import gathered, records_for_threads
from pg_assoc.core.sequences._prefixspan import SAME_EVENT, PatternMiner
from pg_assoc.core.sequences.events import Events, Sequences

# These allow for NumPy's temporary arrays.
_WORKING_BYTES_PER_ENTRY = 48
_WORKING_BYTES_PER_PAIR = 32
_WORDS_PER_RUN = 5
_NEVER = 2**31 - 1
# An item gets a bitmap if at least one sequence in this many holds it. The bitmap is then smaller
# than the item's runs.
_SEQUENCES_PER_HOLDER = 256


@dataclass(frozen=True, eq=False)
class Space:
    """This class holds the frequent pairs and item positions from which sequential rules grow.

    Only the items of the frequent `pairs` are kept, and they are numbered by ascending count. A run
    is a range of time windows in which an item has the same first event, or the same last event.
    `run_starts` and `partners` list every item twice: first for a rule's left side, and then for
    its right side. `run_starts` locates the item's runs on that side. `partners` lists the items
    that can be on that side when the item is on the other. `holders` lists each item's sequences.
    The last items, which are the most common, also have their sequences as the rows of `bitmaps`.
    """

    code_of: Ints
    is_included: Mask
    least_count: int
    pairs: Ints
    partners: Lists
    run_starts: Ints
    runs: Ints
    holders: Lists
    bitmaps: NDArray[np.uint8]

    @classmethod
    def of(cls, sequences: Sequences, events: Events, budget: Budget) -> "Space":
        pairs = _frequent_pairs(events, budget)
        is_used = np.zeros(len(events.numbers), np.bool_)
        for step in steps_of(len(pairs), budget):
            is_used[pairs[step]] = True
        used = np.flatnonzero(is_used).astype(np.int32)
        used = used[np.argsort(sequences.baskets.counts[events.numbers[used]], kind="stable")]
        number_of = np.empty(len(events.numbers), np.int32)
        number_of[used] = np.arange(len(used), dtype=np.int32)
        for step in steps_of(len(pairs), budget):
            pairs[step] = number_of[pairs[step]]
        with budget.holding(_WORKING_BYTES_PER_PAIR * len(pairs)):
            partners = _partners(pairs, len(used), budget)
        with budget.holding(_WORKING_BYTES_PER_ENTRY * len(events.entries)):
            run_starts, runs = _runs(_lists_of(events.places, used, budget), events, budget)
            holders = _holders(sequences, events.numbers[used], budget)
        return cls(
            code_of=events.code_of[used],
            is_included=events.is_included[used],
            least_count=events.least_count,
            pairs=pairs,
            partners=partners,
            run_starts=run_starts,
            runs=runs,
            holders=holders,
            bitmaps=_bitmaps(holders, len(sequences.held), budget),
        )


def _frequent_pairs(events: Events, budget: Budget) -> Ints:
    """Return a row with the left item and the right item of each frequent two-item rule."""
    all_items = replace(events, is_included=np.ones_like(events.is_included))
    outs = records_for_threads("pairs", budget.threads_for(4 * len(events.entries)), budget)
    miners = [PatternMiner(all_items, 2, True, out).mine for out in outs]
    budget.share(miners, range(len(events.numbers)))
    found = gathered(outs, budget)
    pieces: list[Ints] = []
    for step in steps_of(len(found), budget):
        some = found.slice(step.start, step.stop)
        firsts = some.starts[:-1][some.lengths == 3]
        left, right = found.items[firsts + 1], found.items[firsts + 2]
        is_rule = (right < SAME_EVENT) & (left != right)
        pieces.append(budget.array(2 * int(is_rule.sum()), np.int32))
        pieces[-1][::2], pieces[-1][1::2] = left[is_rule], right[is_rule]
    return budget.joined(pieces, np.int32).reshape(-1, 2)


def _partners(pairs: Ints, items: int, budget: Budget) -> Lists:
    """Return, for each item, a sorted list of the items that precede it in one of the `pairs`.

    A second list for each item comes after those, with the items that follow it in a pair.
    """
    keys = np.empty_like(pairs)
    for step in steps_of(len(pairs), budget):
        keys[step, 0], keys[step, 1] = pairs[step, 1], pairs[step, 0] + items
    partners = Lists.by_key(keys.reshape(-1), 2 * items, budget)
    _look_up(partners.items, pairs.reshape(-1), budget)
    partners.arrange(np.arange(items, dtype=np.int64), budget)
    return partners


def _holders(sequences: Sequences, numbers: Ints, budget: Budget) -> Lists:
    """Return, for each item in `numbers`, the list of the sequences that hold the item."""
    places = Lists.by_key(sequences.held.items, len(sequences.baskets.counts), budget)
    holders = _lists_of(places, numbers, budget)
    _look_up(holders.items, sequences.held.owners(), budget)
    return holders


def _bitmaps(holders: Lists, sequences: int, budget: Budget) -> NDArray[np.uint8]:
    """Return a row for each of the most common items, with a bit set for each of its sequences.

    The items are numbered by ascending count, so the most common ones are the last.
    """
    first = int(np.searchsorted(holders.lengths, sequences / _SEQUENCES_PER_HOLDER))
    common = range(first, len(holders))
    width = sequences // 8 + 1
    bitmaps = budget.array(len(common) * width, np.uint8).reshape(-1, width)
    for bitmap, item in zip(bitmaps, budget.each(common), strict=True):
        is_holder = np.zeros(8 * width, np.bool_)
        is_holder[holders[item]] = True
        bitmap[:] = np.packbits(is_holder, bitorder="little")
    return bitmaps


def _look_up(indexes: Ints, table: Ints, budget: Budget) -> None:
    """Replace each index, in place, with the table's entry at that index."""
    for step in steps_of(len(indexes), budget):
        indexes[step] = table[indexes[step]]


def _lists_of(lists: Lists, chosen: Ints, budget: Budget) -> Lists:
    """Return the chosen lists as `Lists.take` does, but check for a cancel between long lists."""
    starts = starts_of(lists.lengths[chosen])
    items = budget.array(starts[-1], np.int32)
    for place, number in enumerate(budget.each(chosen.tolist())):
        items[starts[place] : starts[place + 1]] = lists[number]
    return Lists(starts, items)


def _runs(places: Lists, events: Events, budget: Budget) -> tuple[Ints, Ints]:
    """Return where each item's runs start, and the runs, for a rule's left side and then its right.

    A run is a range of time windows in which the item has the same first event (for the left side)
    or the same last event (for the right side). `places` lists each item's rows in
    `events.entries`.
    """
    sequence_of, reached = events.spans.T
    opens_a_window = starts_a_run(reached)
    at = taken(events.entries[:, 1], places.items, budget)
    window_ends = selected(reached, opens_a_window, budget)
    first_window = np.empty(len(reached), np.int32)
    for step in steps_of(len(reached), budget):
        first_window[step] = np.searchsorted(
            window_ends, np.arange(step.start, step.stop, dtype=np.int32)
        )
    # Each event lies in all the windows from `first` to `last`.
    first = taken(first_window, at, budget)
    last = taken(counts_before(opens_a_window, budget)[1:], at, budget) - 1
    # An event is its item's first one in the windows from `unseen_from` to `last`. It is the item's
    # last one in the windows from `first` to `unseen_to`.
    unseen_from, unseen_to = first.copy(), last.copy()
    for step in steps_of(len(at) - 1, budget):
        following = slice(step.start + 1, step.stop + 1)
        np.maximum(first[following], last[step] + 1, out=unseen_from[following])
        np.minimum(last[step], first[following] - 1, out=unseen_to[step])
    heads, tails = places.starts[:-1], places.starts[1:] - 1
    unseen_from[heads], unseen_to[tails] = first[heads], last[tails]

    never, at_once = (np.broadcast_to(np.int32(event), len(at)) for event in (_NEVER, -1))
    # The columns are the `first`, `last`, `done` and `due` of a `Run` in _erminer.py.
    on_left = (unseen_from, last, at, never)
    on_right = (first, unseen_to, at_once, at)
    sides = (on_left, on_right)
    are_kept = [columns[0] <= columns[1] for columns in budget.each(sides)]
    lengths = [np.diff(counts_before(is_kept, budget)[places.starts]) for is_kept in are_kept]
    starts = starts_of(np.concatenate(lengths))
    done = 0
    runs = budget.array(_WORDS_PER_RUN * int(starts[-1]), np.int32).reshape(-1, _WORDS_PER_RUN)
    for columns, is_kept in zip(sides, are_kept, strict=True):
        for step in steps_of(len(at), budget):
            kept = step.start + np.flatnonzero(is_kept[step])
            own = [*(column[kept] for column in columns), sequence_of[at[kept]]]
            runs[done : done + len(kept)] = np.column_stack(own)
            done += len(kept)
    return starts, runs
