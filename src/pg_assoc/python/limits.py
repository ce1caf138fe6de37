"""The limits of a Python call, and how it speaks to its caller."""

import logging
import sys
import warnings
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from pg_assoc.api import limits
from pg_assoc.api.options import OPTIONS
from pg_assoc.core.runtime.budget import UNLIMITED, Budget

_log = logging.getLogger("pg_assoc")


@dataclass(frozen=True)
class Limits:
    memory_limit: str | None = None
    max_rules: int | None = None
    threads: int | None = None
    verbose: bool = False

    def budget(self) -> Budget:
        return PythonBudget(self)

    def taken_from(self, options: dict[str, Any]) -> "Limits":
        """These, but for any among a question's options, which it removes from those."""
        given = {name: options.pop(name) for name in Limits.__match_args__ if name in options}
        return replace(self, **{name: value for name, value in given.items() if value is not None})

    def unbounded(self) -> Budget:
        """For turning a result into what the caller asked for, which is theirs to hold."""
        return Budget(UNLIMITED, threads=limits.threads(self.threads))


class PythonBudget(Budget):
    def __init__(self, given: Limits) -> None:
        super().__init__(
            limits.memory_limit(given.memory_limit, self.option("memory_limit")),
            limits.max_rules(given.max_rules, self.option("max_rules")),
            limits.threads(given.threads, self.option("threads")),
        )
        self._is_verbose = OPTIONS["verbose"].checked(given.verbose)

    def log(self, message: str) -> None:
        _log.info("%s", message)
        if self._is_verbose:
            print(message, file=sys.stderr)

    def tell(self, message: str) -> None:
        callers = (sys._getframe(depth).f_globals.get("__name__", "") for depth in count())
        ours = next(n for n, name in enumerate(callers) if not name.startswith("pg_assoc."))
        warnings.warn(message, stacklevel=ours - 1)

    def warn(self, message: str, hint: str) -> None:
        self.tell(f"{message}. {hint}")
