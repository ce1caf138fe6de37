"""The baskets to mine, whole in memory or in parts that are read again at each pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

import numpy as np

from pg_assoc.core.arrays import Ints, Lists, Longs
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.kernels.baskets import add_counts

MOST_BASKETS = 2**31 - 1
# With this many catalog items to an entry, numbering afresh costs less than an array by code.
_WORTH_RENUMBERING = 16

Value = TypeVar("Value")
Work = Callable[[Sequence[Lists], Budget], Value]
Combine = Callable[[Value, Value, Budget], Value]


@dataclass(frozen=True)
class Baskets:
    """No basket holds an item twice, or straddles two parts.

    The parts and `counts` go by item number. That is the catalog's code, unless `codes` lists the
    code of each number, rising.
    """

    parts: Sequence[Lists]
    total: int
    counts: Longs
    codes: Ints | None = field(default=None, kw_only=True)

    @classmethod
    def of(cls, parts: Sequence[Lists], items: int, budget: Budget) -> Self:
        counts, total = budget.array(items, np.int64, zeroed=True), 0
        for part in parts:
            add_counts(part.entries, counts, budget)
            total += len(part)
        return cls(parts, total, counts)

    @classmethod
    def of_group(cls, baskets: Lists, items: int, budget: Budget) -> Self:
        """The work on one group must not grow with the items of all the others."""
        if len(baskets.entries) * _WORTH_RENUMBERING >= items:
            return cls.of([baskets], items, budget)
        codes, numbers = np.unique(baskets.entries, return_inverse=True)
        own = Lists(baskets.starts - baskets.starts[0], numbers.astype(np.int32))
        return replace(cls.of([own], len(codes), budget), codes=codes)

    @classmethod
    def none(cls, items: int, budget: Budget) -> Self:
        return cls.of([Lists.of([])], items, budget)

    def __post_init__(self) -> None:
        if self.total > MOST_BASKETS:
            raise LimitExceeded(
                f"{self.total} baskets are more than the {MOST_BASKETS} that a count can hold",
                "Mine a sample, or mine by group.",
            )

    @property
    def part_count(self) -> int:
        return len(self.parts)

    def codes_of(self, numbers: Ints) -> Ints:
        return numbers if self.codes is None else self.codes[numbers]

    def numbers_of(self, codes: Ints) -> Ints:
        """An item that has no number here gets len(counts)."""
        if self.codes is None:
            return np.minimum(codes, len(self.counts))
        places = np.searchsorted(self.codes, codes).astype(np.int32)
        return np.where(np.append(self.codes, -1)[places] == codes, places, len(self.counts))

    @property
    def highest_pair_count(self) -> int:
        """A bound on the count of any two items together."""
        return int(np.sort(self.counts)[-2:].min(initial=self.total))

    def apply(self, work: Work[Value], combine: Combine[Value], budget: Budget) -> Value:
        """`work` on all the parts.

        A host whose parts are on other machines overrides this and `part_count`: it pickles both
        functions, runs `work` where each part is, and combines the results in any order.
        """
        return work(self.parts, budget)


def min_count(support: float, baskets: int) -> int:
    """The least count that passes `count / baskets >= support` in float8."""
    count = max(int(support * baskets), 1)
    while baskets and count / baskets < support:
        count += 1
    return count
