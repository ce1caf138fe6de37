"""Whether counts are more than chance: Fisher's test, its kin for strata, and Holm's adjustment."""

import numpy as np

from pg_assoc.core.apply._significance import add_stratum, fill_log10_p_values, to_normal_tails
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Floats, Ints, order_of
from pg_assoc.core.runtime.budget import Budget

_RULES_PER_BATCH, _RUN = 2**16, 2**20


def log10_p_values(counts: Counts, budget: Budget, alternative: str = "greater") -> Floats:
    """For each rule, log10 of the chance of so high a count if its sides were independent.

    With "less" it is of so low a count, and with "two-sided" of one so unlikely. It is 0 where a
    side or the total is 0.
    """
    logs = budget.array(len(counts.both), np.float64)

    def fill(first: int, end: int) -> None:
        for start in range(first, end, _RULES_PER_BATCH):
            batch = slice(start, min(start + _RULES_PER_BATCH, end))
            both, pre, post, total = (column[batch].astype(np.int64) for column in counts)
            fill_log10_p_values(both, pre, post, total, alternative, logs[batch], budget)

    budget.share([fill] * budget.threads_for(len(logs)), range(len(logs)))
    return logs


class Strata:
    """Each rule's sums over the strata, for the test of Cochran, Mantel and Haenszel (1959)."""

    def __init__(self, rules: int, budget: Budget) -> None:
        self._sums = budget.array(3 * rules, np.float64, zeroed=True).reshape(rules, 3)
        self._both, self._expected, self._variance = self._sums.T

    def add(self, rules: Ints, counts: Counts) -> None:
        """The counts of these rules in one stratum."""
        add_stratum(rules, counts, self._sums)

    def lifts(self, rules: Ints) -> Floats:
        with np.errstate(invalid="ignore"):
            lifts: Floats = self._both[rules] / self._expected[rules]
        return lifts

    def p_values(self, rules: slice) -> Floats:
        """One-sided, with no continuity correction. It is 1 where the count could not differ."""
        excess, spread = self._both[rules] - self._expected[rules], np.sqrt(self._variance[rules])
        scores: Floats = np.divide(
            excess, spread, out=np.full(len(excess), -np.inf), where=spread > 0
        )
        to_normal_tails(scores)
        return scores


def holm(p_values: Floats, budget: Budget, tests: int | None = None) -> Floats:
    """Holm 1979: the i-th least of m p-values times m - i, and never less than the one before.

    Of so many `tests`, any with a p-value of 1/2 or more may be left out, since from there on every
    adjusted one is 1. A lower tail is that large if its count reaches the mean.
    """
    tests = len(p_values) if tests is None else tests
    # Floats that are not negative sort as their bits do.
    order = order_of([p_values.view(np.int64)], budget)
    adjusted, floor = budget.array(len(order), np.float64), 0.0
    for first in budget.each(range(0, len(order), _RUN)):
        run = order[first : first + _RUN]
        scaled = p_values[run] * (tests - first - np.arange(len(run)))
        adjusted[run] = np.maximum.accumulate(scaled.clip(floor, 1))
        floor = adjusted[run[-1]]
    return adjusted
