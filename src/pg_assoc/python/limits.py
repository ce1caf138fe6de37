"""This module holds a Python call's limits, and reports its warnings and steps to the caller."""

import logging
import sys
import warnings
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from pg_assoc.core.runtime.budget import UNLIMITED, Budget
from pg_assoc.workflows import limits
from pg_assoc.workflows.options import OPTIONS

_log = logging.getLogger("pg_assoc")


@dataclass(frozen=True)
class Limits:
    """`Limits` holds the caller's limits on memory, result rows and threads, and `verbose`.

    A limit that is None takes its default.
    """

    memory_limit: str | None = None
    max_rules: int | None = None
    threads: int | None = None
    verbose: bool = False

    def budget(self) -> Budget:
        """Return a new budget for one call, or raise if a limit is not valid."""
        return PythonBudget(self)

    def taken_from(self, options: dict[str, Any]) -> "Limits":
        """Pop the limit keywords from `options`, and return these limits with them applied."""
        given = {name: options.pop(name, None) for name in ("memory_limit", "max_rules", "threads")}
        given["verbose"] = options.pop("verbose", None) or self.verbose
        return replace(self, **{name: value for name, value in given.items() if value is not None})

    def unbounded(self) -> Budget:
        """Return a budget with no memory limit, to make a result that the caller will hold."""
        return Budget(UNLIMITED, threads=limits.threads(self.threads))


class PythonBudget(Budget):
    """A `PythonBudget` enforces a call's limits, and reports through `warnings` and `logging`."""

    def __init__(self, given: Limits) -> None:
        super().__init__(
            limits.memory_limit(given.memory_limit, self.option("memory_limit")),
            limits.max_rules(given.max_rules, self.option("max_rules")),
            limits.threads(given.threads, self.option("threads")),
        )
        self._is_verbose = OPTIONS["verbose"].checked(given.verbose)

    def term(self, word: str) -> str:
        """Return the Python words for NULL, sid_col or tid_col in a message."""
        if word == "sid_col":
            return f"{self.option('customer_col')} (or else {self.option('tid')})"
        return "None" if word == "NULL" else self.option("tid")

    def log(self, message: str) -> None:
        """Log a step's message, and also print it to standard error if `verbose` is set."""
        _log.info("%s", message)
        if self._is_verbose:
            print(message, file=sys.stderr)

    def tell(self, message: str) -> None:
        """Issue a warning that points at the caller's own line."""
        callers = (sys._getframe(depth).f_globals.get("__name__", "") for depth in count())
        ours = next(n for n, name in enumerate(callers) if not name.startswith("pg_assoc."))
        warnings.warn(message, stacklevel=ours - 1)

    def warn(self, message: str, hint: str) -> None:
        """Issue the message and its hint as one warning."""
        self.tell(f"{message}. {hint}")
