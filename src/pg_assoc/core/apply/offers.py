"""What given rules offer to many baskets."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.apply._offers import BLOCK, Offerer
from pg_assoc.core.apply.rule_set import RuleSet
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget

_BLOCKS_PER_THREAD = 8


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
        self._new_offerer = partial(Offerer, rules, slots[codes], slots, k, budget)
        self._offerers, self._budget = [self._new_offerer()], budget

    def offers(self, baskets: Lists, best_first: Ints) -> Iterator[Offers]:
        """By basket, then best first."""
        blocks = range(-(-len(baskets) // BLOCK))
        threads = min(self._budget.threads_for(len(blocks) * len(best_first)), len(blocks))
        self._offerers += (self._new_offerer() for _ in range(len(self._offerers), threads))
        left_sides = self._offerers[0].left_sides(best_first)

        def of_blocks(offerer: Offerer, first: int, end: int) -> list[Offers]:
            found = []
            for start in range(first * BLOCK, end * BLOCK, BLOCK):
                some = baskets.slice(start, start + BLOCK)
                basket, rule, label = offerer.offers(some, best_first, left_sides).T
                found.append(Offers(basket + start, rule, np.ascontiguousarray(label)))
            return found

        workers = [partial(of_blocks, each) for each in self._offerers[:threads]]
        step = _BLOCKS_PER_THREAD * threads if threads > 1 else 1
        for first in blocks[::step]:
            for found in self._budget.share(workers, blocks[first : first + step]):
                yield from found
