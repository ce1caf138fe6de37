"""This kernel splits each itemset into rules, by moving items from the left side to the right.

The method is `ap-genrules` of Agrawal and Srikant 1994, run depth first, with the two sides held as
tree nodes. A move can never raise the confidence. So an item that cannot move alone is never tried
with others, and a right side that fails is not grown.
"""

from typing import Any

import cython as cy
from cython.cimports.pg_assoc.core.itemsets._subsets import Subsets, subsets_of
from cython.cimports.pg_assoc.core.itemsets._tree import Trie, child
from cython.cimports.pg_assoc.core.rules._measures import confidence_of
from cython.cimports.pg_assoc.core.rules._sinks import Rule, Sink, Split
from cython.cimports.pg_assoc.core.runtime._memory import Meter, Quota
from cython.cimports.pg_assoc.core.runtime.native import bit_count, lowest_bit

# These are the columns of `roles`.
MAY_BE_LEFT = cy.declare(cy.int, 0)
MAY_BE_RIGHT = cy.declare(cy.int, 1)
INCLUDED = cy.declare(cy.int, 2)


@cy.final
@cy.cclass
class Splitter:
    """A splitter splits itemsets into the rules that reach the minimum confidence.

    It works on one thread, and sends each rule to a sink, which filters, keeps or counts it.
    """

    meter: Meter
    trie: Trie
    subsets: Subsets
    sink: Sink
    effort: Quota
    roles: cy.const[cy.uchar][:, ::1]
    confidence: cy.double
    max_left: cy.int
    max_right: cy.int
    tried: cy.longlong
    # These fields describe the itemset being split. A mask has a bit for each place on its path.
    items: cy.int[32]
    whole: cy.int
    size: cy.int
    must_move: cy.uint
    pre_limit: cy.int

    def __init__(self, subsets: Subsets, shape: Any, sink: Sink, effort: Quota) -> None:
        self.meter, self.trie, self.subsets = subsets.meter, subsets.trie, subsets
        self.sink, self.effort, self.roles = sink, effort, shape.roles
        self.confidence = shape.confidence
        self.max_left, self.max_right = shape.max_left, shape.max_right

    def split(self, first: cy.int, end: cy.int) -> None:
        """Make the rules of the itemsets at the tree nodes in range(first, end), and pass them on.

        The rules go to the sink, which filters, keeps or counts them.
        """
        self.size, next_level = 0, 1
        with cy.nogil:
            for node in range(first, end):
                while node >= next_level:
                    next_level = self.trie.first_child[next_level]
                    self.size += 1
                if node & 255 == 0:
                    self.meter.tick()
                self.split_itemset(node)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def split_itemset(self, whole: cy.int) -> cy.int:
        self.whole, self.pre_limit = whole, self.most_pre_count(self.trie.count[whole])
        if self.pre_limit < self.trie.count[whole]:
            return 0
        movable: cy.uint = 0
        included: cy.int = 0
        self.must_move, node = 0, whole
        for place in range(self.size - 1, -1, -1):
            item = self.items[place] = self.trie.item[node]
            movable |= cy.cast(cy.uint, self.roles[item, MAY_BE_RIGHT]) << place
            self.must_move |= cy.cast(cy.uint, not self.roles[item, MAY_BE_LEFT]) << place
            included |= self.roles[item, INCLUDED]
            node = self.trie.parent[node]
        if included:
            self.move(whole, 0, 0, 0, movable)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def most_pre_count(self, count: cy.int) -> cy.int:
        """Return the most baskets that may hold the left side of a rule that `count` baskets hold.

        The rule's confidence, as a float8 division, must reach the minimum. The sink that receives
        the rules may set a lower limit.
        """
        reach: cy.double = count / self.confidence + 1  # A confidence of 0 makes this infinite.
        bound = min(reach, self.sink.pre_limit(count), self.trie.count[0])
        most = cy.cast(cy.int, max(bound, 1))
        while confidence_of(count, most) < self.confidence:
            most -= 1
        return most if bound >= 1 else 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def move(
        self, pre: cy.int, post: cy.int, moved: cy.int, right: cy.uint, movable: cy.uint
    ) -> cy.int:
        """Make rules by moving each `movable` item in turn to the right side, and recurse.

        `pre` and `post` are the tree nodes of the two sides so far. `right` is a mask of the
        positions in the itemset of the `moved` items that are on the right already. Every position
        in the mask `movable` comes after those.
        """
        shorter = subsets_of(self.subsets, pre, self.size - moved) - moved
        confident: cy.uint = 0
        while movable:
            place = lowest_bit(movable)
            # Shifting the comparison into the mask avoids a branch.
            confident |= (
                cy.cast(cy.uint, self.trie.count[shorter[place]] <= self.pre_limit) << place
            )
            movable &= movable - 1
        left = self.size - moved - 1
        while confident and not self.must_move & ~(right | confident):
            if left - bit_count(confident) >= self.max_left:
                break
            place = lowest_bit(confident)
            confident &= confident - 1
            rule = Rule(self.whole, shorter[place], child(self.trie, post, self.items[place]))
            split = Split(rule, self.size, right | cy.cast(cy.uint, 1) << place)
            if left <= self.max_left and not self.must_move & ~split.right:
                self.sink.take(cy.address(split))
            if confident and left > 1 and moved + 1 < self.max_right:
                self.move(rule.pre, rule.post, moved + 1, split.right, confident)
            self.tried += 1
            if self.tried & 4095 == 0:
                self.meter.tick()
                self.effort.spend(4096)
        return 0
