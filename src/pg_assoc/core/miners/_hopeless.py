"""This kernel scans baskets for the greedy search for a long frequent itemset."""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.runtime._memory import Meter
from cython.cimports.pg_assoc.core.runtime.pacing import paced


def narrow(
    baskets: Any,
    rank_of: cy.const[cy.int][::1],
    chosen: cy.int[::1],
    rank: cy.int,
    counts: cy.int[::1],
    meter: Meter,
) -> int:
    """Move the `chosen` baskets that hold `rank` to the front, and return how many there are.

    The items of those baskets are added to `counts`, where rank r is at position r + 1.
    """
    starts: cy.const[cy.int][::1] = baskets.starts
    items: cy.const[cy.int][::1] = baskets.items
    kept: cy.longlong = 0
    steps: cy.longlong = 0
    with cy.nogil:
        for index in range(chosen.shape[0]):
            basket = chosen[index]
            steps = paced(meter, steps + starts[basket + 1] - starts[basket] + 1)
            place = starts[basket]
            while place < starts[basket + 1] and rank_of[items[place]] != rank:
                place += 1
            if place < starts[basket + 1]:
                chosen[kept] = basket
                kept += 1
                for place in range(starts[basket], starts[basket + 1]):
                    counts[rank_of[items[place]] + 1] += 1
    return kept
