"""Where one thread's depth-first search puts what it finds."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import extend

# A search recurses once for each item, on a stack that it shares with its host.
MOST_ITEMS = 1000
DEEPEST = cy.declare(cy.int, MOST_ITEMS)


class Records:
    def __init__(self, kept: Quota, effort: Quota, too_long: Any, meter: Meter) -> None:
        self.meter, self.kept, self.effort, self.too_long = meter, kept, effort, too_long
        self.words, self.lengths = Buffer(meter), Buffer(meter)

    def __len__(self) -> int:
        return self.lengths.size // 4

    def add(self, length: cy.int) -> cy.p_int:
        """Room for a record of so many words, which holds until the next is added."""
        self.kept.spend(1)
        cy.cast(cy.p_int, extend(self.lengths, 4))[0] = length
        return cy.cast(cy.p_int, extend(self.words, 4 * length))

    def worked(self, steps: cy.longlong) -> cy.int:
        self.unspent += steps
        if self.unspent > 4096:
            self.effort.spend(self.unspent)
            self.unspent = 0
            self.meter.tick()
        return 0

    def require_short(self, items: cy.int) -> cy.int:
        if items > DEEPEST:
            with cy.gil:
                raise self.too_long()
        return 0

    def taken(self) -> tuple[Any, Any]:
        """The lengths and the words. It starts afresh."""
        found = self.lengths.array(np.int32), self.words.array(np.int32)
        self.words, self.lengths = Buffer(self.meter), Buffer(self.meter)
        return found

    def put_back(self, lists: Any) -> None:
        self.lengths.append(lists.lengths.tobytes())
        self.words.append(lists.entries.tobytes())
