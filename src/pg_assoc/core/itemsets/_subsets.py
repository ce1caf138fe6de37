"""A table of each itemset's subsets that are one item short, so that rules need no hashing.

To leave an item out of a node is to leave it out of the parent, and then add the last item again.
So each level follows from the one above, with one search among siblings for each entry.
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
        """Unmarks the subsets that these itemsets show not to be closed, or not maximal."""
        for node in range(first, end):
            if node & 4095 == 0:
                self.meter.tick()
            for place in range(size):
                subset = subsets_of(self, node, size)[place]
                if maximal or self.trie.count[subset] == self.trie.count[node]:
                    kept[subset] = False
