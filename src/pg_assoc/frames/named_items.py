"""This module matches the item names in a caller's options to the items of a frame.

As in the SQL functions, a name is parsed as a value of the items' type. So "1.50" finds 1.5.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, time
from decimal import Decimal
from itertools import chain
from typing import NamedTuple
from uuid import UUID

import numpy as np

from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget

_TRUTHS = dict.fromkeys(("t", "true", "y", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("f", "false", "n", "no", "off", "0"), False)


def _moment(text: str) -> datetime:
    """Parse an ISO timestamp. Assume UTC if it has no zone, since no connection supplies one."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


# The first matching type is used, so a subclass must come before its base.
_READERS: tuple[tuple[type | tuple[type, ...], Callable[[str], Hashable]], ...] = (
    ((bool, np.bool_), lambda text: _TRUTHS[text.lower()]),
    (np.timedelta64, str),
    ((int, np.integer), int),
    ((float, np.floating), float),
    (Decimal, Decimal),
    ((datetime, np.datetime64), _moment),
    (date, lambda text: datetime.fromisoformat(text).date()),
    (time, time.fromisoformat),
    (UUID, UUID),
    (bytes, lambda text: bytes.fromhex(text[2:]) if text.startswith("\\x") else text.encode()),
)


class PythonType(NamedTuple):
    """The Python type of a frame's items, which decides how a caller's item names are parsed.

    A name that cannot be parsed as a `kind` is compared as plain text. `is_trimmed` says that the
    spaces around the items were dropped, as in a file. Names are then trimmed too.
    """

    kind: type
    is_trimmed: bool = False

    @property
    def has_one_spelling(self) -> bool:
        return self.kind not in (Decimal, float)

    def aliases(self, seen: Strings, names: Iterable[str], budget: Budget) -> Mapping[str, str]:
        """Map the item names that a caller spelled differently to the labels `seen` in the data.

        A name matches a label if both parse to the same value of the items' type, as "1.50" and
        "1.5" do. If no label matches, an earlier name may. A name that is itself a label is left
        out.
        """
        if self.is_trimmed and self.kind is str:
            return _trimmed(seen, names, budget)
        read = next((reader for kinds, reader in _READERS if issubclass(self.kind, kinds)), None)
        if read is None:
            return {}
        unmatched = dict.fromkeys(seen.lacking(list(dict.fromkeys(names)), budget))
        if not unmatched:
            return {}
        first_of: dict[Hashable, str] = {}
        aliases = {}
        for text in budget.each(chain(seen.texts(budget), unmatched)):
            with suppress(ArithmeticError, KeyError, TypeError, ValueError):
                first = first_of.setdefault(read(text.strip()), text)
                if first != text and text in unmatched:
                    aliases[text] = first
        return aliases


def _trimmed(seen: Strings, names: Iterable[str], budget: Budget) -> dict[str, str]:
    """Map each item name that has spaces around it to its trimmed text.

    A name that is already among the data's item labels, `seen`, is left out.
    """
    padded = [name for name in budget.each(dict.fromkeys(names)) if name != name.strip()]
    return {name: name.strip() for name in seen.lacking(padded, budget) if name.strip()}
