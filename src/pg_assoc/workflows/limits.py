"""The three limits on a call: settings in SQL, and keyword arguments in Python."""

import os
import re

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime import cgroups
from pg_assoc.core.runtime.budget import DEFAULT_MAX_RULES, DEFAULT_MEMORY_LIMIT, UNLIMITED

_UNITS = {"kb": 2**10, "mb": 2**20, "gb": 2**30, "tb": 2**40}
_LEAST_MEMORY = 64 * 2**10
# Two calls at their limit leave a third of the memory for all else.
_CALLS_IN_A_CONTAINER = 3
# ruleid is an integer.
_MOST_RULES = 2**31 - 1

Given = str | int | None


def memory_limit(given: Given, name: str = "memory_limit", reserved: int = 0) -> int:
    """Bytes. A bare number is refused: PostgreSQL would read it as kB, and Python as bytes.

    `reserved` is what the host has set aside of a container's memory.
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
    return min(_positive(given, name, DEFAULT_MAX_RULES), _MOST_RULES)


def threads(given: Given, name: str = "threads", default: int | None = None) -> int:
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    ) or 1
    # Past its quota a container is paused whole, with every other connection in it.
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
