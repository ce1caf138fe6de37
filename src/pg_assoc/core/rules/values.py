"""This module bounds the sum of the item values on a rule's side, in exact decimal arithmetic."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets.amounts import LEAST_PLACES, Amounts, in_128_bits
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, Mask
from pg_assoc.core.runtime.budget import Budget

Number = Decimal | float | int | str
# No itemset has more than _LONGEST_SIDE items, so a sum of values up to _LARGEST fits in 128 bits.
_LONGEST_SIDE = 31
_LARGEST = 2**120
_DIGITS = 36
# Numbers are read with more places than can be kept, to see whether rounding changes them.
_DIGITS_READ = 100


class SumBounds:
    """This class holds each item's value, and the bounds on the sums of a rule's values.

    The left side's sum may be at most `max_left`. The right side's must be at least `min_right`.
    """

    def __init__(
        self,
        values: Sequence[tuple[str, Number | None]],
        max_left: Number | None,
        min_right: Number | None,
        catalog: Catalog,
        budget: Budget,
    ) -> None:
        self._labels = catalog.labels
        self._budget = budget
        self.values: dict[int, set[Decimal]] = defaultdict(set)
        codes = catalog.find([item for item, _ in values], budget).tolist()
        for code, (_, value) in budget.each(zip(codes, values, strict=True)):
            if code >= 0 and value is not None and (number := _decimal(value)).is_finite():
                self.values[code].add(number)
        self.max_left, self.min_right = max_left, min_right
        self._has_told = False

    def possible_sides(self, codes: Ints, max_left: int, max_right: int) -> Mask:
        """Return two masks over `codes`: the items that could be on the left, and on the right.

        An item could be on a side if the bound on that side's sum of item values holds when the
        other items have the most favourable values. Here `max_left` and `max_right` are the most
        items that each side may have.
        """
        possible = np.ones((2, len(codes)), np.bool_)
        for on_right, (*values, bound) in self._as_upper_bounds(codes):
            others = min(max_right if on_right else max_left, _LONGEST_SIDE) - 1
            room = bound - others * min([0, *values])
            side = 1 if on_right else 0
            possible[side] = [value <= room for value in values]
        return possible

    def tables(self, codes: Ints) -> Iterator[tuple[NDArray[np.uint64], bool]]:
        """Yield a table of item values for each side of a rule whose sum of values is bounded.

        A table holds the value of each item in `codes` and then the bound, as 128-bit integers for
        the sum filter. It comes with a flag that is true for the right side.
        """
        for on_right, numbers in self._as_upper_bounds(codes):
            yield in_128_bits(numbers), on_right

    def _as_upper_bounds(self, codes: Ints) -> Iterator[tuple[bool, list[int]]]:
        """Yield the item values and an upper bound on their sum, for each bounded side of a rule.

        Each result is a flag that is true for the right side, and a list of integers: the value of
        each item in `codes` and then the bound. The right side's numbers are negated, which turns
        its lower bound into an upper bound.
        """
        values = [self._value(code) for code in self._budget.each(codes.tolist())]
        for on_right, bound in ((False, self.max_left), (True, self.min_right)):
            if bound is not None:
                whole = self._in_one_unit([*values, _decimal(bound)])
                yield on_right, [-each for each in whole] if on_right else whole

    def _in_one_unit(self, numbers: list[Decimal]) -> list[int]:
        """Multiply decimals by one power of ten to make integers, keeping as many places as fit.

        A float's rounding error can have too many places for exact sums. The numbers are then
        rounded, and the caller is told.
        """
        budget = self._budget
        amounts = Amounts.of_numbers(numbers, "item_values", budget, _DIGITS_READ)
        needed = amounts.places_needed(budget)
        largest = max(map(abs, amounts.units))
        for scale in range(needed, min(needed, LEAST_PLACES) - 1, -1):
            if largest <= _LARGEST * 10 ** (amounts.scale - scale):
                if scale < needed and not self._has_told:
                    self._has_told = True
                    budget.tell(
                        f"item_values and their bounds are rounded to {scale} decimal places,"
                        f" so that they fit in {_DIGITS} digits"
                    )
                return amounts.rounded(scale, budget).units
        raise BadArgument(
            f"item_values and their bounds span more than {_DIGITS} digits", "Round the values."
        )

    def _value(self, code: int) -> Decimal:
        """Return the value of the item `code`. Raise BadArgument if it has none, or several."""
        found = self.values.get(code, set())
        if len(found) != 1:
            what = f"the values {min(found)} and {max(found)}" if found else "no value"
            raise BadArgument(
                f'item_values has {what} for the frequent item "{self._labels[code]}"',
                "Give each item one finite value, or leave it out with exclude_items.",
            )
        return next(iter(found))


def _decimal(value: Number) -> Decimal:
    """Convert a value to the Decimal that it prints as, so that the floats 0.1 and 0.2 make 0.3."""
    try:
        return Decimal(str(value))
    except InvalidOperation:
        hint = "Write it with a decimal point, and no unit or thousands separator."
        raise BadArgument(f"item_values holds {value!r}, which is no number", hint) from None
