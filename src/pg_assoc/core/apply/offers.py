"""What given rules offer to many baskets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pg_assoc.core.apply._offers import BLOCK, Offerer
from pg_assoc.core.apply.rule_set import RuleSet
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget


class Offers(NamedTuple):
    """For each offer: the basket that gets it, the rule that makes it, and the item's label."""

    basket: Ints
    rule: Ints
    label: Ints


class Recommender:
    def __init__(self, rules: RuleSet, codes: Ints, items: int, k: int, budget: Budget) -> None:
        """`codes` has each label's code, in or past a catalog of so many `items`."""
        # Equal labels share a slot, and the last slot takes the items that no rule names.
        slots = np.full(items + len(codes), len(codes), np.int32)
        slots[codes] = np.arange(len(codes), dtype=np.int32)
        self._offerer = Offerer(rules, slots[codes], slots, k, budget)

    def offers(self, baskets: Lists, best_first: Ints) -> Iterator[Offers]:
        """By basket, then best first."""
        for first in range(0, len(baskets), BLOCK):
            basket, rule, label = self._offerer.offers(
                baskets.slice(first, first + BLOCK), best_first
            ).T
            yield Offers(basket + first, rule, np.ascontiguousarray(label))
