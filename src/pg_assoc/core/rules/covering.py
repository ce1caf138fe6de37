"""This module builds a short, ordered list of rules that predicts a basket's target item.

The method is sequential covering (Clark and Niblett 1989) over mined rules. Each step takes the
rule with the best m-estimate (Cestnik 1990) on the baskets that no earlier rule fits:

    (right + m * the target's share of those baskets) / (fitting + m)

Here `fitting` counts the baskets that hold the rule's left side, and `right` counts those that also
hold its target. m is the number of remaining baskets divided by the number of rules still to come,
so a short list prefers broad rules. As in CBA (Liu, Hsu and Ma 1998), the list is then cut where it
gets the most baskets right.

That method spends a short list on the common target, although a few rules for a rare target may be
all that is needed. So a second list ranks rules by their gain, which is how far the estimate is
above the target's share. The better of the two lists wins.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets._baskets import add_counts
from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.itemsets.counting import CountItemsets
from pg_assoc.core.rules.generation import RuleNodes, RuleSpace
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Lists, Mask, selected, starts_of, steps_of
from pg_assoc.core.runtime.budget import Budget

# This allows for NumPy's temporary arrays, which have an entry for each rule.
_WORKING_BYTES_PER_RULE = 80


class RuleList(NamedTuple):
    """A rule list holds rules in the order in which they are tried, and a default prediction.

    `default` is the code of the target for a basket that no rule fits. `baskets_right` is the
    number of baskets whose target the list predicts correctly.
    """

    rules: RuleNodes
    default: int
    baskets_right: int


def rule_list(
    baskets: CodedBaskets, question: Question, is_target: Mask, max_length: int, budget: Budget
) -> RuleList:
    """Mine rules that predict the target items, and return a short, ordered list of the best.

    `is_target` has an entry for each item code. `max_length` counts the default as one rule. There
    must be at least one basket, and each basket must hold exactly one target.
    """
    targets = np.flatnonzero(is_target).astype(np.int32)
    _require_one_target(baskets, baskets.numbers_of(targets), budget)
    named = {**question.named, "lhs_items": ~is_target, "rhs_items": is_target}
    candidates = replace(question, named=named, max_rhs_size=1)
    space = RuleSpace(baskets, candidates, question.least_count(baskets.total), budget)
    rules = space.all_rules()

    def covering(is_by_gain: bool) -> RuleList:
        rest = _Uncovered(baskets, space, rules, targets, budget)
        chosen: list[int] = []
        right = 0
        best = RuleList(rules, default=-1, baskets_right=-1)
        while True:
            in_all = right + int(rest.of_target.max())
            if in_all > best.baskets_right:
                default = int(targets[rest.of_target.argmax()])
                best = RuleList(replace(rules, nodes=rules.nodes[chosen]), default, in_all)
            to_come = max_length - 1 - len(chosen)
            rule = rest.best_rule(to_come, question.confidence, is_by_gain) if to_come else None
            if rule is None:
                return best
            chosen.append(rule)
            right += rest.cover(rule)

    working_bytes = baskets.total + _WORKING_BYTES_PER_RULE * len(rules)
    with budget.holding(working_bytes), budget.step("choosing rules"):
        lists = [covering(is_by_gain=False), covering(is_by_gain=True)]
        best = min(lists, key=lambda each: (-each.baskets_right, len(each.rules)))
    # The mined rules count against max_rules already, but the default may be one more than those.
    budget.rules.spend(max(len(best.rules) + 1 - len(rules), 0))
    return best


class _Uncovered:
    """This class tracks the baskets that no chosen rule fits, while a rule list is built.

    It keeps the count of each itemset and each target among those baskets.
    """

    def __init__(
        self,
        baskets: CodedBaskets,
        space: RuleSpace,
        rules: RuleNodes,
        targets: Ints,
        budget: Budget,
    ) -> None:
        self._baskets = baskets
        self._search = space.search
        self._rules = rules
        self._budget = budget
        self._targets = baskets.numbers_of(targets)
        self._is_left = [np.ones(size, np.bool_) for size in baskets.part_sizes]
        self._counts = budget.array(len(rules.itemsets), np.int32)
        self._counts[:] = rules.itemsets.count
        self.of_target = np.append(baskets.counts, 0)[self._targets]
        self._target_of = np.empty(len(rules), np.int32)
        for step in steps_of(len(rules), budget):
            codes = rules.code_of[rules.nodes[step, 2] - 1]
            self._target_of[step] = np.searchsorted(targets, codes)
        self._live = np.arange(len(rules), dtype=np.int32)

    def best_rule(self, to_come: int, confidence: float, is_by_gain: bool) -> int | None:
        """Return the index of the best rule on the uncovered baskets, or None if no rule qualifies.

        A rule qualifies if its confidence on those baskets still reaches `confidence`, and is above
        its target's share of them.
        """
        is_live = np.empty(len(self._live), np.bool_)
        leaders: list[int] = []
        for step in steps_of(len(self._live), self._budget):
            some = self._live[step]
            is_live[step] = self._counts[self._rules.nodes[some, 0]] > 0
            leader = self._best_of(some[is_live[step]], to_come, confidence, is_by_gain)
            if leader is not None:
                leaders.append(leader)
        self._live = selected(self._live, is_live, self._budget)
        if len(leaders) == 1:
            return leaders[0]
        return self._best_of(np.array(leaders, np.int32), to_come, confidence, is_by_gain)

    def _best_of(self, live: Ints, to_come: int, confidence: float, is_by_gain: bool) -> int | None:
        """Return the rule in `live` that best predicts its target in the baskets not yet covered.

        Rules rank by their m-estimate of confidence, or with `is_by_gain` by how far that is above
        the target's share. Return None if no rule both reaches `confidence` and beats that share.
        """
        nodes = self._rules.nodes
        total = int(self.of_target.sum())
        right = self._counts[nodes[live, 0]].astype(np.int64)
        fitting = self._counts[nodes[live, 1]].astype(np.int64)
        of_target = self.of_target[self._target_of[live]]
        excess = right * total - fitting * of_target
        is_useful = (excess > 0) & (right / fitting >= confidence)
        # Each estimate is one division of whole numbers, so that equal estimates tie exactly.
        above = excess if is_by_gain else right * to_come + of_target
        estimates = above / (fitting * to_come + total)
        if not is_useful.any():
            return None
        tied = is_useful & (estimates == estimates[is_useful].max())
        return self._first_of(live[tied & (right == right[tied].max())])

    def cover(self, rule: int) -> int:
        """Remove the baskets that a rule fits, and return how many of them the rule gets right."""
        baskets = self._baskets
        search = self._search
        rules = self._rules
        budget = self._budget
        right = int(self._counts[rules.nodes[rule, 0]])
        pre = baskets.numbers_of(rules.sides(rules.nodes[rule, 1:2], budget).items)
        wanted = np.zeros(len(rules.itemsets), np.bool_)
        for step in steps_of(len(self._live), budget):
            wanted[rules.nodes[self._live[step], :2]] = True
        counting = CountItemsets(rules.itemsets, wanted, search)
        for number, is_left in enumerate(self._is_left):
            fits, counts, entries = baskets.run_on_part(
                number, _Cover(is_left, pre, counting), budget
            )
            is_left &= ~fits
            of_item = np.zeros(len(baskets.counts) + 1, np.int64)
            add_counts(entries, of_item, budget)
            counts[1 : search.ranks + 1] = of_item[baskets.numbers_of(search.code_of)]
            self._counts -= counts
            self.of_target -= of_item[self._targets]
        return right

    def _first_of(self, tied: Ints) -> int:
        """Return the rule in `tied` with the shortest left side.

        Any further tie goes to the rule whose items' labels come first in byte order.
        """
        sides = self._rules.sides(self._rules.nodes[tied, 1], self._budget)
        shortest = np.flatnonzero(sides.lengths == sides.lengths.min()).astype(np.int32)
        items = sides.take(shortest).items.reshape(len(shortest), -1)
        tied = tied[shortest]
        return int(tied[np.lexsort([self._target_of[tied], *items.T[::-1]])[0]])


class _Cover(NamedTuple):
    """This task finds the baskets that hold a rule's left side, `pre`, and fit no earlier rule.

    It reads one part of the baskets. It returns a mask of the baskets found, each itemset's count
    among them, and all their items.
    """

    is_left: Mask
    pre: Ints
    counting: CountItemsets

    def on(self, part: Lists, budget: Budget) -> tuple[Mask, Ints, Ints]:
        fits = self.is_left & (_held(part, self.pre, budget) == len(self.pre))
        covered = Lists.joined(
            [
                some.take(np.flatnonzero(fits[at]).astype(np.int32))
                for at, some in part.blocks(budget)
            ]
        )
        return fits, self.counting.on(covered, budget), covered.items


class _CountTargets(NamedTuple):
    """This task counts the baskets that hold none of the `targets`, and those that hold several.

    It reads one part of the baskets.
    """

    targets: Ints

    def on(self, part: Lists, budget: Budget) -> tuple[int, int]:
        held = _held(part, self.targets, budget)
        return int(np.count_nonzero(held == 0)), int(np.count_nonzero(held > 1))


def _require_one_target(baskets: CodedBaskets, targets: Ints, budget: Budget) -> None:
    parts = range(baskets.part_count)
    found = [baskets.run_on_part(number, _CountTargets(targets), budget) for number in parts]
    none, several = map(sum, zip(*found, strict=True))
    if none or several:
        raise BadArgument(
            f"each basket must hold exactly one of the targets, but of {baskets.total} baskets"
            f" {none} hold none and {several} hold several",
            "Name every outcome in targets, and read only the baskets whose outcome is known.",
        )


def _held(baskets: Lists, items: Ints, budget: Budget) -> Ints:
    """Return, for each basket, how many of `items` the basket holds."""
    held = np.empty(len(baskets), np.int32)
    for places, some in baskets.blocks(budget):
        reached = starts_of(np.isin(some.entries, items, kind="table"))
        held[places] = np.diff(reached[some.starts - some.starts[0]])
    return held
