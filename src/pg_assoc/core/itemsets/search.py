"""What a miner is asked for: the frequent items by rank, and the bounds on their combinations."""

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
    """Ranks go by falling count and then by code, except that required items come last.

    Only itemsets with a rank from `first_required` up are wanted, with at most `max_free` other
    items. `conflicts` lists, for each rank, the lower ranks that may not share an itemset with it.
    `code_of` gives the catalog's codes, and `rank_of` goes by the baskets' item numbers.

    The two sizes say what the caller will need to hold an itemset. A `trial` keeps no itemset, and
    only spends those bytes from its quota.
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
        """`numbers` are the items to use, rising, and `required` has an entry for each of them."""
        keys, first_required = -baskets.counts[numbers], 0
        if required is not None:
            keys += required * (baskets.total + 1)
            first_required = len(numbers) - int(required.sum())
        by_rank = numbers[np.argsort(keys, kind="stable")]
        rank_of = np.full(len(baskets.counts), -1, np.int32)
        rank_of[by_rank] = np.arange(len(by_rank), dtype=np.int32)
        code_of, conflicts = baskets.codes_of(by_rank), None
        if ancestors is not None:
            above = ancestors.take(code_of)
            conflicts = _conflicts(Lists(above.starts, rank_of[baskets.numbers_of(above.items)]))
        counts = baskets.counts[by_rank].astype(np.int32)
        bounds = max_size, first_required, max_free, conflicts
        return cls(baskets.total, min_count, code_of, rank_of, counts, *bounds)

    def in_part_of(self, size: int) -> "Search":
        """For a part of so many baskets. What falls short in every part falls short overall."""
        return replace(self, min_count=(self.min_count - 1) * size // self.baskets + 1)

    @property
    def least_evidence(self) -> int:
        """Below this count in a part, chance alone makes long itemsets look frequent."""
        return min(5, self.min_count)

    @property
    def ranks(self) -> int:
        return len(self.code_of)

    @property
    def branches(self) -> range:
        """The ranks that a wanted itemset can have as its highest."""
        return range(self.first_required, self.ranks)

    @property
    def density(self) -> float:
        """The share of the baskets that a frequent item is in, on average."""
        return int(self.counts.sum()) / max(self.baskets * self.ranks, 1)


def _conflicts(ancestors_by_rank: Lists) -> Lists:
    ranks, above = len(ancestors_by_rank), ancestors_by_rank.items
    items = np.repeat(np.arange(ranks, dtype=np.int32), ancestors_by_rank.lengths)
    higher, lower = np.maximum(items, above)[above >= 0], np.minimum(items, above)[above >= 0]
    return Lists(starts_of(np.bincount(higher, minlength=ranks)), lower[np.argsort(higher)])
