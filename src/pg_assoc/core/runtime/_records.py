"""This kernel stores the results of one thread's depth-first search, and counts its work.

Each result is a record, which is a list of 32-bit words. Work is counted in steps, and a step is
about one entry read. The same search can also run as a probe. A probe follows one random branch at
each node, and estimates the records and steps of the whole search.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import extend

# The depth is limited, because a search recurses once for each item on its host's own stack.
MOST_ITEMS = 1000
DEEPEST = cy.declare(cy.int, MOST_ITEMS)
# A node counts as this many steps beside its scans, so that one limit bounds both kinds of work.
STEPS_PER_NODE = 10_000
NODE_STEPS = cy.declare(cy.int, STEPS_PER_NODE)
MULTIPLIER = cy.declare(cy.ulonglong, 6364136223846793005)
STEPS_PER_POLL = cy.declare(cy.int, 1 << 17)


class Records:
    """A store for the results that one thread's search finds, which also enforces its limits.

    Each result is a record, which is a list of integers. `kept` limits the number of records, and
    `effort` limits the steps of work. `too_long` makes the error for a result with too many items.
    """

    def __init__(self, kept: Quota, effort: Quota, too_long: Any, meter: Meter) -> None:
        self.meter, self.kept, self.effort, self.too_long = meter, kept, effort, too_long
        self.words, self.lengths = Buffer(meter), Buffer(meter)

    def __len__(self) -> int:
        return self.lengths.size // 4

    def add(self, length: cy.int) -> cy.p_int:
        """Add a search result of `length` 32-bit integers, and return a pointer for filling it in.

        The pointer is valid only until the next result is added.
        """
        self.kept.spend(1)
        self.likely_records += self.weight
        cy.cast(cy.p_int, extend(self.lengths, 4))[0] = length
        return cy.cast(cy.p_int, extend(self.words, 4 * length))

    def worked(self, steps: cy.longlong) -> cy.int:
        """Count steps of a search's work.

        Once enough have built up, charge them to the limit on work and check for a cancel.
        """
        self.unspent += steps
        self.likely_steps += self.weight * steps
        return self.spend() if self.unspent > STEPS_PER_POLL else 0

    def spend(self) -> cy.int:
        """Charge a search's latest steps of work to its `effort` quota, and check for a cancel."""
        self.effort.spend(self.unspent)
        self.unspent = 0
        return self.meter.tick()

    def visited(self, items: cy.int) -> cy.int:
        """Count the work of one search node, and refuse the node if it has too many items."""
        self.require_short(items)
        return self.worked(NODE_STEPS)

    def require_short(self, items: cy.int) -> cy.int:
        if items > DEEPEST:
            with cy.gil:
                raise self.too_long()
        return 0

    def start_probe(self, weight: float, enough: float, seed: cy.ulonglong) -> None:
        """Make the next search a probe, which estimates the search's size from one random path.

        The probe's root stands for `weight` roots of the whole search, and each node on its path
        stands for all those that might have been chosen instead. It ends at a node that stands for
        `enough`.
        """
        self.weight, self.enough, self.chance = weight, enough, seed
        self.likely_records, self.likely_steps = 0.0, 0.0

    def estimates(self) -> tuple[float, float]:
        """Return how many results and steps of work the whole search is estimated to have.

        The estimates come from the last probe, which followed one random path of the search.
        """
        return self.likely_records, self.likely_steps

    def branches(self, count: cy.int, are_shrinking: cy.bint) -> Branches:
        """Return the range of a search node's branches to follow: all, or a random one in a probe.

        A probe estimates the search's size from one path, and follows no branch once it is deep
        enough. `are_shrinking` says that each branch is about half the size of the one before, so a
        probe favours the early branches.
        """
        if not self.weight or not count:
            return Branches(0, count)
        if self.weight >= self.enough:
            return Branches(0, 0)
        chosen: cy.int = 0
        if not are_shrinking:
            chosen = self.below(count)
            self.weight *= count
        while are_shrinking and chosen < count - 1:
            self.weight *= 2
            if self.below(2):
                break
            chosen += 1
        return Branches(chosen, chosen + 1)

    def below(self, count: cy.int) -> cy.int:
        """Return a random number below `count`.

        The number comes from the high bits of a linear congruential generator.
        """
        self.chance = self.chance * MULTIPLIER + 1
        return (self.chance >> 32) * cy.cast(cy.ulonglong, count) >> 32

    def taken(self) -> tuple[Any, Any]:
        """Remove all the stored search results, and return their lengths and their integers."""
        found = self.lengths.array(np.int32), self.words.array(np.int32)
        self.words, self.lengths = Buffer(self.meter), Buffer(self.meter)
        return found

    def put_back(self, lists: Any) -> None:
        """Append search results that were taken out earlier, without counting them again."""
        self.lengths.append(lists.lengths.tobytes())
        self.words.append(lists.entries.tobytes())
