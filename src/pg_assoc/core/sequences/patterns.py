"""This module mines sequential patterns by PrefixSpan (Pei and others 2001).

A pattern grows by one item at a time. The item either joins the pattern's last event or opens a new
one. One scan of the entries that follow the pattern's matches counts every such item. Only an item
that is frequent there can occur in a longer pattern, so the other items are dropped from a copy
that all the longer patterns share. This is co-occurrence pruning by the whole prefix, whereas
CM-SPAM prunes by the prefix's last item only.

The search keeps every match, and not only the first in each sequence. Under a gap limit, a later
match may reach an item that the first match cannot.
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
    """Mine all the sequential patterns now, and return an iterator over batches of them.

    A batch holds the patterns, as lists of item numbers, and their counts. SAME_EVENT is added to
    the number of an item that shares the previous item's event.
    """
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
