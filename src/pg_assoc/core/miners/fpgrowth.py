"""This module finds frequent itemsets with FP-growth.

The source is Han, Pei and Yin 2000, "Mining frequent patterns without candidate generation".

The baskets go into a prefix tree, most frequent item first, so that common prefixes are stored
once. The paths above an item's nodes are its conditional pattern base. Those paths become a smaller
tree, which is mined in the same way. In a tree that is a single path, every combination of items is
frequent.

>>> from pg_assoc.core.miners.textbook import FP_TREE, mined
>>> mined(fpgrowth, FP_TREE, min_count=3, size=3)
{'acf': 3, 'acm': 3, 'afm': 3, 'cfm': 3}
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.itemsets.vertical import bitmaps, is_dense, ranked
from pg_assoc.core.miners._eclat import DenseEclat
from pg_assoc.core.miners._fpgrowth import FpGrowth, RootTree
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget

# The choice of an algorithm looks at this many baskets.
_SAMPLE = 1024
# An FP-tree is small if it has at most this many nodes for each entry of the ranked baskets.
_SMALL_TREE = 0.15
# These are the rough costs, in nanoseconds, of one bit of Eclat's bitmaps, of one itemset in
# FP-growth, and of adding one row to the FP-tree.
_NS_PER_BIT = 0.003
_NS_PER_TREE_ITEMSET = 60
_NS_PER_TREE_ROW = 10
_TREE_BYTES_PER_ROW = 40
_BYTES_PER_NODE = 15


def fpgrowth(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    tree = RootTree(ranked(baskets, search, budget), search.ranks, budget)
    miner = partial(FpGrowth, search, tree, budget)
    return Itemsets.from_miners(miner, len(baskets.entries), search, budget)


class BeatsEclat(NamedTuple):
    """This task uses a sample of the baskets to predict whether FP-growth is faster than Eclat.

    Eclat's cost for each itemset grows with the length of a bitmap. FP-growth's cost for each
    itemset is constant, if the baskets share enough prefixes. But FP-growth must first build its
    tree, on one thread. So it wins only if there are enough itemsets to repay that work.
    """

    search: Search

    def on(self, part: Lists, budget: Budget) -> bool:
        search = self.search
        saved_per_itemset = len(part) * _NS_PER_BIT - _NS_PER_TREE_ITEMSET
        if saved_per_itemset <= 0 or not is_dense(search):
            return False
        rows = int(search.counts.sum())
        if rows * _TREE_BYTES_PER_ROW > budget.free_memory // 2:
            return False
        # Multiples of a large prime spread over the baskets without following any period in them.
        sample = part.take((np.arange(_SAMPLE) * 2654435761 % len(part)).astype(np.int32))
        small = replace(search, min_count=-(-search.min_count * _SAMPLE // len(part)))
        ranks = ranked(sample, small, budget)
        if len(RootTree(ranks, search.ranks, budget)) > _SMALL_TREE * len(ranks):
            return False
        break_even = rows * _NS_PER_TREE_ROW * budget.threads / saved_per_itemset
        miner = DenseEclat(small, bitmaps(sample, small, budget), budget)
        # The sample runs out of this allowance if it has more itemsets than the break-even number.
        try:
            with budget.allowing(int(break_even) * _BYTES_PER_NODE):
                miner.mine(search.first_required, search.ranks)
        except LimitExceeded:
            return True
        return False
