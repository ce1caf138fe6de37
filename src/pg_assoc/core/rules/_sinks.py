"""This kernel holds the sinks, which receive rules and keep all, keep the best, or count them."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.itemsets._tree import Trie
from cython.cimports.pg_assoc.core.rules._measures import confidence_of, excess_of, lift_of
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Quota, extend, pop

SPEND_EVERY = cy.declare(cy.int, 4096)
BY_LEVERAGE = cy.declare(cy.int, 0)
BY_SUPPORT = cy.declare(cy.int, 1)
BY_CONFIDENCE = cy.declare(cy.int, 2)


class Sink:
    """A sink receives each rule that is made from the itemsets. This base class discards them."""

    def pre_limit(self, count: cy.int) -> cy.double:
        """Return the most baskets that may hold the left side of a rule that `count` baskets hold.

        This receiver of rules has no use for such a rule if its left side is in more baskets.
        """
        return INFINITY

    def take(self, split: cy.pointer[Split]) -> cy.int:
        return 0


@cy.cclass
class Count(Sink):
    """This receiver of mined rules counts them against a quota, and keeps none of them."""

    quota: Quota
    unspent: cy.int

    def __init__(self, quota: Quota, meter: Meter) -> None:
        super().__init__(meter)
        self.quota = quota

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def take(self, split: cy.pointer[Split]) -> cy.int:
        self.unspent += 1
        if self.unspent == SPEND_EVERY:
            self.unspent = 0
            self.quota.spend(SPEND_EVERY)
        return 0

    def flush(self) -> Any:
        """Charge the quota for the rules that have not been charged yet."""
        self.quota.spend(self.unspent)
        self.unspent = 0


@cy.final
@cy.cclass
class Keep(Count):
    """This receiver of mined rules keeps every one, and counts each against a quota."""

    rules: Buffer

    def __init__(self, quota: Quota, meter: Meter) -> None:
        super().__init__(quota, meter)
        self.rules = Buffer(meter)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def take(self, split: cy.pointer[Split]) -> cy.int:
        cy.cast(cy.pointer[Rule], extend(self.rules, cy.sizeof(Rule)))[0] = split.rule
        return Count.take(self, split)

    def flush(self) -> Any:
        """Return the rules received since the last call, as one flat array of itemset tree nodes.

        Each rule has three nodes: those of its whole itemset, its left side and its right side.
        """
        Count.flush(self)
        rules, self.rules = self.rules, Buffer(self.meter)
        return rules.array(np.int32)


@cy.final
@cy.cclass
class Best(Sink):
    """This receiver of mined rules keeps the `k` best by the measure `order_by`.

    It gathers rules, and from time to time sorts them and keeps the first `k`. The last of those
    sets a floor, and any later rule below the floor is dropped at once.
    """

    trie: Trie
    code_of: cy.const[cy.int][::1]
    k: cy.longlong
    order: cy.int
    rules: Buffer
    scores: Buffer
    has_floor: cy.bint
    floor: cy.longlong
    floor_count: cy.int

    def __init__(self, trie: Trie, code_of: Any, k: int, order_by: str, meter: Meter) -> None:
        super().__init__(meter)
        self.trie, self.code_of, self.k = trie, code_of, k
        self.order = ("leverage", "support", "confidence", "lift").index(order_by)
        self.rules, self.scores = Buffer(meter), Buffer(meter)

    def raise_floor(self, count: cy.int, pre_count: cy.int, post_count: cy.int) -> None:
        """Make new rules score at least as well as a known rule, whose basket counts are given.

        At least `k` rules must be known to equal or beat that rule.
        """
        self.has_floor, self.floor_count = True, count
        self.floor = self.score(count, pre_count, post_count)

    def add(self, nodes: cy.const[cy.int][:, ::1]) -> None:
        """Add some more rules to the candidates for the best `k`.

        Each row holds the tree nodes of a rule's whole itemset, left side and right side.
        """
        split = cy.declare(Split)
        for row in range(nodes.shape[0]):
            split.rule = Rule(nodes[row, 0], nodes[row, 1], nodes[row, 2])
            self.take(cy.address(split))

    def flush(self) -> None:
        """Do nothing, because the best rules are known only at the end."""

    def finish(self) -> Any:
        """Return the best rules, best first, as one flat array of itemset tree nodes.

        Each rule has three nodes: those of its whole itemset, its left side and its right side.
        """
        self.cut()
        return self.rules.array(np.int32)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def score(self, count: cy.longlong, pre: cy.longlong, post: cy.longlong) -> cy.longlong:
        """Return an integer that orders rules as the chosen measure does, from a rule's counts."""
        baskets = self.trie.count[0]
        if self.order == BY_LEVERAGE:
            return excess_of(count, pre, post, baskets)
        if self.order == BY_SUPPORT:
            return count
        if self.order == BY_CONFIDENCE:
            measure = confidence_of(count, pre)
        else:
            measure = lift_of(count, pre, post, baskets)
        # Positive doubles sort in the same order as their bits do when read as integers.
        bits: cy.longlong = 0
        memcpy(cy.address(bits), cy.address(measure), 8)
        return bits

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def pre_limit(self, count: cy.int) -> cy.double:
        # The right side is in at least `count` baskets, which bounds leverage and lift. The added
        # 1 allows for rounding.
        if not self.has_floor:
            return INFINITY
        if self.order == BY_LEVERAGE:
            return self.trie.count[0] - cy.cast(cy.double, self.floor) / count + 1
        if self.order == BY_SUPPORT:
            return INFINITY if count >= self.floor else 0
        measure: cy.double = 0
        memcpy(cy.address(measure), cy.address(self.floor), 8)
        if self.order == BY_CONFIDENCE:
            return 0 if measure == 1 and count < self.floor_count else count / measure + 1
        return self.trie.count[0] / measure + 1

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def take(self, split: cy.pointer[Split]) -> cy.int:
        rule = split.rule
        count = self.trie.count[rule.whole]
        score = self.score(count, self.trie.count[rule.pre], self.trie.count[rule.post])
        if self.has_floor and (
            score < self.floor or (score == self.floor and count < self.floor_count)
        ):
            return 0
        cy.cast(cy.pointer[Rule], extend(self.rules, cy.sizeof(Rule)))[0] = rule
        cy.cast(cy.p_longlong, extend(self.scores, 8))[0] = score
        if self.scores.size // 8 >= min(2 * self.k + 64, INT_MAX):
            self.cut()
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def cut(self) -> cy.int:
        """Sort the gathered rules and keep the best `k`.

        If there are as many as `k`, the last one sets the floor that new rules must reach.
        """
        length = self.scores.size // 8
        kept = min(length, self.k)
        rules = cy.cast(cy.pointer[Rule], self.rules.block.data)
        scores = cy.cast(cy.p_longlong, self.scores.block.data)
        order = cy.cast(cy.p_int, self.stack.push(4 * length))
        best_rules = cy.cast(cy.pointer[Rule], self.stack.push(cy.sizeof(Rule) * kept))
        best_scores = cy.cast(cy.p_longlong, self.stack.push(8 * kept))
        for index in range(length):
            order[index] = index
        self.sort(order, length)
        for index in range(kept):
            if index & 65535 == 0:
                self.meter.tick()
            best_rules[index], best_scores[index] = rules[order[index]], scores[order[index]]
        memcpy(rules, best_rules, cy.sizeof(Rule) * kept)
        memcpy(scores, best_scores, 8 * kept)
        self.rules.size, self.scores.size = cy.sizeof(Rule) * kept, 8 * kept
        pop(self.stack, 3)
        if kept == self.k:
            self.has_floor, self.floor = True, scores[kept - 1]
            self.floor_count = self.trie.count[rules[kept - 1].whole]
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        """Return whether rule `a` ranks before rule `b`, by score, then count, then sides."""
        scores = cy.cast(cy.p_longlong, self.scores.block.data)
        if scores[a] != scores[b]:
            return scores[a] > scores[b]
        rules = cy.cast(cy.pointer[Rule], self.rules.block.data)
        if self.trie.count[rules[a].whole] != self.trie.count[rules[b].whole]:
            return self.trie.count[rules[a].whole] > self.trie.count[rules[b].whole]
        if rules[a].pre != rules[b].pre:
            return self.side_before(rules[a].pre, rules[b].pre)
        return self.side_before(rules[a].post, rules[b].post)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def side_before(self, a: cy.int, b: cy.int) -> cy.bint:
        """Return whether the rule side at node `a` sorts before the side at node `b`.

        The sides compare as sorted arrays of labels do, because codes are in the order of their
        labels.
        """
        code: cy.int = -1
        while True:
            a_next, b_next = self.code_after(a, code), self.code_after(b, code)
            if a_next != b_next or a_next < 0:
                return a_next < b_next
            code = a_next

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def code_after(self, node: cy.int, code: cy.int) -> cy.int:
        """Return the lowest item code above `code` in the itemset at `node`, or else -1."""
        least: cy.int = -1
        while node:
            own = self.code_of[self.trie.item[node]]
            if own > code and (least < 0 or own < least):
                least = own
            node = self.trie.parent[node]
        return least
