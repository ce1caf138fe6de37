"""What given rules offer to many baskets."""

from collections.abc import Iterator

import numpy as np

from pg_assoc.core.arrays import Ints, Lists
from pg_assoc.core.budget import Budget
from pg_assoc.core.given_rules import GivenRules
from pg_assoc.core.kernels.offers import BLOCK, Offerer


class Recommender:
    def __init__(self, rules: GivenRules, codes: Ints, items: int, k: int, budget: Budget) -> None:
        """`codes` has each label's code, in or past a catalog of so many `items`."""
        # Equal labels share a slot, and the last slot takes the items that no rule names.
        slots = np.full(items + len(codes), len(codes), np.int32)
        slots[codes] = np.arange(len(codes), dtype=np.int32)
        self._offerer = Offerer(rules, slots[codes], slots, k, budget)

    def offers(self, baskets: Lists, best_first: Ints) -> Iterator[Ints]:
        """Rows of basket, rule and label: by basket, then best first."""
        for first in range(0, len(baskets), BLOCK):
            found = self._offerer.offers(baskets.slice(first, first + BLOCK), best_first)
            found[:, 0] += first
            yield found
