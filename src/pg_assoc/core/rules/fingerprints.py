"""This module computes fingerprints: hashes that identify a set of baskets or of rules.

A fingerprint depends neither on the order of the rows nor on the items' codes.
"""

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
    """Return the low 64 bits of a sum of hashes as 16 hexadecimal digits."""
    return f"{total % 2**64:016x}"


class HashBaskets(NamedTuple):
    """This pass over the baskets returns the sum of their hashes, and how many it hashed.

    `items` has a hash for each item number.
    """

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
            del part, hashes  # This frees memory before the next part is read.
        return total, baskets

    def combine(
        self, some: tuple[int, int], others: tuple[int, int], budget: Budget
    ) -> tuple[int, int]:
        return some[0] + others[0], some[1] + others[1]


class Fingerprinter:
    """A fingerprinter hashes the baskets of an input, which it is given one group at a time.

    `skips_empty` leaves out the empty baskets, because a summary table of format 1 does not count
    them.
    """

    def __init__(
        self,
        labels: Strings,
        item_values: Iterable[tuple[str, str | None]],
        budget: Budget,
        skips_empty: bool = False,
        customers: int = 0,
    ) -> None:
        self._budget = budget
        self._items = _fingerprints.of_strings(labels, budget)
        # Customers that the baskets hold beside their items add nothing to a hash.
        self._items = np.append(self._items, np.zeros(customers, np.uint64))
        values = Strings.of(f"{item}={value}" for item, value in budget.each(item_values))
        self._total: int = _fingerprints.of_all(_fingerprints.of_strings(values, budget), 0, budget)
        self._skips_empty = skips_empty
        self._groups = 0
        self.baskets = 0

    def add_group(self, baskets: CodedBaskets) -> None:
        """Add all the baskets of the next group to the fingerprint."""
        if not self._skips_empty or baskets.counts.any():
            self._groups += 1
        items = self._items if baskets.codes is None else self._items[baskets.codes]
        total, hashed = baskets.run(
            HashBaskets(items, self._groups, self._skips_empty), self._budget
        )
        self._total += total
        self.baskets += hashed

    def add_part(self, group: int, baskets: Lists) -> None:
        """Add some of the baskets of one group to the fingerprint.

        The groups are numbered from 0, and each must have at least one basket.
        """
        hashing = HashBaskets(self._items, group + 1, self._skips_empty)
        total, hashed = hashing.over([baskets], self._budget)
        self._total += total
        self.baskets += hashed

    def of_input(self) -> str:
        """Return the fingerprint of the item values and of all the baskets added so far."""
        return as_hex(self._total)


def of_mined_rules(groups: Iterable[RuleNodes], labels: Strings, budget: Budget) -> str:
    """Return one fingerprint for the mined rules of all the groups.

    The rules' ids count from 1, and run on from one group to the next.
    """
    items = _fingerprints.of_strings(labels, budget)
    total = 0
    ruleid = 1
    for rules in budget.each(groups):
        total += _fingerprints.of_mined_rules(rules, items[rules.code_of], ruleid, budget)
        ruleid += len(rules)
    return as_hex(total)


def hash_of_stored_rules(
    ids: Ints, sides: Iterable[tuple[Lists, Strings]], numbers: Iterable[Floats], budget: Budget
) -> int:
    """Return the hash of some rows of a rules table.

    The sum of these hashes over the whole table is the rules' fingerprint. `sides` holds the
    columns `pre` and `post`. `numbers` holds count, support, confidence and lift.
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
    """Return the fingerprint that some rules in memory will have once they are in a table.

    `pre` and `post` are indexes into `sides`. Each side is a list of indexes into `labels`.
    """
    hashes = _fingerprints.of_sets(sides, _fingerprints.of_strings(labels, budget), budget)
    floats = (np.ascontiguousarray(each, np.float64) for each in numbers)
    return as_hex(_fingerprints.of_stored_rules(ids, hashes[pre], hashes[post], *floats))
