"""This module finds the k best rules by a chosen measure.

A rule needs a high count to have a high leverage or support. So for those measures, the search
starts at a high minimum count and lowers it in rounds. Meanwhile the k-th best rule so far raises
the count that a better rule would need. The search ends where the two counts meet. A round that
turns out too large is tried again with a shorter step.
"""

import math
from bisect import bisect_left

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.rules._measures import excess
from pg_assoc.core.rules._sinks import Best
from pg_assoc.core.rules.generation import RuleNodes, RuleSpace
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime.budget import Budget

# Each round multiplies the minimum count by a step, so a step closer to 1 is shorter.
_FIRST_STEP = 0.98
_SHORTEST_STEP = 0.995
_LONGEST_STEP = 0.5
# If the caller gives no support or minimum count, the number of rules tried is limited to this
# multiple of max_rules, or of a million if that is more.
_EFFORT = 100


def best_rules(baskets: CodedBaskets, question: Question, least: int, budget: Budget) -> RuleNodes:
    """Return the question's `top_k` best rules by its measure `order_by`, best first.

    `least` is the minimum count that the caller asks for, or 1 if there is none.
    """
    if question.order_by in ("leverage", "support"):
        rules = _in_rounds(baskets, question, least, budget)
    else:
        rules = _best_at(RuleSpace(baskets, question, least, budget), question, budget)
    budget.rules.spend(len(rules))
    return rules


def _in_rounds(baskets: CodedBaskets, question: Question, least: int, budget: Budget) -> RuleNodes:
    """Return the best rules by leverage or support, lowering the minimum count in rounds."""
    effort = None
    if not (question.support or question.min_count):
        limit = _EFFORT * max(budget.rules.limit, 10**6)
        message = f"the search for the best rules weighed {limit} rules and did not end"
        effort = Quota(limit, lambda: budget.refusal(message, "max_rules"))
    reached = max(baskets.highest_pair_count, least)
    rules = _best_at(RuleSpace(baskets, question, reached, budget), question, budget, effort)
    rows = int(baskets.counts.sum())
    step = _FIRST_STEP
    while reached > (needed := max(least, _count_to_enter(rules, question))):
        target = max(min(int(reached * step), reached - 1), needed)
        can_shorten = step < _SHORTEST_STEP and target < reached - 1
        expected = 2**24 + 64 * rows + 1024 * len(rules.itemsets)
        allowance = min(expected, budget.free_memory) if can_shorten else budget.free_memory
        is_last_try = allowance == budget.free_memory and target == needed > least
        try:
            with budget.allowing(allowance):
                space = RuleSpace(baskets, question, target, budget)
        except LimitExceeded:
            if not can_shorten or is_last_try:
                raise
            step = math.sqrt(max(step, target / reached))
            continue
        growth = len(space.itemsets) / len(rules.itemsets)
        if growth < 2:
            step = max(step * step, _LONGEST_STEP)
        rules = _best_at(space, question, budget, effort, rules)
        reached = target
        del space
    return rules


def _best_at(
    space: RuleSpace,
    question: Question,
    budget: Budget,
    effort: Quota | None = None,
    earlier: RuleNodes | None = None,
) -> RuleNodes:
    """Return the `top_k` best rules that the itemsets of `space` give.

    `earlier` holds the best rules of an earlier round. If there are k of them, any rule that is
    worse than the last is skipped.
    """
    assert question.top_k
    k = question.top_k
    code_of = space.search.code_of

    def make_sink() -> Best:
        sink = Best(space.itemsets.trie, code_of, k, question.order_by, budget)
        if earlier and len(earlier) == k:
            sink.raise_floor(*_last_counts(earlier))
        return sink

    (best, *others), _ = space.split(make_sink, effort)
    for other in others:
        best.add(other.finish().reshape(-1, 3))
    return space.rules(best.finish())


def _count_to_enter(rules: RuleNodes, question: Question) -> int:
    """Return the fewest baskets that a rule needs to tie the last of the k best rules so far."""
    if len(rules) != question.top_k:
        return 1
    count, pre_count, post_count = _last_counts(rules)
    if question.order_by == "support":
        return count
    # Each side of a rule with count c is in at least c of the N baskets. So the rule's leverage,
    # scaled by N squared, is at most c * (N - c).
    total = rules.baskets
    leverage = excess(count, pre_count, post_count, total)
    return bisect_left(range(total // 2 + 1), leverage, key=lambda c: c * (total - c))


def _last_counts(rules: RuleNodes) -> list[int]:
    """Return the counts of the last rule's whole itemset, left side and right side."""
    return [int(count) for count in rules.itemsets.count[rules.nodes[-1]]]
