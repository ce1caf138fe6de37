"""The frequent pairs, counted straight from the baskets.

As candidates in the tree, all pairs of frequent items would outgrow the baskets.
"""

from collections.abc import Sequence

from pg_assoc.core.arrays import Lists
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets import Itemsets
from pg_assoc.core.kernels.collector import Collector
from pg_assoc.core.kernels.pairs import BucketFilter, FilteredPairs, PairTable, pairs_in
from pg_assoc.core.search import Search
from pg_assoc.core.vertical import ranked


def frequent_pairs(parts: Sequence[Lists], search: Search, budget: Budget) -> Itemsets:
    """Where the counters do not fit, it takes half of the branches at a time, and so on."""
    budget.note(f"size 2: {pairs_in(search.branches)} candidates")
    nodes, pending = Collector(search, budget), [search.branches]
    while pending:
        branches = pending.pop()
        try:
            counter = _counted(parts, branches, search, budget)
        except LimitExceeded:
            if not (half := len(branches) // 2):
                raise
            pending += [branches[half:], branches[:half]]
        else:
            counter.emit(nodes)
            del counter
    return Itemsets.from_nodes([nodes])


def _counted(
    parts: Sequence[Lists], branches: range, search: Search, budget: Budget
) -> PairTable | FilteredPairs:
    """Takes one pass, or two when a table of all pairs would not fit."""

    def fill(counter: PairTable | BucketFilter | FilteredPairs) -> None:
        for part in parts:
            counter.add(ranked(part, search, budget))

    counter: PairTable | FilteredPairs
    # A table far larger than the data would cost more to clear and scan than to fill.
    cells = min(budget.free_memory // 16, 16 * int(search.counts.sum()) + 1)
    if pairs_in(branches) <= cells:
        counter = PairTable(search, branches, budget)
    else:
        buckets = BucketFilter(search, branches, max(min(cells, 2**31), 1), budget)
        fill(buckets)
        counter = FilteredPairs(search, branches, buckets, budget)
    fill(counter)
    return counter
