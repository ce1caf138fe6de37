"""The search of bundles.py. Values are whole numbers of 128 bits."""

from typing import Any

import cython as cy
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pg_assoc.core.runtime._memory import Stack
from cython.cimports.pg_assoc.core.runtime._records import Records, put_rising
from cython.cimports.pg_assoc.core.runtime._sorting import NumberSet, add_number, drain, open_set
from cython.cimports.pg_assoc.core.runtime.native import int128, prefetch

from pg_assoc.core.runtime._records import MOST_ITEMS

# A record is the negated value in this many words, the negated count, and the items' codes.
VALUE_WORDS = 4
# Beyond so many, the best few values are bounded by the sum of all.
FEW = cy.declare(cy.int, 8)
AHEAD = cy.declare(cy.int, 4)
STEPS_PER_OFFER = cy.declare(cy.int, 200)

# A basket's entries have rising ranks, and end with one of rank -1.
Entry = cy.struct(value=int128, rank=cy.int)
# A basket that holds the set: the set's value there, and the entries that could be added.
Hit = cy.struct(value=int128, rest=cy.pointer[Entry])
# For the set with one more item: its value, and a bound on that of any set with the two.
Tally = cy.struct(value=int128, bound=int128, count=cy.int, child=cy.int)
# Its `bound` is on the sets that add later items to it.
Child = cy.struct(bound=int128, hits=cy.pointer[Hit], count=cy.int, rank=cy.int)
# The largest values above 0 that were met, falling, and their sum.
Best = cy.struct(total=int128, values=int128[9], room=cy.int)


@cy.final
@cy.cclass
class ValuedBaskets:
    """Each row has a rank and a place in `amounts`. A basket's rows come by rank, and add up."""

    entries: Stack
    hits: cy.pointer[Hit]
    count: cy.int

    def __init__(self, rows: Any, codes: Any, amounts: Any, meter: Any) -> None:
        starts: cy.const[cy.int][::1] = rows.starts
        ranks: cy.const[cy.int][::1] = rows.items
        code_of: cy.const[cy.int][::1] = codes
        words: cy.const[cy.ulonglong][:, ::1] = amounts
        self.entries, self.count = Stack(meter), len(rows)
        room = cy.sizeof(Entry) * (ranks.shape[0] + starts.shape[0])
        entry = cy.cast(cy.pointer[Entry], self.entries.push(room))
        self.hits = cy.cast(cy.pointer[Hit], self.entries.push(cy.sizeof(Hit) * starts.shape[0]))
        value = cy.declare(int128)
        with cy.nogil:
            for basket in range(self.count):
                if basket & 255 == 0:
                    self.entries.meter.tick()
                self.hits[basket] = Hit(0, entry)
                for row in range(starts[basket], starts[basket + 1]):
                    if row == starts[basket] or ranks[row] != ranks[row - 1]:
                        entry[0] = Entry(0, ranks[row])
                        entry += 1
                    memcpy(cy.address(value), cy.address(words[code_of[row], 0]), 16)
                    (entry - 1).value += value
                entry[0] = Entry(0, -1)
                entry += 1


@cy.final
@cy.cclass
class BundleMiner:
    """Only sets with a rank below `required` are wanted.

    `trim` is called when `out` has `full` records. It may drop some, and call `raise_floor`.
    """

    out: Records
    stack: Stack
    trim: Any
    full: cy.longlong
    code_of: cy.const[cy.int][::1]
    required: cy.int
    least: cy.int
    min_size: cy.int
    max_size: cy.int
    floor: int128
    floor_count: cy.int
    ranks: cy.p_int
    tallies: cy.pointer[Tally]
    touched: NumberSet
    drained: cy.p_int
    branches: cy.pointer[Child]

    def __init__(self, search: Any, out: Records, trim: Any, full: cy.longlong) -> None:
        self.out, self.stack, self.trim, self.full = out, Stack(out.meter), trim, full
        self.code_of, self.required, self.least, self.min_size, self.max_size = search
        items = self.code_of.shape[0]
        self.ranks = cy.cast(cy.p_int, self.stack.push(4 * (MOST_ITEMS + 1)))
        self.drained = cy.cast(cy.p_int, self.stack.push(4 * items))
        self.tallies = cy.cast(cy.pointer[Tally], self.stack.push(cy.sizeof(Tally) * items))
        memset(self.tallies, 0, cy.sizeof(Tally) * items)
        open_set(cy.address(self.touched), items, self.stack)

    def raise_floor(self, value: cy.const[cy.ulonglong][::1], count: cy.int) -> None:
        """From now on a set needs more than this value, or this value and this count."""
        memcpy(cy.address(self.floor), cy.address(value[0]), 16)
        self.floor_count = count

    def start(self, baskets: ValuedBaskets) -> int:
        """Offers the single items, and returns how many branches there are to mine."""
        branches = cy.address(self.branches)
        with cy.nogil:
            count = self.children(baskets.hits, baskets.count, 0, branches)
        return count

    def mine(self, root: Any, first: cy.int, end: cy.int) -> None:
        """Some of the branches of the miner that was started."""
        started: BundleMiner = root
        with cy.nogil:
            self.explore(started.branches + first, end - first, 0)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def explore(self, children: cy.pointer[Child], count: cy.int, size: cy.int) -> cy.int:
        """The last come first: they have the most value and the fewest sets."""
        below = cy.declare(cy.pointer[Child])
        for number in range(count - 1, -1, -1):
            child, depth = children + number, self.stack.depth
            if self.passes(child.bound, child.count) and (size or child.rank < self.required):
                self.out.require_short(size + 2)
                self.ranks[size] = child.rank
                found = self.children(child.hits, child.count, size + 1, cy.address(below))
                self.explore(below, found, size + 1)
                self.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def children(
        self, hits: cy.pointer[Hit], count: cy.int, size: cy.int, out: cy.pointer[cy.pointer[Child]]
    ) -> cy.int:
        """Offers each set of one more item. `out` gets those that a longer one may pay to hold."""
        room = self.max_size - size - 1
        self.tally(hits, count, room)
        touched = drain(cy.address(self.touched), self.drained)
        for number in range(touched if size + 1 >= self.min_size else 0):
            rank = self.drained[number]
            tally = self.tallies + rank
            if self.passes(tally.value, tally.count) and (size or rank < self.required):
                self.ranks[size] = rank
                self.offer(tally.value, tally.count, size + 1)
        kept: cy.int = 0
        entries: cy.longlong = 0
        for number in range(touched if room else 0):
            tally = self.tallies + self.drained[number]
            if self.passes(tally.bound, tally.count):
                kept, entries = kept + 1, entries + tally.count
                tally.child = kept
        # A longer set needs two of them, and more if it is to reach the least size.
        kept = kept if kept >= max(2, self.min_size - size) else 0
        if kept:
            out[0] = cy.cast(cy.pointer[Child], self.stack.push(cy.sizeof(Child) * kept))
            space = cy.cast(cy.pointer[Hit], self.stack.push(cy.sizeof(Hit) * entries))
            for number in range(touched):
                tally = self.tallies + self.drained[number]
                if tally.child:
                    out[0][tally.child - 1] = Child(0, space, 0, self.drained[number])
                    space += tally.count
            copy = self.stack.push(cy.sizeof(Entry) * (entries + count))
            self.project(hits, count, room, cy.cast(cy.pointer[Entry], copy), out[0])
        for number in range(touched):
            self.tallies[self.drained[number]] = Tally(0, 0, 0, 0)
        return kept

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def tally(self, hits: cy.pointer[Hit], count: cy.int, room: cy.int) -> cy.int:
        """A basket may drop out of a longer set, so none counts below 0 in a bound."""
        best, tallies = cy.declare(Best), self.tallies
        for number in range(count):
            prefetch(hits[min(number + AHEAD, count - 1)].rest)
            held, entry = hits[number].value, hits[number].rest
            _open(cy.address(best), room + 1)
            while room and entry.rank >= 0:
                _meet(cy.address(best), entry.value)
                entry += 1
            # An item among the best has the others beside it. Any other displaces the least.
            least: int128 = best.values[room] if room < FEW else 0
            others: int128 = held + best.total - least
            entry = hits[number].rest
            while entry.rank >= 0:
                tally = tallies + entry.rank
                if not tally.count:
                    add_number(cy.address(self.touched), entry.rank)
                tally.count += 1
                tally.value += held + entry.value
                if room:
                    tally.bound += max(others + min(entry.value, least), 0)
                entry += 1
            self.out.worked(entry - hits[number].rest + 4)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def project(
        self,
        hits: cy.pointer[Hit],
        count: cy.int,
        room: cy.int,
        copy: cy.pointer[Entry],
        children: cy.pointer[Child],
    ) -> cy.int:
        """Copies the entries of the children, and gives each child its hits and its bound."""
        best, tallies = cy.declare(Best), self.tallies
        for number in range(count):
            prefetch(hits[min(number + AHEAD, count - 1)].rest)
            first, entry = copy, hits[number].rest
            while entry.rank >= 0:
                copy[0] = entry[0]
                copy += tallies[entry.rank].child > 0
                entry += 1
            self.out.worked(entry - hits[number].rest + 4)
            if copy - first < 2:
                copy = first
                continue
            copy[0] = Entry(0, -1)
            entry, copy = copy - 1, copy + 1
            _open(cy.address(best), room)
            while entry > first:
                _meet(cy.address(best), entry.value)
                entry -= 1
                child, held = (
                    children + tallies[entry.rank].child - 1,
                    hits[number].value + entry.value,
                )
                child.hits[child.count] = Hit(held, entry + 1)
                child.count += 1
                child.bound += max(held + best.total, 0)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def passes(self, value: int128, count: cy.int) -> cy.bint:
        return count >= self.least and (
            value > self.floor or (value == self.floor and count >= self.floor_count)
        )

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def offer(self, value: int128, count: cy.int, size: cy.int) -> cy.int:
        record = self.out.add(5 + size)
        for word in range(4):  # All but the highest are unsigned, and must sort as if signed.
            bits = cy.cast(cy.uint, -value >> 32 * (3 - word))
            record[word] = bits ^ (cy.cast(cy.uint, word > 0) << 31)
        record[4] = -count
        put_rising(record + 5, self.ranks, size, cy.address(self.code_of[0]))
        if self.full:
            self.out.worked(STEPS_PER_OFFER)
            if self.out.lengths.size >= 4 * self.full:
                with cy.gil:
                    self.trim(self, self.out)
        return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _open(best: cy.pointer[Best], room: cy.int) -> cy.void:
    best.total, best.room = 0, room if room <= FEW else 0
    for place in range(best.room):
        best.values[place] = 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _meet(best: cy.pointer[Best], value: int128) -> cy.void:
    place: cy.int = best.room - 1
    if not best.room:
        best.total += max(value, 0)
    elif value > best.values[place]:
        best.total += value - best.values[place]
        while place and best.values[place - 1] < value:
            best.values[place] = best.values[place - 1]
            place -= 1
        best.values[place] = value
