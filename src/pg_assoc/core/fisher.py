"""Fisher's exact test for many rules at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.budget import Budget
from pg_assoc.core.kernels.fisher import fill_log10_p_values

Counts = NDArray[np.integer[Any]]
_RULES_PER_BATCH = 2**16


def log10_p_values(
    count: Counts, pre_count: Counts, post_count: Counts, baskets: Counts | int, budget: Budget
) -> NDArray[np.float64]:
    """For each rule, log10 of the chance of so high a count if its sides were independent.

    It is 0 for a rule that no basket holds, also where a side or `baskets` is 0.
    """
    columns = [np.broadcast_to(c, len(count)) for c in (count, pre_count, post_count, baskets)]
    logs = budget.array(len(count), np.float64)
    for first in range(0, len(logs), _RULES_PER_BATCH):
        batch = slice(first, first + _RULES_PER_BATCH)
        both, pre, post, total = (column[batch].astype(np.int64) for column in columns)
        fill_log10_p_values(both, pre, post, total, logs[batch], budget)
    return logs
