"""This module parses the three limits on a call: memory_limit, max_rules and threads.

They are settings in SQL, and keyword arguments in Python.
"""

import os
import re

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime import cgroups
from pg_assoc.core.runtime.budget import DEFAULT_MAX_RULES, DEFAULT_MEMORY_LIMIT, UNLIMITED

_UNITS = {"kb": 2**10, "mb": 2**20, "gb": 2**30, "tb": 2**40}
_LEAST_MEMORY = 64 * 2**10
# By default, two calls at their limit leave a third of a container's memory for everything else.
_CALLS_IN_A_CONTAINER = 3
# The column ruleid is a 32-bit integer.
_MOST_RULES = 2**31 - 1

Given = str | int | None


def memory_limit(given: Given, name: str = "memory_limit", reserved: int = 0) -> int:
    """Parse a memory limit such as '512MB' into bytes, or return the default if none is given.

    A bare number is refused, because PostgreSQL would read it as kB and Python as bytes.
    `reserved` is the number of bytes of the container's memory that the host has set aside.
    """
    if given in (None, ""):
        share = (cgroups.memory_bytes() - reserved) / _CALLS_IN_A_CONTAINER
        return int(max(min(share, DEFAULT_MEMORY_LIMIT) // 2**20, 1)) * 2**20
    size = re.fullmatch(r"\s*(\d{1,18}(?:\.\d+)?)\s*([kmgt]b)\s*", str(given).lower())
    if not size or (limit := int(float(size[1]) * _UNITS[size[2]])) < _LEAST_MEMORY:
        raise BadArgument(
            f"{name} must be a size of 64kB or more, got {given!r}",
            "Give a number and a unit (kB, MB, GB or TB), such as '512MB'.",
        )
    return min(limit, UNLIMITED)


def max_rules(given: Given, name: str = "max_rules") -> int:
    """Parse the limit on the number of rules, or return the default if none is given."""
    return min(_positive(given, name, DEFAULT_MAX_RULES), _MOST_RULES)


def threads(given: Given, name: str = "threads", default: int | None = None) -> int:
    """Return the number of threads that a call may use, which never exceeds the cores."""
    found = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = found or 1
    # A container that exceeds its CPU quota is paused, and that stalls every connection in it.
    usable = max(int(min(default or cores, cgroups.cores())), 1)
    return min(_positive(given, name, usable), cores)


def _positive(given: Given, name: str, default: int) -> int:
    if given in (None, ""):
        return default
    if not re.fullmatch(r"\s*0*[1-9]\d{0,30}\s*", str(given)):
        raise BadArgument(
            f"{name} must be a whole number, 1 or more, got {given!r}",
            f"Leave {name} unset for its default, {default}.",
        )
    return int(str(given))
