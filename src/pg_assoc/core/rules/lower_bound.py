"""This module gives a lower bound on the number of rules, from one chain of frequent itemsets."""

import math
from itertools import combinations

from pg_assoc.core.miners.hopeless import LARGEST_COUNTED, Chain
from pg_assoc.core.rules.question import RuleShape


def rules_at_least(chain: Chain, shape: RuleShape, max_size: int) -> int:
    """Return a number of rules that a chain of nested frequent itemsets is sure to give.

    If X => Y is confident, then so is each rule that keeps X on the left and draws its other items
    from Y.
    """
    confident = {
        left: whole
        for (left, left_count), (whole, count) in combinations(
            zip(chain.sizes, chain.counts, strict=True), 2
        )
        if count / left_count >= shape.confidence
    }
    return max(
        (_rules_between(left, whole, shape, max_size) for left, whole in confident.items()),
        default=0,
    )


def _rules_between(left: int, whole: int, shape: RuleShape, max_size: int) -> int:
    """Return how many rules within the size limits follow from one confident rule.

    That rule has `whole` items, of which `left` are on its left side.
    """
    free = whole - left
    return sum(
        math.comb(free, added) * math.comb(free - added, right)
        for added in range(min(shape.max_left - left, free, LARGEST_COUNTED) + 1)
        for right in range(1, min(shape.max_right, max_size - left - added, LARGEST_COUNTED) + 1)
    )
