"""Whether rules hold by more than chance: Fisher's exact test, and Holm's adjustment."""

import numpy as np

from pg_assoc.core.apply._significance import fill_log10_p_values
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Floats, order_of
from pg_assoc.core.runtime.budget import Budget

_RULES_PER_BATCH, _RUN = 2**16, 2**20


def log10_p_values(counts: Counts, budget: Budget) -> Floats:
    """For each rule, log10 of the chance of so high a count if its sides were independent.

    It is 0 for a rule that no basket holds, also where a side or the total is 0.
    """
    logs = budget.array(len(counts.both), np.float64)
    for first in range(0, len(logs), _RULES_PER_BATCH):
        batch = slice(first, first + _RULES_PER_BATCH)
        both, pre, post, total = (column[batch].astype(np.int64) for column in counts)
        fill_log10_p_values(both, pre, post, total, logs[batch], budget)
    return logs


def holm(p_values: Floats, budget: Budget) -> Floats:
    """Holm 1979: the i-th least of m p-values times m - i, and never less than the one before."""
    # Floats that are not negative sort as their bits do.
    order = order_of([p_values.view(np.int64)], budget)
    adjusted, floor = budget.array(len(order), np.float64), 0.0
    for first in budget.each(range(0, len(order), _RUN)):
        run = order[first : first + _RUN]
        scaled = p_values[run] * (len(order) - first - np.arange(len(run)))
        adjusted[run] = np.maximum.accumulate(scaled.clip(floor, 1))
        floor = adjusted[run[-1]]
    return adjusted
