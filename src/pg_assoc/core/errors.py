"""This module defines the errors that a caller can act on, and two that end work internally."""

from collections.abc import Sequence
from typing import Self


class AssocError(Exception):
    """The base class of the errors that pg_assoc reports to its caller.

    `message` starts in lower case and includes the offending value. `hint` is a sentence that says
    what to do.
    """

    def __init__(self, message: str, hint: str | None = None, detail: str | None = None) -> None:
        super().__init__(message, hint, detail)
        self.message, self.hint, self.detail = message, hint, detail

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.message, self.detail, self.hint)))


class BadArgument(AssocError, ValueError):
    """An error raised when an argument, or the data that it names, cannot be used as it is."""


class LimitExceeded(AssocError):
    """An error raised when a call would exceed `memory_limit`, `max_rules` or a fixed limit.

    `is_certain` is true if the answer itself is too large, so that no other way of computing it can
    help.
    """

    is_certain = False

    def as_certain(self) -> Self:
        """Mark this error as one that no other algorithm could avoid, and return it."""
        self.is_certain = True
        return self


class NoRecord(BadArgument):
    """An error raised when the record of how rules were mined is missing, or is for other rules."""


class UnclearTimes(BadArgument):
    """An error raised when a time column must be converted before its values can be ordered."""


class Stopped(Exception):
    """An internal signal that ends a loop whose work is no longer wanted. No caller sees it."""


class OutOfTime(Exception):
    """An internal signal that ends work at a deadline. Whoever set the deadline catches it."""


def listed(names: Sequence[str], most: int = 10) -> str:
    """Format names as a quoted list for a message. Show the first `most`, and count the rest."""
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(f'"{name}"' for name in names[:most]) + rest
