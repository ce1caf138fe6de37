"""This module finds frequent itemsets with Eclat, which mines in the vertical format.

The source is Zaki 2000, "Scalable algorithms for association mining".

Each item has the set of baskets that hold it, and an itemset's count is the size of an intersection
of those sets. The search goes depth first, so it holds only the sets along one path.

Dense data gets a bitmap for each item. On sparse data, each item's own baskets are scanned, and
bitmaps are made over only those baskets. That keeps the bitmaps short. Diffsets serve the same
purpose, so they are not used.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined
>>> mined(eclat, ALL_ELECTRONICS, min_count=2, size=2)
{'12': 4, '13': 4, '15': 2, '23': 4, '24': 2, '25': 2}
"""

from functools import partial

from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.itemsets.vertical import IdLists, bitmaps, is_dense, ranked
from pg_assoc.core.miners._eclat import DenseEclat, SparseEclat
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget


def eclat(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    if is_dense(search) and len(baskets):
        miner = partial(DenseEclat, search, bitmaps(baskets, search, budget), budget)
    else:
        id_lists = IdLists.of(ranked(baskets, search, budget), search, budget)
        miner = partial(SparseEclat, search, id_lists, budget)
    return Itemsets.from_miners(miner, len(baskets.entries), search, budget)
