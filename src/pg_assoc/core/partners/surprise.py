"""This module counts pairs of items together with what is needed to tell their surprise.

A large basket holds a little of everything, so any two items meet more often than their counts
suggest. The baskets are therefore put into classes by size, and a pair's expected count is summed
over the classes. Its surprise is the log likelihood ratio of its count, as a Poisson variable. A
count that comes from few customers is then weighed down, since it may be one household's habit.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.partners._surprise import Chance, add_class_counts, size_classes
from pg_assoc.core.partners.rows import Chooser, chosen_pairs
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, steps_of
from pg_assoc.core.runtime.budget import Budget

_CLASSES = 64


@dataclass(frozen=True, eq=False)
class SurprisingPairs:
    """This class counts pairs of items in some baskets, and holds the counts that chance predicts.

    The baskets may include their customers as extra entries. The search ranks any customers first,
    and the ranks of the items are its `branches`.
    """

    baskets: CodedBaskets
    search: Search
    chance: Chance

    @classmethod
    def of(cls, baskets: CodedBaskets, question: Question, least: int, budget: Budget) -> Self:
        """Prepare to count the pairs of the items that the question allows.

        An item is left out if it is in fewer than `least` baskets.
        """
        items = len(item_counts(baskets, question))
        numbers = question.candidates(replace(baskets, counts=baskets.counts[:items]), least)
        # A customer with one basket counts as a basket with no customer does.
        customers = items + np.flatnonzero(baskets.counts[items:] > 1).astype(np.int32)
        numbers = np.concatenate([numbers, customers])
        search = Search.of(baskets, least, numbers, required=numbers < items)
        sizes = baskets.run(_CountClasses(items), budget)
        counts = baskets.run(_CountItemsInClasses(items, search, sizes), budget)
        chance = Chance(counts, sizes[sizes > 0].astype(np.float64), search.first_required)
        return cls(baskets, search, chance)

    def chosen(
        self, items: Ints, choose: Chooser, budget: Budget, lower_only: bool = False
    ) -> Ints:
        """Count the pairs that `items` form, and return the numbers that `choose` picks from them.

        The arguments and the result are those of `chosen_pairs`.
        """
        by_customer = self.search.first_required > 0
        return chosen_pairs(
            self.baskets, self.search, items, choose, budget, lower_only, by_customer
        )


def item_counts(baskets: CodedBaskets, question: Question) -> Longs:
    """Return the number of baskets that hold each item.

    The baskets may also count customers, which are numbered after the items. Those are left out.
    """
    items = len(question.catalog)
    if baskets.codes is not None:
        items = int(np.searchsorted(baskets.codes, items))
    return baskets.counts[:items]


class _CountClasses(NamedTuple):
    """This pass groups the baskets into classes by size, and counts the baskets of each class.

    In a basket, the numbers from `items` on stand for customers and do not add to its size.
    """

    items: int

    def over(self, parts: Sequence[Lists], budget: Budget) -> Longs:
        sizes = np.zeros(_CLASSES, np.int64)
        for part in parts:
            classes = size_classes(part, self.items, budget)
            for step in steps_of(len(classes), budget):
                sizes += np.bincount(classes[step], minlength=_CLASSES)
        sizes[0] = 0
        return sizes

    def combine(self, some: Longs, others: Longs, budget: Budget) -> Longs:
        return some + others


class _CountItemsInClasses(NamedTuple):
    """This pass counts the baskets that hold each item of the search, by class of basket size.

    The classes that have no baskets are left out.
    """

    items: int
    search: Search
    sizes: Longs

    def over(self, parts: Sequence[Lists], budget: Budget) -> Ints:
        rows, columns = len(self.search.branches), int(np.count_nonzero(self.sizes))
        counts = budget.array(rows * columns, np.int32, zeroed=True).reshape(rows, columns)
        column_of = np.cumsum(self.sizes > 0, dtype=np.int32) - 1
        row_of = self.search.rank_of - np.int32(self.search.first_required)
        for part in parts:
            classes = size_classes(part, self.items, budget)
            add_class_counts(part, classes, column_of, row_of, counts, budget)
        return counts

    def combine(self, some: Ints, others: Ints, budget: Budget) -> Ints:
        return some + others
