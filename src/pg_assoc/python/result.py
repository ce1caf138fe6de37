"""Rules as a Python caller sees them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.arrays import Ints, Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.rules import Rules

Floats = NDArray[np.float64]
_CHUNK = 16384


class Rule(NamedTuple):
    ruleid: int
    pre: list[str]
    post: list[str]
    count: int  # type: ignore[assignment]
    support: float
    confidence: float
    lift: float
    conviction: float


class RuleTable:
    """Has a length, iterates as `Rule` rows, and has each measure as an array."""

    def __init__(self, rules: Rules, labels: Strings) -> None:
        self._rules, self._labels = rules, labels

    def __len__(self) -> int:
        return len(self._rules)

    def __repr__(self) -> str:
        return f"<{len(self)} rules from {self._rules.baskets} baskets>"

    def __iter__(self) -> Iterator[Rule]:
        label = {code: self._labels[code] for code in self._rules.code_of.tolist()}
        numbers = self.count, self.support, self.confidence, self.lift, self.conviction
        for first in range(0, len(self), _CHUNK):
            nodes = self._rules.nodes[first : first + _CHUNK]
            sides = []
            for column in (1, 2):
                lists = self._rules.sides(nodes[:, column], Budget())
                items = [label[code] for code in lists.items.tolist()]
                sides.append([items[start:end] for start, end in pairwise(lists.starts.tolist())])
            measures = (array[first : first + _CHUNK].tolist() for array in numbers)
            yield from map(Rule, range(first + 1, len(self) + 1), *sides, *measures)

    @cached_property
    def count(self) -> Ints:
        return self._rules.itemsets.count[self._rules.nodes[:, 0]]

    @cached_property
    def support(self) -> Floats:
        return self.count / self._rules.baskets

    @cached_property
    def confidence(self) -> Floats:
        return self.count / self._counts(1)

    @cached_property
    def lift(self) -> Floats:
        return self._counts(0) * self._rules.baskets / (self._counts(1) * self._counts(2))

    @cached_property
    def conviction(self) -> Floats:
        baskets, pre = self._rules.baskets, self._counts(1)
        expected, seen = (baskets - self._counts(2)) * pre, baskets * (pre - self.count)
        quotient: Floats = np.divide(
            expected, seen, out=np.where(expected > 0, np.inf, 0.0), where=seen > 0
        )
        return quotient

    def _counts(self, column: int) -> Floats:
        return self._rules.itemsets.count[self._rules.nodes[:, column]].astype(np.float64)
