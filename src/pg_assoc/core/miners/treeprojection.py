"""This module finds frequent itemsets by tree projection.

The source is Agarwal, Aggarwal and Prasad 2001, "A tree projection algorithm for generation of
frequent item sets". The code follows the paper's depth-first variant.

Each node of the prefix tree has a projection: the baskets that hold its itemset, cut down to the
items that extend the itemset. One scan of the projection counts every pair of extensions in a
triangular matrix, which settles the next two levels of the tree.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined
>>> mined(treeprojection, ALL_ELECTRONICS, min_count=2, size=3)
{'123': 2, '125': 2}
"""

from functools import partial

from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.itemsets.vertical import IdLists, ranked
from pg_assoc.core.miners._treeprojection import TreeProjection
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget


def treeprojection(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    id_lists = IdLists.of(ranked(baskets, search, budget), search, budget)
    miner = partial(TreeProjection, search, id_lists, budget)
    return Itemsets.from_miners(miner, len(baskets.entries), search, budget)
