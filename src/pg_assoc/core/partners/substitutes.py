"""The pairs that are bought together less often than chance would have it."""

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
    """Items are ranks of the search, in byte order. `tested` counts all the eligible pairs."""

    search: Search
    tested: int
    item: Ints
    other: Ints
    both: Ints


class Families(NamedTuple):
    """The ranks in byte order, each rank's place there and its families, and their members."""

    search: Search
    rank_at: Ints
    place_of: Ints
    parents: Lists
    children: Lists

    @classmethod
    def of(cls, search: Search, parents: Lists) -> "Families":
        """`parents` goes by rank."""
        rank_at = search.rank_of[search.rank_of >= 0]
        place_of = np.empty_like(rank_at)
        place_of[rank_at] = np.arange(len(rank_at), dtype=np.int32)
        by_family = parents.owners()[np.argsort(parents.items, kind="stable")]
        children = Lists(starts_of(np.bincount(parents.items)), by_family)
        return cls(search, rank_at, place_of, parents, children)


def substitutes(
    baskets: CodedBaskets, parents: Lists | None, least_expected: float, budget: Budget
) -> Substitutes:
    """With `parents`, which goes by code, only items that share one are eligible."""
    counts = baskets.counts
    at_best = counts * counts.max(initial=0) / max(baskets.total, 1)
    numbers = np.flatnonzero((counts > 0) & (at_best >= least_expected)).astype(np.int32)
    search = Search.of(baskets, 1, numbers)
    one_family = Lists.of_singles(np.zeros(search.ranks, np.int32))
    families = Families.of(search, one_family if parents is None else parents.take(search.code_of))
    tested = []

    def choose(rows: PairRows, out: Buffer) -> None:
        shortfalls = Shortfalls(families, least_expected, budget)
        shortfalls.choose(rows, out)
        tested.append(shortfalls.tested)

    found = chosen_pairs(baskets, search, families.rank_at, choose, budget)
    return Substitutes(search, sum(tested), *found.reshape(-1, 3).T)
