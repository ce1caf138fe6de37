"""These loops find the largest few of many numbers, without sorting them."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter, Stack
from cython.cimports.pg_assoc.core.runtime.pacing import paced


def largest_in_each(
    starts: cy.const[cy.int][::1],
    keys: cy.const[cy.double][::1],
    quotas: cy.const[cy.int][::1],
    meter: Meter,
) -> Any:
    """Return the indexes in `keys` of the largest keys of each list, in rising order.

    List i is keys[starts[i] : starts[i + 1]], and keeps at most quotas[i] of its keys. Of equal
    keys, the first wins.
    """
    kept: cy.longlong = np.minimum(np.diff(starts), quotas).sum()
    places = Buffer(meter, 4 * kept).array(np.int32)
    out: cy.int[::1] = places
    stack = Stack(meter)
    heap = cy.cast(cy.p_double, stack.push(8 * np.max(quotas, initial=0)))
    done: cy.longlong = 0
    steps: cy.longlong = 0
    with cy.nogil:
        for number in range(quotas.shape[0]):
            first, end = starts[number], starts[number + 1]
            steps = paced(meter, steps + end - first + 1)
            quota: cy.int = min(quotas[number], end - first)
            if quota == 0:
                continue
            least = kth_largest(cy.address(keys[first]), end - first, quota, heap)
            ties: cy.int = 0
            for place in range(quota):
                ties += heap[place] == least
            for place in range(first, end):
                if keys[place] > least or (keys[place] == least and ties > 0):
                    ties -= keys[place] == least
                    out[done] = place
                    done += 1
    return places


def kth_largest(
    keys: cy.p_const_double, length: cy.longlong, k: cy.longlong, heap: cy.p_double
) -> cy.double:
    """Return the kth largest of k or more keys, and leave the k largest in `heap`."""
    place: cy.longlong
    for place in range(k):
        heap[place] = keys[length - k + place]
    for place in range(k // 2 - 1, -1, -1):
        _sift_down(heap, k, place, heap[place])
    for place in range(length - k - 1, -1, -1):
        if keys[place] > heap[0]:
            _sift_down(heap, k, 0, keys[place])
    return heap[0]


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def _sift_down(heap: cy.p_double, size: cy.longlong, place: cy.longlong, key: cy.double) -> cy.void:
    """Put `key` in the heap at `place` or below, so that no parent is larger than its children."""
    child: cy.longlong = 2 * place + 1
    while child < size:
        child += child + 1 < size and heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = key
