"""This module reads numbers as shops write them, such as 1.299,00 € or ($1,299.00).

The user names the decimal mark, and it is never guessed. With no mark named it is the point, and a
number that could be read either way is refused, unless another number shows the point to be right.
"""

import re
import unicodedata
from decimal import Decimal
from pathlib import Path

from pg_assoc.core.baskets.amounts import as_number
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.budget import Budget

_OTHER_MARK = {".": ",", ",": "."}
# The digits may have a sign, brackets and a currency on either side of them.
_PARTS = re.compile(r"(?P<before>[^\d.,]*)(?P<digits>[\d.,](?:.*[\d.,])?)(?P<after>[^\d.,]*)")
_SIGN_OF = {"": "", "+": "", "-": "-", "\N{MINUS SIGN}": "-", "()": "-"}
_SIGNS = re.compile(f"[{re.escape(''.join(_SIGN_OF))}]")
_CURRENCY_WORD = re.compile("[A-Z]{3}|kr|zł|Kč|Ft|lei|Fr|Rs")
_POINT_OF_A_WORD = re.compile(r"(?:(?<=kr)|(?<=Fr)|(?<=Rs))\.")
_DASHES = r"[-\N{EN DASH}\N{EM DASH}]+"
# The dash of 12,- stands for no cents. It is no minus sign, as that of 12,50- is.
_NO_CENTS = re.compile(rf"(?<=\d[.,]){_DASHES}")
# A space or a Swiss apostrophe separates thousands with either decimal mark.
_GAPS = r"\s'\N{RIGHT SINGLE QUOTATION MARK}"
# India groups the digits before the last three in twos.
_DIGITS = {
    mark: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?:[{other}{_GAPS}]\d{{2,3}})*[{other}{_GAPS}]\d{{3}})"
        rf"(?:[{mark}](?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d{{1,3}})?"
    )
    for mark, other in _OTHER_MARK.items()
}
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class NumberReader:
    """A reader of the numbers in one file. Call `finish` after the last of them.

    `decimal` is the mark that the user named, if any. `may_have_commas` says that the file's
    separator leaves the comma free to be the decimal mark.
    """

    def __init__(
        self, path: Path, decimal: str | None, may_have_commas: bool, budget: Budget
    ) -> None:
        self._path = path
        self._flag = budget.option("decimal")
        if decimal is not None and decimal not in _OTHER_MARK:
            raise BadArgument(
                f"{self._flag} must be ',' or '.', got {decimal!r}",
                "Give the mark before the cents.",
            )
        self._mark = decimal or "."
        self._may_have_commas = may_have_commas
        self._is_mark_certain = decimal is not None
        self._doubt: BadArgument | None = None
        self._currencies: dict[str, tuple[str, str]] = {}

    def read(self, text: str, column: str) -> Decimal:
        """Return the number that a cell of the named column spells, or raise if it spells none."""
        parts = _PARTS.fullmatch(_in_digits(text))
        around = parts["before"] + parts["after"] if parts else ""
        sign = _SIGN_OF.get("".join(_SIGNS.findall(around)))
        currency = _SIGNS.sub("", around).strip()
        if parts is None or sign is None or not _is_currency_or_empty(currency):
            raise self._no_number(text, column)
        digits = parts["digits"]
        if (number := _number(sign, digits, self._mark)) is None:
            raise self._no_number(text, column, digits)
        if currency:
            self._require_one_currency(currency, text, column)
        if not _EITHER_WAY.fullmatch(digits):
            self._is_mark_certain |= "." in digits
        elif self._doubt is None and (self._may_have_commas or currency or "," in digits):
            self._doubt = BadArgument(
                f"{self._holds(text, column)}, which may be {_number(sign, digits, '.')}"
                f" or {_number(sign, digits, ',')}",
                f"Give the decimal mark, as {self._flag} '.' or {self._flag} ','.",
            )
        return number

    def finish(self) -> None:
        """Raise if a number such as 1,299 was ambiguous, and no other showed the decimal mark."""
        if self._doubt and not self._is_mark_certain:
            raise self._doubt

    def _require_one_currency(self, currency: str, text: str, column: str) -> None:
        first, example = self._currencies.setdefault(column, (currency, text))
        if first != currency:
            raise BadArgument(
                f'{self._holds(example, column)} and "{text}", which are in two currencies',
                "Convert them to one, since they would be added up.",
            )

    def _no_number(self, text: str, column: str, digits: str = "") -> BadArgument:
        other = _OTHER_MARK[self._mark]
        if _number("", digits, other) is None:
            return BadArgument(
                f"{self._holds(text, column)}, which is no number",
                "Mend the cell, or leave it empty if its value is not known.",
            )
        return BadArgument(
            f"{self._holds(text, column)}, which is no number with the decimal mark {self._mark!r}",
            f"If the file's decimal mark is {other!r}, give {self._flag} {other!r}.",
        )

    def _holds(self, text: str, column: str) -> str:
        return f'column "{column}" of {self._path} holds "{text[:60]}"'


def _in_digits(text: str) -> str:
    """Rewrite an amount of money so that any dash which stands for zero becomes digits.

    So 12,- € becomes 12,00 €. A currency with only a dash is how the accounting format shows 0. The
    point after an abbreviation such as kr. is dropped too.
    """
    text = _NO_CENTS.sub("00", _POINT_OF_A_WORD.sub("", text))
    currency, dashes = re.subn(_DASHES, "", text)
    is_zero = dashes == 1 and currency.strip() and _is_currency_or_empty(currency.strip())
    return f"{currency}0" if is_zero else text


def _number(sign: str, digits: str, mark: str) -> Decimal | None:
    """Return the number that some digits spell with this decimal mark, or None if there is none."""
    found = _DIGITS[mark].fullmatch(digits)
    if found is None:
        return None
    whole = re.sub(r"\D", "", found["whole"])
    return as_number(f"{sign}{whole}.{found['fraction'] or ''}{found['exponent'] or ''}")


def _is_currency_or_empty(text: str) -> bool:
    """Return whether a text is empty, or names a currency, as €, US$ and CHF do."""
    if not text or _CURRENCY_WORD.fullmatch(text):
        return True
    return unicodedata.category(text[-1]) == "Sc" and bool(re.fullmatch("[A-Z]{0,3}", text[:-1]))
