"""This module explains why a call found no rule.

It mines again with looser options, to learn which option is to blame. That extra mining may take
as long as the call has taken so far, or one second if that is longer.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import AssocError, OutOfTime
from pg_assoc.core.miners.algorithms import frequent_itemsets
from pg_assoc.core.rules.question import Question
from pg_assoc.core.rules.top_k import best_rules
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.source import Group, shown

_LEAST_SECONDS = 1
_ITEMS_SAMPLED = 1000
_SEPARATORS = re.compile(r"[,;|\t]|^\d+( )\d+( \d+)*$")


def why_none(largest: tuple[Group, CodedBaskets] | None, question: Question, budget: Budget) -> str:
    """Return a message that explains why a call found no rule.

    `largest` is the group with the most baskets, and the message describes only that group.
    It is None if the input is empty.
    """
    if largest is None:
        return "no rules: the input has no row with both an id and an item"
    group, baskets = largest
    reason, now = "", time.perf_counter()
    deadline = now + max(now - budget.started, _LEAST_SECONDS)
    with (
        suppress(AssocError, OutOfTime),
        budget.step("finding why there is no rule"),
        budget.aside(),
        budget.until(deadline),
    ):
        for reason in _ever_better_reasons(baskets, question, budget):  # noqa: B007
            pass
    where = f"in the largest group, {shown(group, budget)}, " if group else ""
    return f"no rules: {where}{reason or 'none passes the thresholds and options'}"


class LongestBasket(NamedTuple):
    """This pass over the baskets finds the number of items in the longest basket."""

    def over(self, parts: Sequence[Lists], budget: Budget) -> int:
        return max(int(part.lengths.max(initial=0)) for part in parts)

    def combine(self, some: int, others: int, budget: Budget) -> int:
        return max(some, others)


def _ever_better_reasons(
    baskets: CodedBaskets, question: Question, budget: Budget
) -> Iterator[str]:
    """Yield reasons why there is no rule, each more precise than the one before.

    The caller keeps the last reason that arrives before its time runs out.
    """
    lone = f"no basket holds two items{_if_joined(question, budget)}"
    if baskets.run(LongestBasket(), budget) < 2:
        yield lone
        return
    least = count = question.least_count(baskets.total)
    if not _best_pair(baskets, question, least, budget):
        option = "min_count" if least == question.min_count else "support"
        needed = f"{option} asks for {least} of the {baskets.total} baskets"
        yield f"no pair of items is frequent: {needed}"
        best = 0
        while not best and count > 1:
            count = max(min(count // 4, baskets.highest_pair_count), 1)
            best = _best_pair(baskets, question, count, budget)
        support = _rounded_down(best / baskets.total)
        told = f"the best support of any pair is {support}: {needed}, and it is in {best}"
        # There may be no pair at all, because an item and its own ancestor do not count as one.
        yield told if best else lone
        return

    def best_confidence(asked: Question) -> float | None:
        rules = best_rules(baskets, replace(asked, top_k=1, order_by="confidence"), least, budget)
        budget.rules.used = 0
        return float(rules.counts().measure("confidence")[0]) if rules else None

    options = question.filters()
    for option in options:
        if best_confidence(question.without([option])) is not None:
            yield f"{option} removed them all"
            return
    together = f"{' and '.join(options)} removed them all"
    if len(options) > 1 and best_confidence(question.without(options)) is not None:
        yield together
    elif (most := best_confidence(replace(question, confidence=0))) is not None:
        yield f"the best confidence is {_rounded_down(most)}, below {question.confidence:g}"
    else:
        yield together


def _best_pair(baskets: CodedBaskets, question: Question, least: int, budget: Budget) -> int:
    """Return the count of the most common pair of items, or 0 if that count is below `least`."""
    search = Question(question.catalog, None, max_itemset_size=2).for_itemsets(baskets, least)
    pairs = frequent_itemsets("auto", baskets, search, budget)
    return int(pairs.count[search.ranks + 1 :].max(initial=0))


def _if_joined(question: Question, budget: Budget) -> str:
    """Return advice on splitting the items if some look like whole baskets, or else ""."""
    labels = question.catalog.labels
    for code in np.linspace(
        0, len(labels) - 1, min(len(labels), _ITEMS_SAMPLED), dtype=int
    ).tolist():
        if found := _SEPARATORS.search(label := labels[code]):
            advice = budget.how_to_split(found[1] or found[0])
            if label[0] + label[-1] in ("[]", "{}"):
                advice = "store it as an array or a list, and not as text"
            return f'. If "{label[:60]}" is a list of items, {advice}'
    return ""


def _rounded_down(share: float) -> str:
    """Format a share with at most three significant digits, rounded down.

    A user who passes the figure back as a threshold will then find something.
    """
    text = np.format_float_positional(share)
    return text[: len(text) - len(text.lstrip("0.")) + 3].rstrip(".")
