"""This kernel searches depth first for the itemsets of highest value, as bundles.py describes.

Each node of the search is an itemset, and its hits are the baskets that hold it. One scan of the
hits tallies every set that has one more item. A second scan copies the entries of the items that
are still promising, and gives each child node its own hits.

The floor is the worst set that could still be in the answer. Sets are ordered by value, then by
count, and then by their items in byte order. An item's rank is its position in the order of the
search, and its place is its position in byte order. Values are 128-bit integers.
"""

from typing import Any

import cython as cy
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pg_assoc.core.runtime._memory import Stack
from cython.cimports.pg_assoc.core.runtime._records import Records
from cython.cimports.pg_assoc.core.runtime._sorting import NumberSet, add_number, drain, open_set
from cython.cimports.pg_assoc.core.runtime.native import int128, prefetch

from pg_assoc.core.runtime._records import MOST_ITEMS

# The record of a set starts with its negated value, in this many words. Its negated count and its
# items' places follow.
VALUE_WORDS = 4
# A bound tracks at most this many of a basket's largest values. If a set has room for more items,
# the bound uses the sum of all positive values or a multiple of the largest value.
FEW = cy.declare(cy.int, 8)
# A scan prefetches the basket that lies this many hits ahead.
AHEAD = cy.declare(cy.int, 4)
MANY_HITS = cy.declare(cy.int, 1 << 20)
STEPS_PER_OFFER = cy.declare(cy.int, 200)
# A value below 2**SAFE_BITS can be multiplied by any number of items without overflow.
SAFE_BITS = cy.declare(cy.int, 95)

# An entry is one item of a basket. A basket's entries ascend by rank, and a rank of -1 ends them.
Entry = cy.struct(value=int128, rank=cy.int)
# A hit is a basket that holds the current set. It has the set's value in that basket, and points
# to the entries that could still be added.
Hit = cy.struct(value=int128, rest=cy.pointer[Entry])
# A tally describes the current set plus one item. `bound` is an upper bound on the value of any
# set that contains both.
Tally = cy.struct(value=int128, bound=int128, count=cy.int, child=cy.int)
# A child is a set to search below. `bound` limits the value of the sets that add later items to it.
Child = cy.struct(bound=int128, hits=cy.pointer[Hit], count=cy.int, rank=cy.int, is_tied=cy.bint)
# This struct keeps the `room` largest positive values seen, in descending order, and their sum.
# If `room` is 0, it keeps only the largest value, and sums all the positive ones.
Best = cy.struct(total=int128, values=int128[9], room=cy.int)


@cy.final
@cy.cclass
class ValuedBaskets:
    """This class holds baskets in which each item has a value, laid out for the bundle search.

    `rows` lists the item rank of each row of each basket, in ascending order. `codes` gives each
    row's index into `amounts`. The amounts of a basket's rows for the same item are added up.
    """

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
                if basket & 65535 == 0:
                    self.entries.meter.tick()
                self.hits[basket] = Hit(0, entry)
                for row in range(starts[basket], starts[basket + 1]):
                    if row & 65535 == 0:
                        self.entries.meter.tick()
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
    """A bundle miner is one thread's search for the itemsets of highest value.

    A set is wanted only if it is no worse than a cutoff, the floor, and holds an item whose rank is
    below `required`. The miner calls `trim` when `out` holds `full` records, unless `full` is 0.
    That function may drop some records and call `raise_floor`.
    """

    out: Records
    stack: Stack
    trim: Any
    full: cy.longlong
    place_of: cy.const[cy.int][::1]
    required: cy.int
    least: cy.int
    min_size: cy.int
    max_size: cy.int
    floor: int128
    floor_count: cy.int
    floor_places: cy.p_int
    floor_size: cy.int
    # These are the places of the current set's items, in ascending order.
    places: cy.p_int
    tallies: cy.pointer[Tally]
    touched: NumberSet
    drained: cy.p_int
    child_at: cy.p_int
    branches: cy.pointer[Child]
    branch_count: cy.int

    def __init__(self, search: Any, out: Records, trim: Any, full: cy.longlong) -> None:
        self.out, self.stack, self.trim, self.full = out, Stack(out.meter), trim, full
        self.place_of, self.required, self.least, self.min_size, self.max_size = search
        items = self.place_of.shape[0]
        self.places = cy.cast(cy.p_int, self.stack.push(4 * (MOST_ITEMS + 1)))
        self.floor_places = cy.cast(cy.p_int, self.stack.push(4 * (MOST_ITEMS + 1)))
        self.child_at = cy.cast(cy.p_int, self.stack.push(4 * items))
        self.drained = cy.cast(cy.p_int, self.stack.push(4 * items))
        self.tallies = cy.cast(cy.pointer[Tally], self.stack.push(cy.sizeof(Tally) * items))
        memset(self.tallies, 0, cy.sizeof(Tally) * items)
        open_set(cy.address(self.touched), items, self.stack)

    def raise_floor(self, value: cy.const[cy.ulonglong][::1], count: cy.int, places: Any) -> None:
        """Make the given itemset the cutoff, so that the search skips every worse itemset."""
        memcpy(cy.address(self.floor), cy.address(value[0]), 16)
        self.floor_count, self.floor_size = count, len(places)
        for index in range(self.floor_size):
            self.floor_places[index] = places[index]

    def start(self, baskets: ValuedBaskets) -> int:
        """Record the single items that could be in the answer, and prepare the search.

        Return the number of top branches, each of which starts from one item.
        """
        branches = cy.address(self.branches)
        with cy.nogil:
            self.branch_count = self.children(baskets.hits, baskets.count, 0, branches)
        return self.branch_count

    def mine(self, root: Any, first: cy.int, end: cy.int) -> None:
        """Search the itemsets in a range of the top branches of the search tree.

        `root` is the miner on which `start` was called, which holds those branches.
        """
        started: BundleMiner = root
        with cy.nogil:
            self.explore(started.branches, started.branch_count, first, end, 0)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def explore(
        self, children: cy.pointer[Child], count: cy.int, first: cy.int, end: cy.int, size: cy.int
    ) -> cy.int:
        """Search the itemsets that extend each of children[first:end].

        Each of the `count` children adds one item to the current itemset, which has `size` items.
        The last children are searched first, since they have the most value and the fewest sets. A
        child that can at best tie with the worst set that could be in the answer is searched last.
        """
        has_ties: cy.bint = False
        for number in range(end - 1, first - 1, -1):
            child = children + number
            if self.passes(child.bound, child.count) and (size or child.rank < self.required):
                child.is_tied = self.ties(child.bound, child.count)
                has_ties |= child.is_tied
                if not child.is_tied:
                    self.descend(child, size)
        return self.explore_ties(children, count, first, end, size) if has_ties else 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def explore_ties(
        self, children: cy.pointer[Child], count: cy.int, first: cy.int, end: cy.int, size: cy.int
    ) -> cy.int:
        """Search the branches that can at best tie with the cutoff itemset in value and count.

        The cutoff is the worst set that could be in the answer. Ties go by byte order, so a branch
        is searched only if a set in it could sort before the cutoff.

        Each branch is a child, which adds one item to the current set. The earliest possible set
        takes the children that come first in byte order. That set lies below whichever of those
        children has the lowest rank. So those children are searched first, in order of rank, which
        brings the cutoff close to its final position at once.
        """
        depth = self.stack.depth
        for number in range(count):
            self.child_at[self.place_of[children[number].rank]] = number
            add_number(cy.address(self.touched), self.place_of[children[number].rank])
        numbers = cy.cast(cy.p_int, self.stack.push(8 * cy.cast(cy.longlong, count)))
        ranks = numbers + count
        drain(cy.address(self.touched), numbers)
        leaders = min(self.max_size - size, count)
        last_leader = numbers[leaders - 1]
        for index in range(count):
            numbers[index] = self.child_at[numbers[index]]
            ranks[index] = children[numbers[index]].rank
        self.out.worked(count)
        for number in range(first, end):
            if self.place_of[children[number].rank] <= last_leader:
                self.try_tie(children + number, size, ranks, count)
        for index in range(leaders, count):
            # Another thread may own the rest of the children.
            if first <= numbers[index] < end:
                self.try_tie(children + numbers[index], size, ranks, count)
        self.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def try_tie(
        self, child: cy.pointer[Child], size: cy.int, siblings: cy.p_int, count: cy.int
    ) -> cy.int:
        """Search a branch that can at best tie with the worst itemset that could be in the answer.

        Skip the branch if all of its sets would sort after that itemset in byte order.
        """
        if not (child.is_tied and self.ties(child.bound, child.count)):
            return 0
        self.add_item(child.rank, size)
        is_wanted = self.may_lead(size + 1, child.rank, siblings, count)
        self.remove_item(child.rank, size)
        return self.descend(child, size) if is_wanted else 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def may_lead(self, size: cy.int, last: cy.int, others: cy.p_int, count: cy.int) -> cy.bint:
        """Return whether the current set, plus any of `others`, can sort at or before the cutoff.

        The cutoff is the worst set that could be in the answer. Only the items are compared.
        `others` are item ranks, listed in byte order. Only those above `last`, the current set's
        highest rank, can be added. The earliest such set takes as many of the first of them as it
        has room for.
        """
        room = self.max_size - size
        own: cy.int = 0
        other: cy.int = 0
        lead: cy.int = 0
        for index in range(self.floor_size):
            place = self.places[own]
            while room and other < count and self.place_of[others[other]] < place:
                other += 1
                if others[other - 1] > last:
                    place, room = self.place_of[others[other - 1]], room - 1
                    break
            own += place == self.places[own]
            lead = self.floor_places[index] - place
            if lead or own == size:
                break
        self.out.worked(other + size)
        return lead > 0 or (lead == 0 and own == size)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def descend(self, child: cy.pointer[Child], size: cy.int) -> cy.int:
        """Add the item of `child` to the current itemset, search its extensions, and remove it."""
        below = cy.declare(cy.pointer[Child], cy.NULL)
        depth = self.stack.depth
        self.out.require_short(size + 2)
        self.add_item(child.rank, size)
        found = self.children(child.hits, child.count, size + 1, cy.address(below))
        self.explore(below, found, 0, found, size + 1)
        self.remove_item(child.rank, size)
        self.stack.depth = depth
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def add_item(self, rank: cy.int, size: cy.int) -> cy.void:
        """Add an item to the current set, which has `size` items before the call."""
        while size and self.places[size - 1] > self.place_of[rank]:
            self.places[size] = self.places[size - 1]
            size -= 1
        self.places[size] = self.place_of[rank]

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def remove_item(self, rank: cy.int, size: cy.int) -> cy.void:
        """Remove an item from the current set, which has `size` items after the call."""
        for index in range(size):
            if self.places[index] >= self.place_of[rank]:
                self.places[index] = self.places[index + 1]

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def children(
        self, hits: cy.pointer[Hit], count: cy.int, size: cy.int, out: cy.pointer[cy.pointer[Child]]
    ) -> cy.int:
        """Record each itemset that adds one item to the current one and could be in the answer.

        Then point `out` to the branches to search next, and return their number. Each branch adds
        an item that could be part of a longer set in the answer.
        """
        room = self.max_size - size - 1
        self.tally(hits, count, room)
        touched = drain(cy.address(self.touched), self.drained)
        for number in range(touched if size + 1 >= self.min_size else 0):
            rank = self.drained[number]
            tally = self.tallies + rank
            if self.passes(tally.value, tally.count) and (size or rank < self.required):
                self.add_item(rank, size)
                is_tied = self.ties(tally.value, tally.count)
                if not is_tied or self.may_lead(size + 1, rank, cy.NULL, 0):
                    self.offer(tally.value, tally.count, size + 1)
                self.remove_item(rank, size)
        kept: cy.int = 0
        entries: cy.longlong = 0
        for number in range(touched if room else 0):
            tally = self.tallies + self.drained[number]
            if self.passes(tally.bound, tally.count):
                kept, entries = kept + 1, entries + tally.count
                tally.child = kept
        # A longer set needs at least two of the kept items, and enough of them to reach `min_size`.
        kept = kept if kept >= max(2, self.min_size - size) else 0
        if kept:
            out[0] = cy.cast(cy.pointer[Child], self.stack.push(cy.sizeof(Child) * kept))
            space = cy.cast(cy.pointer[Hit], self.stack.push(cy.sizeof(Hit) * entries))
            for number in range(touched):
                tally = self.tallies + self.drained[number]
                if tally.child:
                    out[0][tally.child - 1] = Child(0, space, 0, self.drained[number], False)
                    if entries > MANY_HITS:
                        # Mapping a child's first page can take a millisecond. It is touched here,
                        # or `project` would map every child's page between two checks for a cancel.
                        space[0] = Hit(0, cy.NULL)
                        self.out.meter.tick()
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
        """Tally each itemset that adds one item to the current one, over the baskets in `hits`.

        A tally has the set's count, its value, and an upper bound on the value of its supersets.
        `room` is how many more items may be added after that item. A longer set may be absent from
        a basket, so no basket contributes less than 0 to a bound.
        """
        best, tallies = cy.declare(Best), self.tallies
        for number in range(count):
            prefetch(hits[min(number + AHEAD, count - 1)].rest)
            held, entry = hits[number].value, hits[number].rest
            _open(cy.address(best), room + 1)
            while room and entry.rank >= 0:
                _meet(cy.address(best), entry.value)
                entry += 1
            # An item among the basket's best values is bounded by the sum of those values. Any
            # other item takes the place of the least of them.
            least: int128 = best.values[room] if room < FEW else 0
            others: int128 = held + _most(cy.address(best), room + 1) - least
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
        """Copy the baskets in `hits`, keeping only the items that are still worth adding.

        Each of `children` adds one such item to the current itemset. Give each child the baskets
        that hold it, and an upper bound on the value of the sets that extend it.
        """
        best, tallies = cy.declare(Best), self.tallies
        for number in range(count):
            prefetch(hits[min(number + AHEAD, count - 1)].rest)
            first, entry = copy, hits[number].rest
            while entry.rank >= 0:
                # Every entry is written, and only a child's is kept, which avoids a branch.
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
                child.bound += max(held + _most(cy.address(best), room), 0)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def passes(self, value: int128, count: cy.int) -> cy.bint:
        """Return whether an itemset with this value and count could still be in the answer.

        It must be frequent, and no worse than the cutoff set by value and then by count.
        """
        return count >= self.least and (
            value > self.floor or (value == self.floor and count >= self.floor_count)
        )

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def ties(self, value: int128, count: cy.int) -> cy.bint:
        """Return whether a value and a count tie with the worst set that could be in the answer."""
        return value == self.floor and count == self.floor_count

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def offer(self, value: int128, count: cy.int, size: cy.int) -> cy.int:
        """Add the current itemset to the results, and call `trim` if the results are full."""
        record = self.out.add(5 + size)
        # Records sort as signed words, so each unsigned lower word has its top bit flipped.
        for word in range(4):
            bits = cy.cast(cy.uint, -value >> 32 * (3 - word))
            record[word] = bits ^ (cy.cast(cy.uint, word > 0) << 31)
        record[4] = -count
        memcpy(record + 5, self.places, 4 * size)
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
    """Reset `best` to track the `room` largest positive values that it is given, and their sum.

    If `room` exceeds FEW, it tracks only the largest value and the sum of all the positive ones.
    """
    best.total, best.room, best.values[0] = 0, room if room <= FEW else 0, 0
    for place in range(best.room):
        best.values[place] = 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _meet(best: cy.pointer[Best], value: int128) -> cy.void:
    """Update the largest values in `best`, and their sum, with one more value."""
    place: cy.int = best.room - 1
    if not best.room:
        best.total += max(value, 0)
        best.values[0] = max(best.values[0], value)
    elif value > best.values[place]:
        best.total += value - best.values[place]
        while place and best.values[place - 1] < value:
            best.values[place] = best.values[place - 1]
            place -= 1
        best.values[place] = value


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _most(best: cy.pointer[Best], room: cy.int) -> int128:
    """Return an upper bound on the sum of any `room` of the values that `best` has seen.

    The bound is exact if the values are all equal, not negative, and within SAFE_BITS bits.
    """
    if best.room or best.values[0] >> SAFE_BITS:
        return best.total
    return min(best.total, best.values[0] * room)
