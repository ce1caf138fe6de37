"""This module counts how many baskets hold each of some given itemsets.

Apriori, the algorithms that work in passes and the searches with item constraints all use it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets._counting import Counter
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import UNCOUNTED, Itemsets
from pg_assoc.core.itemsets.vertical import IdLists, ranked
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask
from pg_assoc.core.runtime.budget import Budget


class CountItemsets(NamedTuple):
    """This pass counts the baskets that hold each `wanted` itemset of two or more items.

    Both `wanted` and the resulting counts have an entry for each node of the tree `itemsets`.
    """

    itemsets: Itemsets
    wanted: Mask
    search: Search

    def over(self, parts: Sequence[Lists], budget: Budget) -> Ints:
        itemsets, wanted, search = self
        counts = budget.array(len(itemsets), np.int32, zeroed=True)
        sizes = [
            size for size, nodes in itemsets.sizes(2) if wanted[nodes.start : nodes.stop].any()
        ]
        if not sizes:
            return counts
        marked = budget.array(len(itemsets), np.uint8)
        marked[:] = wanted
        in_use = np.zeros(search.ranks, np.bool_)
        itemsets.trie.mark_paths(marked, in_use.view(np.uint8), budget)
        first_branch = int(marked[1 : search.ranks + 1].argmax())
        search = replace(search, first_required=first_branch)
        for part in parts:
            id_lists = IdLists.of(ranked(part, search, budget, sizes[0], in_use), search, budget)
            counters = [
                Counter(itemsets.trie, marked, counts, id_lists, budget).count
                for _ in range(budget.threads_for(len(id_lists.ranked)))
            ]
            budget.share(counters, search.branches)
            del part, id_lists, counters  # This frees memory before the next part is read.
        return counts

    def on(self, part: Lists, budget: Budget) -> Ints:
        return self.over([part], budget)

    def combine(self, some: Ints, others: Ints, budget: Budget) -> Ints:
        return np.add(some, others, out=budget.array(len(some), np.int32))


def count_uncounted(
    itemsets: Itemsets, baskets: CodedBaskets, search: Search, budget: Budget
) -> int:
    """Count the tree's uncounted itemsets in place, and return how many of them there were."""
    wanted = np.equal(itemsets.count, UNCOUNTED, out=budget.array(len(itemsets), np.bool_))
    if wanted.any():
        counts = baskets.run(CountItemsets(itemsets, wanted, search), budget)
        np.copyto(itemsets.count, counts, where=wanted)
    return int(np.count_nonzero(wanted))
