"""Eclat and FP-growth. Each thread takes the branches of some items."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Lists
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets import Itemsets
from pg_assoc.core.kernels.eclat import DenseEclat, SparseEclat
from pg_assoc.core.kernels.fpgrowth import FpGrowth, RootTree
from pg_assoc.core.search import Search
from pg_assoc.core.vertical import IdLists, bitmaps, is_dense, ranked

_SAMPLE, _SMALL_TREE = 1024, 0.15
_NS_PER_BIT, _NS_PER_TREE_ITEMSET, _NS_PER_TREE_ROW = 0.003, 60, 10
_TREE_BYTES_PER_ROW, _BYTES_PER_NODE = 40, 15


def eclat(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    if is_dense(search) and len(baskets):
        miner = partial(DenseEclat, search, bitmaps(baskets, search, budget), budget)
        return _mine_branches(miner, baskets, search, budget)
    id_lists = IdLists.of(ranked(baskets, search, budget), search, budget)
    return _mine_branches(partial(SparseEclat, search, id_lists, budget), baskets, search, budget)


def fpgrowth(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    tree = RootTree(ranked(baskets, search, budget), search.ranks, budget)
    return _mine_branches(partial(FpGrowth, search, tree, budget), baskets, search, budget)


def fp_tree_pays(baskets: Lists, search: Search, budget: Budget) -> bool:
    """Whether FP-growth would beat Eclat, judged on a sample.

    Eclat pays for each itemset by the length of a bitmap. FP-growth pays a flat price, if the
    baskets share enough prefixes, but it first builds its tree, on one thread.
    """
    saved_per_itemset = len(baskets) * _NS_PER_BIT - _NS_PER_TREE_ITEMSET
    if saved_per_itemset <= 0 or not is_dense(search):
        return False
    rows = int(search.counts.sum())
    if rows * _TREE_BYTES_PER_ROW > budget.free_memory // 2:
        return False
    # Multiples of a large prime spread over the baskets without following any period in them.
    sample = baskets.take((np.arange(_SAMPLE) * 2654435761 % len(baskets)).astype(np.int32))
    small = replace(search, min_count=-(-search.min_count * _SAMPLE // len(baskets)))
    ranks = ranked(sample, small, budget)
    if len(RootTree(ranks, search.ranks, budget)) > _SMALL_TREE * len(ranks):
        return False
    break_even = rows * _NS_PER_TREE_ROW * budget.threads / saved_per_itemset
    miner = DenseEclat(small, bitmaps(sample, small, budget), budget)
    try:
        with budget.allowing(int(break_even) * _BYTES_PER_NODE):
            miner.mine(search.first_required, search.ranks)
    except LimitExceeded:
        return True
    return False


def _mine_branches(
    make_miner: Callable[[], Any], baskets: Lists, search: Search, budget: Budget
) -> Itemsets:
    miners = [make_miner() for _ in range(budget.threads_for(len(baskets.entries)))]
    budget.share([miner.mine for miner in miners], search.branches)
    return Itemsets.from_nodes(miners)
