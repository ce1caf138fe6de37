"""This module scales the values of a value column, so that any sum of rows fits in 128 bits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets._baskets import add_counts
from pg_assoc.core.baskets.amounts import LEAST_PLACES, MOST_DIGITS, Amounts, in_128_bits
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Floats, Ints, Longs, steps_of
from pg_assoc.core.runtime.budget import Budget

BEYOND_ANY_SUM = 10**MOST_DIGITS


class Summands(NamedTuple):
    """The distinct values of a value column, as whole multiples of `10**-scale`, indexed by code.

    An extra last entry, whose value is 0, stands for NULL. `words` holds each value as a 128-bit
    integer. `sizes` holds each absolute value, approximated as a float.
    """

    words: NDArray[np.uint64]
    sizes: Floats
    scale: int

    @classmethod
    def of(cls, amounts: Amounts, codes: Ints, budget: Budget) -> "Summands":
        """Convert amounts to 128-bit integers, with as many decimal places as their sums allow.

        `codes` has each row's index into the amounts. Any sum of those rows must fit in 128 bits.
        """
        counts = np.zeros(len(amounts.units) + 1, np.int64)
        for step in steps_of(len(codes), budget):
            add_counts(codes[step] + 1, counts, budget)
        units, scale = _fitted(amounts, counts[1:], budget)
        units = [*units, 0]
        sizes = np.fromiter(map(abs, budget.each(units)), np.float64, len(units))
        return cls(in_128_bits(budget.each(units)), sizes, scale)

    def text(self, units: int) -> str:
        """Return the decimal text of a sum that is given in units of `10**-scale`."""
        sign = "-" if units < 0 else ""
        whole, fraction = divmod(abs(units), 10**self.scale)
        return f"{sign}{whole}.{fraction:0{self.scale}}" if self.scale else f"{sign}{whole}"


def _fitted(amounts: Amounts, counts: Longs, budget: Budget) -> Amounts:
    """Round amounts as little as possible so that their sums fit in MOST_DIGITS digits.

    `counts` has the number of rows with each amount. Raise BadArgument if the amounts would have to
    be rounded to fewer than LEAST_PLACES places.
    """
    largest = _largest_sum(amounts, counts, budget)
    if largest < BEYOND_ANY_SUM and amounts.scale <= MOST_DIGITS:
        return amounts
    needed = amounts.places_needed(budget)
    # Rounding can move a sum across a power of ten, so the search starts one place higher.
    most = min(amounts.scale + MOST_DIGITS - len(str(largest)) + 1, amounts.scale, MOST_DIGITS)
    for scale in range(most, min(needed, LEAST_PLACES) - 1, -1):
        rounded = amounts.rounded(scale, budget)
        if _largest_sum(rounded, counts, budget) < BEYOND_ANY_SUM:
            if scale < needed:
                budget.tell(
                    f"value_col is rounded to {scale} decimal places,"
                    f" so that its sums fit in {MOST_DIGITS} digits"
                )
            return rounded
    whole_digits = len(str(largest // 10**amounts.scale))
    raise BadArgument(
        f"the sum of value_col needs more than {MOST_DIGITS} digits:"
        f" {whole_digits} before the point, and {min(needed, LEAST_PLACES)} after it",
        "Round its values, or give them in a larger unit.",
    )


def _largest_sum(amounts: Amounts, counts: Longs, budget: Budget) -> int:
    """Return the largest absolute sum that any set of rows can have.

    That is the total of the positive amounts or of the negative amounts, whichever is larger.
    """
    gains = losses = 0
    for step in steps_of(len(counts), budget):
        for units, count in zip(amounts.units[step], counts[step].tolist(), strict=True):
            if units > 0:
                gains += units * count
            else:
                losses -= units * count
    return max(gains, losses)
