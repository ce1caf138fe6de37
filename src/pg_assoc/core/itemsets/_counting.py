"""Counts given itemsets: it walks their prefix tree, with a bitmap AND at each step.

Each first item is counted over just the baskets that hold it, a block at a time, so that the
bitmaps stay small.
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
    """Adds to `counts` at each marked node below the first level. Ancestors must be marked too."""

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
            pop(self.projector.stack, 1)  # The bitmaps.
            baskets = IdList(baskets.ids + block.length, baskets.length - block.length)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def note_items(self, parent: cy.int) -> cy.int:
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
