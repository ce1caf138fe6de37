"""Apriori: one size at a time, it counts only the itemsets whose subsets are all frequent."""

from typing import NamedTuple

import numpy as np

from pg_assoc.core.arrays import Ints, Lists, Mask
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.budget import UNLIMITED, Budget
from pg_assoc.core.counting import count_uncounted
from pg_assoc.core.itemsets import Itemsets
from pg_assoc.core.kernels.apriori import Candidates
from pg_assoc.core.pairs import frequent_pairs
from pg_assoc.core.search import Search

# What it takes to add a candidate to the tree, to count it, and to take it out again.
_BYTES_PER_NODE = 64


class Bordered(NamedTuple):
    """A tree with new, uncounted candidates. `went_to` has each old node's new number."""

    itemsets: Itemsets
    went_to: Ints
    joined: int
    left_to_join: range


def apriori(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    whole = Baskets.of([baskets], len(search.rank_of), budget)
    return size_by_size(frequent_pairs(whole.parts, search, budget), whole, search, budget)


def size_by_size(itemsets: Itemsets, baskets: Baskets, search: Search, budget: Budget) -> Itemsets:
    """Goes on from the frequent pairs. A size takes several passes if its candidates do not fit."""
    size = 2
    while to_join := dict(itemsets.sizes()).get(size):
        size += 1
        while to_join:
            # Each pass copies the tree, so it must be worth a share of that.
            room = max(budget.free_memory // _BYTES_PER_NODE - len(itemsets), len(itemsets) // 4)
            large = itemsets.at_least(search.min_count, budget)
            itemsets, _, joined, to_join = with_border(
                itemsets, large, search, budget, to_join, room + 1
            )
            left = count_uncounted(itemsets, baskets, search, budget)
            budget.note(f"size {size}: {joined} candidates joined, {left} left after pruning")
            itemsets = itemsets.frequent(search, budget)
    return itemsets


def with_border(
    itemsets: Itemsets,
    large: Mask,
    search: Search,
    budget: Budget,
    among: range | None = None,
    enough: int = UNLIMITED,
) -> Bordered:
    """Adds the negative border from size 3 up: the join step, then the prune step."""
    among = among or range(search.ranks + 1, len(itemsets))
    candidates = Candidates(search, itemsets.trie, large.view(np.uint8), budget)
    left = range(candidates.join_step(among.start, among.stop, enough), among.stop)
    *arrays, went_to = candidates.build()
    return Bordered(Itemsets(*arrays), went_to[: len(itemsets)], candidates.joined, left)
