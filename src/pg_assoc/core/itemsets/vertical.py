"""This module turns baskets into what the kernels read: ranked rows, id lists and bitmaps."""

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
# These are the rough costs, in nanoseconds, of ANDing one word of a bitmap, of putting one entry
# on an id list, and of counting one pair from id lists.
_NS_PER_WORD = 0.1
_NS_PER_LISTED = 11
_NS_PER_PAIR = 0.5


def is_dense(search: Search) -> bool:
    """Return whether bitmaps over all the baskets are likely to be faster than id lists.

    At a high support, most of the work is on pairs. If the items are also few, bitmaps then pay off
    at a lower density.
    """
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
    """Return the baskets that can still hold a wanted itemset, as one array of ranks.

    Each basket's ranks rise, and are followed by the end mark `search.ranks`.

    This step is known as transaction reduction. It first drops the items that are infrequent, or
    not in the mask `only`. It then drops the baskets that have no required item, or fewer than
    `least_length` items.
    """
    rank_of = search.rank_of
    if only is not None:
        rank_of = np.where(np.append(only, False)[rank_of], rank_of, -1)

    def rank(first: int, end: int) -> Ints:
        part = baskets.slice(first, end)
        top = search.first_required
        ranks: Ints = _baskets.rank(part, rank_of, search.ranks, least_length, top, budget)
        return ranks

    workers = [rank] * budget.threads_for(len(baskets.entries) // 8)
    return budget.joined(budget.share(workers, range(len(baskets))), np.int32)


@dataclass(frozen=True, eq=False)
class IdLists:
    """An index lists, for each item, the baskets that hold the item.

    A basket's id is the position where it starts in the array `ranked`. The ids for rank r are
    ids[starts[r]:starts[r + 1]]. Only the ranks among the search's branches are indexed.
    """

    ranked: Ints
    starts: Ints
    ids: Ints

    @staticmethod
    def of(ranks: Ints, search: Search, budget: Budget) -> "IdLists":
        return IdLists(ranks, *_vertical.index(ranks, search.ranks, search.first_required, budget))


def bitmaps(baskets: Lists, search: Search, budget: Budget) -> NDArray[np.uint64]:
    """Return a bitmap for each rank, with a bit set for each basket that holds the item."""
    words = _vertical.bitmap_words(len(baskets))
    space = budget.array(search.ranks * words + 8, np.uint64)
    # The eight spare words let the bitmaps start on a 64-byte cache line.
    aligned = space[-space.ctypes.data % 64 // 8 :][: search.ranks * words]
    rows = aligned.reshape(search.ranks, words)
    fill = partial(_vertical.fill_bitmaps, baskets, search.rank_of, rows, budget)
    budget.share([fill] * budget.threads_for(len(baskets.entries) // 16), range(words))
    return rows
