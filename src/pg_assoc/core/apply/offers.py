"""This module finds the items that given rules recommend to each of many baskets."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pg_assoc.core.apply._offers import BLOCK, Offerer
from pg_assoc.core.apply.sides import RuleSides
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs
from pg_assoc.core.runtime.budget import Budget

_BLOCKS_PER_THREAD = 8

Value = TypeVar("Value")


class Offers(NamedTuple):
    """These arrays give each offer's basket, the rule that makes it, and the item's label."""

    basket: Ints
    rule: Ints
    label: Ints


class Recommender:
    """A recommender offers each basket up to `k` items, taken from the best rules that it matches.

    Equal items share a slot. `slot_of_label` gives the slot of each of the rules' labels, and
    `slot_of_code` that of each item in the baskets. The slots in `excluded` are never offered.
    """

    def __init__(
        self,
        rules: RuleSides,
        slot_of_label: Ints,
        slot_of_code: Ints,
        k: int,
        excluded: Ints,
        budget: Budget,
    ) -> None:
        self._new_offerer = partial(
            Offerer, rules, slot_of_label, slot_of_code, k, excluded, budget
        )
        self._offerers, self._budget = [self._new_offerer()], budget

    def offers(
        self, baskets: Lists, best_first: Ints, repeats_held: bool = False
    ) -> Iterator[Offers]:
        """Yield the offers to the baskets in batches, ordered by basket and then best first.

        An item that a basket already holds is offered only if `repeats_held` is true.
        """

        def of_block(offerer: Offerer, first: int, left_sides: Ints) -> Offers:
            some = baskets.slice(first, first + BLOCK)
            basket, rule, label = offerer.offers(some, repeats_held, best_first, left_sides).T
            return Offers(basket + first, rule, np.ascontiguousarray(label))

        return self._by_block(range(0, len(baskets), BLOCK), of_block, best_first)

    def trials(self, baskets: Lists, ancestors: Lists, best_first: Ints) -> Longs:
        """Backtest the rules by hiding each item of each basket in turn, and return two counts.

        The first is how often the hidden item was offered. The second is how often any item was.
        The baskets must not include their items' ancestors. `ancestors` lists those by item code.
        """

        def of_block(offerer: Offerer, first: int, left_sides: Ints) -> Any:
            return offerer.trials(baskets, ancestors, first, best_first, left_sides)

        firsts = range(baskets.starts[0], baskets.starts[-1], BLOCK)
        return sum(self._by_block(firsts, of_block, best_first), np.zeros(2, np.int64))

    def _by_block(
        self, firsts: range, of_block: Callable[[Offerer, int, Ints], Value], best_first: Ints
    ) -> Iterator[Value]:
        """Yield the result of calling `of_block` on each block of baskets or backtest trials.

        `firsts` has the start of each block. Several threads work, but the results are in order.
        """
        blocks = range(len(firsts))
        threads = min(self._budget.threads_for(len(blocks) * len(best_first)), len(blocks))
        self._offerers += (self._new_offerer() for _ in range(len(self._offerers), threads))
        left_sides = self._offerers[0].left_sides(best_first)

        def of_blocks(offerer: Offerer, first: int, end: int) -> list[Value]:
            return [of_block(offerer, start, left_sides) for start in firsts[first:end]]

        workers = [partial(of_blocks, each) for each in self._offerers[:threads]]
        step = _BLOCKS_PER_THREAD * threads if threads > 1 else 1
        for first in blocks[::step]:
            for found in self._budget.share(workers, blocks[first : first + step]):
                yield from found
