"""Fingerprints of baskets and of rules, which depend on neither row order nor item codes."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.rules import _fingerprints
from pg_assoc.core.rules.generation import RuleNodes
from pg_assoc.core.runtime.arrays import Floats, Ints, Lists, Strings
from pg_assoc.core.runtime.budget import Budget


def as_hex(total: int) -> str:
    return f"{total % 2**64:016x}"


class HashBaskets(NamedTuple):
    """The sum of the baskets' hashes, and their number. `items` has a hash for each item number."""

    items: NDArray[np.uint64]
    salt: int
    skips_empty: bool

    def over(self, parts: Sequence[Lists], budget: Budget) -> tuple[int, int]:
        total = baskets = 0
        for part in parts:
            hashes = _fingerprints.of_sets(part, self.items, budget)
            if self.skips_empty:
                hashes = hashes[part.lengths > 0]
            total += _fingerprints.of_all(hashes, self.salt, budget)
            baskets += len(hashes)
            del part, hashes  # Before the next part is read.
        return total, baskets

    def combine(
        self, some: tuple[int, int], others: tuple[int, int], budget: Budget
    ) -> tuple[int, int]:
        return some[0] + others[0], some[1] + others[1]


class Fingerprinter:
    """Hashes an input, which it is shown one group after another.

    A summary of format 1 knows of no empty basket, so `skips_empty` leaves those out.
    """

    def __init__(
        self,
        labels: Strings,
        item_values: Iterable[tuple[str, str | None]],
        budget: Budget,
        skips_empty: bool = False,
    ) -> None:
        self._budget, self._items = budget, _fingerprints.of_strings(labels, budget)
        values = Strings.of(f"{item}={value}" for item, value in budget.each(item_values))
        self._total: int = _fingerprints.of_all(_fingerprints.of_strings(values, budget), 0, budget)
        self._skips_empty, self._groups, self.baskets = skips_empty, 0, 0

    def add_group(self, baskets: CodedBaskets) -> None:
        self._groups += not self._skips_empty or bool(baskets.counts.any())
        items = self._items if baskets.codes is None else self._items[baskets.codes]
        total, hashed = baskets.run(
            HashBaskets(items, self._groups, self._skips_empty), self._budget
        )
        self._total, self.baskets = self._total + total, self.baskets + hashed

    def add_part(self, group: int, baskets: Lists) -> None:
        """Take some baskets of a group. The groups are numbered from 0, and each has a basket."""
        hashing = HashBaskets(self._items, group + 1, self._skips_empty)
        total, hashed = hashing.over([baskets], self._budget)
        self._total, self.baskets = self._total + total, self.baskets + hashed

    def of_input(self) -> str:
        return as_hex(self._total)


def of_mined_rules(groups: Iterable[RuleNodes], labels: Strings, budget: Budget) -> str:
    """Return the fingerprint of each group's rules in turn, whose ids count from 1."""
    items, total, ruleid = _fingerprints.of_strings(labels, budget), 0, 1
    for rules in budget.each(groups):
        total += _fingerprints.of_mined_rules(rules, items[rules.code_of], ruleid, budget)
        ruleid += len(rules)
    return as_hex(total)


def hash_of_stored_rules(
    ids: Ints, sides: Iterable[tuple[Lists, Strings]], numbers: Iterable[Floats], budget: Budget
) -> int:
    """Hash some rows of a table. The sum over all its rows is the rules' fingerprint.

    `sides` are `pre` and `post`, and `numbers` are count, support, confidence and lift.
    """
    hashes = (
        _fingerprints.of_sets(lists, _fingerprints.of_strings(items, budget), budget)
        for lists, items in sides
    )
    return int(_fingerprints.of_stored_rules(ids, *hashes, *numbers))


def of_held_rules(
    ids: Ints,
    labels: Strings,
    sides: Lists,
    pre: Ints,
    post: Ints,
    numbers: Iterable[NDArray[Any]],
    budget: Budget,
) -> str:
    """Return the fingerprint that these rules have once they are in a table.

    `pre` and `post` are places among the `sides`, which list places among the `labels`.
    """
    hashes = _fingerprints.of_sets(sides, _fingerprints.of_strings(labels, budget), budget)
    floats = (np.ascontiguousarray(each, np.float64) for each in numbers)
    return as_hex(_fingerprints.of_stored_rules(ids, hashes[pre], hashes[post], *floats))
