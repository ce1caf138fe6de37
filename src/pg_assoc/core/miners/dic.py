"""This module finds frequent itemsets by dynamic itemset counting (DIC).

The source is Brin, Motwani, Ullman and Tsur 1997.

Apriori starts counting a candidate only when a pass begins. DIC reads the parts of the baskets in a
cycle, and starts counting a candidate at the first part where all its subsets look frequent so far.
A candidate is finished once it has been counted on every basket.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined_in_parts
>>> mined_in_parts(dic, ALL_ELECTRONICS, min_count=2, size=3)
{'123': 2, '125': 2}
"""

from itertools import cycle

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.counting import CountItemsets
from pg_assoc.core.itemsets.pairs import frequent_pairs
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.miners.apriori import join_and_prune
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.core.runtime.budget import Budget


def dic(baskets: CodedBaskets, search: Search, budget: Budget) -> Itemsets:
    """Return the tree of frequent itemsets, found by dynamic itemset counting."""
    known = frequent_pairs(baskets, search, budget)
    total = baskets.total
    # For each node, `seen` holds the number of baskets that it has been counted on.
    seen = budget.array(len(known), np.int32)
    seen[:] = total
    for parts_read, number in enumerate(cycle(range(baskets.part_count))):
        with budget.holding(32 * len(known)):
            on_course = known.count.astype(np.int64) * total >= seen * np.int64(search.min_count)
            large = on_course & (known.count >= search.least_evidence)
        known, went_to, *_ = join_and_prune(known, large, search, budget)
        seen = _moved(seen, went_to, len(known), budget)
        np.maximum(known.count, 0, out=known.count)
        active = seen < total
        if not active.any():
            budget.note(f"dic: {parts_read / baskets.part_count:.2f} passes after the pairs")
            break
        counts = baskets.run_on_part(number, CountItemsets(known, active, search), budget)
        np.add(known.count, counts, out=known.count, where=active)
        np.add(seen, baskets.part_sizes[number], out=seen, where=active)
    return known.frequent(search, budget)


def _moved(values: Ints, went_to: Ints, length: int, budget: Budget) -> Ints:
    """Return an array of `length` zeros, with each values[i] placed at the position went_to[i]."""
    moved = budget.array(length, np.int32, zeroed=True)
    for first in budget.each(range(0, len(values), 2**20)):
        moved[went_to[first : first + 2**20]] = values[first : first + 2**20]
    return moved
