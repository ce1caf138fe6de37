"""This module holds the one loop over the groups of an input.

All the groups share the call's budget, so max_rules limits their total.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.errors import BadArgument, LimitExceeded
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.workflows.source import Input, Source, shown

Outcome = TypeVar("Outcome")
_SMALL_GROUPS = "In a group of few baskets, anything is frequent: give a min_count."


def for_each_group(
    read: Input, work: Callable[[int, Input], Outcome], detail: str | None = None
) -> list[tuple[int, Outcome]]:
    """Call `work` with each group's number and input, and return (number, outcome) pairs.

    If `detail` names an option such as time_col, each group's input holds the rows with their
    values in that column, instead of baskets.
    """
    outcomes = []
    for number, group in _inputs(read, detail):
        try:
            outcomes.append((number, work(number, group)))
        except LimitExceeded as refusal:
            if values := read.group_values[number]:
                refusal.message += f", in the group {shown(values, read.budget)}"
                if "support" in (refusal.hint or ""):
                    refusal.hint = f"{refusal.hint} {_SMALL_GROUPS}"
            raise
    return outcomes


def _inputs(read: Input, detail: str | None) -> Iterator[tuple[int, Input]]:
    """Yield each group's number, and an input that holds only that group."""
    if detail:
        for number, own in read.details_with(detail).by_group(read.group_of, read.budget):
            yield number, replace(read, details=own, group_values=[()])
        return
    for number, baskets in read.numbered_groups():
        yield number, replace(read, rows=_Alone(baskets), group_values=[()])


class _Alone:
    """This adapter presents one group's baskets as the rows of an `Input`."""

    def __init__(self, baskets: CodedBaskets) -> None:
        self._baskets = baskets

    def groups(self, catalog: Catalog, group_of: Ints) -> Iterator[tuple[int, CodedBaskets]]:
        yield 0, self._baskets


class OneGroup(Source):
    """This source offers one group of an input that has already been read.

    It lets a workflow that knows nothing of groups run on each group in turn.
    """

    def __init__(self, whole: Source, group: Input) -> None:
        self._whole, self._group = whole, group

    def read(
        self,
        named: Iterable[str] = (),
        with_ids: bool = False,
        with_ancestors: bool = True,
        customers: Iterable[str] | None = None,
    ) -> Input:
        return self._group

    def seconds_of(self, interval: str) -> Fraction | None:
        return self._whole.seconds_of(interval)


def require_own_names(groups: Sequence[str], others: Iterable[str]) -> None:
    """Raise if a group column is named twice, or has the name of another result column."""
    taken = [*groups, *others]
    for name in groups:
        if taken.count(name) > 1:
            raise BadArgument(
                f'group_cols: the result would have two columns named "{name}"',
                "Name each column once, and rename it in a view if it is one of the result's.",
            )
