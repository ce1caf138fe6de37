"""What every miner writes to and asks: the bounds of the search stand here once."""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.itemsets._tree import Node
from cython.cimports.pg_assoc.core.runtime._memory import Meter


class Collector:
    def __init__(self, search: Any, meter: Meter) -> None:
        super().__init__(search.baskets, search.counts, meter)
        self.min_count, self.max_size = search.min_count, search.max_size
        self.first_required, self.max_free = search.first_required, search.max_free
        self.has_conflicts = search.conflicts is not None
        if self.has_conflicts:
            self.conflict_starts, self.conflicts = search.conflicts.starts, search.conflicts.items

    def reach(self, size: cy.int) -> cy.int:
        # Every subset of a frequent itemset is one too. If they cannot fit, refuse now.
        subsets = cy.cast(cy.longlong, 1) << min(size, 40)
        if subsets * cy.sizeof(Node) > self.meter.memory.limit:
            self.meter.memory.refuse()
        if size > 30:
            self.refuse()
        self.deepest = size
        return 0
