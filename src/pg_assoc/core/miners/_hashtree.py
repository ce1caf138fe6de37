"""This kernel holds the hash tree and its subset function. See hashtree.py for the method."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend
from cython.cimports.pg_assoc.core.runtime.pacing import paced

NONE = cy.declare(cy.int, -1)

# A leaf holds a linked list of `length` candidates, which starts at `first`. Any other node has
# `buckets` children, which are the nodes from `first` on. `basket` is the last one to visit it.
Node = cy.struct(buckets=cy.int, first=cy.int, length=cy.int, basket=cy.int)


@cy.final
@cy.cclass
class HashTree:
    """A hash tree holds candidate itemsets of one size, and counts the baskets that hold each.

    Each candidate is a row of item ranks in rising order.
    """

    meter: Meter
    candidates: cy.const[cy.int][:, ::1]
    size: cy.int
    ranks: cy.int
    leaf_size: cy.int
    nodes: Buffer
    next_in_leaf: cy.int[::1]
    # While baskets are counted, these give each candidate's count and each item's last basket.
    counts: cy.int[::1]
    basket_of: cy.int[::1]
    steps: cy.longlong

    def __init__(self, candidates: Any, ranks: int, leaf_size: int, meter: Meter) -> None:
        self.meter, self.candidates, self.ranks = meter, candidates, ranks
        self.leaf_size = leaf_size
        self.size, self.nodes = candidates.shape[1], Buffer(meter)
        self.next_in_leaf = Buffer(meter, 4 * len(candidates)).array(np.int32)
        root = self.add_leaves(1)
        for candidate in range(self.candidates.shape[0]):
            self.put(candidate, root)
        self.split(root, 0)

    def count(self, ranked: cy.const[cy.int][::1]) -> Any:
        """Return how many of the ranked baskets hold each candidate. A tree can count only once."""
        counts = Buffer(self.meter, 4 * self.candidates.shape[0]).filled(0).array(np.int32)
        self.counts = counts
        self.basket_of = Buffer(self.meter, 4 * self.ranks).array(np.int32)
        self.basket_of[:] = NONE
        # A basket goes by the place at which it starts.
        basket: cy.int = 0
        with cy.nogil:
            for place in range(ranked.shape[0]):
                if ranked[place] < self.ranks:
                    self.basket_of[ranked[place]] = basket
                else:
                    self.subset(0, 0, basket, cy.address(ranked[basket]), place - basket)
                    basket = place + 1
        return counts

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def subset(
        self, number: cy.int, depth: cy.int, basket: cy.int, items: cy.p_const_int, length: cy.int
    ) -> cy.int:
        """Add 1 to the count of each candidate itemset below a hash tree node, if a basket has it.

        `items` are the basket's items that come after those hashed on the way to this node.
        """
        node = self.node(number)
        # The first visit had the most items left, so a later one could find nothing new.
        if node.basket == basket:
            return 0
        node.basket = basket
        self.steps = paced(self.meter, self.steps + length + node.length)
        if node.buckets:
            for place in range(length - (self.size - depth) + 1):
                child = node.first + items[place] % node.buckets
                self.subset(child, depth + 1, basket, items + place + 1, length - place - 1)
            return 0
        candidate = node.first
        while candidate != NONE:
            held: cy.int = 0
            while held < self.size and self.basket_of[self.candidates[candidate, held]] == basket:
                held += 1
            if held == self.size:
                self.counts[candidate] += 1
            candidate = self.next_in_leaf[candidate]
        return 0

    @cy.cfunc
    @cy.exceptval(-1)
    def split(self, number: cy.int, depth: cy.int) -> cy.int:
        """Split an overfull leaf of the hash tree, and then any new leaf that is overfull too.

        Each candidate itemset moves to a new leaf by the hash of its item at position `depth`.
        """
        leaf = self.node(number)[0]
        if leaf.length <= self.leaf_size or depth == self.size:
            return 0
        # A bucket for each candidate keeps the leaves short, but more than one for each item
        # would stay empty.
        buckets = min(leaf.length, self.ranks)
        first = self.add_leaves(buckets)
        self.node(number)[0] = Node(buckets, first, 0, NONE)
        candidate = leaf.first
        while candidate != NONE:
            following = self.next_in_leaf[candidate]
            self.put(candidate, first + self.candidates[candidate, depth] % buckets)
            candidate = following
        for child in range(first, first + buckets):
            self.split(child, depth + 1)
        return 0

    @cy.cfunc
    @cy.exceptval(-1)
    def put(self, candidate: cy.int, number: cy.int) -> cy.int:
        """Add a candidate itemset to a leaf of the hash tree."""
        leaf = self.node(number)
        self.next_in_leaf[candidate], leaf.first = leaf.first, candidate
        leaf.length += 1
        self.steps = paced(self.meter, self.steps + 1)
        return 0

    @cy.cfunc
    @cy.exceptval(-1)
    def add_leaves(self, count: cy.int) -> cy.int:
        """Add `count` empty leaves to the hash tree, and return the node number of the first.

        The existing nodes may move in memory.
        """
        first: cy.int = self.nodes.size // cy.sizeof(Node)
        leaves = cy.cast(cy.pointer[Node], extend(self.nodes, count * cy.sizeof(Node)))
        for number in range(count):
            leaves[number] = Node(0, NONE, 0, NONE)
        return first

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def node(self, number: cy.int) -> cy.pointer[Node]:
        return cy.cast(cy.pointer[Node], self.nodes.block.data) + number
