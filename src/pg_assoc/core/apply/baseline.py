"""This module holds the baseline for recommendations, which offers the most common items."""

import numpy as np

from pg_assoc.core.apply.sides import rising
from pg_assoc.core.runtime.arrays import Lists, Longs
from pg_assoc.core.runtime.budget import Budget


class Bestsellers:
    """This baseline recommender offers a basket the `k` most common items that the basket lacks.

    `counts` is indexed by item code, so ties are broken by the byte order of the labels.
    """

    def __init__(self, counts: Longs, k: int, budget: Budget) -> None:
        rank_of = np.empty(len(counts), np.int32)
        rank_of[np.argsort(-counts, kind="stable")] = np.arange(len(counts), dtype=np.int32)
        self._ranks, self._k, self._budget = Lists.of_singles(rank_of), k, budget

    def hits(self, baskets: Lists) -> int:
        """Hide each item of each basket in turn, and count how often the hidden item is offered.

        Baskets of fewer than two items are skipped.
        """
        ranks = rising(baskets, self._ranks, len(self._ranks), self._budget)
        return sum(self._hits_in(some) for _, some in ranks.blocks(self._budget))

    def _hits_in(self, ranks: Lists) -> int:
        lengths, firsts = ranks.lengths, ranks.starts[:-1] - ranks.starts[0]
        # More common items are offered before the hidden one, unless its basket holds them.
        held_before = np.arange(len(ranks.entries), dtype=np.int32) - firsts.repeat(lengths)
        is_offered = ranks.entries - held_before < self._k
        return int(np.count_nonzero(is_offered & (lengths > 1).repeat(lengths)))
