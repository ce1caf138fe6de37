"""This module refuses a search as soon as one itemset proves that the answer cannot fit.

Every subset of a frequent itemset is frequent, so 40 items that occur together mean a trillion
itemsets. A greedy search finds such items in a few scans, whichever algorithm is running.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets._tree import BYTES_PER_ITEMSET
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.miners._hopeless import narrow
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask
from pg_assoc.core.runtime.budget import Budget

# The test takes some tens of nanoseconds for each row. It starts only after this wait, so that a
# quick search pays nothing for it.
_PATIENCE_SECONDS = 0.25
_PATIENCE_PER_ROW = 1e-7
_LONGEST_BASKETS = 4
_MOST_STEPS = 40
# Subsets of up to this size are numerous enough to exceed any limit.
LARGEST_COUNTED = 40


class Chain(NamedTuple):
    """A chain is a series of ever longer frequent itemsets, each contained in the next.

    Itemset i consists of the first `sizes[i]` of the `ranks`, and is in `counts[i]` baskets.
    """

    ranks: list[int]
    sizes: list[int]
    counts: list[int]


# A proof returns a refusal if a chain shows that the answer is too large, and otherwise None.
Proof = Callable[[Chain], LimitExceeded | None]


def refusing_early(
    baskets: CodedBaskets, search: Search, proofs: Sequence[Proof], budget: Budget
) -> AbstractContextManager[None]:
    """Return a context that interrupts a slow search once, and refuses it if it is hopeless.

    A search is hopeless if its itemsets cannot fit in memory, or if one of `proofs` refuses it.
    """
    by_memory: Proof = partial(_too_many_itemsets, search, budget.memory.limit, budget)
    test = partial(_refuse_if_hopeless, baskets, search, [by_memory, *proofs], budget)
    patience = _PATIENCE_SECONDS + _PATIENCE_PER_ROW * baskets.counts.sum()
    return budget.after(patience + 10 * baskets.seconds_to_start, test)


def _refuse_if_hopeless(
    baskets: CodedBaskets, search: Search, proofs: Sequence[Proof], budget: Budget
) -> None:
    """Raise LimitExceeded if a chain of frequent itemsets proves that the answer is too large.

    The chains are found in the first part of the baskets, and then counted in all the parts.
    """

    def refusal(chain: Chain) -> LimitExceeded | None:
        return next(filter(None, (proof(chain) for proof in proofs)), None)

    in_part = search.in_part_of(baskets.part_sizes[0])
    for chain in filter(refusal, baskets.run_on_part(0, FindChains(in_part), budget)):
        counts = baskets.run(CountChain(search, chain), budget).tolist()
        frequent = [count for count in counts if count >= search.min_count]
        sure = Chain(chain.ranks, chain.sizes[: len(frequent)], frequent)
        if frequent and (found := refusal(sure)):
            raise found.as_certain()


def _too_many_itemsets(
    search: Search, memory: int, budget: Budget, chain: Chain
) -> LimitExceeded | None:
    """Return an out-of-memory error if the subsets of a frequent itemset exceed `memory`, or None.

    The itemset is the longest one in `chain`. If the search has required items, the itemset starts
    with one, and only the subsets that keep that item are counted.
    """
    fixed = 1 if search.first_required > 0 else 0
    largest = min(search.max_size, search.max_free + 1, LARGEST_COUNTED) - fixed
    subsets = sum(math.comb(chain.sizes[-1] - fixed, size) for size in range(largest + 1))
    return budget.out_of_memory() if subsets * BYTES_PER_ITEMSET > memory else None


class FindChains(NamedTuple):
    """This task searches one part of the baskets greedily for chains of long frequent itemsets.

    One search goes over all the items, which suits dense data. One more goes over the items of each
    of the longest baskets.
    """

    search: Search

    def on(self, part: Lists, budget: Budget) -> list[Chain]:
        search = self.search
        usable = np.ones(search.ranks, np.bool_)
        if search.conflicts is not None:
            usable[search.conflicts.items] = False
        choices = [usable]
        lengths = part.lengths
        for _ in range(min(_LONGEST_BASKETS, len(part))):
            longest = int(lengths.argmax())
            lengths[longest] = 0
            choices.append(usable & np.isin(np.arange(search.ranks), search.rank_of[part[longest]]))
        chains = (self._greedy(part, allowed.copy(), budget) for allowed in choices)
        return [chain for chain in chains if chain.sizes]

    def _greedy(self, part: Lists, allowed: Mask, budget: Budget) -> Chain:
        """Build a chain of frequent itemsets by adding the commonest `allowed` item at each step.

        Each step keeps only the baskets that hold the new item. It then adds every other allowed
        item that is in all of those baskets.
        """
        search = self.search
        chain = Chain(ranks=[], sizes=[], counts=[])
        holding = np.arange(len(part), dtype=np.int32)
        # The chain must start with a required item.
        counts = np.where(np.arange(search.ranks) >= search.first_required, search.counts, 0)
        while len(chain.sizes) < _MOST_STEPS:
            counts = np.where(allowed, counts, 0)
            if not counts.any():
                break
            rank = int(counts.argmax())
            holding, counts = _narrowed(part, search, holding, rank, budget)
            if len(holding) < search.min_count:
                break
            allowed[rank] = False
            in_each = np.flatnonzero(allowed & (counts == len(holding)))
            allowed[in_each] = False
            chain.ranks.extend([rank, *in_each.tolist()])
            chain.sizes.append(len(chain.ranks) - len(in_each))
            chain.counts.append(len(holding))
            if len(in_each):
                chain.sizes.append(len(chain.ranks))
                chain.counts.append(len(holding))
        return chain


class CountChain(NamedTuple):
    """This pass counts the baskets that hold each itemset of `chain`, a nested series of them."""

    search: Search
    chain: Chain

    def over(self, parts: Sequence[Lists], budget: Budget) -> Ints:
        totals = np.zeros(len(self.chain.ranks), np.int32)
        for part in parts:
            holding = np.arange(len(part), dtype=np.int32)
            counts = np.full(self.search.ranks, -1, np.int32)
            for place, rank in enumerate(budget.each(self.chain.ranks)):
                if counts[rank] != len(holding):
                    holding, counts = _narrowed(part, self.search, holding, rank, budget)
                totals[place] += len(holding)
        return totals[[size - 1 for size in self.chain.sizes]]

    def combine(self, some: Ints, others: Ints, budget: Budget) -> Ints:
        return some + others


def _narrowed(
    part: Lists, search: Search, holding: Ints, rank: int, budget: Budget
) -> tuple[Ints, Ints]:
    """Return the baskets among `holding` that contain `rank`, and each rank's count in them.

    The array `holding` is overwritten.
    """
    counts = np.zeros(search.ranks + 1, np.int32)
    kept = narrow(part, search.rank_of, holding, rank, counts, budget)
    return holding[:kept], counts[1:]
