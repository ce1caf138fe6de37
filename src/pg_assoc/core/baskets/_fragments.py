"""This kernel packs rows into fragments, and then assembles the fragments into baskets.

A fragment is a run of consecutive rows with the same basket key. It is stored as 32-bit words:

    item count, key length, group, the key's bytes (padded), the items

Each fragment records its own length, so any run of fragments can be stored and later joined to any
other. Assembly has two steps. `number_baskets` gives each distinct key and group a basket number.
Then `collect` copies each fragment's items into its basket.

If the rows name the customer with the code c, their items end with the mark -2 - c.
"""

from collections.abc import Iterable
from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.pg_assoc.core.runtime._dictionary import (
    Dictionary,
    PendingCodes,
    Slot,
    entry_of,
    fingerprint,
    home_of,
    likely_code,
    scramble,
)
from cython.cimports.pg_assoc.core.runtime._memory import (
    Buffer,
    Meter,
    extend,
    first_byte,
    first_int,
)
from cython.cimports.pg_assoc.core.runtime.native import prefetch

AHEAD = cy.declare(cy.int, 64)
HEADER = cy.declare(cy.int, 3)
# Beside its key, a fragment of one row holds the header, the item and the key's padding.
MOST_BYTES_BESIDE_KEY = 4 * HEADER + 4 + 3


@cy.final
@cy.cclass
class Fragments:
    """A growing buffer of fragments, which are runs of rows that belong to the same basket."""

    meter: Meter
    words: Buffer
    rows = cy.declare(cy.longlong, visibility="readonly")
    count = cy.declare(cy.longlong, visibility="readonly")
    # These fields describe the baskets that are numbered so far: each basket's key and group, the
    # basket of each fragment, and how many bytes of `words` those fragments take.
    keys: Dictionary
    groups: Buffer
    basket_of: Buffer
    numbered_bytes: cy.longlong

    def __init__(self, meter: Meter) -> None:
        self.meter, self.words = meter, Buffer(meter)
        self.forget_numbers()

    def forget_numbers(self) -> None:
        self.keys, self.numbered_bytes = Dictionary(self.meter), 0
        self.groups, self.basket_of = Buffer(self.meter), Buffer(self.meter)

    def shared(self, meter: Meter) -> Any:
        """Return a view of these packed rows that uses `meter` in place of their own meter.

        Never add rows to the view.
        """
        other: Fragments = Fragments(meter)
        other.words, other.rows, other.count = self.words, self.rows, self.count
        return other

    @property
    def size(self) -> int:
        return self.words.size

    def add_rows(self, batch: Any, numbers_baskets: cy.bint = False) -> None:
        """Append a batch of rows, packing consecutive rows of one basket into one fragment.

        Items that have no codes yet are coded first. If `numbers_baskets` is true, the new
        fragments also get their basket numbers. The GIL is released only once, for all of this
        work.
        """
        keys = batch.keys
        pending: PendingCodes = batch.pending
        items: cy.const[cy.int][::1] = batch.items
        groups: cy.const[cy.int][::1] = batch.groups
        starts: cy.const[cy.int][::1] = batch.starts
        customers: cy.const[cy.int][::1] = batch.customers
        data, entries = first_byte(keys.data), first_int(items)
        bounds: cy.const[cy.longlong][::1] = keys.bounds
        gap: cy.int = keys.gap
        grouped: cy.bint = groups is not None
        has_lists: cy.bint = starts is not None
        has_customers: cy.bint = customers is not None
        marks: cy.longlong = 0
        rows: cy.longlong = bounds.shape[0] - 1
        row: cy.longlong = 0
        first: cy.longlong
        count: cy.longlong
        with cy.nogil:
            if pending is not None:
                pending.work()
            while row < rows:
                if self.count & 1023 == 0:
                    self.meter.tick()
                key, length = data + bounds[row], bounds[row + 1] - bounds[row] - gap
                end = row + 1
                while (
                    end < rows
                    and bounds[end + 1] - bounds[end] - gap == length
                    and _same(key, data + bounds[end], length)
                    and (not grouped or groups[end] == groups[row])
                    and (not has_customers or customers[end] == customers[row])
                ):
                    end += 1
                first = starts[row] if has_lists else row
                count = (starts[end] if has_lists else end) - first
                before_items = HEADER + (length + 3) // 4
                is_marked: cy.bint = has_customers and customers[row] >= 0
                stored: cy.longlong = count + 1 if is_marked else count
                out = cy.cast(cy.p_int, extend(self.words, 4 * (before_items + stored)))
                out[before_items - 1] = 0
                out[0], out[1], out[2] = stored, length, groups[row] if grouped else 0
                memcpy(out + HEADER, key, length)
                memcpy(out + before_items, entries + first, 4 * count)
                if is_marked:
                    out[before_items + count] = -2 - customers[row]
                    marks += 1
                self.count += 1
                row = end
            if numbers_baskets:
                self.number_the_rest(cy.NULL)
        self.rows += items.shape[0] + marks

    def add_stored(self, pieces: Iterable[bytes]) -> None:
        """Append fragments, which are packed runs of one basket's rows, from their stored bytes.

        The pieces may be cut anywhere, as long as together they form whole fragments.
        """
        start = self.words.size
        for piece in pieces:
            self.words.append(piece)
        fragment = cy.cast(cy.p_int, self.words.block.data + start)
        while fragment < self.end():
            if self.count & 65535 == 0:
                self.meter.tick()
            self.rows += fragment[0]
            self.count += 1
            fragment = _after(fragment)

    def deal(self, first: cy.longlong, most: cy.longlong, totals: cy.longlong[:, ::1]) -> Any:
        """Sort a stretch of the packed rows into buckets by a hash of the basket key.

        The rows are packed as fragments, which are runs of one basket's rows. The stretch starts at
        byte `first` and is about `most` bytes long. Return the sorted bytes and the bounds of each
        bucket. Each bucket's bytes, rows and fragments are added to its row of `totals`.
        """
        buckets = totals.shape[0]
        start = cy.cast(cy.p_int, self.words.block.data + first)
        bounds = np.zeros(buckets + 2, np.int64)
        places: cy.longlong[::1] = bounds
        stop = start
        while stop < self.end() and 4 * (stop - start) < most:
            bucket, size = _bucket(stop, buckets), 4 * (_after(stop) - stop)
            places[bucket + 2] += size
            totals[bucket, 0] += size
            totals[bucket, 1] += stop[0]
            totals[bucket, 2] += 1
            stop = _after(stop)
        np.cumsum(bounds, out=bounds)
        out = Buffer(self.meter, 4 * (stop - start))
        while start < stop:
            bucket, size = _bucket(start, buckets), 4 * (_after(start) - start)
            memcpy(out.block.data + places[bucket + 1], start, size)
            places[bucket + 1] += size
            start = _after(start)
        return out.array(np.uint8), bounds[: buckets + 1]

    def number_baskets(self, group_of: Any, with_keys: cy.bint) -> tuple[Any, Any, Any]:
        """Give a number to each basket, whose rows are packed in runs called fragments.

        Return each fragment's basket, each basket's group, and the baskets' keys. The keys are a
        pair of bytes and bounds, or None unless `with_keys` is true. `group_of` renumbers the
        groups. The basket numbers that `add_rows` gave are kept, unless `group_of` merges some
        groups.
        """
        joins_groups = group_of.max(initial=-1) + 1 < len(group_of)
        renumbered = first_int(group_of) if joins_groups else cy.NULL
        if joins_groups:
            self.forget_numbers()
        with cy.nogil:
            self.number_the_rest(renumbered)
        basket_of, groups = self.basket_of.array(np.int32), self.groups.array(np.int32)
        keys = self.keys.finish() if with_keys else None
        self.forget_numbers()
        if not joins_groups and len(group_of) > 1:
            np.take(group_of, groups, out=groups)
        return basket_of, groups, keys

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1)
    def number_the_rest(self, group_of: cy.p_const_int) -> cy.int:
        """Give a basket number to each stored run of one basket's rows that has none yet."""
        fragment = cy.cast(cy.p_int, self.words.block.data + self.numbered_bytes)
        count: cy.longlong = self.count - self.basket_of.size // 4
        basket_of = cy.cast(cy.p_int, extend(self.basket_of, 4 * count))
        for number in range(count):
            if number % AHEAD == 0:
                self.meter.tick()
                self.foresee(fragment, min(count - number, AHEAD), group_of, self.keys)
            group = _group(fragment, group_of)
            basket_of[number] = self.keys.code(
                cy.cast(cy.p_uchar, fragment + HEADER), fragment[1], group
            )
            if basket_of[number] == self.groups.size // 4:
                cy.cast(cy.p_int, extend(self.groups, 4))[0] = group
            fragment = _after(fragment)
        self.numbered_bytes = self.words.size
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def foresee(
        self, fragment: cy.p_int, count: cy.int, group_of: cy.p_const_int, keys: Dictionary
    ) -> cy.void:
        """Prefetch the memory needed to look up the basket keys of the next `count` runs of rows.

        One lookup may miss the cache three times in a row. Prefetching for many keys at once lets
        those misses overlap.
        """
        entries, codes = cy.declare(Slot[64]), cy.declare(cy.int[64])
        has_long_keys: cy.bint = False
        for index in range(count):
            key = cy.cast(cy.p_uchar, fragment + HEADER)
            entries[index] = entry_of(keys, key, fragment[1], _group(fragment, group_of))
            prefetch(home_of(keys, entries[index]))
            prefetch(home_of(keys, entries[index]) + 2)
            has_long_keys |= fragment[1] > 8
            fragment = _after(fragment)
        if has_long_keys:
            bounds = cy.cast(cy.p_longlong, keys.bounds.block.data)
            for index in range(count):
                codes[index] = max(likely_code(keys, entries[index]), 0)
                prefetch(bounds + codes[index])
                prefetch(bounds + codes[index] + 1)
            for index in range(count):
                prefetch(keys.data.block.data + bounds[codes[index]])
                prefetch(keys.data.block.data + bounds[codes[index]] + 31)

    def collect(self, basket_of: cy.int[::1], position: cy.const[cy.int][::1]) -> tuple[Any, Any]:
        """Gather each basket's items from its runs of rows. Return the baskets' starts and items.

        Basket b is placed at index `position[b]`. An item may repeat within a basket. `basket_of`
        is overwritten.
        """
        baskets = position.shape[0]
        starts = Buffer(self.meter, 4 * (baskets + 2)).filled(0).array(np.int32)
        places: cy.int[::1] = starts
        items = Buffer(self.meter, 4 * self.rows)
        count, at = self.count, basket_of
        with cy.nogil:
            for number in range(count):
                if number & 65535 == 0:
                    self.meter.tick()
                at[number] = position[at[number]]
            fragment = cy.cast(cy.p_int, self.words.block.data)
            for number in range(count):
                if number & 4095 == 0:
                    self.meter.tick()
                prefetch(cy.address(places[at[min(number + AHEAD, count - 1)] + 2]))
                places[at[number] + 2] += fragment[0]
                fragment = _after(fragment)
            for basket in range(baskets):
                places[basket + 2] += places[basket + 1]
            fragment = cy.cast(cy.p_int, self.words.block.data)
            out = cy.cast(cy.p_int, items.block.data)
            for number in range(count):
                if number & 4095 == 0:
                    self.meter.tick()
                prefetch(cy.address(places[at[min(number + AHEAD, count - 1)] + 1]))
                prefetch(out + places[at[min(number + AHEAD // 2, count - 1)] + 1])
                place = cy.address(places[at[number] + 1])
                length, fragment = fragment[0], _after(fragment)
                if length == 1:
                    out[place[0]] = (fragment - 1)[0]
                else:
                    memcpy(out + place[0], fragment - length, 4 * cy.cast(cy.size_t, length))
                place[0] += length
        return starts[: baskets + 1], items.array(np.int32)

    @cy.cfunc
    @cy.inline
    def end(self) -> cy.p_int:
        return cy.cast(cy.p_int, self.words.block.data + self.words.size)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _group(fragment: cy.p_int, group_of: cy.p_const_int) -> cy.int:
    return group_of[fragment[2]] if group_of else fragment[2]


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _after(fragment: cy.p_int) -> cy.p_int:
    """Return the address past a fragment, which is a stored run of one basket's rows."""
    return fragment + HEADER + (fragment[1] + 3) // 4 + fragment[0]


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _same(a: cy.p_const_uchar, b: cy.p_const_uchar, length: cy.longlong) -> cy.bint:
    if length <= 8:
        return fingerprint(a, length, 0) == fingerprint(b, length, 0)
    return memcmp(a, b, length) == 0


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def _bucket(fragment: cy.p_int, buckets: cy.longlong) -> cy.longlong:
    hashed = scramble(fingerprint(cy.cast(cy.p_uchar, fragment + HEADER), fragment[1], 0))
    return (hashed >> 32) * buckets >> 32
