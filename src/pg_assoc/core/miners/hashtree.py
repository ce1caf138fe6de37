"""This module runs Apriori as the textbook does, by counting the candidates in a hash tree.

The source is Agrawal and Srikant 1994, "Fast algorithms for mining association rules".

A node at depth d hashes on a candidate's item number d, and the leaves hold the candidates. The
subset function finds those that a basket holds. At the root it hashes on each item of the basket.
At any other node it hashes on each item after the one that led there. It then has to check only
the candidates of the leaves that it reaches.

The join and prune steps are those of apriori.py, and so is the table that counts the pairs.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined
>>> mined(hashtree, ALL_ELECTRONICS, min_count=2, size=3)
{'123': 2, '125': 2}

Here are those two candidates in a tree with room for one in a leaf, so that it must hash down to
their last item. In the nine baskets, the number 6 marks each one's end.

>>> candidates = np.array([[1, 2, 3], [1, 2, 5]], np.int32)
>>> baskets = np.array(list(ALL_ELECTRONICS.replace(" ", "6") + "6"), np.int32)
>>> HashTree(candidates, ranks=6, leaf_size=1, meter=Budget()).count(baskets).tolist()
[2, 2]
"""

from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import UNCOUNTED, Itemsets
from pg_assoc.core.itemsets.vertical import ranked
from pg_assoc.core.miners._hashtree import HashTree
from pg_assoc.core.miners.apriori import size_by_size
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget

# Each item of a candidate takes a rank and at most one node, in a buffer that grows in steps.
_BYTES_PER_ITEM = 64
_MOST_ITEMS_PER_TREE = 2**24
_LEAF_SIZE = 8


def hashtree(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    whole = LocalBaskets.of([baskets], len(search.rank_of), budget)
    return size_by_size(whole, search, budget, count_in_hash_trees)


def count_in_hash_trees(
    itemsets: Itemsets, baskets: CodedBaskets, search: Search, budget: Budget
) -> int:
    """Count the uncounted itemsets in place, and return how many of them there were.

    They must all be of the tree's largest size, and the baskets must be in one part. Each pass
    takes as many candidates as fit in memory.
    """
    size, nodes_of_size = list(itemsets.sizes())[-1]
    ranks = np.arange(search.ranks, dtype=np.int32)
    step = max(min(budget.free_memory // (2 * _BYTES_PER_ITEM), _MOST_ITEMS_PER_TREE) // size, 1)
    total = 0
    for first in budget.each(range(nodes_of_size.start, nodes_of_size.stop, step)):
        is_candidate = itemsets.count[first : first + step] == UNCOUNTED
        nodes = first + np.flatnonzero(is_candidate).astype(np.int32)
        if len(nodes):
            candidates = itemsets.lists(nodes, ranks, budget).items.reshape(-1, size)
            task = CountInHashTree(candidates, search)
            itemsets.count[nodes] = baskets.run_on_part(0, task, budget)
            total += len(nodes)
    return total


class CountInHashTree(NamedTuple):
    """This task counts the baskets that hold each candidate, which is a row of rising ranks."""

    candidates: Ints
    search: Search

    def on(self, part: Lists, budget: Budget) -> Ints:
        in_use = np.zeros(self.search.ranks, np.bool_)
        in_use[self.candidates] = True
        baskets = ranked(part, self.search, budget, self.candidates.shape[1], in_use)
        tree = HashTree(self.candidates, self.search.ranks, _LEAF_SIZE, budget)
        counts: Ints = tree.count(baskets)
        return counts
