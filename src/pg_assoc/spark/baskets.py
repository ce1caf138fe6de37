"""This module provides each group's baskets, which are stored in parts on Spark's executors.

Each pass over the baskets costs a Spark job, and a job takes about a second. So groups that fit in
the driver's memory are fetched, many at a time, and mined on the driver. Only larger groups are
mined on the executors.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import add
from typing import Any

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets, PartWork, Pass, Value
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.loading import room_for_a_part
from pg_assoc.core.errors import AssocError
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.spark.chunks import Census
from pg_assoc.spark.parts import Part, changed, require_same_rows, task_budget
from pg_assoc.spark.spread import Spread

_BYTES_PER_ENTRY = 32
# This many entries are well within the size that Spark lets a job return.
_MOST_FETCHED = 2**24


class SpreadRows:
    """The rows of an input, assembled into parts of whole baskets on Spark's executors.

    The constructor runs the Spark job that builds the parts.
    """

    def __init__(
        self, parts: Spread[Part | AssocError], census: Census, catalog: Catalog, budget: Budget
    ) -> None:
        self._parts = parts
        self._budget = budget
        self._has_groups = bool(census.groups)
        items = len(catalog)

        def tally(part: Part, budget: Budget) -> tuple[Any, ...]:
            sizes = np.diff(part.group_starts) + np.diff(part.baskets.starts[part.group_starts])
            counts = LocalBaskets.of([part.baskets], items, budget).counts
            return counts, sizes.astype(np.int64), [(part.number, part.checksum, len(part.baskets))]

        totals = _run(parts, tally, _added, budget)
        if totals is None:
            totals = (0, [], [])
        self._counts, self._group_sizes, found = totals
        self._checksums = {number: checksum for number, checksum, _ in found}
        self._part_sizes = {number: size for number, _, size in sorted(found)}
        require_same_rows(self._checksums.values(), census)

    def groups(self, catalog: Catalog, group_of: Ints) -> Iterator[tuple[int, CodedBaskets]]:
        """Yield each group's number and its baskets. Small groups are fetched to the driver."""
        if not self._has_groups:
            if self._part_sizes:
                yield 0, self._spread(0, self._counts, self._part_sizes)
            return
        most = min(room_for_a_part(self._budget) // _BYTES_PER_ENTRY, _MOST_FETCHED)
        reached = starts_of(self._group_sizes, np.int64)
        first = 0
        while first < len(self._group_sizes):
            end = int(np.searchsorted(reached, reached[first] + most, "right")) - 1
            if end > first:
                yield from self._fetched(first, end, len(catalog))
            else:
                yield first, self._left_in_place(first, len(catalog))
            first = max(end, first + 1)

    def run(
        self,
        work: Callable[[Part, Budget], Value],
        combine: Callable[[Value, Value, Budget], Value],
        budget: Budget,
        only: int | None = None,
    ) -> Value:
        """Run `work` on every part of the baskets, or just part `only`, and combine the results.

        Raise InputChanged if a part is missing, or differs from when it was first built.
        """
        checksums = self._checksums

        def checked(part: Part, budget: Budget) -> tuple[int, Value]:
            if part.checksum != checksums.get(part.number):
                raise changed()
            budget.charge(part.baskets.starts.nbytes + part.baskets.items.nbytes)
            return 1, work(part, budget)

        def counted(
            a: tuple[int, Value], b: tuple[int, Value], budget: Budget
        ) -> tuple[int, Value]:
            return a[0] + b[0], combine(a[1], b[1], budget)

        parts = self._parts if only is None else self._parts.only(only)
        result = _run(parts, checked, counted, budget)
        expected_parts = len(checksums) if only is None else 1
        if result is None or result[0] != expected_parts:
            raise changed()
        return result[1]

    def _fetched(self, first: int, end: int, items: int) -> Iterator[tuple[int, CodedBaskets]]:
        """Fetch the baskets of the groups from `first` up to `end` to the driver, in one Spark job.

        Yield each group's number and its baskets.
        """

        def taken(part: Part, budget: Budget) -> list[tuple[Lists, Ints]]:
            starts = part.group_starts[first : end + 1]
            return [(Lists.joined([part.of_groups(first, end)]), starts - starts[0])]

        pieces = self.run(taken, lambda some, others, _: some + others, self._budget)
        for place in range(end - first):
            own = Lists.joined([each.slice(*starts[place : place + 2]) for each, starts in pieces])
            yield first + place, LocalBaskets.of_group(own, items, self._budget)

    def _left_in_place(self, group: int, items: int) -> CodedBaskets:
        """Count one group's items on the executors, and return its baskets, which stay there."""

        def tally(part: Part, budget: Budget) -> tuple[Any, ...]:
            own = part.of_groups(group, group + 1)
            return LocalBaskets.of([own], items, budget).counts, [(part.number, len(own))]

        counts, sizes = self.run(tally, _added, self._budget)
        return self._spread(group, counts, dict(sorted(sizes)))

    def _spread(self, group: int, counts: Longs, sizes: dict[int, int]) -> CodedBaskets:
        return SpreadBaskets(list(sizes.values()), counts, self, group, list(sizes))


@dataclass(frozen=True)
class SpreadBaskets(CodedBaskets):
    """The baskets of one group, which stay in parts on Spark's executors.

    `_numbers` maps each part's index to the number that the part has on the executors.
    """

    _rows: SpreadRows
    _group: int
    _numbers: list[int]
    seconds_to_start = 1

    def run(self, work: Pass[Value], budget: Budget) -> Value:
        group = self._group
        return self._rows.run(
            lambda part, budget: work.over([part.of_groups(group, group + 1)], budget),
            work.combine,
            budget,
        )

    def run_on_part(self, number: int, work: PartWork[Value], budget: Budget) -> Value:
        group = self._group
        return self._rows.run(
            lambda part, budget: work.on(part.of_groups(group, group + 1), budget),
            lambda first, *_: first,
            budget,
            self._numbers[number],
        )


def _added(some: tuple[Any, ...], others: tuple[Any, ...], budget: Budget) -> tuple[Any, ...]:
    return tuple(map(add, some, others))


def _run(
    parts: Spread[Part | AssocError],
    work: Callable[[Part, Budget], Value],
    combine: Callable[[Value, Value, Budget], Value],
    budget: Budget,
) -> Value | None:
    """Run `work` on each part of the baskets in Spark, and return the combined result.

    Return None if there are no parts. An AssocError travels back as a result, and is raised on the
    driver. If a task raised it, Spark would retry the task and lose the error's type.
    """
    new_budget = task_budget(budget)

    def guarded(action: Callable[..., Value], *values: Any) -> Value | AssocError:
        for value in values:
            if isinstance(value, AssocError):
                return value
        try:
            return action(*values, new_budget())
        except AssocError as error:
            return error

    result = parts.reduced(partial(guarded, work), partial(guarded, combine))
    if isinstance(result, AssocError):
        raise result
    return result
