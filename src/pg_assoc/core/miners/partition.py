"""This module finds frequent itemsets of any length in two passes, by partitioning.

The source is Savasere, Omiecinski and Navathe 1995.

An itemset that is frequent overall is frequent in at least one part of the baskets. So the first
pass mines each part at its share of the minimum count. The second pass counts every itemset that
the first one found.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined_in_parts
>>> mined_in_parts(partition, ALL_ELECTRONICS, min_count=2, size=3)
{'123': 2, '125': 2}
"""

from collections.abc import Sequence
from typing import NamedTuple

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.counting import count_uncounted
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets, single_items
from pg_assoc.core.miners.eclat import eclat
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget

# If a part's share of the minimum count is at least this, the part's frequent itemsets are close
# to those of all the baskets.
RELIABLE_COUNT_IN_A_PART = 50


def partition(baskets: CodedBaskets, search: Search, budget: Budget) -> Itemsets:
    """Return the tree of frequent itemsets, found by mining each part and then recounting."""
    candidates = baskets.run(MineEachPart(search), budget)
    counted = count_uncounted(candidates, baskets, search, budget)
    budget.note(f"partition: {counted} candidates from {baskets.part_count} parts")
    return candidates.frequent(search, budget)


def are_parts_large_enough(baskets: CodedBaskets, search: Search) -> bool:
    """Return whether the parts of the baskets are large enough to be mined one at a time.

    In smaller parts, chance makes too many itemsets frequent in one part or another.
    """
    return search.min_count >= RELIABLE_COUNT_IN_A_PART * baskets.part_count


class MineEachPart(NamedTuple):
    """This pass returns the itemsets that are frequent in any one part, as uncounted candidates."""

    search: Search

    def over(self, parts: Sequence[Lists], budget: Budget) -> Itemsets:
        candidates = single_items(self.search, budget)
        for part in parts:
            found = eclat(part, self.search.in_part_of(len(part)), budget)
            candidates = self.combine(candidates, found, budget)
            del part, found  # This frees memory before the next part is read.
        return candidates

    def combine(self, some: Itemsets, others: Itemsets, budget: Budget) -> Itemsets:
        return some.with_candidates(others, self.search, budget)
