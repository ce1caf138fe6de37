"""The baskets to mine, whole in memory or in parts that are read again at each pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pg_assoc.core.arrays import Lists, Longs
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.kernels.baskets import add_counts

MOST_BASKETS = 2**31 - 1


@dataclass(frozen=True)
class Baskets:
    """No basket holds an item twice, or straddles two parts. `counts` is by item code."""

    parts: Sequence[Lists]
    total: int
    counts: Longs

    @classmethod
    def of(cls, parts: Sequence[Lists], items: int, budget: Budget) -> Self:
        counts, total = budget.array(items, np.int64, zeroed=True), 0
        for part in parts:
            add_counts(part.entries, counts, budget)
            total += len(part)
        if total > MOST_BASKETS:
            raise LimitExceeded(
                f"{total} baskets are more than the {MOST_BASKETS} that a count can hold",
                "Mine a sample, or mine by group.",
            )
        return cls(parts, total, counts)


def min_count(support: float, baskets: int) -> int:
    """The least count that passes `count / baskets >= support` in float8."""
    count = max(int(support * baskets), 1)
    while baskets and count / baskets < support:
        count += 1
    return count
