"""This module fits a whole recommender, which has three kinds of rules with weights.

An item *goes with* another by the weights of regression.py. An item *sells well* by a small share
of its support, so that any basket gets offers. A customer *usually buys* an item by the weights of
habits.py. docs/algorithms.md says how the constants were chosen.
"""

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.fitting.habits import usually_buys
from pg_assoc.core.fitting.regression import regress
from pg_assoc.core.fitting.weighted import (
    BYTES_PER_RULE,
    MOST_RULES,
    NONE,
    WeightedRules,
    count_rules,
)
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime._largest import largest_in_each
from pg_assoc.core.runtime.arrays import Lists, Mask, in_number_order, taken
from pg_assoc.core.runtime.budget import Budget

_BESTSELLER_SHARE = 0.3


def fit(baskets: CodedBaskets, is_wanted: Mask, budget: Budget) -> WeightedRules:
    """Return the rules of a recommender for these baskets, in the order of their ids.

    `is_wanted` has an entry for each item's code. Any higher code in a basket is its customer.
    """
    present = np.flatnonzero(baskets.counts).astype(np.int32)
    codes = baskets.codes_of(present)
    is_customer = codes >= len(is_wanted)
    is_used = is_customer.copy()
    is_used[~is_customer] = is_wanted[codes[~is_customer]]
    items = Search.of(baskets, 1, present[is_used & ~is_customer])
    kinds = [_goes_with(baskets, items, budget), _sells_well(items, budget)]
    if is_customer.any():
        # The customers are ranked after all the items.
        both = Search.of(baskets, 1, present[is_used], required=is_customer[is_used])
        habits = usually_buys(baskets, both, budget)
        kinds.append(habits._replace(customer=habits.customer - np.int32(len(is_wanted))))
    columns = zip(*((*kind[:4], *kind.counts) for kind in kinds), strict=True)
    pre, post, customer, weight, *counts = (np.concatenate(each) for each in budget.each(columns))
    return WeightedRules(pre, post, customer, weight, Counts(*counts))


def _goes_with(baskets: CodedBaskets, search: Search, budget: Budget) -> WeightedRules:
    """Return rules from one item to another, which are weighted by ridge regression.

    Each item on the left keeps only its rules of the largest weights, positive or negative.
    """
    partners, weights = regress(baskets, search, budget)
    budget.charge(BYTES_PER_RULE * len(weights))
    left, right = partners.ranks.items, partners.ranks.owners()
    left_codes, codes = taken(search.code_of, left, budget), int(search.code_of.max(initial=-1)) + 1
    by_left = Lists.by_key(left_codes, codes, budget)
    sizes = np.abs(taken(weights, by_left.items, budget))
    quotas = by_left.lengths.clip(max=MOST_RULES)
    kept = taken(by_left.items, largest_in_each(by_left.starts, sizes, quotas, budget), budget)
    count_rules(len(kept), budget)
    Lists.of_lengths(quotas, kept).arrange(-in_number_order(weights), budget)
    left, right = taken(left, kept, budget), taken(right, kept, budget)
    return WeightedRules(
        pre=taken(search.code_of, left, budget),
        post=taken(search.code_of, right, budget),
        customer=np.full(len(kept), NONE, np.int32),
        weight=taken(weights, kept, budget),
        counts=Counts.of(
            both=taken(partners.counts, kept, budget),
            pre=taken(search.counts, left, budget),
            post=taken(search.counts, right, budget),
            total=search.baskets,
        ),
    )


def _sells_well(search: Search, budget: Budget) -> WeightedRules:
    counts = search.counts[:MOST_RULES]
    count_rules(len(counts), budget)
    none = np.full(len(counts), NONE, np.int32)
    return WeightedRules(
        pre=none,
        post=search.code_of[:MOST_RULES],
        customer=none,
        weight=_BESTSELLER_SHARE * counts / max(search.baskets, 1),
        counts=Counts.of(both=counts, pre=search.baskets, post=counts, total=search.baskets),
    )
