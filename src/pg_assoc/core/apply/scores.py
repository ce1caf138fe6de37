"""This module recommends by scores: each rule that fits a basket counts for the items it offers.

The rules are indexed once. Items and customers that are equal share a *slot*, and a rule's customer
is one more slot on its left side. Neighbouring rules with the same left side form a *run*, which
has an *entry* for each item that they offer. Each run is filed under the rarest slot on its left,
so a basket looks only at the runs that are filed under what it holds.

>>> from pg_assoc.core.runtime.arrays import Strings
>>> budget, numbers = Budget(), lambda *each: np.array(each, np.int32)
>>> items = Strings.of(["bun", "jam", "tea"])
>>> sides = RuleSides.of(numbers(0, 1, 2, 3), items, numbers(0, 0, 1), numbers(1, 2, 2), budget)
>>> rules = RankedRules(  # bun -> jam weighs 0.5, and bun -> tea and jam -> tea 0.3 each.
...     sides, order=numbers(0, 1, 2), groups=numbers(0, 0, 0), customers=numbers(-1, -1, -1),
...     weights=np.array([0.5, 0.3, 0.3]), tiebreaks=np.zeros(3), id_places=numbers(0, 1, 2),
...     is_summed=True)
>>> scoring = ScoringRecommender(rules, numbers(0, 1, 2), numbers(0, 1, 2, 3), 5, numbers(), budget)
>>> [offers.label.tolist() for offers in scoring.offers(Lists.of([[0]]), rules.order)]
[[1, 2]]
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from pg_assoc.core.apply import _rule_index
from pg_assoc.core.apply._scores import Scorer
from pg_assoc.core.apply.offers import Offers
from pg_assoc.core.apply.sides import RuleSides
from pg_assoc.core.runtime.arrays import Floats, Ints, Lists, Longs, taken
from pg_assoc.core.runtime.budget import Budget

# A round's offers are all in memory at once.
_OFFERS_PER_ROUND = 2**18

Value = TypeVar("Value")


class RankedRules(NamedTuple):
    """This record holds some rules, with the weights and tiebreaks that rank the items they offer.

    The arrays have an entry for each rule. If `is_summed` is true, an item's score is the sum of
    its rules' `weights`, added in `order`. Otherwise the score is the largest of those weights. Of
    two rules with equal weights, the one with the larger tiebreak leads, and then the one with the
    lower of `id_places`. `order` keeps each of the `groups` together. `customers` numbers each
    rule's customer, or is -1.
    """

    sides: RuleSides
    order: Ints
    groups: Ints
    customers: Ints
    weights: Floats
    tiebreaks: Floats
    id_places: Ints
    is_summed: bool


class RuleIndex(NamedTuple):
    """This index finds the rules whose left side a basket may hold.

    Each item or customer has a number, called its slot. The last slot is shared by all those that
    no rule names. A run is a stretch of rules with the same left side, and its entries are the
    items that they offer. `runs_by_key` lists each run under the rarest slot on its left, and ends
    with a list of the runs whose left side is empty.
    """

    rules: RankedRules
    slots: int
    run_of_rule: Ints
    left_sides: Lists
    runs_by_key: Lists
    entries: Lists
    entry_rules: Ints
    entry_weights: Floats

    @classmethod
    def of(cls, rules: RankedRules, slot_of_label: Ints, budget: Budget) -> "RuleIndex":
        """Build the index that finds the rules whose left side a basket may hold.

        `slot_of_label` gives the index's number for each of the rules' items, and then for each of
        their customers.
        """
        slots = len(slot_of_label) + 1
        run_of_rule, left_starts, left_slots, entry_starts, entry_slots, entry_rules = (
            _rule_index.runs_of(rules, slot_of_label, budget)
        )
        left_sides = Lists(left_starts, left_slots)
        keys = _rule_index.rarest_slots(left_sides, slots, budget)
        return cls(
            rules=rules,
            slots=slots,
            run_of_rule=run_of_rule,
            left_sides=left_sides,
            runs_by_key=Lists.by_key(keys, slots + 1, budget),
            entries=Lists(entry_starts, entry_slots),
            entry_rules=entry_rules,
            entry_weights=taken(rules.weights, entry_rules, budget),
        )

    def runs_of(self, rules: Ints) -> tuple[int, int]:
        """Return the start and the end of the range of runs that holds one group's rules.

        A run is a stretch of rules with the same left side. `rules` must be in the index's order.
        """
        if not len(rules):
            return 0, 0
        return int(self.run_of_rule[rules[0]]), int(self.run_of_rule[rules[-1]]) + 1


class ScoringRecommender:
    """This recommender offers each basket the `k` items with the best scores, but none `excluded`.

    It has the methods of `Recommender`. `slot_of_label` and `slot_of_code` map the rules' labels
    and the baskets' codes to one set of numbers, in which equal items have the same number.
    """

    def __init__(
        self,
        rules: RankedRules,
        slot_of_label: Ints,
        slot_of_code: Ints,
        k: int,
        excluded: Ints,
        budget: Budget,
    ) -> None:
        self._index = RuleIndex.of(rules, slot_of_label, budget)
        self._slot_of_code = slot_of_code
        self._k, self._excluded = k, excluded
        self._budget = budget
        self._scorers = list[Scorer]()

    def offers(self, baskets: Lists, rules: Ints) -> Iterator[Offers]:
        """Yield the offers of one group's rules in batches, by basket and then best first."""
        runs = self._index.runs_of(rules)

        def of_some(scorer: Scorer, first: int, end: int) -> Ints:
            found: Ints = scorer.offers(baskets.slice(first, end), *runs, self._k, self._excluded)
            found[:, 0] += first
            return found

        most_offers = min(self._k, self._index.slots)
        for found in self._by_round(baskets, max(_OFFERS_PER_ROUND // most_offers, 1), of_some):
            yield Offers(*np.ascontiguousarray(np.concatenate(found).T))

    def trials(self, baskets: Lists, ancestors: Lists, rules: Ints) -> Longs:
        """Backtest the rules by hiding each item of each basket in turn, and return two counts.

        The first is how often the hidden item was offered. The second is how often any item was.
        """
        runs = self._index.runs_of(rules)

        def of_some(scorer: Scorer, first: int, end: int) -> Longs:
            return np.array(scorer.trials(baskets.slice(first, end), ancestors, *runs, self._k))

        rounds = self._by_round(baskets, max(len(baskets), 1), of_some)
        return sum((counts for found in rounds for counts in found), np.zeros(2, np.int64))

    def _by_round(
        self, baskets: Lists, size: int, work: Callable[[Scorer, int, int], Value]
    ) -> Iterator[list[Value]]:
        """Run `work` on the baskets in rounds of `size`, and yield each round's list of results.

        The baskets of a round are shared out among the threads.
        """
        threads = self._budget.threads_for(len(baskets.entries))
        while len(self._scorers) < threads:
            self._scorers.append(Scorer(self._index, self._slot_of_code, self._budget))
        workers = [partial(work, scorer) for scorer in self._scorers[:threads]]
        for first in range(0, len(baskets), size):
            yield self._budget.share(workers, range(first, min(first + size, len(baskets))))
