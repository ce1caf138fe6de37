"""This kernel numbers distinct byte strings in the order in which they first appear."""

import os
from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcmp
from cython.cimports.pg_assoc.core.runtime._memory import extend, first_byte

# The seed is secret, so that nobody can craft keys that collide. No result depends on it.
SEED = int.from_bytes(os.urandom(8))


class Dictionary:
    """A hash table that gives each distinct byte string the next integer code, starting from 0.

    The table uses open addressing. A key of up to 8 bytes is compared inside its slot. Each key
    comes with a salt, an integer below 2**27. Equal keys with different salts are different
    entries.
    """

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.seed = SEED
        self.shift = 64 - 6
        self.size = 0
        self.slots = Buffer(meter, cy.sizeof(Slot) << 6).filled(255)
        self.data, self.bounds = Buffer(meter), Buffer(meter, 8).filled(0)

    def code(self, key: cy.p_const_uchar, length: cy.longlong, salt: cy.int) -> cy.int:
        """Return the integer code of a byte string, after adding it to the table if it is new."""
        entry = entry_of(self, key, length, salt)
        slots = cy.cast(cy.pointer[Slot], self.slots.block.data)
        place = home_of(self, entry) - slots
        while slots[place].code >= 0:
            if slots[place].word == entry.word and slots[place].tag == entry.tag:
                if length <= 8:
                    return slots[place].code
                bounds = cy.cast(cy.p_longlong, self.bounds.block.data) + slots[place].code
                known = self.data.block.data + bounds[0]
                if bounds[1] - bounds[0] == length and memcmp(known, key, length) == 0:
                    return slots[place].code
            place = (place + 1) & (self.slots.size // cy.sizeof(Slot) - 1)
        return self.add(slots + place, entry, key, length)

    def add(
        self, slot: cy.pointer[Slot], entry: Slot, key: cy.p_const_uchar, length: cy.longlong
    ) -> cy.int:
        memcpy(extend(self.data, length), key, length)
        cy.cast(cy.p_longlong, extend(self.bounds, 8))[0] = self.data.size
        entry.code = self.size
        slot[0] = entry
        self.size += 1
        # A small table stays sparse, since a collision costs more than its memory.
        slots = self.slots.size // cy.sizeof(Slot)
        if self.size > (slots // 4 if slots < 1 << 16 else slots * 2 // 3):
            self.rehash()
        return entry.code

    def rehash(self) -> cy.int:
        old = cy.cast(cy.pointer[Slot], self.slots.block.data)
        count = self.slots.size // cy.sizeof(Slot)
        with cy.gil:
            _old_slots = self.slots
            self.slots = Buffer(self.meter, 2 * self.slots.size).filled(255)
        self.shift -= 1
        slots = cy.cast(cy.pointer[Slot], self.slots.block.data)
        for index in range(count):
            if index & 65535 == 0:
                self.meter.tick()
            if old[index].code >= 0:
                place = home_of(self, old[index]) - slots
                while slots[place].code >= 0:
                    place = (place + 1) & (2 * count - 1)
                slots[place] = old[index]
        return 0

    def finish(self) -> tuple[Any, Any]:
        """Return the bytes and bounds of all the keys, in code order. No key can be added later."""
        keys = self.data.array(np.uint8), self.bounds.array(np.int64)
        self.slots = self.data = self.bounds = None
        return keys


class PendingCodes:
    """A deferred job that looks strings up in a dictionary, and writes their codes into `codes`.

    The codes count from `first_code`. A kernel does the job by calling `work`, and Python code by
    calling `fill`.
    """

    def __init__(self, dictionary: Dictionary, values: Any, codes: Any, first_code: cy.int) -> None:
        self.dictionary, self.values, self.first_code = dictionary, values, first_code
        self.data, self.bounds, self.gap = first_byte(values.data), values.bounds, values.gap
        self.codes = self.out = codes

    def fill(self) -> None:
        with cy.nogil:
            self.work()

    def work(self) -> cy.int:
        data, gap, first_code = self.data, self.gap, self.first_code
        bounds = cy.address(self.bounds[0])
        for row in range(self.done, self.out.shape[0]):
            if row & 4095 == 0:
                self.dictionary.meter.tick()
            key, length = data + bounds[row], bounds[row + 1] - bounds[row] - gap
            # Most keys are short, already known, and in the first slot that is tried. That case is
            # handled here to save a function call.
            if length <= 8:
                entry = entry_of(self.dictionary, key, length, 0)
                slot = home_of(self.dictionary, entry)
                if slot.word == entry.word and slot.tag == entry.tag:
                    self.out[row] = slot.code + first_code
                    continue
            self.out[row] = self.dictionary.code(key, length, 0) + first_code
        self.done = self.out.shape[0]
        return 0
