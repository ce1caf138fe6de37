"""This module finds frequent itemsets with Apriori, one itemset size at a time.

The source is Agrawal and Srikant 1994, "Fast algorithms for mining association rules".

Support is anti-monotone: no itemset is more frequent than its subsets. So each size can be built
from the size before. The search joins the frequent ("large") itemsets of size k that differ only in
their last item. It prunes the candidates that have an infrequent subset, and counts the rest in one
pass.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined
>>> mined(apriori, ALL_ELECTRONICS, min_count=2, size=3)
{'123': 2, '125': 2}
"""

from collections.abc import Callable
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

# It takes this much memory to add a candidate to the tree, count it, and take it out again.
_BYTES_PER_NODE = 64

# Such a function counts a tree's uncounted itemsets in place, and returns how many there were.
CountCandidates = Callable[[Itemsets, CodedBaskets, Search, Budget], int]


class WithCandidates(NamedTuple):
    """This result of a join step holds an itemset tree with new, uncounted candidates.

    `went_to` gives the new number of each node of the old tree. `joined` is the number of
    candidates before pruning. `left_to_join` is the range of old nodes that the step did not reach.
    """

    itemsets: Itemsets
    went_to: Ints
    joined: int
    left_to_join: range


def apriori(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    return size_by_size(LocalBaskets.of([baskets], len(search.rank_of), budget), search, budget)


def size_by_size(
    baskets: CodedBaskets, search: Search, budget: Budget, count: CountCandidates = count_uncounted
) -> Itemsets:
    """Return the frequent itemsets, found by Apriori's passes over baskets in any number of parts.

    Each itemset size takes one pass, or several if its candidates do not fit in memory together.
    """
    itemsets = frequent_pairs(baskets, search, budget)
    size = 2
    while to_join := dict(itemsets.sizes()).get(size):
        size += 1
        while to_join:
            # Each pass copies the tree, so it takes on enough candidates to be worth the copy.
            room = max(budget.free_memory // _BYTES_PER_NODE - len(itemsets), len(itemsets) // 4)
            large = itemsets.at_least(search.min_count, budget)
            itemsets, _, joined, to_join = join_and_prune(
                itemsets, large, search, budget, to_join, room + 1
            )
            left = count(itemsets, baskets, search, budget)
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
    """Return the tree with a candidate for each missing itemset whose subsets are all `large`.

    These candidates are known as the negative border. Only those of three or more items are added.
    If `among` is given, only the nodes in that range are joined. The join stops early once it has
    `enough` candidates.
    """
    if not among:
        among = range(search.ranks + 1, len(itemsets))
    candidates = Candidates(search, itemsets.trie, large.view(np.uint8), budget)
    left = range(candidates.join_step(among.start, among.stop, enough), among.stop)
    *arrays, went_to = candidates.build()
    return WithCandidates(Itemsets(*arrays), went_to[: len(itemsets)], candidates.joined, left)
