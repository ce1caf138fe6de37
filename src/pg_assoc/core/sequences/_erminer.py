"""This kernel searches depth first for sequential rules. See next_rules.py for the method.

Each node of the search is a rule. Its members are the frequent rules that add one item to one of
its sides. Joining two members gives a rule with both new items. A member lists the runs of windows
in which it holds, so a join is an intersection of two sorted lists.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.rules._tails import passes_sign_test
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Stack, extend, first_int
from cython.cimports.pg_assoc.core.runtime._records import Records, put_rising

from pg_assoc.core.runtime._records import MOST_ITEMS

STEPS_PER_JOIN = cy.declare(cy.int, 16)
# One list is often far longer than the other, and is then passed over this many entries at a time.
STRIDE = cy.declare(cy.int, 16)

# A run covers the windows from `first` to `last`. In each of them, all the left items have occurred
# by the event `done`, and all the right items still occur at or after the event `due`.
Run = cy.struct(first=cy.int, last=cy.int, done=cy.int, due=cy.int, sequence=cy.int)
# A member is the current rule with one more item. Its `side` is 0 for the left and 1 for the right.
Member = cy.struct(runs=cy.pointer[Run], length=cy.int, count=cy.int, item=cy.int, side=cy.int)
# The holders are the sequences that hold every item of a left side, in ascending order.
Holders = cy.struct(sequences=cy.p_const_int, length=cy.int)


@cy.final
@cy.cclass
class RuleMiner:
    """A rule miner is one thread's search for sequential rules, which it writes as records.

    A record starts with the rule's negated count. The codes of the left side and then those of the
    right side follow, each ended by -1. Last come the left side's size, its count, and the count of
    the rule's reverse, which has the sides swapped. The reverse is counted only if
    `counts_reverses` is true.

    `levels`, if given, has the logarithm of the significance level for each size of rule. A rule
    must then hold significantly more often than its reverse, by the sign test.

    `run_starts` and `partner_starts` list every item twice: first for the left side, and then for
    the right side.
    """

    out: Records
    stack: Stack
    scratch: Buffer
    space: object
    items: cy.int
    code_of: cy.p_const_int
    is_included: cy.const[cy.uchar][::1]
    run_starts: cy.const[cy.int][::1]
    runs: cy.pointer[Run]
    partner_starts: cy.const[cy.int][::1]
    partners: cy.const[cy.int][::1]
    holder_starts: cy.const[cy.int][::1]
    holders: cy.p_const_int
    bitmaps: cy.const[cy.uchar][:, ::1]
    least: cy.int
    confidence: cy.double
    counts_reverses: cy.bint
    is_tested: cy.bint
    levels: cy.const[cy.double][::1]
    sides: cy.p_int[2]
    sizes: cy.int[2]
    most: cy.int[2]

    def __init__(
        self, space: Any, question: Any, levels: Any, counts_reverses: bool, out: Records
    ) -> None:
        self.levels, self.is_tested = levels, levels is not None
        self.counts_reverses = counts_reverses
        self.out, self.stack, self.scratch = out, Stack(out.meter), Buffer(out.meter)
        self.space, self.items, self.least = space, len(space.code_of), space.least_count
        self.code_of, self.is_included = first_int(space.code_of), space.is_included.view("u1")
        self.run_starts = space.run_starts
        self.runs = cy.cast(cy.pointer[Run], first_int(space.runs.reshape(-1)))
        self.partner_starts, self.partners = space.partners.starts, space.partners.items
        self.holder_starts, self.holders = space.holders.starts, first_int(space.holders.items)
        self.bitmaps = space.bitmaps
        self.confidence = question.confidence
        self.most[0], self.most[1] = question.max_lhs_size, question.max_rhs_size
        for side in range(2):
            self.sides[side] = cy.cast(cy.p_int, self.stack.push(4 * (MOST_ITEMS + 1)))

    def mine(self, first: cy.int, end: cy.int) -> None:
        """Find the rules that grow from the frequent pairs in pairs[first:end]."""
        pairs: cy.const[cy.int][:, ::1] = self.space.pairs
        pair = cy.declare(Member)
        reverse = cy.declare(Member, Member(cy.NULL, 0, 0, 0, 0))
        with cy.nogil:
            for number in range(first, end):
                depth, left, right = self.stack.depth, pairs[number, 0], pairs[number, 1]
                self.join(self.alone(left, 0), self.alone(right, 1), self.least, cy.address(pair))
                if self.counts_reverses:
                    self.join(self.alone(right, 0), self.alone(left, 1), 0, cy.address(reverse))
                self.sides[0][0], self.sides[1][0] = left, right
                self.sizes[0], self.sizes[1] = 1, 1
                room = self.stack.push(cy.sizeof(Member) * 2 * self.items)
                members = cy.cast(cy.pointer[Member], room)
                length = self.gather(pair, 0, members)
                length += self.gather(pair, 1, members + length)
                is_wanted = self.is_included[left] or self.is_included[right]
                self.visit(pair, reverse, self.holding(left), is_wanted, members, length)
                self.stack.depth = depth

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def gather(self, pair: Member, side: cy.int, members: cy.pointer[Member]) -> cy.int:
        """Fill `members` with the frequent rules that add one item to a `side` of a two-item rule.

        Only the items numbered above that side's own item are tried. Return the number of rules.
        """
        length: cy.int = 0
        if self.most[side] == 1:
            return 0
        row = side * self.items + self.sides[1 - side][0]
        first = end = self.partner_starts[row + 1]
        while first > self.partner_starts[row] and self.partners[first - 1] > self.sides[side][0]:
            first -= 1
        for place in range(first, end):
            if self.may_extend(pair, self.partners[place]):
                partner = self.alone(self.partners[place], side)
                length += self.join(pair, partner, self.least, members + length)
        return length

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def may_extend(self, rule: Member, item: cy.int) -> cy.bint:
        """Return False if too few of a rule's sequences hold `item` for a frequent longer rule.

        Only a common item has a bitmap to test, and any other item passes. Most attempts to add a
        common item fail, and each would otherwise walk through all of that item's occurrences.
        """
        bitmap = self.bitmap_of(item)
        if not bitmap:
            return True
        lacking: cy.int = 0
        place: cy.int = 0
        while place < rule.length and rule.length - lacking >= self.least:
            lacking += not _has_bit(bitmap, rule.runs[place].sequence)
            place += 1
        self.out.worked(place)
        return rule.length - lacking >= self.least

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def visit(
        self,
        rule: Member,
        reverse: Member,
        holders: Holders,
        is_wanted: cy.bint,
        members: cy.pointer[Member],
        length: cy.int,
    ) -> cy.int:
        """Record the current sequential rule if it qualifies, and search the rules that extend it.

        The current rule is in `self.sides`. `members` are the frequent rules that add one item to
        it. Those that extend its left side must come first.
        """
        self.out.visited(self.sizes[0] + self.sizes[1])
        if is_wanted and self.is_confident(rule.count, holders) and self.beats(rule, reverse):
            self.keep(rule.count, holders.length, reverse.count)
        branches = self.out.branches(length, True)
        for number in range(branches.first, branches.end):
            member, depth = members[number], self.stack.depth
            # From here on only the right side can grow, and that never raises the confidence.
            if member.side and not self.is_confident(member.count, holders):
                continue
            self.sides[member.side][self.sizes[member.side]] = member.item
            self.sizes[member.side] += 1
            own = holders
            if not member.side:
                self.narrow(cy.address(own), member.item)
            # A longer rule's reverse holds in no sequence where this one's does not.
            own_reverse = reverse
            if reverse.length:
                opposite = self.alone(member.item, 1 - member.side)
                self.join(reverse, opposite, 0, cy.address(own_reverse))
            joined = cy.cast(cy.pointer[Member], self.stack.push(cy.sizeof(Member) * length))
            found: cy.int = 0
            self.out.worked(length - number)
            for other in range(number + 1, length):
                item, side = members[other].item, members[other].side
                has_room: cy.bint = self.sizes[side] < self.most[side]
                if item != member.item and has_room and self.may_extend(member, item):
                    found += self.join(member, members[other], self.least, joined + found)
            is_own_wanted: cy.bint = is_wanted or self.is_included[member.item]
            self.visit(member, own_reverse, own, is_own_wanted, joined, found)
            self.sizes[member.side] -= 1
            self.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def join(
        self, rule: Member, other: Member, least: cy.int, joined: cy.pointer[Member]
    ) -> cy.int:
        """Extend `rule` with the item of `other`, by intersecting the time windows of the two.

        If the longer rule's count reaches `least`, store it in `joined` and return 1. Otherwise
        return 0.
        """
        self.scratch.size = 0
        room = cy.sizeof(Run) * (cy.cast(cy.longlong, rule.length) + other.length)
        runs = cy.cast(cy.pointer[Run], extend(self.scratch, room))
        a: cy.pointer[Run] = rule.runs
        b: cy.pointer[Run] = other.runs
        a_end, b_end = a + rule.length, b + other.length
        length: cy.int = 0
        count: cy.int = 0
        while a < a_end and b < b_end and count + (a_end - a) >= least:
            while b_end - b > STRIDE and b[STRIDE].last < a.first:
                b += STRIDE
            while b < b_end - 1 and b.last < a.first:
                b += 1
            first, last = max(a.first, b.first), min(a.last, b.last)
            done, due = max(a.done, b.done), min(a.due, b.due)
            if first <= last and done < due:
                count += not length or runs[length - 1].sequence != a.sequence
                runs[length] = Run(first, last, done, due, a.sequence)
                length += 1
            # Adding the comparisons advances whichever run ends first, without a branch.
            a, b = a + (a.last == last), b + (b.last == last)
        self.out.worked(a - rule.runs + (b - other.runs) + STEPS_PER_JOIN)
        if count < least:
            return 0
        size = cy.sizeof(Run) * cy.cast(cy.longlong, length)
        kept = cy.cast(cy.pointer[Run], memcpy(self.stack.push(size), runs, size))
        joined[0] = Member(kept, length, count, other.item, other.side)
        return 1

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def narrow(self, holders: cy.pointer[Holders], item: cy.int) -> cy.int:
        """Reduce `holders` to the sequences that also hold the item."""
        others = self.holding(item)
        both = cy.cast(cy.p_int, self.stack.push(4 * cy.cast(cy.longlong, holders.length)))
        length: cy.int = 0
        a: cy.int = 0
        b: cy.int = 0
        bitmap = self.bitmap_of(item)
        # Both loops write every sequence, and keep it by adding a comparison, with no branch.
        if bitmap:
            for a in range(holders.length):
                both[length] = holders.sequences[a]
                length += _has_bit(bitmap, holders.sequences[a])
        else:
            while a < holders.length and b < others.length:
                own, other = holders.sequences[a], others.sequences[b]
                both[length] = own
                length, a, b = length + (own == other), a + (own <= other), b + (other <= own)
        holders[0] = Holders(both, length)
        return self.out.worked(cy.cast(cy.longlong, a) + b)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def beats(self, rule: Member, reverse: Member) -> cy.bint:
        """Return whether a sequential rule holds significantly more often than its reverse.

        The reverse has the sides swapped. The test is the sign test, which leaves out the sequences
        that hold both rules. If no significance `levels` were given, every rule passes.
        """
        if not self.is_tested:
            return True
        both: cy.int = 0
        a: cy.int = 0
        b: cy.int = 0
        shared: cy.int = -1
        while a < rule.length and b < reverse.length:
            own, other = rule.runs[a].sequence, reverse.runs[b].sequence
            if own == other and own != shared:
                both, shared = both + 1, own
            # Adding the comparisons advances through the two lists without a branch.
            a, b = a + (own <= other), b + (other <= own)
        self.out.worked(cy.cast(cy.longlong, a) + b)
        level = self.levels[self.sizes[0] + self.sizes[1]]
        return passes_sign_test(rule.count - both, reverse.count - both, level)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def keep(self, count: cy.int, holders: cy.int, reverse_count: cy.int) -> cy.int:
        """Write the record of the current rule, whose left side is in `holders` sequences."""
        record = self.out.add(self.sizes[0] + self.sizes[1] + 6)
        record[0] = -count
        for side in range(2):
            put_rising(record + 1, self.sides[side], self.sizes[side], self.code_of)
            record += self.sizes[side] + 1
            record[0] = -1
        record[1], record[2], record[3] = self.sizes[0], holders, reverse_count
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def is_confident(self, count: cy.int, holders: Holders) -> cy.bint:
        return cy.cast(cy.double, count) / holders.length >= self.confidence

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def alone(self, item: cy.int, side: cy.int) -> Member:
        """Return a partial rule that has only `item`, on the left (`side` 0) or the right (1)."""
        first, end = (
            self.run_starts[side * self.items + item],
            self.run_starts[side * self.items + item + 1],
        )
        return Member(self.runs + first, end - first, 0, item, side)

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def holding(self, item: cy.int) -> Holders:
        """Return the sequences that hold the item."""
        first = self.holder_starts[item]
        return Holders(self.holders + first, self.holder_starts[item + 1] - first)

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def bitmap_of(self, item: cy.int) -> cy.p_const_uchar:
        """Return the bitmap of the sequences that hold a common item, and NULL for any other."""
        row = item - (self.items - self.bitmaps.shape[0])
        if row < 0:
            return cy.NULL
        return cy.address(self.bitmaps[row, 0])


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _has_bit(bitmap: cy.p_const_uchar, sequence: cy.int) -> cy.int:
    return (bitmap[sequence >> 3] >> (sequence & 7)) & 1
