"""The errors that a caller can act on."""

from collections.abc import Sequence
from typing import Self


class AssocError(Exception):
    """A lower-case message that carries the offending value, and a sentence on what to do."""

    def __init__(self, message: str, hint: str | None = None, detail: str | None = None) -> None:
        super().__init__(message, hint, detail)
        self.message, self.hint, self.detail = message, hint, detail

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.message, self.detail, self.hint)))


class BadArgument(AssocError, ValueError):
    """An argument, or the data that it names, cannot be used as it is."""


class LimitExceeded(AssocError):
    """A call would pass `memory_limit`, `max_rules` or a fixed limit, and so was refused.

    It `is_certain` if the answer itself is too large, so that no other way to it can help.
    """

    is_certain = False

    def as_certain(self) -> Self:
        self.is_certain = True
        return self


class NoRecord(BadArgument):
    """What says how some rules were mined is missing, or is not theirs."""


class Stopped(Exception):
    """Ends a loop whose work is no longer wanted. It never reaches a caller."""


class OutOfTime(Exception):
    """Ends the work that runs past a deadline. Whoever set that catches it."""


def listed(names: Sequence[str], most: int = 10) -> str:
    """For a message."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f'"{name}"' for name in names[:most]) + rest
