"""This module holds decimals as whole numbers of one unit, so sums and differences are exact."""

from collections.abc import Iterable
from decimal import ROUND_05UP, Context, Decimal, InvalidOperation
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget

# A 128-bit integer holds this many decimal digits.
MOST_DIGITS = 38
# Values that are too long to sum exactly are rounded, but keep at least this many decimal places.
LEAST_PLACES = 9
_BYTES_PER_NUMBER = 200


class Amounts(NamedTuple):
    """A list of decimal numbers, stored as integers. Number i is `units[i] / 10**scale`."""

    units: list[int]
    scale: int

    @classmethod
    def of(
        cls, texts: Iterable[str], option: str, budget: Budget, digits: int = MOST_DIGITS
    ) -> "Amounts":
        """Parse decimal texts into amounts, with at most `digits` digits before the point.

        `option` names the argument in error messages. `of_numbers` explains the precision.
        """
        numbers = []
        for text in budget.each(texts):
            budget.charge(_BYTES_PER_NUMBER)
            if (number := as_number(text)) is None:
                raise BadArgument(
                    f'{option} holds "{text}", which is no finite number',
                    "Write it with a decimal point, and no unit or thousands separator.",
                )
            numbers.append(number)
        return cls.of_numbers(numbers, option, budget, digits)

    @classmethod
    def of_numbers(
        cls, numbers: list[Decimal], option: str, budget: Budget, digits: int
    ) -> "Amounts":
        """Convert decimals into amounts that are exact to `digits` places, and empty `numbers`.

        One extra decimal place stands for all the places that were cut off. Rounding an amount to
        fewer places therefore gives the same result as rounding the original number. A number with
        more than `digits` digits before the point is refused.
        """
        places = (-int(number.as_tuple().exponent) for number in budget.each(numbers))
        scale = min(max(max(places, default=0), 0), digits + 1)
        context, unit = Context(2 * digits + 2, ROUND_05UP), Decimal(f"1e-{scale}")
        units = []
        # Freeing millions of numbers at once would hold up a cancel.
        for _ in budget.each(range(len(numbers))):
            number = numbers.pop()
            if number and number.adjusted() >= digits:
                raise too_many_digits(option, digits)
            units.append(int(context.scaleb(context.quantize(number, unit), scale)))
        units.reverse()
        return cls(units, scale)

    def rounded(self, scale: int, budget: Budget) -> "Amounts":
        """Return the amounts rounded to `scale` places. Halves round away from zero, as in SQL."""
        if scale == self.scale:
            return self
        step = 10 ** (self.scale - scale)
        half = step // 2
        units = [
            (each + half) // step if each >= 0 else -((half - each) // step)
            for each in budget.each(self.units)
        ]
        return Amounts(units, scale)

    def places_needed(self, budget: Budget) -> int:
        """Return the fewest decimal places that hold every amount exactly."""
        spare = self.scale
        for each in budget.each(self.units):
            while spare and each % 10**spare:
                spare -= 1
        return self.scale - spare


def as_number(text: str) -> Decimal | None:
    """Parse a text as a finite decimal number, or return None if it is not one."""
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() and "_" not in text else None


def too_many_digits(option: str, digits: int = MOST_DIGITS) -> BadArgument:
    return BadArgument(f"{option} needs more than {digits} digits", "Round its values.")


def in_128_bits(numbers: Iterable[int]) -> NDArray[np.uint64]:
    """Return signed 128-bit integers as an array with one row each: the low word, then the high."""
    data = bytearray()
    for number in numbers:
        data += number.to_bytes(16, "little", signed=True)
    return np.frombuffer(data, "<u8").reshape(-1, 2)
