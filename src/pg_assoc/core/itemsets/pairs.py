"""This module finds the frequent pairs of items by counting them straight from the baskets.

All pairs of frequent items would outgrow the baskets if they were candidates in the itemset tree.
So the pairs are counted in a triangular table. Where that table would not fit, the hash-based
technique of Park, Chen and Yu 1995 takes over. Its first pass counts pairs by their hash, and its
second counts only the pairs whose hash bucket was frequent.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets._collector import Collector
from pg_assoc.core.itemsets._pairs import BucketFilter, FilteredPairs, PairTable, pairs_in
from pg_assoc.core.itemsets.counting import count_uncounted
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets, single_items
from pg_assoc.core.itemsets.vertical import ranked
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget


def frequent_pairs(baskets: CodedBaskets, search: Search, budget: Budget) -> Itemsets:
    """Return a tree of the frequent items and the frequent pairs, with their counts."""
    budget.note(f"size 2: {pairs_in(search.branches)} candidates")
    pairs = baskets.run(CountPairs(search, baskets.part_count), budget)
    is_guess = count_uncounted(pairs, baskets, search, budget)
    return pairs.frequent(search, budget) if is_guess else pairs


class CountPairs(NamedTuple):
    """This pass finds the frequent pairs of items, and returns them as an itemset tree.

    Parts of the baskets that are on different machines cannot share a table of counts. Each such
    part gives its own frequent pairs as uncounted candidates, as in the partition algorithm.
    """

    search: Search
    part_count: int

    def over(self, parts: Sequence[Lists], budget: Budget) -> Itemsets:
        """Return the pairs of items that are frequent in `parts`, as an itemset tree.

        If the counters do not fit in memory, the pairs are split by the rank of their higher-ranked
        item. Each range of ranks is halved until its counters fit.
        """
        is_whole = len(parts) == self.part_count
        search = self.search if is_whole else self.search.in_part_of(len(parts[0]))
        nodes, pending = Collector(search, budget), [search.branches]
        while pending:
            branches = pending.pop()
            try:
                counter = _counted(parts, branches, search, budget)
            except LimitExceeded as refusal:
                half = len(branches) // 2
                if refusal.is_certain or not half:
                    raise
                pending += [branches[half:], branches[:half]]
            else:
                counter.emit(nodes)
                del counter
        pairs = Itemsets.from_nodes([nodes])
        return pairs if is_whole else self.combine(single_items(search, budget), pairs, budget)

    def combine(self, some: Itemsets, others: Itemsets, budget: Budget) -> Itemsets:
        return some.with_candidates(others, self.search, budget)


def _counted(
    parts: Sequence[Lists], branches: range, search: Search, budget: Budget
) -> PairTable | FilteredPairs:
    """Count the pairs whose higher rank is among `branches`, and return the filled counter.

    Counting takes one pass over the parts, or two when a table of all pairs would not fit.
    """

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
