"""This kernel lists the baskets that hold each item, either as ids or as a bitmap.

Only dense data gets bitmaps over all baskets. For other data, a `Projector` makes bitmaps over the
baskets of one item at a time, so that sparse data never becomes a dense matrix.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memset
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, first_int, pop
from cython.cimports.pg_assoc.core.runtime._sorting import add_number, drain, open_set
from cython.cimports.pg_assoc.core.runtime.native import prefetch
from cython.cimports.pg_assoc.core.runtime.pacing import paced

# A scan prefetches the basket that is this many places ahead.
AHEAD = cy.declare(cy.int, 12)


def bitmap_words(baskets: cy.longlong) -> int:
    return words_for(baskets)


def fill_bitmaps(
    baskets: Any,
    rank_of: cy.const[cy.int][::1],
    bitmaps: cy.ulonglong[:, ::1],
    meter: Meter,
    first_word: cy.longlong,
    end_word: cy.longlong,
) -> None:
    """Fill the words in range(first_word, end_word) of each rank's bitmap over the baskets."""
    starts: cy.const[cy.int][::1] = baskets.starts
    items: cy.const[cy.int][::1] = baskets.items
    # The first entry takes the items of rank -1, which saves a branch.
    column: cy.ulonglong[::1] = np.zeros(bitmaps.shape[0] + 1, np.uint64)
    steps: cy.longlong = 0
    with cy.nogil:
        for word in range(first_word, end_word):
            meter.tick()
            for basket in range(word * 64, min(word * 64 + 64, starts.shape[0] - 1)):
                steps = paced(meter, steps + starts[basket + 1] - starts[basket])
                bit = cy.cast(cy.ulonglong, 1) << (basket & 63)
                for place in range(starts[basket], starts[basket + 1]):
                    column[rank_of[items[place]] + 1] |= bit
            for rank in range(bitmaps.shape[0]):
                bitmaps[rank, word] = column[rank + 1]
                column[rank + 1] = 0


def index(
    ranked: cy.const[cy.int][::1], ranks: cy.int, first_indexed: cy.int, meter: Meter
) -> tuple[Any, Any]:
    """Return a list of basket ids for each rank, in two arrays: starts and ids.

    The lists of the ranks below `first_indexed` are empty.
    """
    starts = Buffer(meter, 4 * (ranks + 3)).filled(0).array(np.int32)
    places: cy.int[::1] = starts
    with cy.nogil:
        for place in range(ranked.shape[0]):
            if place & 0xFFFFF == 0:
                meter.tick()
            places[ranked[place] + 2] += 1
        for rank in range(ranks):
            places[rank + 2] = places[rank + 1] + (places[rank + 2] if rank >= first_indexed else 0)
    found = Buffer(meter, 4 * cy.cast(cy.longlong, places[ranks + 1])).array(np.int32)
    ids: cy.int[::1] = found
    basket: cy.int = 0
    with cy.nogil:
        for place in range(ranked.shape[0]):
            if place & 65535 == 0:
                meter.tick()
            item = ranked[place]
            if item == ranks:
                basket = place + 1
            elif item >= first_indexed:
                ids[places[item + 1]] = basket
                places[item + 1] += 1
    return starts[: ranks + 1], found


class Projector:
    """A projector lets one thread count and index the items within a chosen set of baskets.

    Each scan reads only the ranks below its argument `below`. The results are allocated on `stack`,
    which the caller must unwind.
    """

    def __init__(self, id_lists: Any, meter: Meter) -> None:
        self.meter, self.stack, self.arrays = meter, Stack(meter), id_lists
        self.ranked, self.ids = first_int(id_lists.ranked), first_int(id_lists.ids)
        self.id_starts = id_lists.starts
        self.ranks = self.id_starts.shape[0] - 1
        self.seen = cy.cast(cy.p_int, self.stack.push(8 * self.ranks))
        self.slot_of = self.seen + self.ranks
        memset(self.seen, 0, 8 * self.ranks)
        open_set(cy.address(self.found), self.ranks, self.stack)

    def holding(self, item: cy.int) -> IdList:
        """Return the ids of the baskets that hold `item`."""
        first = self.id_starts[item]
        return IdList(self.ids + first, self.id_starts[item + 1] - first)

    def tally(
        self, baskets: IdList, below: cy.int, min_count: cy.int, out: cy.pointer[Tally]
    ) -> cy.int:
        """Write to `out` the items that are frequent in `baskets`, with their counts."""
        seen, ranked = self.seen, self.ranked
        frequent: cy.int = 0
        scanned: cy.longlong = 0
        steps: cy.longlong = 0
        for index in range(baskets.length):
            prefetch(ranked + baskets.ids[min(index + AHEAD, baskets.length - 1)])
            entry = ranked + baskets.ids[index]
            while entry[0] < below:
                item = entry[0]
                count = seen[item] + 1
                seen[item] = count
                if count == min_count:
                    add_number(cy.address(self.found), item)
                    frequent += 1
                entry += 1
            scanned += entry - ranked - baskets.ids[index]
            steps = paced(self.meter, steps + (entry - ranked) - baskets.ids[index] + 1)
        out.items = cy.cast(cy.p_int, self.stack.push(8 * frequent))
        out.counts, out.scanned = out.items + frequent, scanned
        out.length = drain(cy.address(self.found), out.items)
        for index in range(frequent):
            out.counts[index] = seen[out.items[index]]
        # After a short scan, a second scan resets the counts faster than clearing them all.
        if below < 32 * scanned:
            memset(seen, 0, 4 * below)
            return 0
        for index in range(baskets.length):
            entry = ranked + baskets.ids[index]
            while entry[0] < below:
                seen[entry[0]] = 0
                entry += 1
        return 0

    def bitmaps(
        self, baskets: IdList, below: cy.int, items: cy.p_const_int, length: cy.int
    ) -> cy.p_ulonglong:
        """Return a bitmap over `baskets` for each of `items`, stored one after another."""
        slot_of, ranked, words = self.slot_of, self.ranked, words_for(baskets.length)
        bitmaps = cy.cast(cy.p_ulonglong, self.stack.push(8 * words * length))
        # Slot 0 takes every other item, which saves a branch.
        column = cy.cast(cy.p_ulonglong, self.stack.push(8 * (length + 1)))
        memset(column, 0, 8 * (length + 1))
        for slot in range(length):
            slot_of[items[slot]] = slot + 1
        steps: cy.longlong = 0
        for word in range(words):
            self.meter.tick()
            for index in range(word * 64, min(word * 64 + 64, baskets.length)):
                prefetch(ranked + baskets.ids[min(index + AHEAD, baskets.length - 1)])
                bit = cy.cast(cy.ulonglong, 1) << (index & 63)
                entry = ranked + baskets.ids[index]
                while entry[0] < below:
                    column[slot_of[entry[0]]] |= bit
                    entry += 1
                steps = paced(self.meter, steps + (entry - ranked) - baskets.ids[index])
            for slot in range(length):
                bitmaps[slot * words + word] = column[slot + 1]
                column[slot + 1] = 0
        for slot in range(length):
            slot_of[items[slot]] = 0
        pop(self.stack, 1)
        return bitmaps

    def id_lists(self, baskets: IdList, below: cy.int, tally: Tally) -> cy.pointer[IdList]:
        """Return, for each item of `tally`, the ids of the `baskets` that hold the item.

        One scan adds each basket to the lists of all its items. The technique is known as
        occurrence deliver.
        """
        slot_of, ranked = self.slot_of, self.ranked
        lists = cy.cast(cy.pointer[IdList], self.stack.push(cy.sizeof(IdList) * tally.length))
        total: cy.longlong = 0
        for slot in range(tally.length):
            total += tally.counts[slot]
        ids = cy.cast(cy.p_int, self.stack.push(4 * total))
        for slot in range(tally.length):
            slot_of[tally.items[slot]] = slot + 1
            lists[slot] = IdList(ids, 0)
            ids += tally.counts[slot]
        steps: cy.longlong = 0
        for index in range(baskets.length):
            prefetch(ranked + baskets.ids[min(index + AHEAD, baskets.length - 1)])
            entry = ranked + baskets.ids[index]
            while entry[0] < below:
                if slot_of[entry[0]]:
                    filling = lists + slot_of[entry[0]] - 1
                    cy.cast(cy.p_int, filling.ids)[filling.length] = baskets.ids[index]
                    filling.length += 1
                entry += 1
            steps = paced(self.meter, steps + (entry - ranked) - baskets.ids[index] + 1)
        for slot in range(tally.length):
            slot_of[tally.items[slot]] = 0
        return lists
