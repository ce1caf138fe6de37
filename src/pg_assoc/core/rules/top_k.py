"""The k best rules.

Leverage and support both bound a rule's count from below. So the search starts high and lowers
its minimum count in rounds, while the k-th best rule so far raises the count that it must reach.
It ends where the two meet. A round that turns out too large is tried again with a shorter step.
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

_FIRST_STEP, _SHORTEST_STEP, _LONGEST_STEP = 0.98, 0.995, 0.5
# With no support to go by, the search weighs at most this many times max_rules.
_EFFORT = 100


def best_rules(baskets: CodedBaskets, question: Question, least: int, budget: Budget) -> RuleNodes:
    """`least` is the count that the caller asks for, or 1."""
    if question.order_by in ("leverage", "support"):
        rules = _in_rounds(baskets, question, least, budget)
    else:
        rules = _best_at(RuleSpace(baskets, question, least, budget), question, budget)
    budget.rules.spend(len(rules))
    return rules


def _in_rounds(baskets: CodedBaskets, question: Question, least: int, budget: Budget) -> RuleNodes:
    effort = None
    if not (question.support or question.min_count):
        limit = _EFFORT * max(budget.rules.limit, 10**6)
        message = f"the search for the best rules weighed {limit} rules and did not end"
        effort = Quota(limit, lambda: budget.refusal(message, "max_rules"))
    reached = max(baskets.highest_pair_count, least)
    rules = _best_at(RuleSpace(baskets, question, reached, budget), question, budget, effort)
    rows, step = int(baskets.counts.sum()), _FIRST_STEP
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
        step = max(step * step, _LONGEST_STEP) if growth < 2 else step
        rules, reached = _best_at(space, question, budget, effort, rules), target
        del space
    return rules


def _best_at(
    space: RuleSpace,
    question: Question,
    budget: Budget,
    effort: Quota | None = None,
    earlier: RuleNodes | None = None,
) -> RuleNodes:
    assert question.top_k
    k, code_of = question.top_k, space.search.code_of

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
    """The least count with which a rule could still tie the last of the k best."""
    if len(rules) != question.top_k:
        return 1
    count, pre_count, post_count = _last_counts(rules)
    if question.order_by == "support":
        return count
    # Each side is in at least c baskets, so leverage is at most c * (N - c).
    total = rules.baskets
    leverage = excess(count, pre_count, post_count, total)
    return bisect_left(range(total // 2 + 1), leverage, key=lambda c: c * (total - c))


def _last_counts(rules: RuleNodes) -> list[int]:
    return [int(count) for count in rules.itemsets.count[rules.nodes[-1]]]
