"""Sequential rules by equivalence classes, after ERMiner (Fournier-Viger and others 2014).

Each frequent pair x -> y starts a class of the rules whose rarest items those are. Two rules that
differ in one item join into a longer one, as in Eclat, and only the frequent pairs are tried.

A window is a longest stretch of a sequence that `within` allows, or else all of it. There, a rule
holds if the last of its left items to appear comes before the first of its right items to vanish.
Neighbouring windows mostly agree on those two events, so they are kept as runs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pg_assoc.core.apply.recount import ItemsetCounter
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask, starts_a_run, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.records import gathered, in_order, records_for_threads
from pg_assoc.core.sequels._erminer import RuleMiner
from pg_assoc.core.sequences import patterns
from pg_assoc.core.sequences._prefixspan import SAME_EVENT
from pg_assoc.core.sequences.events import Events, Sequences

# The runs, and the arrays that NumPy makes along the way.
_BYTES_PER_ENTRY, _BYTES_PER_PAIR = 112, 64
_NEVER = 2**31 - 1


@dataclass(frozen=True, eq=False)
class _Space:
    """Items are those of the frequent `pairs`, numbered by rising count.

    `run_starts` and `partners` have each item as a left side, and then each as a right side: its
    runs on that side, and the items that can be on that side when it is on the other.
    """

    code_of: Ints
    is_included: Mask
    least_count: int
    pairs: Ints
    partners: Lists
    run_starts: Ints
    runs: Ints
    holders: Lists


def next_rules(
    sequences: Sequences, question: Question, reach: Ints | None, budget: Budget
) -> Iterator[tuple[Lists, Lists, Counts]]:
    """Yields some at a time, in order: the codes of each side, and their counts."""
    events = sequences.events(question, reach, budget)
    threads, most = budget.threads_for(len(events.entries) * 4), budget.rules.limit
    space = _space(sequences, events, _pairs(events, threads, budget), budget)
    outs = records_for_threads("rules", threads, budget, most, patterns.EFFORT * max(most, 10**6))
    budget.share([RuleMiner(space, question, out).mine for out in outs], range(len(space.pairs)))
    found, baskets = gathered(outs, budget), sequences.baskets
    for firsts, ends in in_order(found, budget):
        middles = firsts + 1 + found.items[ends - 2]
        earlier, later = found.spans(firsts + 1, middles), found.spans(middles + 1, ends - 3)
        codes, places = np.unique(later.items, return_inverse=True)
        counter = ItemsetCounter(
            Lists(later.starts, places.astype(np.int32)), codes, baskets, budget
        )
        both, pre = -found.items[firsts], found.items[ends - 1]
        yield earlier, later, Counts.of(both, pre, counter.count(baskets), baskets.total)


def _pairs(events: Events, threads: int, budget: Budget) -> Ints:
    """A row for each frequent rule of two items."""
    all_items = replace(events, is_included=np.ones_like(events.is_included))
    found = patterns.mined(all_items, 2, True, records_for_threads("", threads, budget), budget)
    budget.charge(_BYTES_PER_PAIR * len(found))
    firsts = found.starts[:-1][found.lengths == 3]
    pairs = np.column_stack([found.items[firsts + 1], found.items[firsts + 2]])
    rules: Ints = pairs[(pairs[:, 1] < SAME_EVENT) & (pairs[:, 0] != pairs[:, 1])]
    return rules


def _space(sequences: Sequences, events: Events, pairs: Ints, budget: Budget) -> _Space:
    used = np.flatnonzero(np.bincount(pairs.reshape(-1))).astype(np.int32)
    used = used[np.argsort(sequences.baskets.counts[events.code_of[used]], kind="stable")]
    number_of, code_of = np.empty(len(events.code_of), np.int32), events.code_of[used]
    number_of[used] = np.arange(len(used), dtype=np.int32)
    left, right = number_of[pairs].T
    rows = Lists.by_key(np.append(right, left + len(used)), 2 * len(used), budget)
    partners = Lists(rows.starts, np.append(left, right)[rows.items])
    partners.arrange(np.arange(len(used), dtype=np.int64), budget)

    places = events.places.take(used)
    budget.charge(_BYTES_PER_ENTRY * len(places.items))
    run_starts, runs = _runs(Lists(places.starts, events.entries[places.items, 1]), events, budget)
    held = Lists.by_key(sequences.held.items, len(sequences.baskets.counts), budget).take(code_of)
    holders = Lists(held.starts, sequences.held.owners()[held.items])
    pairs, is_included = np.column_stack([left, right]), events.is_included[used]
    return _Space(
        code_of, is_included, events.least_count, pairs, partners, run_starts, runs, holders
    )


def _runs(events_of: Lists, events: Events, budget: Budget) -> tuple[Ints, Ints]:
    """Of each item alone: its first event in a window for the left, and its last for the right."""
    sequence_of, reached = events.spans.T
    opens_a_window = starts_a_run(reached)
    at, is_first = events_of.items, starts_a_run(events_of.owners())
    first = np.searchsorted(reached[opens_a_window], np.arange(len(reached))).astype(np.int32)[at]
    last = (np.cumsum(opens_a_window, dtype=np.int32) - 1)[at]
    unseen_from = np.where(is_first, first, np.maximum(first, np.roll(last, 1) + 1))
    unseen_to = np.where(np.roll(is_first, -1), last, np.minimum(last, np.roll(first, -1) - 1))
    lengths, runs = [], []
    sides: list[tuple[Any, ...]] = [(unseen_from, last, at, _NEVER), (first, unseen_to, -1, at)]
    for columns in budget.each(sides):
        is_kept = columns[0] <= columns[1]
        whole = np.broadcast_arrays(*columns, sequence_of[at])
        runs.append(np.stack([column[is_kept] for column in whole], axis=1, dtype=np.int32))
        lengths.append(np.diff(starts_of(is_kept)[events_of.starts]))
    return starts_of(np.concatenate(lengths)), np.concatenate(runs)
