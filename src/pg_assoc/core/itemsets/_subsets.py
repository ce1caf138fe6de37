"""This kernel builds a table that leads from each itemset to its subsets with one item fewer.

The table lets rules be made without hashing.

To leave an item out of a node, leave it out of the node's parent and then add the node's last item
again. So each level of the table follows from the level above, with one search among siblings for
each entry.
"""

from collections.abc import Sequence

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.itemsets._tree import child
from cython.cimports.pg_assoc.core.runtime._memory import Buffer


class Subsets:
    def __init__(self, trie: Trie, levels: Sequence[int], meter: Meter) -> None:
        self.meter, self.trie = meter, trie
        total = 0
        for size in range(1, len(levels) - 1):
            self.offset[size] = total - levels[size] * size
            total += (levels[size + 1] - levels[size]) * size
        self.nodes = Buffer(meter, 4 * total).array(np.int32)

    def fill(self, size: cy.int, first: cy.int, end: cy.int) -> None:
        """Record in the lookup table each itemset's subsets that have one item fewer.

        The itemsets are the tree's nodes in range(first, end), which each have `size` items. The
        table must already be filled for the itemsets that have one item fewer.
        """
        with cy.nogil:
            for node in range(first, end):
                if node & 4095 == 0:
                    self.meter.tick()
                own, parent = subsets_of(self, node, size), self.trie.parent[node]
                for place in range(size - 1):
                    shorter = subsets_of(self, parent, size - 1)[place]
                    own[place] = child(self.trie, shorter, self.trie.item[node])
                own[size - 1] = parent

    def clear_absorbed(
        self, size: cy.int, first: cy.int, end: cy.int, maximal: cy.bint, kept: cy.uchar[::1]
    ) -> None:
        """Clear `kept` for each subset that a node in range(first, end) proves not to be closed.

        A subset is not closed if it has the same count as its superset. If `maximal` is true, every
        subset with one item fewer is cleared, since none of them is maximal.
        """
        for node in range(first, end):
            if node & 4095 == 0:
                self.meter.tick()
            for place in range(size):
                subset = subsets_of(self, node, size)[place]
                if maximal or self.trie.count[subset] == self.trie.count[node]:
                    kept[subset] = False
