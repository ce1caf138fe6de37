"""This kernel counts given itemsets by walking their prefix tree, with a bitmap AND at each step.

The itemsets that start with the same item are counted over only the baskets that hold that item.
Those baskets are taken a block at a time, so that the bitmaps stay small.
"""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.itemsets._tree import Trie
from cython.cimports.pg_assoc.core.itemsets._vertical import IdList, Projector, words_for
from cython.cimports.pg_assoc.core.runtime._memory import Meter, pop
from cython.cimports.pg_assoc.core.runtime._sorting import add_number, drain
from cython.cimports.pg_assoc.core.runtime.native import and_count

BLOCK_BITS = cy.declare(cy.int, 1 << 23)


@cy.final
@cy.cclass
class Counter:
    """A counter adds to `counts` the number of baskets that hold each marked itemset of a tree.

    Single items are not counted. Every ancestor of a marked node must be marked too.
    """

    meter: Meter
    trie: Trie
    marked: cy.const[cy.uchar][::1]
    counts: cy.int[::1]
    projector: Projector
    items: cy.p_int
    slot_of: cy.p_int
    bitmaps: cy.p_ulonglong
    words: cy.longlong

    def __init__(self, trie: Trie, marked: Any, counts: Any, id_lists: Any, meter: Meter) -> None:
        self.meter, self.trie, self.marked, self.counts = meter, trie, marked, counts
        self.projector = Projector(id_lists, meter)
        self.items = cy.cast(cy.p_int, self.projector.stack.push(8 * self.projector.ranks))
        self.slot_of = self.items + self.projector.ranks

    def count(self, first: cy.int, end: cy.int) -> None:
        """Count the marked itemsets whose highest rank is in range(first, end)."""
        with cy.nogil:
            for rank in range(first, end):
                if self.marked[rank + 1]:
                    self.count_branch(rank, self.projector.holding(rank))

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def count_branch(self, rank: cy.int, baskets: IdList) -> cy.int:
        self.note_items(rank + 1)
        length = drain(cy.address(self.projector.found), self.items)
        if not length:
            return 0
        for slot in range(length):
            self.slot_of[self.items[slot]] = slot
        below, block_length = self.items[length - 1] + 1, max(BLOCK_BITS // length, 512)
        while baskets.length:
            block = IdList(baskets.ids, min(baskets.length, block_length))
            self.bitmaps = self.projector.bitmaps(block, below, self.items, length)
            self.words = words_for(block.length)
            self.count_children(rank + 1, cy.NULL)
            pop(self.projector.stack, 1)  # This frees the bitmaps.
            baskets = IdList(baskets.ids + block.length, baskets.length - block.length)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def note_items(self, parent: cy.int) -> cy.int:
        """Add the item of each marked node below `parent` to the items that need a bitmap."""
        self.meter.tick()
        for node in range(self.trie.first_child[parent], self.trie.first_child[parent + 1]):
            if self.marked[node]:
                add_number(cy.address(self.projector.found), self.trie.item[node])
                if self.has_children(node):
                    self.note_items(node)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def count_children(self, parent: cy.int, holding_parent: cy.p_ulonglong) -> cy.int:
        """Count the marked itemsets below the tree node `parent`, in the current block of baskets.

        `holding_parent` is the bitmap of the baskets that hold the parent's itemset, or NULL if all
        of the block's baskets do.
        """
        self.meter.tick()
        both = cy.cast(cy.p_ulonglong, self.projector.stack.push(8 * self.words))
        for node in range(self.trie.first_child[parent], self.trie.first_child[parent + 1]):
            if self.marked[node]:
                own = self.bitmaps + self.slot_of[self.trie.item[node]] * self.words
                other = holding_parent if holding_parent else own
                count = and_count(self.meter.vector_path, both, own, other, self.words)
                self.counts[node] += count
                if count and self.has_children(node):
                    self.count_children(node, both)
        pop(self.projector.stack, 1)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def has_children(self, node: cy.int) -> cy.bint:
        return self.trie.first_child[node] < self.trie.first_child[node + 1]
