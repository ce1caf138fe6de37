"""What every miner writes to and asks: the bounds of the search stand here once."""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.runtime._memory import Meter


class Collector:
    def __init__(self, search: Any, meter: Meter) -> None:
        super().__init__(search.baskets, search.counts, meter)
        self.min_count, self.max_size = search.min_count, search.max_size
        self.first_required, self.max_free = search.first_required, search.max_free
        self.has_conflicts = search.conflicts is not None
        if self.has_conflicts:
            self.conflict_starts, self.conflicts = search.conflicts.starts, search.conflicts.items

    def spend_from(self, answer: Quota, search: Any) -> None:
        """The threads of a search share `answer`: the bytes that its itemsets will come to need."""
        self.answer, self.keeps_nodes = answer, search.trial is None
        self.bytes_per_itemset, self.bytes_per_item = (
            search.bytes_per_itemset,
            search.bytes_per_item,
        )

    def settle(self) -> cy.int:
        self.answer.spend(self.owed)
        self.owed = 0
        if not self.keeps_nodes:
            self.nodes.size = self.weighed = self.seeded * cy.sizeof(Node)
        return 0

    def reach(self, size: cy.int) -> cy.int:
        # Every subset of a frequent itemset is one too, and half of them keep its first item.
        subsets = cy.cast(cy.longlong, 1) << min(size - 1, 40)
        if self.answer is None or self.keeps_nodes:
            self.require_room(subsets)
        elif subsets * self.bytes_per_itemset > self.answer.limit:
            self.answer.refuse()
        if size > 30:
            self.refuse()
        self.deepest = size
        return 0
