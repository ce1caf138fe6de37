"""This kernel copies chosen lists of strings or values into the buffers of an Arrow list array.

The input lists lie end to end, and list i runs from the entry `starts[i]` to `starts[i + 1]`.
`chosen` holds the number of the list to copy into each output row. A first pass measures the
output, so that each buffer is allocated once, and a second pass fills it.
"""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, first_byte


def spread_text(
    data: cy.const[cy.uchar][::1],
    bounds: cy.const[cy.longlong][::1],
    starts: cy.const[cy.int][::1],
    chosen: cy.const[cy.int][::1],
    meter: Meter,
) -> tuple[Any, Any, Any]:
    """Copy the chosen lists of strings end to end, and return Arrow's three buffers for them.

    The buffers hold the offset of each list among the strings, the offset of each string among the
    bytes, and the bytes. Input string i is `data[bounds[i]:bounds[i + 1]]`.
    """
    list_starts = Buffer(meter, 4 * (chosen.shape[0] + 1))
    at = cy.cast(cy.p_int, list_starts.block.data)
    size: cy.longlong = 0
    source = first_byte(data)
    with cy.nogil:
        at[0] = 0
        for row in range(chosen.shape[0]):
            first, end = starts[chosen[row]], starts[chosen[row] + 1]
            at[row + 1] = at[row] + end - first
            size += bounds[end] - bounds[first]
    offsets = Buffer(meter, 4 * (cy.cast(cy.longlong, at[chosen.shape[0]]) + 1))
    text = Buffer(meter, size)
    offset = cy.cast(cy.p_int, offsets.block.data)
    with cy.nogil:
        size = 0
        for row in range(chosen.shape[0]):
            first, end = starts[chosen[row]], starts[chosen[row] + 1]
            for string in range(first, end):
                offset[at[row] + string - first] = size + bounds[string] - bounds[first]
            memcpy(text.block.data + size, source + bounds[first], bounds[end] - bounds[first])
            size += bounds[end] - bounds[first]
        offset[at[chosen.shape[0]]] = size
    return list_starts.array(np.int32), offsets.array(np.int32), text.array(np.uint8)


def spread_values(
    values: cy.const[cy.uchar][::1],
    width: cy.int,
    starts: cy.const[cy.int][::1],
    chosen: cy.const[cy.int][::1],
    meter: Meter,
) -> tuple[Any, Any]:
    """Copy the chosen lists of fixed-width values end to end.

    Each value has `width` bytes. Return the offset of each copied list, and the values' bytes.
    """
    list_starts = Buffer(meter, 8 * (chosen.shape[0] + 1))
    at = cy.cast(cy.p_longlong, list_starts.block.data)
    source = first_byte(values)
    with cy.nogil:
        at[0] = 0
        for row in range(chosen.shape[0]):
            at[row + 1] = at[row] + starts[chosen[row] + 1] - starts[chosen[row]]
    out = Buffer(meter, width * at[chosen.shape[0]])
    with cy.nogil:
        for row in range(chosen.shape[0]):
            first: cy.longlong = starts[chosen[row]]
            size = width * (at[row + 1] - at[row])
            memcpy(out.block.data + width * at[row], source + width * first, size)
    return list_starts.array(np.int64), out.array(np.uint8)
