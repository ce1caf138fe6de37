"""Counts itemsets and rules at falling supports."""

from collections.abc import Iterator
from itertools import count

from pg_assoc.core.baskets import Baskets, min_count
from pg_assoc.core.budget import Budget
from pg_assoc.core.question import Question
from pg_assoc.core.rules import RuleSpace

# Dense data goes from few rules to far too many within a few points of support.
_HIGH_PERCENTS = (100, 99, 98, *range(95, 20, -5))
_TENTHS_OF_A_DECADE = (20, 15, 10, 7, 5, 3)


def falling_supports(baskets: Baskets) -> Iterator[tuple[float, int]]:
    """Round supports and their distinct counts, from where two items are frequent down to 1."""
    above = baskets.highest_pair_count + 1
    for support in _round_supports():
        least = min_count(support, baskets.total)
        if least < above or least == 1:
            yield support, least
            above = least
        if least == 1:
            return


def counts_at(baskets: Baskets, question: Question, least: int, budget: Budget) -> tuple[int, int]:
    """Itemsets and rules. More rules than the budget's limit are refused, as in mining."""
    space = RuleSpace(baskets, question, least, budget)
    budget.rules.used = 0
    return len(space.itemsets) - 1, space.count_rules(budget.rules)


def _round_supports() -> Iterator[float]:
    yield from (percent / 100 for percent in _HIGH_PERCENTS)
    for places in count(2):
        yield from (digits / 10**places for digits in _TENTHS_OF_A_DECADE)
