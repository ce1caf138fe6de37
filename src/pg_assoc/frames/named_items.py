"""Reads the names that a caller gave as values of the items' type, as the SQL functions do."""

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
    """With no connection to take a zone from, a time that names none is in UTC."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


# A subclass comes before its base.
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
    """`kind` is the type of the items. A name that is no such value is mere text.

    If the items' text `is_trimmed`, as a file's is, names are trimmed too.
    """

    kind: type
    is_trimmed: bool = False

    @property
    def has_one_spelling(self) -> bool:
        return self.kind not in (Decimal, float)

    def aliases(self, seen: Strings, names: Iterable[str], budget: Budget) -> Mapping[str, str]:
        if self.is_trimmed and self.kind is str:
            return _trimmed(seen, names, budget)
        read = next((reader for kinds, reader in _READERS if issubclass(self.kind, kinds)), None)
        unmatched = dict.fromkeys(seen.lacking(list(dict.fromkeys(names)), budget) if read else ())
        first_of: dict[Hashable, str] = {}
        aliases = {}
        for text in budget.each(chain(seen.texts(budget), unmatched) if unmatched else ()):
            assert read
            with suppress(ArithmeticError, KeyError, TypeError, ValueError):
                first = first_of.setdefault(read(text.strip()), text)
                if first != text and text in unmatched:
                    aliases[text] = first
        return aliases


def _trimmed(seen: Strings, names: Iterable[str], budget: Budget) -> dict[str, str]:
    padded = [name for name in budget.each(dict.fromkeys(names)) if name != name.strip()]
    return {name: name.strip() for name in seen.lacking(padded, budget) if name.strip()}
