"""This module defines the baskets to mine, and the passes through which all work reads them.

The baskets may be whole in memory, in parts on disk, or in parts on other machines. So no caller
reads the parts directly. A caller describes its work as a `Pass`, a small named value that is sent
to wherever the parts are.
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
# When the catalog has more than this many items for each entry of a group's baskets, renumbering
# the group's items costs less than arrays that cover the whole catalog.
_WORTH_RENUMBERING = 16

Value = TypeVar("Value")
Outcome_co = TypeVar("Outcome_co", covariant=True)


class PartWork(Protocol[Outcome_co]):
    """A job that runs on one part of the baskets. It holds only data, so that it can be pickled."""

    def on(self, part: Lists, budget: Budget) -> Outcome_co: ...


class Pass(Protocol[Value]):
    """A job that runs on all parts of the baskets. It holds only data, so it can be pickled."""

    def over(self, parts: Sequence[Lists], budget: Budget) -> Value:
        """Run this job on the given parts of the baskets, and return its result.

        `parts` holds either all the parts or just one. Each access to a part may read it from disk.
        """

    def combine(self, some: Value, others: Value, budget: Budget) -> Value:
        """Merge this job's results on two sets of baskets. They may arrive in any order."""


class JoinParts:
    """A pass that concatenates all parts of the baskets into one `Lists`."""

    def over(self, parts: Sequence[Lists], budget: Budget) -> Lists:
        return Lists.joined(list(parts))

    def combine(self, some: Lists, others: Lists, budget: Budget) -> Lists:
        return Lists.joined([some, others])


@dataclass(frozen=True, eq=False)
class CodedBaskets(ABC):
    """A set of baskets whose items are integers, split into parts that passes can read.

    No basket holds an item twice, and no basket is split between two parts. `part_sizes` has the
    number of baskets in each part.

    The parts hold item numbers, and `counts` has the number of baskets for each item number. An
    item's number is its catalog code, unless `codes` is set. Then `codes` lists the catalog code of
    each number, in rising order.
    """

    part_sizes: Sequence[int]
    counts: Longs
    codes: Ints | None = field(default=None, kw_only=True)
    # Every pass costs this many seconds, however little work it does.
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
        """Return an upper bound on the number of baskets that hold any given pair of items."""
        return int(np.sort(self.counts)[-2:].min(initial=self.total))

    def codes_of(self, numbers: Ints) -> Ints:
        """Return the catalog code of each item number."""
        return numbers if self.codes is None else self.codes[numbers]

    def numbers_of(self, codes: Ints) -> Ints:
        """Return the item number of each catalog code, or `len(counts)` for a code with none."""
        if self.codes is None:
            return np.minimum(codes, len(self.counts))
        places = np.searchsorted(self.codes, codes).astype(np.int32)
        return np.where(np.append(self.codes, -1)[places] == codes, places, len(self.counts))


@dataclass(frozen=True, eq=False)
class LocalBaskets(CodedBaskets):
    """A set of baskets whose parts this process can read, from memory or from temporary storage."""

    _parts: Sequence[Lists]

    @classmethod
    def of(cls, parts: Sequence[Lists], items: int, budget: Budget) -> Self:
        """Count the items in `parts`, and return the baskets. `items` is the number of codes."""
        counts, sizes = budget.array(items, np.int64, zeroed=True), []
        for part in parts:
            add_counts(part.entries, counts, budget)
            sizes.append(len(part))
        return cls(sizes, counts, parts)

    @classmethod
    def of_group(cls, baskets: Lists, items: int, budget: Budget) -> Self:
        """Return one group's baskets, with their items renumbered if the group is small.

        Renumbering keeps the work on one group from growing with the items of all the other groups.
        """
        if len(baskets.entries) * _WORTH_RENUMBERING >= items:
            return cls.of([baskets], items, budget)
        codes, numbers = np.unique(baskets.entries, return_inverse=True)
        own = Lists(baskets.starts - baskets.starts[0], numbers.astype(np.int32))
        return replace(cls.of([own], len(codes), budget), codes=codes)

    @classmethod
    def none(cls, items: int, budget: Budget) -> Self:
        """Return an empty set of baskets."""
        return cls.of([Lists.of([])], items, budget)

    def run(self, work: Pass[Value], budget: Budget) -> Value:
        return work.over(self._parts, budget)

    def run_on_part(self, number: int, work: PartWork[Value], budget: Budget) -> Value:
        return work.on(self._parts[number], budget)


def min_count(support: float, baskets: int) -> int:
    """Return the least count for which `count / baskets >= support` holds in float8 arithmetic."""
    count = max(int(support * baskets), 1)
    while baskets and count / baskets < support:
        count += 1
    return count
