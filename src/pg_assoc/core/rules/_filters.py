"""This kernel holds the filters that a mined rule may have to pass to be kept or counted."""

from typing import Any

import cython as cy
from cython.cimports.libc.math import log
from cython.cimports.pg_assoc.core.itemsets._subsets import Subsets, subsets_of
from cython.cimports.pg_assoc.core.itemsets._tree import Trie
from cython.cimports.pg_assoc.core.rules._measures import lift_of
from cython.cimports.pg_assoc.core.rules._sinks import Sink, Split
from cython.cimports.pg_assoc.core.rules._tails import passes_fisher_test
from cython.cimports.pg_assoc.core.runtime._memory import Stack
from cython.cimports.pg_assoc.core.runtime.native import bit_count, int128

# A test is made in `total` baskets. `one` and `other` count those with each thing that it compares.
Margins = cy.struct(one=cy.int, other=cy.int, total=cy.int)


@cy.cclass
class _Filter(Sink):
    """A filter tests each mined rule, and hands those that pass to the next receiver, `onward`."""

    subsets: Subsets
    trie: Trie
    onward: Sink

    def __init__(self, subsets: Subsets, onward: Sink) -> None:
        self.meter, self.subsets, self.trie = subsets.meter, subsets, subsets.trie
        self.onward = onward

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def pre_limit(self, count: cy.int) -> cy.double:
        return self.onward.pre_limit(count)


@cy.final
@cy.cclass
class MinLift(_Filter):
    """This filter passes the rules whose lift is at least `least`."""

    least: cy.double

    def __init__(self, subsets: Subsets, onward: Sink, least: float) -> None:
        super().__init__(subsets, onward)
        self.least = least

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def pre_limit(self, count: cy.int) -> cy.double:
        # Lift is at most the number of baskets over the left side's count. The added 1 allows for
        # rounding.
        return min(self.onward.pre_limit(count), self.trie.count[0] / self.least + 1)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def take(self, split: cy.pointer[Split]) -> cy.int:
        rule = split.rule
        pre, post = self.trie.count[rule.pre], self.trie.count[rule.post]
        lift = lift_of(self.trie.count[rule.whole], pre, post, self.trie.count[0])
        return self.onward.take(split) if lift >= self.least else 0


@cy.final
@cy.cclass
class SumAtMost(_Filter):
    """This filter passes a rule if the item values on one side sum to no more than a bound.

    `values` has a row for each item, by its rank in the itemset tree, and a last row for the bound.
    Each row is a 128-bit number, stored as a low word and a high word.
    """

    values: cy.const[cy.ulonglong][:, ::1]
    on_right: cy.bint

    def __init__(self, subsets: Subsets, onward: Sink, values: Any, on_right: bool) -> None:
        super().__init__(subsets, onward)
        self.values, self.on_right = values, on_right

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def take(self, split: cy.pointer[Split]) -> cy.int:
        node = split.rule.post if self.on_right else split.rule.pre
        left_over = self.value(self.values.shape[0] - 1)
        while node:
            left_over -= self.value(self.trie.item[node])
            node = self.trie.parent[node]
        return self.onward.take(split) if left_over >= 0 else 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def value(self, row: cy.int) -> int128:
        high = cy.cast(int128, cy.cast(cy.longlong, self.values[row, 1]))
        return high * (cy.cast(int128, 1) << 64) + cy.cast(int128, self.values[row, 0])


@cy.final
@cy.cclass
class NonRedundant(_Filter):
    """This filter drops a rule if a part of its left side gives at least the same confidence."""

    count: cy.longlong
    pre_count: cy.longlong

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def take(self, split: cy.pointer[Split]) -> cy.int:
        self.count = self.trie.count[split.rule.whole]
        self.pre_count = self.trie.count[split.rule.pre]
        return 0 if self.is_beaten(split[0], split.size) else self.onward.take(split)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def is_beaten(self, split: Split, below: cy.int) -> cy.bint:
        """Return whether a shorter left side gives at least the confidence of the rule under test.

        The left side is shortened only by items at positions before `below` in the rule's itemset.
        Every way to leave out one item is tried before the ways to leave out more.
        """
        pre_size = split.size - bit_count(split.right)
        if pre_size == 1:
            return False
        if pre_size > 8:
            self.meter.tick()
        for place in range(below):
            if not split.right >> place & 1:
                shorter = self.without(split, place, pre_size).rule
                predicted = self.trie.count[shorter.whole] * self.pre_count
                if predicted >= self.count * self.trie.count[shorter.pre]:
                    return True
        for place in range(1, below):
            if not split.right >> place & 1 and self.is_beaten(
                self.without(split, place, pre_size), place
            ):
                return True
        return False

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def without(self, split: Split, place: cy.int, pre_size: cy.int) -> Split:
        """Return the rule `split` with the left-side item at `place` in its itemset removed."""
        earlier = split.right & ((cy.cast(cy.uint, 1) << place) - 1)
        place_in_pre = place - bit_count(earlier)
        split.rule.whole = subsets_of(self.subsets, split.rule.whole, split.size)[place]
        split.rule.pre = subsets_of(self.subsets, split.rule.pre, pre_size)[place_in_pre]
        split.right = earlier | (split.right >> (place + 1) << place)
        split.size -= 1
        return split


@cy.final
@cy.cclass
class Significant(_Filter):
    """This filter passes a rule if Fisher's test ties each of its items to the other side.

    The two sides are tested against each other. Then each item that is not alone on its side is
    tested against the other side, in the baskets that hold the rest of its own side. `levels` has
    the logarithm of the p-value that every test must reach, for each size of rule.
    """

    levels: cy.const[cy.double][::1]
    log_baskets: cy.double
    tests: cy.pointer[Margins]

    def __init__(self, subsets: Subsets, onward: Sink, levels: Any) -> None:
        super().__init__(subsets, onward)
        self.levels, self.log_baskets = levels, log(max(self.trie.count[0], 1))
        self.stack = Stack(self.meter)
        self.tests = cy.cast(cy.pointer[Margins], self.stack.push(cy.sizeof(Margins) * len(levels)))

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def take(self, split: cy.pointer[Split]) -> cy.int:
        rule, counts, level = split.rule, self.trie.count, self.levels[split.size]
        count = counts[rule.whole]
        self.tests[0] = Margins(counts[rule.pre], counts[rule.post], counts[0])
        length: cy.int = 1
        right_size = bit_count(split.right)
        left_size = split.size - right_size
        shorter = subsets_of(self.subsets, rule.whole, split.size)
        shorter_lefts = subsets_of(self.subsets, rule.pre, left_size)
        shorter_rights = subsets_of(self.subsets, rule.post, right_size)
        # Most rules fail the quick bound, so it is tried on every item before any exact test.
        for place in range(split.size):
            if split.right >> place & 1:
                side, rest = rule.post, shorter_rights[0]
                shorter_rights += 1
            else:
                side, rest = rule.pre, shorter_lefts[0]
                shorter_lefts += 1
            if rest:
                self.tests[length] = Margins(counts[side], counts[shorter[place]], counts[rest])
                if self.is_hopeless(count, self.tests[length], level):
                    return 0
                length += 1
        for number in range(length - 1, -1, -1):
            test = self.tests[number]
            if not passes_fisher_test(count, test.one, test.other, test.total, level):
                return 0
        return self.onward.take(split)

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def is_hopeless(self, count: cy.longlong, test: Margins, level: cy.double) -> cy.bint:
        """Return whether a quick bound, with no logarithm, shows that Fisher's test must fail.

        A 2x2 table's probability is at least exp(-chi squared) over its number of baskets.
        """
        one: cy.longlong = test.one
        other: cy.longlong = test.other
        excess: cy.double = count * test.total - one * other
        spread = cy.cast(cy.double, one * (test.total - one)) * (other * (test.total - other))
        return excess <= 0 or test.total * excess * excess < (-level - self.log_baskets) * spread
