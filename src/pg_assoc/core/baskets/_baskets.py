"""This kernel holds the loops that recode, count and rank the items of baskets.

Basket b is `items[starts[b] : starts[b + 1]]`.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack, extend
from cython.cimports.pg_assoc.core.runtime._sorting import NumberSet, add_number, drain, open_set
from cython.cimports.pg_assoc.core.runtime.pacing import paced

from pg_assoc.core.errors import LimitExceeded

# Under this limit an offset fits in 32 bits, even after an end mark is added to each basket.
MOST_ROWS = cy.declare(cy.longlong, 2**30 - 1)


def recode(
    baskets: Any, codes: Any, items: cy.int, meter: Meter, customers: cy.const[cy.int][::1] = None
) -> tuple[Any, Any]:
    """Replace each item of the baskets with its list in `codes`, and return the new baskets.

    They come as two arrays: each basket's start, and the items. Negative items are dropped, and so
    are repeats within a basket. `items` is the number of distinct new codes.

    An entry below -1 marks a customer. It is replaced by its code in `customers`, if that is given.
    """
    starts: cy.const[cy.int][::1] = baskets.starts
    old: cy.const[cy.int][::1] = baskets.items
    code_starts: cy.const[cy.int][::1] = codes.starts
    code_items: cy.const[cy.int][::1] = codes.items
    last_seen_in: cy.int[::1] = Buffer(meter, 4 * items).filled(255).array(np.int32)
    new_starts = Buffer(meter, 4 * starts.shape[0]).array(np.int32)
    ends: cy.int[::1] = new_starts
    ends[0] = 0
    out = Buffer(meter, 4 * old.shape[0])
    out.size = 0
    has_customers: cy.bint = customers is not None
    with cy.nogil:
        for basket in range(starts.shape[0] - 1):
            for place in range(starts[basket], starts[basket + 1]):
                if place & 16383 == 0:
                    meter.tick()
                if old[place] < -1 and has_customers:
                    item = customers[-2 - old[place]]
                    if last_seen_in[item] != basket:
                        last_seen_in[item] = basket
                        cy.cast(cy.p_int, extend(out, 4))[0] = item
                if old[place] < 0:
                    continue
                for entry in range(code_starts[old[place]], code_starts[old[place] + 1]):
                    item = code_items[entry]
                    if last_seen_in[item] != basket:
                        last_seen_in[item] = basket
                        cy.cast(cy.p_int, extend(out, 4))[0] = item
            ends[basket + 1] = _as_offset(out.size // 4)
    return new_starts, out.array(np.int32)


def add_counts(items: cy.const[cy.int][::1], counts: cy.longlong[::1], meter: Meter) -> None:
    """Add one to `counts[item]` for each entry of `items`."""
    with cy.nogil:
        for place in range(items.shape[0]):
            if place & 0xFFFFF == 0:
                meter.tick()
            counts[items[place]] += 1


def rank(
    baskets: Any,
    rank_of: cy.const[cy.int][::1],
    ranks: cy.int,
    least_length: cy.int,
    least_top: cy.int,
    meter: Meter,
) -> Any:
    """Return the baskets as one flat array, in which each basket is its item ranks in rising order.

    The number `ranks` marks the end of each basket. Items whose rank is -1 are dropped. A basket is
    then dropped if it has fewer than `least_length` items, or if its highest rank is below
    `least_top`.
    """
    starts: cy.const[cy.int][::1] = baskets.starts
    items: cy.const[cy.int][::1] = baskets.items
    out, stack = Buffer(meter), Stack(meter)
    present = cy.declare(NumberSet)
    open_set(cy.address(present), ranks, stack)
    steps: cy.longlong = 0
    with cy.nogil:
        for basket in range(starts.shape[0] - 1):
            basket_steps = starts[basket + 1] - starts[basket] + present.summary_words
            steps = paced(meter, steps + basket_steps)
            kept = cy.cast(cy.p_int, extend(out, 4 * (starts[basket + 1] - starts[basket] + 1)))
            length: cy.int = 0
            top: cy.int = -1
            for place in range(starts[basket], starts[basket + 1]):
                kept[length] = rank_of[items[place]]
                top = max(top, kept[length])
                # Adding the comparison avoids a branch in this hot loop.
                length += kept[length] >= 0
            if length >= least_length and top >= least_top:
                for place in range(length):
                    add_number(cy.address(present), kept[place])
                drain(cy.address(present), kept)
                kept[length] = ranks
                kept += length + 1
            out.size = cy.cast(cy.p_char, kept) - out.block.data
    return out.array(np.int32)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1)
def _as_offset(rows: cy.longlong) -> cy.int:
    """Return a row count as a 32-bit offset, or raise LimitExceeded if it is too large."""
    if rows > MOST_ROWS:
        _refuse()
    return rows


@cy.cfunc
@cy.nogil
@cy.exceptval(-1)
def _refuse() -> cy.int:
    with cy.gil:
        raise LimitExceeded(
            f"more than {MOST_ROWS} rows in memory at once",
            "Lower the memory limit, so that the input is mined in passes.",
        )
