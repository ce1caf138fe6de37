"""Sequential patterns by PrefixSpan (Pei and others 2001).

A pattern grows by one item at a time, which joins its last event or opens a new one. One scan of
what follows the pattern's matches counts every such item. Only those that are frequent there can
come later too, so the rest are dropped from a copy that all the longer patterns share. That is
co-occurrence pruning by the whole prefix, where CM-SPAM's goes by its last item.

Every match is kept and not only a sequence's first, since a later one may lie within a gap.
"""

from collections.abc import Iterator

from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.records import in_order
from pg_assoc.core.sequences._prefixspan import PatternMiner
from pg_assoc.core.sequences.events import Events
from pg_assoc.core.sequences.probing import searched


def patterns(
    events: Events, max_length: int, has_gap: bool, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """Mines at once, then yields some at a time: item numbers marked by SAME_EVENT, and counts."""
    found = searched(
        "patterns",
        lambda out: PatternMiner(events, max_length, has_gap, out).mine,
        len(events.numbers),
        len(events.entries),
        budget,
    )
    return (
        (found.spans(firsts + 1, ends), -found.items[firsts])
        for firsts, ends in budget.each(in_order(found, budget))
    )
