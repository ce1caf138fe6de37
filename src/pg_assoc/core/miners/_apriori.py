"""This kernel generates Apriori's candidates on the prefix tree: `apriori-gen` in the paper.

Itemsets that differ only in their last item are siblings in the tree, so the join needs no search.
"""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.itemsets._collector import Collector, may_join, room_after
from cython.cimports.pg_assoc.core.itemsets._tree import Trie, add_node, child, read_path
from cython.cimports.pg_assoc.core.runtime._memory import Meter


@cy.final
@cy.cclass
class Candidates(Collector):
    """This node list holds a copy of an itemset tree, and the new candidates that extend it.

    A candidate is an itemset that the tree lacks although all its subsets are marked as `large`.
    """

    trie: Trie
    large: cy.const[cy.uchar][::1]
    joined = cy.declare(cy.longlong, visibility="readonly")

    def __init__(self, search: Any, trie: Trie, large: Any, meter: Meter) -> None:
        super().__init__(search, meter)
        self.trie, self.large = trie, large
        self.add_trie(trie, None, search.ranks, True)

    def join_step(self, first: cy.int, end: cy.int, enough: cy.longlong) -> int:
        """Add candidate itemsets by joining each large (frequent) node with its large siblings.

        Only the nodes in range(first, end) are joined. Siblings are itemsets that differ only in
        their last item. The join stops early once it has `enough` candidates. Return the node to
        resume from, or `end` if none is left.
        """
        items = cy.declare(cy.int[33])
        with cy.nogil:
            for node in range(first, end):
                if not self.large[node]:
                    continue
                if enough <= 0:
                    end = node
                    break
                self.meter.tick()
                size, room = read_path(self.trie, node, items + 1), self.max_size
                self.reach(size)
                for place in range(size, 0, -1):
                    room = room_after(self, room, items[place])
                if room <= 0:
                    continue
                for sibling in range(self.trie.first_child[self.trie.parent[node]], node):
                    items[0] = self.trie.item[sibling]
                    if (
                        self.large[sibling]
                        and may_join(self, items[1], items[0])
                        and child(self.trie, node, items[0]) < 0
                    ):
                        self.joined += 1
                        if self.prune_step(items, size + 1):
                            add_node(self, node, items[0], -1)
                            enough -= 1
        return end

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def prune_step(self, items: cy.p_int, size: cy.int) -> cy.bint:
        """Return whether all of a candidate's subsets with one item fewer are large (frequent).

        The join has already checked two of those subsets.
        """
        for left_out in range(2, size):
            if left_out == size - 1 and items[size - 2] < self.first_required:
                continue  # This subset has no required item, so it was never searched for.
            node: cy.int = 0
            for place in range(size - 1, -1, -1):
                if place != left_out and node >= 0:
                    node = child(self.trie, node, items[place])
            if node < 0 or not self.large[node]:
                return False
        return True
