"""This kernel computes how surprising a pair's count is. See surprise.py for the definition."""

from typing import Any

import cython as cy
import numpy as np
from cython.cimports.libc.math import log
from cython.cimports.pg_assoc.core.runtime._memory import Buffer, Meter
from cython.cimports.pg_assoc.core.runtime.pacing import paced


def size_classes(baskets: Any, items: cy.int, meter: Meter) -> Any:
    """Return a class number for each basket, which groups it with the baskets of a similar size.

    The class is 0 for a basket that cannot hold a pair. A number in a basket that is `items` or
    more stands for the basket's customer, and does not count towards its size.
    """
    starts: cy.const[cy.int][::1] = baskets.starts
    entries: cy.const[cy.int][::1] = baskets.items
    found = Buffer(meter, starts.shape[0] - 1).filled(0).array(np.uint8)
    classes: cy.uchar[::1] = found
    steps: cy.longlong = 0
    with cy.nogil:
        for basket in range(starts.shape[0] - 1):
            steps = paced(meter, steps + starts[basket + 1] - starts[basket] + 1)
            size: cy.longlong = 0
            for place in range(starts[basket], starts[basket + 1]):
                size += entries[place] < items
            square = size * size
            while square > 1:
                square >>= 1
                classes[basket] += 1
    return found


def add_class_counts(
    baskets: Any,
    classes: cy.const[cy.uchar][::1],
    column_of: cy.const[cy.int][::1],
    row_of: cy.const[cy.int][::1],
    counts: cy.int[:, ::1],
    meter: Meter,
) -> None:
    """Add the baskets' items to `counts`, which has a row per item and a column per size class.

    `classes` gives each basket's class, which groups the baskets of a similar size. An item whose
    row is negative is not counted, and neither is a basket of class 0.
    """
    starts: cy.const[cy.int][::1] = baskets.starts
    entries: cy.const[cy.int][::1] = baskets.items
    steps: cy.longlong = 0
    with cy.nogil:
        for basket in range(starts.shape[0] - 1):
            steps = paced(meter, steps + starts[basket + 1] - starts[basket] + 1)
            if not classes[basket]:
                continue
            column = column_of[classes[basket]]
            for place in range(starts[basket], starts[basket + 1]):
                if row_of[entries[place]] >= 0:
                    counts[row_of[entries[place]], column] += 1


class Chance:
    """This class computes how many baskets two items would share by chance, given basket sizes.

    Baskets of a similar size form a class, and `sizes` has the number of baskets in each class.
    `counts` has the items' counts, with a column for each class and a row for each rank from
    `first_item` on.
    """

    def __init__(self, counts: Any, sizes: Any, first_item: int) -> None:
        self.counts, self.sizes, self.first_item = counts, sizes, first_item

    def expected(self, item: cy.int, other: cy.int) -> cy.double:
        """Return the number of baskets that two items would share by chance."""
        total: cy.double = 0
        for column in range(self.sizes.shape[0]):
            own: cy.double = self.counts[item - self.first_item, column]
            total += own * self.counts[other - self.first_item, column] / self.sizes[column]
        return total

    def surprise(self, item: cy.int, other: cy.int, count: cy.int, customers: cy.int) -> cy.double:
        """Return a score of how far `count`, the baskets that two items share, exceeds chance.

        The score is a Poisson log likelihood ratio, multiplied by the distinct `customers` per
        shared basket. It is 0 if the count is no more than chance predicts.
        """
        expected = self.expected(item, other)
        if count <= expected:
            return 0
        excess = max(count * log(count / expected) - (count - expected), 0.0)
        return excess * (cy.cast(cy.double, customers) / count)
