"""This module finds the pairs of items that are bought together less often than chance predicts."""

from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.partners._substitutes import Shortfalls
from pg_assoc.core.partners.rows import PairRows, chosen_pairs
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Ints, Lists, starts_of
from pg_assoc.core.runtime.budget import Budget


class Substitutes(NamedTuple):
    """These arrays give the pairs that share fewer baskets than expected, and each pair's count.

    Items are ranks of `search`, and come in the byte order of their labels. `tested` is the number
    of eligible pairs, including those that were not chosen.
    """

    search: Search
    tested: int
    item: Ints
    other: Ints
    both: Ints


class Siblings(NamedTuple):
    """This tuple tells which items are siblings, which are the items that share a parent.

    `rank_at` lists the items' ranks in byte order, and `place_of` gives each rank's position in
    that list. `parents` lists each rank's parents, and `children` lists each parent's ranks.
    """

    search: Search
    rank_at: Ints
    place_of: Ints
    parents: Lists
    children: Lists

    @classmethod
    def of(cls, search: Search, parents: Lists) -> "Siblings":
        """Build the siblings from `parents`, which lists the parents of each rank of the search."""
        rank_at = search.rank_of[search.rank_of >= 0]
        place_of = np.empty_like(rank_at)
        place_of[rank_at] = np.arange(len(rank_at), dtype=np.int32)
        by_parent = parents.owners()[np.argsort(parents.items, kind="stable")]
        children = Lists(starts_of(np.bincount(parents.items)), by_parent)
        return cls(search, rank_at, place_of, parents, children)


def substitutes(
    baskets: CodedBaskets, parents: Lists | None, least_expected: float, budget: Budget
) -> Substitutes:
    """Return the pairs of items that share fewer baskets than they would if they were independent.

    A pair is eligible only if its expected count reaches `least_expected`. If `parents` is given,
    the two items must also share a parent. `parents` is indexed by item code.
    """
    counts = baskets.counts
    at_best = counts * counts.max(initial=0) / max(baskets.total, 1)
    numbers = np.flatnonzero((counts > 0) & (at_best >= least_expected)).astype(np.int32)
    search = Search.of(baskets, 1, numbers)
    one_parent = Lists.of_singles(np.zeros(search.ranks, np.int32))
    siblings = Siblings.of(search, one_parent if parents is None else parents.take(search.code_of))
    tested = []

    def choose(rows: PairRows, out: Buffer) -> None:
        shortfalls = Shortfalls(siblings, least_expected, budget)
        shortfalls.choose(rows, out)
        tested.append(shortfalls.tested)

    found = chosen_pairs(baskets, search, siblings.rank_at, choose, budget)
    return Substitutes(search, sum(tested), *found.reshape(-1, 3).T)
