"""This kernel searches depth first for sequential patterns. See patterns.py for the method.

An entry is one item of one event. The search represents a pattern by its matches, which are the
entries at which the pattern's last item can stand.

A token is one way to extend a pattern. It is twice an item's number if the item opens a new event,
and 1 more than that if the item joins the pattern's last event.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pg_assoc.core.runtime._memory import Stack, first_int
from cython.cimports.pg_assoc.core.runtime._records import Records

from pg_assoc.core.runtime._records import MOST_ITEMS

# A record adds this to an item that shares the previous item's event, so that item sorts later.
SAME_EVENT = 2**30
STEPS_AT_ONCE = cy.declare(cy.int, 1 << 16)

Entry = cy.struct(item=cy.int, event=cy.int)
Span = cy.struct(sequence=cy.int, last=cy.int)
Matches = cy.struct(entries=cy.pointer[Entry], places=cy.p_int, length=cy.int)
# A tally's `sequence` is 1 more than the last sequence that it counted, so 0 means none.
Tally = cy.struct(sequence=cy.int, count=cy.int, matches=cy.int)
Child = cy.struct(token=cy.int, count=cy.int, first=cy.int, matches=cy.int)


@cy.final
@cy.cclass
class PatternMiner:
    """A pattern miner is one thread's search for sequential patterns, which it writes as records.

    A record holds the pattern's negated count, followed by its item numbers.
    """

    out: Records
    stack: Stack
    events: object
    entries: cy.pointer[Entry]
    spans: cy.pointer[Span]
    is_included: cy.const[cy.uchar][::1]
    least: cy.int
    max_length: cy.int
    has_gap: cy.bint
    same_event: cy.int
    pattern: cy.p_int
    # `tallies` and `slots` are indexed by token. A slot is the position for the token's next match,
    # or -1 if its matches are not wanted. `touched` lists the tokens that have been tallied.
    tallies: cy.pointer[Tally]
    slots: cy.p_int
    touched: cy.p_int

    def __init__(self, events: Any, max_length: cy.int, has_gap: cy.bint, out: Records) -> None:
        self.out, self.stack, self.events = out, Stack(out.meter), events
        self.entries = cy.cast(cy.pointer[Entry], first_int(events.entries.reshape(-1)))
        self.spans = cy.cast(cy.pointer[Span], first_int(events.spans.reshape(-1)))
        self.is_included, self.least = events.is_included.view("u1"), events.least_count
        self.max_length, self.has_gap, self.same_event = max_length, has_gap, SAME_EVENT
        tokens: cy.longlong = 2 * len(events.numbers) + 1
        self.pattern = cy.cast(cy.p_int, self.stack.push(4 * (MOST_ITEMS + 1)))
        self.tallies = cy.cast(cy.pointer[Tally], self.stack.push(cy.sizeof(Tally) * tokens))
        self.slots = cy.cast(cy.p_int, self.stack.push(8 * tokens))
        self.touched = self.slots + tokens
        memset(self.tallies, 0, cy.sizeof(Tally) * tokens)
        memset(self.slots, 255, 4 * tokens)

    def mine(self, first: cy.int, end: cy.int) -> None:
        """Find the patterns whose first item has a number in range(first, end)."""
        starts: cy.const[cy.int][::1] = self.events.places.starts
        places = cy.cast(cy.p_int, first_int(self.events.places.items))
        with cy.nogil:
            for item in range(first, end):
                own = Matches(self.entries, places + starts[item], starts[item + 1] - starts[item])
                count: cy.int = 0
                last: cy.int = -1
                for match in range(own.length):
                    sequence = self.spans[own.entries[own.places[match]].event].sequence
                    count, last = count + (sequence != last), sequence
                self.out.worked(own.length)
                if count >= self.least:
                    self.visit(own, 2 * item, count, 0, False)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def visit(
        self, own: Matches, token: cy.int, count: cy.int, length: cy.int, is_wanted: cy.bint
    ) -> cy.int:
        """Add an item to the current sequential pattern of `length` items, and keep searching.

        `token` is twice the item's number, plus 1 if the item joins the pattern's last event. The
        longer pattern is recorded if it holds an item that is marked in `is_included`.
        """
        self.out.visited(length + 1)
        self.pattern[length] = token // 2 + token % 2 * self.same_event
        is_wanted = is_wanted or self.is_included[token // 2]
        if is_wanted:
            record = self.out.add(length + 2)
            record[0] = -count
            memcpy(record + 1, self.pattern, 4 * (length + 1))
        return self.extend(own, length + 1, is_wanted) if length + 1 < self.max_length else 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def extend(self, own: Matches, length: cy.int, is_wanted: cy.bint) -> cy.int:
        """Find each frequent way to add an item to the current pattern, and search on from each."""
        depth, touched = self.stack.depth, self.scan(own, cy.NULL)
        frequent: cy.int = 0
        scanned: cy.longlong = 0
        total: cy.int = 0
        for number in range(touched):
            frequent += self.tallies[self.touched[number]].count >= self.least
        children = cy.cast(cy.pointer[Child], self.stack.push(cy.sizeof(Child) * frequent))
        frequent = 0
        for number in range(touched):
            token = self.touched[number]
            tally = self.tallies[token]
            scanned += tally.matches
            if tally.count >= self.least:
                children[frequent] = Child(token, tally.count, total, tally.matches)
                self.slots[token] = total
                frequent, total = frequent + 1, total + tally.matches
            self.tallies[token] = Tally(0, 0, 0)
        # A child of the maximum length never reads its matches, so any pointer will do for it.
        places: cy.p_int = own.places
        if frequent and length + 1 < self.max_length:
            # A gap limit rules out projection, since an item that cannot come next may come later.
            if not self.has_gap and frequent > 1 and total < scanned - scanned // 4:
                self.project(cy.address(own), scanned)
            places = cy.cast(cy.p_int, self.stack.push(4 * cy.cast(cy.longlong, total)))
            self.scan(own, places)
        for number in range(frequent):
            self.slots[children[number].token] = -1
        branches = self.out.branches(frequent, False)
        for number in range(branches.first, branches.end):
            child = children[number]
            its = Matches(own.entries, places + child.first, child.matches)
            self.visit(its, child.token, child.count, length, is_wanted)
        self.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(-1)
    def scan(self, own: Matches, places: cy.p_int) -> cy.int:
        """Scan the items that follow the current pattern's matches, for ways to extend the pattern.

        An item can extend it by joining its last event or by opening a new one, and each of those
        extensions has a number called a token. If `places` is NULL, tally the tokens and return the
        number of distinct ones. Otherwise, write into `places` the position of each occurrence of a
        token that `self.slots` marks as frequent.
        """
        entries, tallies, touched, slots = own.entries, self.tallies, self.touched, self.slots
        tokens: cy.int = 0
        done: cy.int = 0
        steps: cy.longlong = 0
        for match in range(own.length):
            if steps > STEPS_AT_ONCE:
                self.out.worked(steps)
                steps = 0
            place: cy.int = own.places[match] + 1
            last: cy.int = entries[place - 1].event
            span = self.spans[last]
            for joins in range(1, -1, -1):
                steps -= place
                while entries[place].event <= last:
                    token: cy.int = 2 * entries[place].item + joins
                    if not places:
                        # Adding the comparisons avoids branches in this hot loop.
                        tally = tallies + token
                        touched[tokens] = token
                        tokens += tally.matches == 0
                        tally.count += tally.sequence != span.sequence + 1
                        tally.sequence, tally.matches = span.sequence + 1, tally.matches + 1
                    elif slots[token] >= 0:
                        places[slots[token]] = place
                        slots[token] += 1
                    place += 1
                steps += place + 1
                place, last = max(place, done), span.last
            done = place
        self.out.worked(steps)
        return tokens

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def project(self, matches: cy.pointer[Matches], scanned: cy.longlong) -> cy.int:
        """Copy the parts of the sequences that follow a pattern's `matches`, for shorter scans.

        Apart from the matches themselves, the copy keeps only the items that frequently extend the
        pattern. `matches` is changed to point into the copy.
        """
        own = matches[0]
        room = scanned + own.length + 1
        entries = cy.cast(cy.pointer[Entry], self.stack.push(cy.sizeof(Entry) * room))
        places = cy.cast(cy.p_int, self.stack.push(4 * cy.cast(cy.longlong, own.length)))
        slots = self.slots
        kept: cy.int = 0
        for match in range(own.length):
            place: cy.int = own.places[match]
            last = self.spans[own.entries[place].event].last
            end: cy.int = own.places[match + 1] if match + 1 < own.length else -1
            places[match], entries[kept] = kept, own.entries[place]
            kept, place = kept + 1, place + 1
            while own.entries[place].event <= last and place != end:
                item = own.entries[place].item
                entries[kept] = own.entries[place]
                # The AND is negative only if neither token has a slot. Adding avoids a branch.
                kept += (slots[2 * item] & slots[2 * item + 1]) >= 0
                place += 1
            self.out.worked(place - own.places[match])
        entries[kept] = Entry(0, 0x7FFFFFFF)
        matches[0] = Matches(entries, places, own.length)
        return 0
