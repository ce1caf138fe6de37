"""This module finds families, which are the groups of items that sell together beyond chance.

Two items are linked if their surprise is more than chance would give to any pair. The strongest
link between two free items founds a family. The family then takes the free items that are linked
most strongly to its members, on average.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.partners._links import LINK, choose_links
from pg_assoc.core.partners.surprise import SurprisingPairs, item_counts
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Lists, in_number_order, order_of, steps_of, taken
from pg_assoc.core.runtime.budget import Budget

# An item joins while its mean link to the members is at least the founding link over this.
_WEAKEST_JOIN = 5
_LINKS_PER_LOOK = 1024
_BYTES_PER_MEMBER = 200


class Family(NamedTuple):
    """A family is a group of items that sell together beyond chance.

    `items` has their codes in the order in which they joined. The other fields describe the pair of
    items that founded the family.
    """

    items: list[int]
    both: int
    customers: int
    expected: float
    surprise: float


def links_of(
    baskets: CodedBaskets, question: Question, budget: Budget
) -> tuple[NDArray[Any], SurprisingPairs]:
    """Return the pairs of items that sell together beyond chance, at the question's significance.

    The pairs name their items by rank. The second result holds the search that defines those ranks.
    """
    assert question.significance
    items = np.count_nonzero(item_counts(baskets, question))
    least_surprise = math.log(max(math.comb(items, 2), 1)) - math.log(question.significance)
    # A pair's expected count is at least count² / N, so each customer adds less than ln N.
    least_count = max(math.ceil(least_surprise / math.log(max(baskets.total, 2))), 1)
    pairs = SurprisingPairs.of(baskets, question, least_count, budget)
    choose = partial(choose_links, pairs.chance, least_count, least_surprise, budget)
    ranks = np.arange(pairs.search.first_required, pairs.search.ranks, dtype=np.int32)
    links = pairs.chosen(ranks, choose, budget, lower_only=True).view(LINK)
    budget.note(f"links: {len(links)}")
    return links, pairs


def families(baskets: CodedBaskets, question: Question, k: int, budget: Budget) -> list[Family]:
    """Return the `k` strongest groups of items that sell together beyond chance, strongest first.

    The question's significance decides what is beyond chance.
    """
    if np.count_nonzero(item_counts(baskets, question)) < 2:
        return []
    links, pairs = links_of(baskets, question, budget)
    found = []
    for link, members in islice(_Grouping(links, pairs.search.code_of, budget).families(), k):
        budget.charge(_BYTES_PER_MEMBER * len(members))
        found.append(
            Family(
                items=pairs.search.code_of[members].tolist(),
                both=int(link["count"]),
                customers=int(link["customers"]),
                expected=pairs.chance.expected(*link["ends"]),
                surprise=float(link["surprise"]),
            )
        )
    return found


class _Grouping:
    """This class builds groups of items from `links`, the pairs that sell together beyond chance.

    `code_of` gives each item's code by its rank, and the codes follow the labels' byte order.
    """

    def __init__(self, links: NDArray[Any], code_of: Ints, budget: Budget) -> None:
        self._links, self._code_of, self._budget = links, code_of, budget
        self._ends = budget.array(2 * len(links), np.int32).reshape(-1, 2)
        for step in steps_of(len(links), budget):
            self._ends[step] = links["ends"][step]
        # Each item's list has its places in the flattened ends. Place p belongs to link p // 2.
        self._places = Lists.by_key(self._ends.reshape(-1), len(code_of), budget)
        self._is_free = np.ones(len(code_of), np.bool_)
        # While a family grows, these hold the sums over each item's links to its members.
        self._surprises = budget.array(len(code_of), np.float64, zeroed=True)
        self._counts = budget.array(len(code_of), np.int64, zeroed=True)

    def families(self) -> Iterator[tuple[Any, list[int]]]:
        """Yield each group of items as the pair that founded it and the ranks of its members."""
        for band in self._bands():
            order = self._strongest_first(band)
            for first in self._budget.each(range(0, len(order), _LINKS_PER_LOOK)):
                some = order[first : first + _LINKS_PER_LOOK]
                while len(some := self._with_both_free(some)):
                    link = self._links[some[0]]
                    yield link, self._grown(link)

    def _bands(self) -> Iterator[Ints]:
        """Yield the indexes of the linked pairs whose items are in no family yet, in batches.

        The pairs with the highest surprise scores come first, and each batch's lowest allowed score
        is half that of the batch before. The first families come from the first few batches, so
        most pairs never need sorting.
        """
        surprises = self._links["surprise"]
        ceiling, floor = math.inf, float(surprises.max(initial=0))
        while ceiling:
            floor = floor / 2 if floor > 1 else 0
            pieces = []
            for step in steps_of(len(surprises), self._budget):
                is_inside = (floor <= surprises[step]) & (surprises[step] < ceiling)
                inside = step.start + np.flatnonzero(is_inside).astype(np.int32)
                pieces.append(self._with_both_free(inside))
            yield self._budget.joined(pieces, np.int32)
            ceiling = floor

    def _with_both_free(self, numbers: Ints) -> Ints:
        """Return the indexes in `numbers` of the pairs whose two items are in no family yet."""
        free: Ints = numbers[self._is_free[self._ends[numbers]].all(axis=1)]
        return free

    def _strongest_first(self, numbers: Ints) -> Ints:
        """Sort indexes of item pairs by falling surprise score, falling count, and item codes."""
        keys = self._budget.array(3 * len(numbers), np.int64).reshape(3, -1)
        for step in steps_of(len(numbers), self._budget):
            links = self._links[numbers[step]]
            one, other = self._code_of[links["ends"]].astype(np.int64).T
            keys[0, step] = -in_number_order(links["surprise"])
            keys[1, step] = -links["count"]
            keys[2, step] = np.minimum(one, other) << 32 | np.maximum(one, other)
        return taken(numbers, order_of(list(keys), self._budget), self._budget)

    def _grown(self, link: Any) -> list[int]:
        """Grow a family of items from the pair `link`, and return its members' ranks.

        The members are marked as taken, so that no later family can have them.
        """
        members = sorted(link["ends"].tolist(), key=self._code_of.__getitem__)
        self._is_free[members] = False
        candidates = np.concatenate([self._add_links_of(member) for member in members])
        while len(free := candidates[self._is_free[candidates]]):
            self._budget.check()
            best = self._best_of(free)
            if self._surprises[best] / len(members) < link["surprise"] / _WEAKEST_JOIN:
                break
            members.append(best)
            self._is_free[best] = False
            candidates = np.concatenate([candidates, self._add_links_of(best)])
        self._surprises[candidates] = self._counts[candidates] = 0
        return members

    def _add_links_of(self, member: int) -> Ints:
        """Add the surprise score and count of each pair with `member` to the other item's totals.

        An item's totals measure how strongly it is linked to the family that is being built. Return
        the items that had no link to that family before.
        """
        places = self._places[member]
        links, others = self._links[places // 2], self._ends.reshape(-1)[places ^ 1]
        new: Ints = others[self._counts[others] == 0]
        self._surprises[others] += links["surprise"]
        self._counts[others] += links["count"]
        return new

    def _best_of(self, candidates: Ints) -> int:
        """Return the candidate item whose pairs with a family's members have the most surprise.

        The pairs' surprise scores are summed. Ties go by summed count, and then by byte order.
        """
        for sums in (self._surprises, self._counts):
            candidates = candidates[sums[candidates] == sums[candidates].max()]
        return int(candidates[self._code_of[candidates].argmin()])
