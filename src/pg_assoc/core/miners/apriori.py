"""Apriori (Agrawal and Srikant 1994, "Fast algorithms for mining association rules").

Support is anti-monotone: no itemset is more frequent than its subsets. So the search goes one size
at a time. It joins the frequent ("large") itemsets of size k that differ only in their last item,
prunes the candidates that have an infrequent subset, and counts the rest in one pass.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined
>>> mined(apriori, ALL_ELECTRONICS, min_count=2, size=3)
{'123': 2, '125': 2}
"""

from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets
from pg_assoc.core.itemsets.counting import count_uncounted
from pg_assoc.core.itemsets.pairs import frequent_pairs
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.miners._apriori import Candidates
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask
from pg_assoc.core.runtime.budget import UNLIMITED, Budget

# What it takes to add a candidate to the tree, to count it, and to take it out again.
_BYTES_PER_NODE = 64


class WithCandidates(NamedTuple):
    """A tree with new, uncounted candidates. `went_to` has each old node's new number."""

    itemsets: Itemsets
    went_to: Ints
    joined: int
    left_to_join: range


def apriori(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    return size_by_size(LocalBaskets.of([baskets], len(search.rank_of), budget), search, budget)


def size_by_size(baskets: CodedBaskets, search: Search, budget: Budget) -> Itemsets:
    """A size takes several passes if its candidates do not fit."""
    itemsets, size = frequent_pairs(baskets, search, budget), 2
    while to_join := dict(itemsets.sizes()).get(size):
        size += 1
        while to_join:
            # Each pass copies the tree, so it must be worth a share of that.
            room = max(budget.free_memory // _BYTES_PER_NODE - len(itemsets), len(itemsets) // 4)
            large = itemsets.at_least(search.min_count, budget)
            itemsets, _, joined, to_join = join_and_prune(
                itemsets, large, search, budget, to_join, room + 1
            )
            left = count_uncounted(itemsets, baskets, search, budget)
            budget.note(f"size {size}: {joined} candidates joined, {left} left after pruning")
            itemsets = itemsets.frequent(search, budget)
    return itemsets


def join_and_prune(
    itemsets: Itemsets,
    large: Mask,
    search: Search,
    budget: Budget,
    among: range | None = None,
    enough: int = UNLIMITED,
) -> WithCandidates:
    """Adds the itemsets of size 3 and up whose subsets are all `large`: the negative border.

    It joins only the nodes `among` some, and pauses once it has `enough` candidates.
    """
    among = among or range(search.ranks + 1, len(itemsets))
    candidates = Candidates(search, itemsets.trie, large.view(np.uint8), budget)
    left = range(candidates.join_step(among.start, among.stop, enough), among.stop)
    *arrays, went_to = candidates.build()
    return WithCandidates(Itemsets(*arrays), went_to[: len(itemsets)], candidates.joined, left)
