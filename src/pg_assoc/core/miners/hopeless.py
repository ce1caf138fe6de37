"""Refuses a search as soon as one itemset proves that its answer cannot fit.

Every subset of a frequent itemset is frequent, so 40 items that go together mean a trillion
itemsets. A greedy search finds such items in a few scans, whichever algorithm is at work.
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

# A search that ends sooner pays nothing for the test. It takes some tens of ns for each row.
_PATIENCE_SECONDS, _PATIENCE_PER_ROW = 0.25, 1e-7
_LONGEST_BASKETS, _MOST_STEPS = 4, 40
# Subsets of up to this size are enough to pass any limit.
LARGEST_COUNTED = 40


class Chain(NamedTuple):
    """Ever longer frequent itemsets, each within the next: the first `sizes[i]` of the `ranks`."""

    ranks: list[int]
    sizes: list[int]
    counts: list[int]


# The refusal that a chain calls for, if any.
Proof = Callable[[Chain], LimitExceeded | None]


def refusing_early(
    baskets: CodedBaskets, search: Search, proofs: Sequence[Proof], budget: Budget
) -> AbstractContextManager[None]:
    by_memory: Proof = partial(_too_many_itemsets, search, budget.memory.limit, budget)
    test = partial(_refuse_if_hopeless, baskets, search, [by_memory, *proofs], budget)
    patience = _PATIENCE_SECONDS + _PATIENCE_PER_ROW * baskets.counts.sum()
    return budget.after(patience + 10 * baskets.seconds_to_start, test)


def _refuse_if_hopeless(
    baskets: CodedBaskets, search: Search, proofs: Sequence[Proof], budget: Budget
) -> None:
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
    """A chain starts with a required item, if there are any, and a wanted subset keeps that."""
    fixed = int(search.first_required > 0)
    largest = min(search.max_size, search.max_free + 1, LARGEST_COUNTED) - fixed
    subsets = sum(math.comb(chain.sizes[-1] - fixed, size) for size in range(largest + 1))
    return budget.out_of_memory() if subsets * BYTES_PER_ITEMSET > memory else None


class FindChains(NamedTuple):
    """One among all the items, for dense data, and one within each of the longest baskets."""

    search: Search

    def on(self, part: Lists, budget: Budget) -> list[Chain]:
        search = self.search
        usable = np.ones(search.ranks, np.bool_)
        if search.conflicts is not None:
            usable[search.conflicts.items] = False
        choices, lengths = [usable], part.lengths
        for _ in range(min(_LONGEST_BASKETS, len(part))):
            longest = int(lengths.argmax())
            lengths[longest] = 0
            choices.append(usable & np.isin(np.arange(search.ranks), search.rank_of[part[longest]]))
        chains = (self._greedy(part, allowed.copy(), budget) for allowed in choices)
        return [chain for chain in chains if chain.sizes]

    def _greedy(self, part: Lists, allowed: Mask, budget: Budget) -> Chain:
        """Takes the commonest item, and with it all that are in each of the baskets left."""
        search, chain = self.search, Chain([], [], [])
        holding = np.arange(len(part), dtype=np.int32)
        counts = search.counts * (np.arange(search.ranks) >= search.first_required)
        while len(chain.sizes) < _MOST_STEPS and (counts := counts * allowed).any():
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
    """The count of each of its itemsets."""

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
    """Those of the baskets that hold this rank too, and each rank's count among them."""
    counts = np.zeros(search.ranks + 1, np.int32)
    return holding[: narrow(part, search.rank_of, holding, rank, counts, budget)], counts[1:]
