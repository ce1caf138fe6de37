"""This module finds iceberg cubes by bottom-up computation (BUC; Beyer and Ramakrishnan 1999).

An iceberg cube has only the cells whose count, or exact sum, reaches a threshold. BUC starts from
all the rows and splits them by one dimension after another. It stops where the rows that are left
cannot reach the threshold.

>>> stores, products = np.array([[0, 0, 0, 1], [2, 2, 3, 2]], np.int32)
>>> cells = find_cells([stores, products], None, Decimal(2), Budget())
>>> [(values, totals)] = cells.batches()
>>> [(values[n].tolist(), int(totals[n])) for n in range(len(values))]
[([0], 3), ([0, 2], 2), ([2], 3)]
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from pg_assoc.core.cube import _decimals
from pg_assoc.core.cube._buc import Cube
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, Strings
from pg_assoc.core.runtime.budget import Budget

# As in _decimals.py, a number has two header columns, followed by limbs of nine digits each.
_HEADER = 2
_DIGITS = 9
_MOST_ROWS = 2**31 - 2
# No sum has a top limb this large, so a threshold can be clamped to it.
_BEYOND_ANY_SUM = 3 * 10**18
_BYTES_PER_BATCH = 2**20


class DecimalColumn:
    """This class collects the exact decimals that a cube sums, a batch of rows at a time."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._batches: list[tuple[Ints, int]] = []

    def add(self, texts: Strings) -> None:
        """Add a batch of numbers, written as PostgreSQL prints a numeric. An empty text is NULL."""
        whole, fraction = (-(-digits // _DIGITS) for digits in _decimals.most_digits(texts))
        rows = self._zeros(len(texts), _HEADER + fraction + whole)
        _decimals.parse(texts, _HEADER + fraction, rows)
        self._batches.append((rows, _HEADER + fraction))

    def aligned(self) -> tuple[Ints, int]:
        """Return all the numbers in one array, with their decimal points aligned.

        Also return the index of the column that holds the units digit. The call consumes the
        batches that were added, so it can be made only once.
        """
        point = max((own for _, own in self._batches), default=_HEADER)
        whole = max((rows.shape[1] - own for rows, own in self._batches), default=1)
        end = sum(len(rows) for rows, _ in self._batches)
        aligned = self._zeros(end, point + whole)
        while self._batches:
            self._budget.check()
            rows, own = self._batches.pop()
            target, shift = aligned[end - len(rows) : end], point - own
            target[:, :_HEADER] = rows[:, :_HEADER]
            target[:, _HEADER + shift : rows.shape[1] + shift] = rows[:, _HEADER:]
            end -= len(rows)
        return aligned, point

    def _zeros(self, rows: int, width: int) -> Ints:
        return self._budget.array(rows * width, np.int32, zeroed=True).reshape(rows, width)


@dataclass(frozen=True, eq=False)
class Cells:
    """This class holds the cells of an iceberg cube, each with its codes and its total.

    Cell i has the codes members[starts[i] : starts[i + 1]]. The `totals` are texts, separated by
    commas.
    """

    starts: Longs
    members: Ints
    totals: Strings

    def batches(self) -> Iterator[tuple[Lists, Strings]]:
        """Yield the cells' codes and totals in batches of limited size."""
        first, bounds = 0, self.totals.bounds
        while first < len(self.totals):
            end = min(
                int(np.searchsorted(bounds, bounds[first] + _BYTES_PER_BATCH)),
                int(np.searchsorted(self.starts, self.starts[first] + _BYTES_PER_BATCH // 4)),
                len(self.totals),
            )
            starts = (self.starts[first : end + 1] - self.starts[first]).astype(np.int32)
            members = self.members[self.starts[first] : self.starts[end]]
            yield Lists(starts, members), Strings(self.totals.data, bounds[first : end + 1], gap=1)
            first = end


def find_cells(
    columns: list[Ints], measures: DecimalColumn | None, threshold: Decimal, budget: Budget
) -> Cells:
    """Return the cells of a cube whose sum of `measures` reaches the threshold.

    If `measures` is None, a cell's rows are counted instead. Each column is a dimension, and holds
    a code for each row. No two columns may share a code.
    """
    if len(columns[0]) > _MOST_ROWS:
        raise LimitExceeded(f"the input has more than {_MOST_ROWS} rows", "Sum it up in a view.")
    rows, point = measures.aligned() if measures else (None, _HEADER)
    bound = _limbs(threshold, point, _HEADER + 1 if rows is None else rows.shape[1])
    values = max(int(column.max(initial=0)) for column in budget.each(columns)) + 1
    cells = Quota(budget.rules.limit, lambda: budget.too_many("cells"))
    starts, members, text, bounds = Cube(rows, point, bound, cells, budget).search(columns, values)
    return Cells(starts, members, Strings(text, bounds, gap=1))


def _limbs(threshold: Decimal, point: int, width: int) -> Longs:
    """Return the threshold as groups of nine digits, in the layout of the numbers to be summed.

    It is rounded up to the last digit that they can hold. Only the top group may be negative.
    """
    rest = math.ceil(Fraction(threshold) * 10 ** (_DIGITS * (point - _HEADER)))
    limbs = np.zeros(width, np.int64)
    for limb in range(_HEADER, width - 1):
        rest, limbs[limb] = divmod(rest, 10**_DIGITS)
    limbs[-1] = max(-_BEYOND_ANY_SUM, min(rest, _BEYOND_ANY_SUM))
    return limbs
