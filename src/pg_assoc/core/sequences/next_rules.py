"""This module mines sequential rules after ERMiner (Fournier-Viger and others 2014).

The rules are divided into equivalence classes. Each frequent pair x -> y starts the class of the
rules whose rarest left item is x and whose rarest right item is y. Two rules that differ in one
item are joined into a longer rule, as in Eclat. Only the frequent pairs are tried.

A window is a longest stretch of a sequence that `within` allows. Without that option, the window is
the whole sequence. A rule holds in a window if each left item's first event comes before each right
item's last event. So only two events matter: the latest of those first events, and the earliest of
those last events. Neighbouring windows mostly agree on the two, so windows are stored as runs.

A rule's reverse has its sides swapped. It grows beside the rule, by one more join at each step.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pg_assoc.core.apply.recount import ItemsetCounter
from pg_assoc.core.rules.levels import least_count_for_sign_test
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime._records import MOST_ITEMS
from pg_assoc.core.runtime.arrays import Floats, Ints, Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.records import in_order
from pg_assoc.core.sequences._erminer import RuleMiner
from pg_assoc.core.sequences.events import Sequences
from pg_assoc.core.sequences.probing import searched
from pg_assoc.core.sequences.rule_space import Space


class NextRules(NamedTuple):
    """This batch holds some sequential rules, whose sides are lists of item codes."""

    earlier: Lists
    later: Lists
    counts: Counts
    lift: Floats


def next_rules(
    sequences: Sequences, question: Question, reach: Ints | None, budget: Budget
) -> Iterator[NextRules]:
    """Yield the sequential rules in sorted batches.

    If `reach` limits the rules to a time window, a rule's lift compares it with its reverse, which
    has the sides swapped. The reason is that a rate within a window cannot be compared with the
    right side's rate over all time.
    """
    total = sequences.baskets.total
    levels = question.rule_levels(sequences.baskets, MOST_ITEMS)
    if levels is not None:
        least = max(question.least_count(total), least_count_for_sign_test(levels, total))
        question = replace(question, min_count=least)
    counts_reverses = reach is not None or levels is not None
    events = sequences.events(question, reach, budget)
    space = Space.of(sequences, events, budget)
    found = searched(
        "rules",
        lambda out: RuleMiner(space, question, levels, counts_reverses, out).mine,
        len(space.pairs),
        len(events.entries),
        budget,
    )
    for firsts, ends in budget.each(in_order(found, budget)):
        left_sizes, pre, reverse = (found.items[ends - back] for back in (3, 2, 1))
        middles = firsts + 1 + left_sizes
        earlier, later = found.spans(firsts + 1, middles), found.spans(middles + 1, ends - 4)
        counts = Counts.of(-found.items[firsts], pre, _holding(later, sequences, budget), total)
        if reach is None:
            lift = counts.measure("lift")
        else:
            lift = 2.0 * counts.both / (counts.both.astype(np.float64) + reverse)
        yield NextRules(earlier, later, counts, lift)


def _holding(sides: Lists, sequences: Sequences, budget: Budget) -> Ints:
    """Count the sequences that hold all the items of each side, regardless of their times."""
    baskets = sequences.baskets
    if len(sides.items) == len(sides):
        return baskets.counts[baskets.numbers_of(sides.items)].astype(np.int32)
    codes, places = np.unique(sides.items, return_inverse=True)
    lists = Lists(sides.starts, places.astype(np.int32))
    return ItemsetCounter(lists, codes, baskets, budget).count(baskets)
