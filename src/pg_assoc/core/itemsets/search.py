"""This module defines `Search`, which tells a miner what itemsets to look for."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets._tree import BYTES_PER_ITEMSET
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask, starts_of

NO_LIMIT = 2**30


@dataclass(frozen=True, eq=False)
class Search:
    """A search holds the frequent items, in order of rank, and the limits on their itemsets.

    Items are ranked by falling count and then by code, except that required items come last. An
    itemset is wanted only if it has a required item.

    Attributes:
        baskets: The number of baskets.
        min_count: The number of baskets that must hold an itemset for it to be frequent.
        code_of: The catalog's code for each rank.
        rank_of: The rank for each of the baskets' item numbers, or -1 for an unused item.
        counts: The number of baskets that hold each rank.
        max_size: The most items that an itemset may have.
        first_required: The lowest rank of a required item. At 0, any item will do.
        max_free: The most items that an itemset may have besides its required ones.
        conflicts: For each rank, the lower ranks that may not share an itemset with it.
        bytes_per_itemset: The memory that the caller will need to hold each itemset.
        bytes_per_item: The further memory that the caller will need for each item of an itemset.
        trial: A quota that makes the search a trial. A trial keeps no itemset, and only spends
            from this quota the bytes that its itemsets would need.
    """

    baskets: int
    min_count: int
    code_of: Ints
    rank_of: Ints
    counts: Ints
    max_size: int = NO_LIMIT
    first_required: int = 0
    max_free: int = NO_LIMIT
    conflicts: Lists | None = None
    bytes_per_itemset: int = BYTES_PER_ITEMSET
    bytes_per_item: int = 0
    trial: Quota | None = None

    @classmethod
    def of(
        cls,
        baskets: CodedBaskets,
        min_count: int,
        numbers: Ints,
        max_size: int = NO_LIMIT,
        required: Mask | None = None,
        max_free: int = NO_LIMIT,
        ancestors: Lists | None = None,
    ) -> Self:
        """Rank the given items of the baskets, and return a search for their frequent itemsets.

        `numbers` are the item numbers to use, in rising order. `required` has an entry for each of
        them. `ancestors` lists each code's ancestors in a taxonomy, which may not share an itemset
        with that item.
        """
        keys = -baskets.counts[numbers]
        first_required = 0
        if required is not None:
            # No count exceeds the number of baskets, so the required items sort last.
            keys += np.where(required, baskets.total + 1, 0)
            first_required = len(numbers) - int(required.sum())
        by_rank = numbers[np.argsort(keys, kind="stable")]
        rank_of = np.full(len(baskets.counts), -1, np.int32)
        rank_of[by_rank] = np.arange(len(by_rank), dtype=np.int32)
        code_of = baskets.codes_of(by_rank)
        conflicts = None
        if ancestors is not None:
            above = ancestors.take(code_of)
            conflicts = _conflicts(Lists(above.starts, rank_of[baskets.numbers_of(above.items)]))
        return cls(
            baskets=baskets.total,
            min_count=min_count,
            code_of=code_of,
            rank_of=rank_of,
            counts=baskets.counts[by_rank].astype(np.int32),
            max_size=max_size,
            first_required=first_required,
            max_free=max_free,
            conflicts=conflicts,
        )

    def in_part_of(self, size: int) -> "Search":
        """Return this search with its minimum count scaled down to a part of `size` baskets.

        An itemset that falls short of the scaled count in every part is not frequent overall.
        """
        return replace(self, min_count=(self.min_count - 1) * size // self.baskets + 1)

    @property
    def least_evidence(self) -> int:
        """Return the lowest count in one part at which an itemset may be guessed to be frequent.

        Below this count, chance alone makes long itemsets look frequent.
        """
        return min(5, self.min_count)

    @property
    def ranks(self) -> int:
        """Return the number of ranked items."""
        return len(self.code_of)

    @property
    def branches(self) -> range:
        """Return the ranks of the required items, or of all the items if none is required.

        The highest-ranked item of every itemset that the search looks for has one of these ranks.
        """
        return range(self.first_required, self.ranks)

    @property
    def density(self) -> float:
        """Return the share of the baskets that hold a frequent item, averaged over those items."""
        return int(self.counts.sum()) / max(self.baskets * self.ranks, 1)


def _conflicts(ancestors_by_rank: Lists) -> Lists:
    """Return, for each item's rank, the lower ranks of its taxonomy ancestors and descendants."""
    ranks = len(ancestors_by_rank)
    above = ancestors_by_rank.items
    items = np.repeat(np.arange(ranks, dtype=np.int32), ancestors_by_rank.lengths)
    is_ranked = above >= 0
    higher = np.maximum(items, above)[is_ranked]
    lower = np.minimum(items, above)[is_ranked]
    return Lists(starts_of(np.bincount(higher, minlength=ranks)), lower[np.argsort(higher)])
