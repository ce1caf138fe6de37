"""This module finds frequent itemsets by mining a sample and verifying the result.

The source is Toivonen 1996, "Sampling large databases for association rules".

One part of the baskets is mined at a lowered support. A pass over all the baskets then counts the
itemsets found, together with their negative border. The border consists of the itemsets that were
not found although all their subsets were. If nothing on the border is frequent, nothing was missed.
Otherwise the border moves outward, and another pass follows.

The pairs are counted first, since the border would otherwise hold nearly every pair.

>>> from pg_assoc.core.miners.textbook import ALL_ELECTRONICS, mined_in_parts
>>> mined_in_parts(sampling, ALL_ELECTRONICS, min_count=2, size=3)
{'123': 2, '125': 2}
"""

from dataclasses import replace

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.counting import count_uncounted
from pg_assoc.core.itemsets.pairs import frequent_pairs
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import UNCOUNTED, Itemsets, MineWith
from pg_assoc.core.miners.apriori import join_and_prune
from pg_assoc.core.miners.eclat import eclat
from pg_assoc.core.runtime.budget import Budget


def sampling(baskets: CodedBaskets, search: Search, budget: Budget) -> Itemsets:
    """Return the tree of frequent itemsets, guessed from one part and verified on all the parts."""
    known = frequent_pairs(baskets, search, budget)
    expected = search.in_part_of(baskets.part_sizes[0]).min_count
    lowered = max(int(expected - 2 * expected**0.5), search.least_evidence)
    guessed = baskets.run_on_part(0, MineWith(eclat, replace(search, min_count=lowered)), budget)
    known = known.with_candidates(guessed, search, budget)
    del guessed
    large = budget.array(len(known), np.bool_)
    large[:] = True
    # Every frequent pair has been counted, so any other pair that the sample suggests is wrong.
    pairs_end = known.levels[min(3, len(known.levels) - 1)]
    large[:pairs_end] = known.count[:pairs_end] >= search.min_count
    known = known.only(large, search, budget)
    large = known.at_least(UNCOUNTED, budget)
    while True:
        known = join_and_prune(known, large, search, budget).itemsets
        counted = count_uncounted(known, baskets, search, budget)
        if not counted:
            return known.frequent(search, budget)
        budget.note(f"sampling: a pass verified {counted} candidates")
        large = known.at_least(search.min_count, budget)
