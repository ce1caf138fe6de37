"""This module mines sequential rules after ERMiner (Fournier-Viger and others 2014).

The rules are divided into equivalence classes. Each frequent pair x -> y starts the class of the
rules whose rarest left item is x and whose rarest right item is y. Two rules that differ in one
item are joined into a longer rule, as in Eclat. Only the frequent pairs are tried.

A window is a longest stretch of a sequence that `within` allows. Without that option, the window is
the whole sequence. A rule holds in a window if each left item's first event comes before each right
item's last event. So only two events matter: the latest of those first events, and the earliest of
those last events. Neighbouring windows mostly agree on the two, so windows are stored as runs.
"""

from collections.abc import Iterator

import numpy as np

from pg_assoc.core.apply.recount import ItemsetCounter
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.records import in_order
from pg_assoc.core.sequences._erminer import RuleMiner
from pg_assoc.core.sequences.events import Sequences
from pg_assoc.core.sequences.probing import searched
from pg_assoc.core.sequences.rule_space import Space


def next_rules(
    sequences: Sequences, question: Question, reach: Ints | None, budget: Budget
) -> Iterator[tuple[Lists, Lists, Counts]]:
    """Yield the sequential rules in sorted batches, as left sides, right sides and counts.

    The sides are lists of item codes.
    """
    events = sequences.events(question, reach, budget)
    space = Space.of(sequences, events, budget)
    found = searched(
        "rules",
        lambda out: RuleMiner(space, question, out).mine,
        len(space.pairs),
        len(events.entries),
        budget,
    )
    for firsts, ends in budget.each(in_order(found, budget)):
        middles = firsts + 1 + found.items[ends - 2]
        earlier, later = found.spans(firsts + 1, middles), found.spans(middles + 1, ends - 3)
        both, pre = -found.items[firsts], found.items[ends - 1]
        post = _holding(later, sequences, budget)
        yield earlier, later, Counts.of(both, pre, post, sequences.baskets.total)


def _holding(sides: Lists, sequences: Sequences, budget: Budget) -> Ints:
    """Count the sequences that hold all the items of each side, regardless of their times."""
    baskets = sequences.baskets
    if len(sides.items) == len(sides):
        return baskets.counts[baskets.numbers_of(sides.items)].astype(np.int32)
    codes, places = np.unique(sides.items, return_inverse=True)
    lists = Lists(sides.starts, places.astype(np.int32))
    return ItemsetCounter(lists, codes, baskets, budget).count(baskets)
