"""Eclat and FP-growth. Each thread takes the branches of some items."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pg_assoc.core.arrays import Lists
from pg_assoc.core.budget import Budget
from pg_assoc.core.itemsets import Itemsets
from pg_assoc.core.kernels.eclat import DenseEclat, SparseEclat
from pg_assoc.core.kernels.fpgrowth import FpGrowth, RootTree
from pg_assoc.core.search import Search
from pg_assoc.core.vertical import IdLists, bitmaps, is_dense, ranked


def eclat(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    if is_dense(search) and len(baskets):
        miner = partial(DenseEclat, search, bitmaps(baskets, search, budget), budget)
        return _mine_branches(miner, baskets, search, budget)
    id_lists = IdLists.of(ranked(baskets, search, budget), search, budget)
    return _mine_branches(partial(SparseEclat, search, id_lists, budget), baskets, search, budget)


def fpgrowth(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    tree = RootTree(ranked(baskets, search, budget), search.ranks, budget)
    return _mine_branches(partial(FpGrowth, search, tree, budget), baskets, search, budget)


def _mine_branches(
    make_miner: Callable[[], Any], baskets: Lists, search: Search, budget: Budget
) -> Itemsets:
    miners = [make_miner() for _ in range(budget.threads_for(len(baskets.entries)))]
    budget.share([miner.mine for miner in miners], search.branches)
    return Itemsets.from_nodes(miners)
