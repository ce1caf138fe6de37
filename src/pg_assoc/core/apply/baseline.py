"""What recommending is measured against: offering the most common items."""

import numpy as np

from pg_assoc.core.apply.sides import rising
from pg_assoc.core.runtime.arrays import Lists, Longs
from pg_assoc.core.runtime.budget import Budget


class Bestsellers:
    """`counts` goes by code, and so ties go by byte order."""

    def __init__(self, counts: Longs, k: int, budget: Budget) -> None:
        rank_of = np.empty(len(counts), np.int32)
        rank_of[np.argsort(-counts, kind="stable")] = np.arange(len(counts), dtype=np.int32)
        self._ranks, self._k, self._budget = Lists.of_singles(rank_of), k, budget

    def hits(self, baskets: Lists) -> int:
        """With each item of a basket of two or more hidden in turn, how often it is offered."""
        ranks = rising(baskets, self._ranks, len(self._ranks), self._budget)
        return sum(self._hits_in(some) for _, some in ranks.blocks(self._budget))

    def _hits_in(self, ranks: Lists) -> int:
        lengths, firsts = ranks.lengths, ranks.starts[:-1] - ranks.starts[0]
        # An item is passed by the commoner ones, but not by those that its basket holds.
        held_before = np.arange(len(ranks.entries), dtype=np.int32) - firsts.repeat(lengths)
        is_offered = ranks.entries - held_before < self._k
        return int(np.count_nonzero(is_offered & (lengths > 1).repeat(lengths)))
