"""This kernel defines `Collector`, the base class of the miners of frequent itemsets."""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.runtime._memory import Meter


class Collector:
    """A collector stores the itemsets that a miner finds, and holds the limits of the search."""

    def __init__(self, search: Any, meter: Meter) -> None:
        super().__init__(search.baskets, search.counts, meter)
        self.min_count, self.max_size = search.min_count, search.max_size
        self.first_required, self.max_free = search.first_required, search.max_free
        self.has_conflicts = search.conflicts is not None
        if self.has_conflicts:
            self.conflict_starts, self.conflicts = search.conflicts.starts, search.conflicts.items

    def spend_from(self, answer: Quota, search: Any) -> None:
        """Set the quota that is charged for the memory that the found itemsets will come to need.

        All the threads of a search share the one quota, `answer`.
        """
        self.answer = answer
        self.keeps_nodes = search.trial is None
        self.bytes_per_itemset = search.bytes_per_itemset
        self.bytes_per_item = search.bytes_per_item

    def settle(self) -> cy.int:
        """Charge the memory quota for the itemsets that were found since the last charge.

        A trial search only measures the size of its answer, so it also discards the itemsets'
        nodes.
        """
        self.answer.spend(self.owed)
        self.owed = 0
        if not self.keeps_nodes:
            self.nodes.size = self.weighed = self.seeded * cy.sizeof(Node)
        return 0

    def reach(self, size: cy.int) -> cy.int:
        """Refuse the search if the subsets of a frequent itemset of `size` items cannot fit."""
        # Every subset of a frequent itemset is frequent too, and half of them keep its first item.
        subsets = cy.cast(cy.longlong, 1) << min(size - 1, 40)
        if self.answer is None or self.keeps_nodes:
            self.require_room(subsets)
        elif subsets * self.bytes_per_itemset > self.answer.limit:
            self.answer.refuse()
        if size > 30:
            self.refuse()
        self.deepest = size
        return 0
