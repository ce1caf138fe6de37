"""This kernel finds the items that rules recommend to baskets, for a block of baskets at a time.

Each item has one bit for each basket of the block. Matching a rule against the whole block thus
takes one AND for each item on the rule's left side. The rules are tried best first, so a basket's
first k offers are its best ones, and they come in order.

In a backtest, a bit stands for a trial, which is a basket with one of its items hidden.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memset
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, extend, first_int
from cython.cimports.pg_assoc.core.runtime.native import lowest_bit

BLOCK = 512
Offer = cy.struct(basket=cy.int, rule=cy.int, label=cy.int)


@cy.final
@cy.cclass
class Offerer:
    """An offerer finds the best `k` offers that some rules make to each basket of a block.

    Rules name their items by label, and baskets name theirs by code. `slot_of_label` and
    `slot_of_code` map both to slots, so that equal items have the same slot.
    """

    meter: Meter
    starts: cy.const[cy.int][::1]
    labels: cy.const[cy.int][::1]
    pre: cy.const[cy.int][::1]
    post: cy.const[cy.int][::1]
    slot_of_label: cy.const[cy.int][::1]
    slot_of_code: cy.const[cy.int][::1]
    is_excluded: cy.const[cy.uchar][::1]
    k: cy.int
    # Each slot has a row of bits in both arrays. `holds` marks the baskets that hold the item.
    # `knows` marks the baskets that must not be offered it, since they hold it or were offered it.
    holds: cy.ulonglong[:, ::1]
    knows: cy.ulonglong[:, ::1]
    # `wanting` marks the baskets with fewer than k offers, and `given` counts each one's offers.
    wanting: cy.ulonglong[8]
    given: cy.int[512]
    found: Buffer

    def __init__(
        self,
        rules: Any,
        slot_of_label: Any,
        slot_of_code: Any,
        k: cy.int,
        excluded: Any,
        meter: Meter,
    ) -> None:
        self.meter, self.k, self.found = meter, k, Buffer(meter)
        self.starts, self.labels = rules.sides.starts, rules.sides.items
        self.pre, self.post = rules.pre, rules.post
        self.slot_of_label, self.slot_of_code = slot_of_label, slot_of_code
        is_excluded = np.zeros(len(slot_of_label) + 1, np.uint8)
        is_excluded[excluded] = 1
        self.is_excluded = is_excluded
        size = 64 * (len(slot_of_label) + 1)
        self.holds = Buffer(meter, size).filled(0).array(np.uint64).reshape(-1, 8)
        self.knows = Buffer(meter, size).filled(0).array(np.uint64).reshape(-1, 8)

    def left_sides(self, best_first: cy.const[cy.int][::1]) -> Any:
        """Return the rules' left sides in one array, each as its length and then its item numbers.

        An item's number is its slot, which equal items share. The sides are in the order of
        `best_first`, so that they are read sequentially for each block of baskets.
        """
        listed = Buffer(self.meter)
        for number in range(best_first.shape[0]):
            if number & 4095 == 0:
                self.meter.tick()
            side = self.pre[best_first[number]]
            first, length = self.starts[side], self.starts[side + 1] - self.starts[side]
            out = cy.cast(cy.p_int, extend(listed, 4 * (length + 1)))
            out[0] = length
            for place in range(length):
                out[place + 1] = self.slot_of_label[self.labels[first + place]]
        return listed.array(np.int32)

    def offers(self, baskets: Any, repeats_held: cy.bint, best_first: Any, left_sides: Any) -> Any:
        """Return the offers to at most BLOCK baskets, as rows of basket, rule and label.

        The rows are sorted by basket.
        """
        starts: cy.const[cy.int][::1] = baskets.starts
        codes: cy.const[cy.int][::1] = baskets.items
        size: cy.int = starts.shape[0] - 1
        assert size <= BLOCK
        memset(self.wanting, 0, 64)
        for basket in range(size):
            self.meter.tick()
            bit = cy.cast(cy.ulonglong, 1) << (basket & 63)
            self.wanting[basket >> 6] |= bit
            for place in range(starts[basket], starts[basket + 1]):
                self.holds[self.slot_of_code[codes[place]], basket >> 6] |= bit
                if not repeats_held:
                    self.knows[self.slot_of_code[codes[place]], basket >> 6] |= bit
        self.try_rules(size, best_first, left_sides)
        for place in range(starts[0], starts[size]):
            if place & 65535 == 0:
                self.meter.tick()
            self.forget(self.slot_of_code[codes[place]])
        return self.by_basket(size)

    def trials(
        self, baskets: Any, ancestors: Any, first: cy.int, best_first: Any, left_sides: Any
    ) -> tuple[int, int]:
        """Run a backtest trial for each of the BLOCK basket entries that start at position `first`.

        A trial hides one item of a basket, and makes offers to the rest of the basket. A basket of
        one item gets no trial. Return the number of trials in which the hidden item was offered,
        and the number in which any item was offered.
        """
        codes: cy.const[cy.int][::1] = baskets.items
        end: cy.int = min(first + BLOCK, baskets.starts[len(baskets)])
        low, high = np.searchsorted(baskets.starts, np.array([first + 1, end], np.int32))
        starts: cy.const[cy.int][::1] = baskets.starts[low - 1 : high + 1]
        above_starts: cy.const[cy.int][::1] = ancestors.starts
        above: cy.const[cy.int][::1] = ancestors.items
        own = cy.declare(cy.ulonglong[8])
        trials: cy.int = 0
        hits: cy.int = 0
        covered: cy.int = 0
        memset(self.wanting, 0, 64)
        with cy.nogil:
            for basket in range(starts.shape[0] - 1):
                if starts[basket + 1] - starts[basket] < 2:
                    continue
                self.meter.tick()
                memset(own, 0, 64)
                for place in range(max(starts[basket], first), min(starts[basket + 1], end)):
                    _flip(own, place - first)
                    _flip(self.wanting, place - first)
                    trials += 1
                for place in range(starts[basket], starts[basket + 1]):
                    # Every trial of the basket holds this item, except the trial that hides it.
                    _flip(own, place - first)
                    self.hold(codes[place], own)
                    for edge in range(above_starts[codes[place]], above_starts[codes[place] + 1]):
                        self.hold(above[edge], own)
                    _flip(own, place - first)
        self.try_rules(trials, best_first, left_sides)
        found = cy.cast(cy.pointer[Offer], self.found.block.data)
        with cy.nogil:
            for number in range(self.found.size // cy.sizeof(Offer)):
                slot = self.slot_of_label[found[number].label]
                hits += slot == self.slot_of_code[codes[first + found[number].basket]]
                self.forget(slot)
            for place in range(512):
                covered += self.given[place] > 0
            for place in range(starts[0], starts[starts.shape[0] - 1]):
                self.forget(self.slot_of_code[codes[place]])
                for edge in range(above_starts[codes[place]], above_starts[codes[place] + 1]):
                    self.forget(self.slot_of_code[above[edge]])
        return hits, covered

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def hold(self, code: cy.int, bits: cy.p_ulonglong) -> cy.void:
        """Record that the backtest trials marked in `bits` hold the item with this code."""
        slot = self.slot_of_code[code]
        for word in range(8):
            self.holds[slot, word] |= bits[word]
            self.knows[slot, word] |= bits[word]

    @cy.cfunc
    def try_rules(
        self, wanting: cy.int, best_first: cy.const[cy.int][::1], left_sides: cy.const[cy.int][::1]
    ) -> cy.int:
        """Try the rules best first, until every basket has k offers or no rule is left.

        The baskets are those marked in `self.wanting`, and `wanting` is their number. The offers
        go into `self.found`, and each basket's number of offers into `self.given`.
        """
        memset(self.given, 0, 4 * 512)
        self.found.size = 0
        left = first_int(left_sides)
        with cy.nogil:
            for number in range(best_first.shape[0]):
                if not wanting:
                    break
                if number & 255 == 255:
                    self.meter.tick()
                wanting -= self.try_rule(best_first[number], left + 1, left[0])
                left += left[0] + 1
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(-1)
    def try_rule(self, rule: cy.int, slots: cy.p_const_int, length: cy.int) -> cy.int:
        """Offer a rule's right side to the baskets that match the rule and still want offers.

        `slots` lists the rule's left side. Return the number of baskets that got their k-th offer.
        """
        matching = cy.declare(cy.ulonglong[8])
        for word in range(8):
            matching[word] = self.wanting[word]
        for place in range(length):
            holding = cy.address(self.holds[slots[place], 0])
            some: cy.ulonglong = 0
            for word in range(8):
                matching[word] &= holding[word]
                some |= matching[word]
            if not some:
                return 0
        filled: cy.int = 0
        bits: cy.ulonglong
        for place in range(self.starts[self.post[rule]], self.starts[self.post[rule] + 1]):
            if place & 1023 == 1023:
                self.meter.tick()
            if self.is_excluded[self.slot_of_label[self.labels[place]]]:
                continue
            knowing = cy.address(self.knows[self.slot_of_label[self.labels[place]], 0])
            for word in range(8):
                bits = matching[word] & self.wanting[word] & ~knowing[word]
                knowing[word] |= bits
                while bits:
                    basket: cy.int = 64 * word + lowest_bit(bits)
                    offer = cy.cast(cy.pointer[Offer], extend(self.found, cy.sizeof(Offer)))
                    offer.basket, offer.rule, offer.label = basket, rule, self.labels[place]
                    self.given[basket] += 1
                    if self.given[basket] == self.k:
                        self.wanting[word] &= ~(cy.cast(cy.ulonglong, 1) << (basket & 63))
                        filled += 1
                    bits &= bits - 1
        return filled

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def forget(self, slot: cy.int) -> cy.void:
        """Clear the bits that mark which baskets hold an item or were offered it.

        This readies the item for the next block of baskets. `slot` is the item's row of bits.
        """
        memset(cy.address(self.holds[slot, 0]), 0, 64)
        memset(cy.address(self.knows[slot, 0]), 0, 64)

    @cy.cfunc
    def by_basket(self, size: cy.int) -> Any:
        """Return the offers found, sorted by basket, and reset the offered items' bitmaps."""
        places = cy.declare(cy.longlong[513])
        places[0] = 0
        for basket in range(size):
            places[basket + 1] = places[basket] + self.given[basket]
        result = Buffer(self.meter, self.found.size)
        found = cy.cast(cy.pointer[Offer], self.found.block.data)
        for number in range(places[size]):
            if number & 65535 == 65535:
                self.meter.tick()
            offer = found[number]
            cy.cast(cy.pointer[Offer], result.block.data)[places[offer.basket]] = offer
            places[offer.basket] += 1
            self.forget(self.slot_of_label[offer.label])
        return result.array(np.int32).reshape(-1, 3)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _flip(bits: cy.p_ulonglong, bit: cy.int) -> cy.void:
    """Flip one bit of a 512-bit bitmap. Do nothing if the bit lies outside the bitmap."""
    if 0 <= bit < 512:
        bits[bit >> 6] ^= cy.cast(cy.ulonglong, 1) << (bit & 63)
