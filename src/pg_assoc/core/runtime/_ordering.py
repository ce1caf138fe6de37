"""This kernel holds index sorts (argsorts) that can be cancelled."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter
from cython.cimports.pg_assoc.core.runtime._sorting import Sorter


@cy.final
@cy.cclass
class KeyOrder(Sorter):
    """A sorter that orders row indexes by a table of integer keys, compared column by column."""

    keys: cy.const[cy.longlong][:, ::1]

    def of(self, keys: Any) -> Any:
        """Return the row indexes of `keys` in rising order. Equal rows keep their order.

        Rows are compared by the first column, and later columns break ties.
        """
        self.keys = keys
        return _sorted_indexes(self, len(keys))

    def arrange(self, keys: Any, lists: Any) -> None:
        """Sort each list of row indexes in place, by the rows of `keys` that the indexes name."""
        self.keys = keys
        starts: cy.const[cy.int][::1] = lists.starts
        rows: cy.int[::1] = lists.items
        with cy.nogil:
            for number in range(starts.shape[0] - 1):
                if number & 63 == 0:
                    self.meter.tick()
                if starts[number + 1] > starts[number]:
                    self.sort(cy.address(rows[starts[number]]), starts[number + 1] - starts[number])

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        for column in range(self.keys.shape[1]):
            if self.keys[a, column] != self.keys[b, column]:
                return self.keys[a, column] < self.keys[b, column]
        return False


@cy.final
@cy.cclass
class ListOrder(Sorter):
    """A sorter that orders lists of integers lexicographically, as Python orders lists."""

    starts: cy.const[cy.int][::1]
    items: cy.const[cy.int][::1]

    def of(self, lists: Any) -> Any:
        """Return the indexes of the lists in lexicographic order."""
        self.starts, self.items = lists.starts, lists.items
        return _sorted_indexes(self, len(lists))

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(check=False)
    def before(self, a: cy.int, b: cy.int) -> cy.bint:
        first, other = self.starts[a], self.starts[b]
        length, other_length = self.starts[a + 1] - first, self.starts[b + 1] - other
        for place in range(min(length, other_length)):
            if self.items[first + place] != self.items[other + place]:
                return self.items[first + place] < self.items[other + place]
        return length < other_length


@cy.cfunc
def _sorted_indexes(sorter: Sorter, length: cy.longlong) -> Any:
    result = Buffer(sorter.meter, 4 * length).array(np.int32)
    order: cy.int[::1] = result
    for index in range(length):
        if index & 65535 == 65535:
            sorter.meter.tick()
        order[index] = index
    if length:
        with cy.nogil:
            sorter.sort(cy.address(order[0]), length)
    return result


def order_by_group(
    groups: cy.const[cy.int][::1], starts: cy.int[::1], position: cy.int[::1], meter: Meter
) -> None:
    """Sort entries by group, and write each entry's index in the sorted order to `position`.

    The sort is a stable counting sort. `starts` must be zeroed, and have two more entries than
    there are groups. Afterwards, `starts[g]` is the index at which group g begins.
    """
    for index in range(groups.shape[0]):
        if index & 65535 == 65535:
            meter.tick()
        starts[groups[index] + 2] += 1
    for group in range(starts.shape[0] - 1):
        starts[group + 1] += starts[group]
    for index in range(groups.shape[0]):
        if index & 65535 == 0:
            meter.tick()
        position[index] = starts[groups[index] + 1]
        starts[groups[index] + 1] += 1
