"""Rules as a Python caller sees them."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.results import TextLists
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Floats, Ints


class Rule(NamedTuple):
    ruleid: int
    pre: list[str]
    post: list[str]
    count: int  # type: ignore[assignment]
    support: float
    confidence: float
    lift: float
    conviction: float


class RuleRows:
    """Has a length, iterates as `Rule` rows, and has each measure as an array."""

    def __init__(self, found: FoundRules) -> None:
        self._found = found

    def __len__(self) -> int:
        return len(self._found)

    def __repr__(self) -> str:
        return f"<{len(self)} rules>"

    def __iter__(self) -> Iterator[Rule]:
        label_of = cache(self._found.catalog.labels.__getitem__)
        for batch in self._found:
            yield from map(Rule, *(_values(batch[name], label_of) for name in Rule._fields))

    @cached_property
    def count(self) -> Ints:
        return self._counts.both

    @cached_property
    def support(self) -> Floats:
        return self._counts.measure("support")

    @cached_property
    def confidence(self) -> Floats:
        return self._counts.measure("confidence")

    @cached_property
    def lift(self) -> Floats:
        return self._counts.measure("lift")

    @cached_property
    def conviction(self) -> Floats:
        return self._counts.measure("conviction")

    @cached_property
    def _counts(self) -> Counts:
        for _, rules in self._found.by_group:
            return rules.counts()
        return Counts.of(np.zeros(0, np.int32), 0, 0, 0)


def _values(column: Any, label_of: Callable[[int], str]) -> list[Any]:
    if not isinstance(column, TextLists):
        return list(column.tolist())
    items = list(map(label_of, column.lists.items.tolist()))
    return [items[start:end] for start, end in pairwise(column.lists.starts.tolist())]
