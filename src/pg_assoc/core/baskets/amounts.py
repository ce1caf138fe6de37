"""Decimal numbers as whole numbers of one unit, so that their sums and differences are exact."""

from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget

# What 128 bits hold.
MOST_DIGITS = 38
_BYTES_PER_NUMBER = 200


class Amounts(NamedTuple):
    """Number i is units[i] / 10**scale."""

    units: list[int]
    scale: int

    @classmethod
    def of(
        cls, texts: Iterable[str], option: str, budget: Budget, digits: int = MOST_DIGITS
    ) -> "Amounts":
        numbers = []
        for text in budget.each(texts):
            budget.charge(_BYTES_PER_NUMBER)
            if (number := as_number(text)) is None:
                raise BadArgument(
                    f'{option} holds "{text}", which is no finite number',
                    "Write it with a decimal point, and no unit or thousands separator.",
                )
            numbers.append(number)
        scale = max([0, *(-int(number.as_tuple().exponent) for number in budget.each(numbers))])
        if max([0, *(number.adjusted() for number in numbers if number)]) + scale >= digits:
            raise too_many_digits(option, digits)
        ratios = (number.as_integer_ratio() for number in budget.each(numbers))
        return cls([above * 10**scale // below for above, below in ratios], scale)

    def text(self, units: int) -> str:
        whole, fraction = divmod(abs(units), 10**self.scale)
        return f"{'-' * (units < 0)}{whole}" + f".{fraction:0{self.scale}}" * bool(self.scale)


def as_number(text: str) -> Decimal | None:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() and "_" not in text else None


def too_many_digits(option: str, digits: int = MOST_DIGITS) -> BadArgument:
    return BadArgument(f"{option} needs more than {digits} digits", "Round its values.")


def in_128_bits(numbers: Iterable[int]) -> NDArray[np.uint64]:
    """A row for each: its low word and its high word."""
    data = b"".join(number.to_bytes(16, "little", signed=True) for number in numbers)
    return np.frombuffer(data, "<u8").reshape(-1, 2)
