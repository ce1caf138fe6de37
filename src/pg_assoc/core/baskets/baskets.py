"""The baskets to mine, and the one way to look at them: a pass.

The baskets may be whole in memory, in parts on disk, or in parts on other machines. So nobody reads
the parts directly. Work on them is a `Pass`: a small named value that is taken to where they are.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol, Self, TypeVar

import numpy as np

from pg_assoc.core.baskets._baskets import add_counts
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs
from pg_assoc.core.runtime.budget import Budget

MOST_BASKETS = 2**31 - 1
# With this many catalog items to an entry, numbering afresh costs less than an array by code.
_WORTH_RENUMBERING = 16

Value = TypeVar("Value")
Outcome_co = TypeVar("Outcome_co", covariant=True)


class PartWork(Protocol[Outcome_co]):
    """Work on a single part. It holds only data, so that it can be pickled."""

    def on(self, part: Lists, budget: Budget) -> Outcome_co: ...


class Pass(Protocol[Value]):
    """Work on every part. It holds only data, so that it can be pickled."""

    def over(self, parts: Sequence[Lists], budget: Budget) -> Value:
        """`parts` are all the parts, or one. Each use of a part may read it from disk."""

    def combine(self, some: Value, others: Value, budget: Budget) -> Value:
        """The results of two calls of `over` as one. They may come in any order."""


class JoinParts:
    def over(self, parts: Sequence[Lists], budget: Budget) -> Lists:
        return Lists.joined(list(parts))

    def combine(self, some: Lists, others: Lists, budget: Budget) -> Lists:
        return Lists.joined([some, others])


@dataclass(frozen=True, eq=False)
class CodedBaskets(ABC):
    """No basket holds an item twice, or straddles two parts.

    `part_sizes` has the number of baskets in each part. The parts and `counts` go by item number.
    That is the catalog's code, unless `codes` lists the code of each number, rising.
    """

    part_sizes: Sequence[int]
    counts: Longs
    codes: Ints | None = field(default=None, kw_only=True)
    # What it costs to start a pass, however little that does.
    seconds_to_start: ClassVar[float] = 0

    def __post_init__(self) -> None:
        if self.total > MOST_BASKETS:
            raise LimitExceeded(
                f"{self.total} baskets are more than the {MOST_BASKETS} that a count can hold",
                "Mine a sample, or mine by group.",
            )

    @abstractmethod
    def run(self, work: Pass[Value], budget: Budget) -> Value: ...

    @abstractmethod
    def run_on_part(self, number: int, work: PartWork[Value], budget: Budget) -> Value: ...

    @property
    def total(self) -> int:
        return sum(self.part_sizes)

    @property
    def part_count(self) -> int:
        return len(self.part_sizes)

    @property
    def highest_pair_count(self) -> int:
        """A bound on the count of any two items together."""
        return int(np.sort(self.counts)[-2:].min(initial=self.total))

    def codes_of(self, numbers: Ints) -> Ints:
        return numbers if self.codes is None else self.codes[numbers]

    def numbers_of(self, codes: Ints) -> Ints:
        """An item that has no number here gets len(counts)."""
        if self.codes is None:
            return np.minimum(codes, len(self.counts))
        places = np.searchsorted(self.codes, codes).astype(np.int32)
        return np.where(np.append(self.codes, -1)[places] == codes, places, len(self.counts))


@dataclass(frozen=True, eq=False)
class LocalBaskets(CodedBaskets):
    """Baskets that this process can read."""

    _parts: Sequence[Lists]

    @classmethod
    def of(cls, parts: Sequence[Lists], items: int, budget: Budget) -> Self:
        counts, sizes = budget.array(items, np.int64, zeroed=True), []
        for part in parts:
            add_counts(part.entries, counts, budget)
            sizes.append(len(part))
        return cls(sizes, counts, parts)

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

    def run(self, work: Pass[Value], budget: Budget) -> Value:
        return work.over(self._parts, budget)

    def run_on_part(self, number: int, work: PartWork[Value], budget: Budget) -> Value:
        return work.on(self._parts[number], budget)


def min_count(support: float, baskets: int) -> int:
    """The least count that passes `count / baskets >= support` in float8."""
    count = max(int(support * baskets), 1)
    while baskets and count / baskets < support:
        count += 1
    return count
