"""Sequential patterns by PrefixSpan (Pei and others 2001).

A pattern grows by one item at a time, which joins its last event or opens a new one. One scan of
what follows the pattern's matches counts every such item. Only those that are frequent there can
come later too, so the rest are dropped from a copy that all the longer patterns share. That is
co-occurrence pruning by the whole prefix, where CM-SPAM's goes by its last item.

Every match is kept and not only a sequence's first, since a later one may lie within a gap.
"""

from collections.abc import Iterator

from pg_assoc.core.runtime._records import Records
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.runtime.records import gathered, in_order, records_for_threads
from pg_assoc.core.sequences._prefixspan import PatternMiner
from pg_assoc.core.sequences.events import Events

# With include_items, a search may pass this many patterns for each that it may keep.
EFFORT = 10


def patterns(
    events: Events, max_length: int, has_gap: bool, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """Mines at once, then yields some at a time: item numbers marked by SAME_EVENT, and counts."""
    most, threads = budget.rules.limit, budget.threads_for(len(events.entries) * 4)
    outs = records_for_threads("patterns", threads, budget, most, EFFORT * max(most, 10**6))
    found = mined(events, max_length, has_gap, outs, budget)
    return (
        (found.spans(firsts + 1, ends), -found.items[firsts])
        for firsts, ends in in_order(found, budget)
    )


def mined(
    events: Events, max_length: int, has_gap: bool, outs: list[Records], budget: Budget
) -> Lists:
    """The records, in no order, from a thread for each of `outs`."""
    miners = [PatternMiner(events, max_length, has_gap, out).mine for out in outs]
    budget.share(miners, range(len(events.code_of)))
    return gathered(outs, budget)
