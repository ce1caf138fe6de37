"""This module gives the p-value that a rule must reach to be more than chance.

The method is that of layered critical values (G. Webb, 2008). The rules of two items share half of
the significance, those of three items a quarter, and so on. So the chance of keeping any fluke is
at most the significance, however many rules are tried.

>>> np.exp(log_levels(0.05, items=5, longest=3)).round(6).tolist()
[0.0, 0.0, 0.00125, 0.000208]
"""

import math
from bisect import bisect_left

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.runtime.arrays import Floats

# A p-value that equals its level passes, so the level is raised by more than any rounding error.
_ROUNDING = 1e-11


def distinct_items(baskets: CodedBaskets) -> int:
    """Return the number of items from which the rules of these baskets could have been made."""
    return int(np.count_nonzero(baskets.counts))


def log_levels(significance: float, items: int, longest: int) -> Floats:
    """Return the log p-value that a rule must reach, for each rule size from 0 to `longest`.

    The p-value for k items is the significance over 2^(k-1) * C(items, k) * (2^k - 2). A size that
    no rule can have gets minus infinity.
    """
    sizes = np.arange(2, min(longest, items) + 1)
    log_itemsets = np.log(max(items, 1)) + np.log((items - sizes + 1) / sizes).cumsum()
    log_splits = sizes * math.log(2) + np.log1p(-(0.5 ** (sizes - 1)))
    log_shares = math.log(significance) - (sizes - 1) * math.log(2)
    levels = np.full(longest + 1, -np.inf)
    levels[sizes] = log_shares - log_itemsets - log_splits + _ROUNDING
    return levels


def least_count_for_fisher_test(levels: Floats, baskets: int) -> int:
    """Return a basket count below which no rule can pass Fisher's test.

    `levels` has the log p-value that a rule of each size must reach. At best a rule's sides are in
    just the same baskets. Its p-value is then 1 / C(baskets, count).
    """
    needed, log_ways = -levels.max(), 0.0
    if math.isinf(needed):
        return 1
    for count in range(1, baskets // 2 + 1):
        log_ways += math.log((baskets - count + 1) / count)
        if log_ways >= needed - _ROUNDING:
            return count
    return baskets // 2 + 1


def least_count_for_sign_test(levels: Floats, sequences: int) -> int:
    """Return a count of sequences below which no sequential rule can pass the sign test.

    `levels` has the log p-value that a rule of each size must reach. At best a rule's sides never
    occur in the reverse order. Its p-value is then 1 / 2 ** count.
    """
    needed = -levels.max() / math.log(2) - _ROUNDING
    return max(bisect_left(range(sequences + 1), needed), 1)
