"""This module tests whether the counts of rules can be explained by chance.

It has Fisher's exact test, Woolf's test of two odds ratios, the Cochran-Mantel-Haenszel test for
strata, and Holm's adjustment.
"""

import numpy as np

from pg_assoc.core.apply._significance import add_stratum, fill_log10_p_values, to_normal_tails
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Floats, Ints, order_of
from pg_assoc.core.runtime.budget import Budget

_RULES_PER_BATCH = 2**16
_RUN = 2**20


def log10_p_values(counts: Counts, budget: Budget, alternative: str = "greater") -> Floats:
    """Return log10 of each rule's p-value by Fisher's exact test.

    The p-value is the probability of a count at least as high as the rule's, if its sides were
    independent. The alternative "less" asks for a count at least as low, and "two-sided" for a
    count at least as unlikely. The result is 0 where a side's count or the total is 0.
    """
    logs = budget.array(len(counts.both), np.float64)

    def fill(first: int, end: int) -> None:
        for start in range(first, end, _RULES_PER_BATCH):
            batch = slice(start, min(start + _RULES_PER_BATCH, end))
            both, pre, post, total = (column[batch].astype(np.int64) for column in counts)
            fill_log10_p_values(both, pre, post, total, alternative, logs[batch], budget)

    budget.share([fill] * budget.threads_for(len(logs)), range(len(logs)))
    return logs


def woolf_p_values(some: Counts, others: Counts) -> Floats:
    """Return each rule's two-sided p-value that its odds ratio is the same in two sets of baskets.

    This is the test of Woolf (1955), with 0.5 added to each cell.
    """
    log_odds, variance = _log_odds_ratios(some)
    other_log_odds, other_variance = _log_odds_ratios(others)
    scores: Floats = np.abs(log_odds - other_log_odds) / np.sqrt(variance + other_variance)
    to_normal_tails(scores)
    return 2 * scores


def _log_odds_ratios(counts: Counts) -> tuple[Floats, Floats]:
    """Return each rule's log odds ratio, and the variance of that estimate."""
    both, pre, post, total = (column.astype(np.float64) for column in counts)
    a, b, c, d = (cell + 0.5 for cell in (both, pre - both, post - both, total - pre - post + both))
    return np.log(a * d / (b * c)), 1 / a + 1 / b + 1 / c + 1 / d


class Strata:
    """This class sums rules' counts over strata, for the Cochran-Mantel-Haenszel test (1959)."""

    def __init__(self, rules: int, budget: Budget) -> None:
        self._sums = budget.array(3 * rules, np.float64, zeroed=True).reshape(rules, 3)
        self._both, self._expected, self._variance = self._sums.T

    def add(self, rules: Ints, counts: Counts) -> None:
        """Add the counts that these rules have in one stratum."""
        add_stratum(rules, counts, self._sums)

    def lifts(self, rules: Ints) -> Floats:
        """Return each rule's total count divided by the total expected by chance within strata."""
        with np.errstate(invalid="ignore"):
            lifts: Floats = self._both[rules] / self._expected[rules]
        return lifts

    def p_values(self, rules: slice) -> Floats:
        """Return the rules' one-sided p-values, computed with no continuity correction.

        A p-value is 1 where the margins of the strata allow no other count.
        """
        excess, spread = self._both[rules] - self._expected[rules], np.sqrt(self._variance[rules])
        scores: Floats = np.divide(
            excess, spread, out=np.full(len(excess), -np.inf), where=spread > 0
        )
        to_normal_tails(scores)
        return scores


def holm(p_values: Floats, budget: Budget, tests: int | None = None) -> Floats:
    """Return the p-values adjusted for multiple testing by Holm's method (1979).

    Counting from 0, the i-th smallest of m p-values is multiplied by m - i. No adjusted value is
    less than the one before it, or more than 1.

    `tests` is m, and defaults to the number of p-values. The caller may leave out any p-value of
    1/2 or more, since every adjusted value from there on is 1. The p-value of a lower tail is that
    large if its count reaches the mean.
    """
    tests = len(p_values) if tests is None else tests
    # Non-negative floats sort in the same order as their bits do when read as integers.
    order = order_of([p_values.view(np.int64)], budget)
    adjusted = budget.array(len(order), np.float64)
    floor = 0.0
    for first in budget.each(range(0, len(order), _RUN)):
        run = order[first : first + _RUN]
        scaled = p_values[run] * (tests - first - np.arange(len(run)))
        adjusted[run] = np.maximum.accumulate(scaled.clip(floor, 1))
        floor = adjusted[run[-1]]
    return adjusted
