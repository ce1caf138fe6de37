"""The forms of the baskets that the kernels read."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets import _baskets
from pg_assoc.core.itemsets import _vertical
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask
from pg_assoc.core.runtime.budget import Budget

# From this density up, bitmaps over all baskets take less room than the rows, and are faster.
_DENSE = 1 / 8
_HIGH_SUPPORT = 0.005
# Rough costs: ANDing one word, putting one entry on an id list, and counting one pair from those.
_NS_PER_WORD, _NS_PER_LISTED, _NS_PER_PAIR = 0.1, 11, 0.5


def is_dense(search: Search) -> bool:
    """At a high support most of the work is on pairs, where few items make bitmaps pay sooner."""
    density, ranks = search.density, search.ranks
    if density >= _DENSE:
        return True
    if search.min_count < _HIGH_SUPPORT * search.baskets or density < _DENSE / 8:
        return False
    length = density * ranks
    by_bitmaps = ranks**2 / 2 * _NS_PER_WORD / 64
    return by_bitmaps < length * _NS_PER_LISTED + length**2 / 2 * _NS_PER_PAIR


def ranked(
    baskets: Lists, search: Search, budget: Budget, least_length: int = 2, only: Mask | None = None
) -> Ints:
    """The baskets that can still hold a wanted itemset, as rising ranks, each with an end mark.

    This is transaction reduction: it drops the items that are infrequent, or not among `only`,
    and then the baskets that have fewer than `least_length` left.
    """
    rank_of = search.rank_of
    if only is not None:
        rank_of = np.where(np.append(only, False)[rank_of], rank_of, -1)

    def rank(first: int, end: int) -> Ints:
        part, top = baskets.slice(first, end), search.first_required
        ranks: Ints = _baskets.rank(part, rank_of, search.ranks, least_length, top, budget)
        return ranks

    workers = [rank] * budget.threads_for(len(baskets.entries) // 8)
    return budget.joined(budget.share(workers, range(len(baskets))), np.int32)


@dataclass(frozen=True, eq=False)
class IdLists:
    """For each of the search's branches, where its baskets start in `ranked`."""

    ranked: Ints
    starts: Ints
    ids: Ints

    @staticmethod
    def of(ranks: Ints, search: Search, budget: Budget) -> "IdLists":
        return IdLists(ranks, *_vertical.index(ranks, search.ranks, search.first_required, budget))


def bitmaps(baskets: Lists, search: Search, budget: Budget) -> NDArray[np.uint64]:
    """A row of bits for each rank."""
    words = _vertical.bitmap_words(len(baskets))
    space = budget.array(search.ranks * words + 8, np.uint64)
    aligned = space[-space.ctypes.data % 64 // 8 :][: search.ranks * words]
    rows = aligned.reshape(search.ranks, words)
    fill = partial(_vertical.fill_bitmaps, baskets, search.rank_of, rows, budget)
    budget.share([fill] * budget.threads_for(len(baskets.entries) // 16), range(words))
    return rows
