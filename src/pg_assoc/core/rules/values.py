"""Bounds on the sum of a side's item values, in exact decimal arithmetic."""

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
# No itemset is longer, so this many values of this size cannot overflow 128 bits.
_LONGEST_SIDE, _LARGEST, _DIGITS = 31, 2**120, 36
# Numbers are read with more places than can be kept, to see whether rounding changes them.
_DIGITS_READ = 100


class SumBounds:
    def __init__(
        self,
        values: Sequence[tuple[str, Number | None]],
        max_left: Number | None,
        min_right: Number | None,
        catalog: Catalog,
        budget: Budget,
    ) -> None:
        self._labels, self._budget = catalog.labels, budget
        self.values: dict[int, set[Decimal]] = defaultdict(set)
        codes = catalog.find([item for item, _ in values], budget).tolist()
        for code, (_, value) in budget.each(zip(codes, values, strict=True)):
            if code >= 0 and value is not None and (number := _decimal(value)).is_finite():
                self.values[code].add(number)
        self.bounds = {False: max_left, True: min_right}
        self._has_told = False

    def possible_sides(self, codes: Ints, max_left: int, max_right: int) -> Mask:
        """Whether each item could be on the left, and on the right, in the kindest company."""
        possible = np.ones((2, len(codes)), np.bool_)
        for on_right, (*values, bound) in self._as_upper_bounds(codes):
            others = min(max_right if on_right else max_left, _LONGEST_SIDE) - 1
            room = bound - others * min([0, *values])
            possible[int(on_right)] = [value <= room for value in values]
        return possible

    def tables(self, codes: Ints) -> Iterator[tuple[NDArray[np.uint64], bool]]:
        """For each bounded side, what the filter needs."""
        for on_right, numbers in self._as_upper_bounds(codes):
            yield in_128_bits(numbers), on_right

    def _as_upper_bounds(self, codes: Ints) -> Iterator[tuple[bool, list[int]]]:
        """The values and then the bound, as integers. A lower bound has every sign turned."""
        values = [self._value(code) for code in self._budget.each(codes.tolist())]
        for on_right, bound in self.bounds.items():
            if bound is not None:
                whole = self._in_one_unit([*values, _decimal(bound)])
                yield on_right, [-each for each in whole] if on_right else whole

    def _in_one_unit(self, numbers: list[Decimal]) -> list[int]:
        """Keep the most decimal places that fit. A float's residue has too many for exact sums."""
        budget = self._budget
        amounts = Amounts.of_numbers(numbers, "item_values", budget, _DIGITS_READ)
        needed, largest = amounts.places_needed(budget), max(map(abs, amounts.units))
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
        found = self.values.get(code, set())
        if len(found) != 1:
            what = f"the values {min(found)} and {max(found)}" if found else "no value"
            raise BadArgument(
                f'item_values has {what} for the frequent item "{self._labels[code]}"',
                "Give each item one finite value, or leave it out with exclude_items.",
            )
        return next(iter(found))


def _decimal(value: Number) -> Decimal:
    """A float counts as the decimal that it prints as, so 0.1 and 0.2 make 0.3."""
    try:
        return Decimal(str(value))
    except InvalidOperation:
        hint = "Write it with a decimal point, and no unit or thousands separator."
        raise BadArgument(f"item_values holds {value!r}, which is no number", hint) from None
