"""Apriori: one size at a time, it counts only the itemsets whose subsets are all frequent."""

from collections.abc import Sequence

import numpy as np

from pg_assoc.core.arrays import Ints, Lists, Mask
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.budget import Budget
from pg_assoc.core.counting import count_uncounted
from pg_assoc.core.itemsets import Itemsets
from pg_assoc.core.kernels.apriori import Candidates
from pg_assoc.core.kernels.collector import Collector
from pg_assoc.core.kernels.pairs import BucketFilter, FilteredPairs, PairTable
from pg_assoc.core.search import Search
from pg_assoc.core.vertical import ranked


def apriori(baskets: Lists, search: Search, budget: Budget) -> Itemsets:
    whole = Baskets.of([baskets], len(search.rank_of), budget)
    itemsets, size = frequent_pairs(whole.parts, search, budget), 2
    while last_level := dict(itemsets.sizes()).get(size):
        size += 1
        large = itemsets.at_least(search.min_count, budget)
        itemsets, _, joined = with_border(itemsets, large, search, budget, last_level)
        candidates = count_uncounted(itemsets, whole, search, budget)
        budget.note(f"size {size}: {joined} candidates joined, {candidates} left after pruning")
        itemsets = itemsets.frequent(search, budget)
    return itemsets


def frequent_pairs(parts: Sequence[Lists], search: Search, budget: Budget) -> Itemsets:
    """Takes one pass, or two when a table of all pairs would not fit."""
    pairs, room = search.ranks * (search.ranks - 1) // 2, budget.free_memory // 4
    budget.note(f"size 2: {pairs} candidates")

    def filled(counter: PairTable | BucketFilter | FilteredPairs) -> None:
        for part in parts:
            counter.add(ranked(part, search, budget))

    counter: PairTable | FilteredPairs
    # A table far larger than the data would cost more to clear and scan than to fill.
    cells = min(room // 4, 16 * int(search.counts.sum()) + 1)
    if pairs <= cells:
        counter = PairTable(search, budget)
    else:
        buckets = BucketFilter(search, max(min(cells, 2**31), 1), budget)
        filled(buckets)
        counter = FilteredPairs(search, buckets, budget)
    filled(counter)
    nodes = Collector(search, budget)
    counter.emit(nodes)
    return Itemsets.from_nodes([nodes])


def with_border(
    itemsets: Itemsets, large: Mask, search: Search, budget: Budget, among: range | None = None
) -> tuple[Itemsets, Ints, int]:
    """Adds the negative border from size 3 up, uncounted: the join step, then the prune step.

    Also returns each old node's new number, and how many candidates the join gave.
    """
    among = among or range(search.ranks + 1, len(itemsets))
    candidates = Candidates(search, itemsets.trie, large.view(np.uint8), budget)
    candidates.join_step(among.start, among.stop)
    *arrays, went_to = candidates.build()
    return Itemsets(*arrays), went_to[: len(itemsets)], candidates.joined
