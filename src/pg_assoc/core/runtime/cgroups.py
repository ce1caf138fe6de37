"""This module reads the memory and processor limits that Linux control groups set.

A container's limits are set in this way.
"""

import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

# The paths are plain strings, because importing pathlib would cost each connection 3 ms.
MEMBERSHIP = "/proc/self/cgroup"
MOUNT = "/sys/fs/cgroup"
_SECONDS_KEPT = 10


def memory_bytes() -> float:
    """Return the control groups' memory limit for this process, or infinity if there is none."""
    return _limits(MEMBERSHIP, time.monotonic() // _SECONDS_KEPT)[0]


def cores() -> float:
    """Return how many cores' worth of time this process may use, or infinity if it has no limit.

    The number may be a fraction.
    """
    return _limits(MEMBERSHIP, time.monotonic() // _SECONDS_KEPT)[1]


@lru_cache(maxsize=1)
def _limits(membership: str, period: float) -> tuple[float, float]:
    """Read this process's memory limit and processor limit from its control groups.

    The result is cached until `period` changes, because reading the files takes longer than a small
    call does.
    """
    lines = _text(membership).splitlines()
    sizes = (_numbers(each, "memory.max", "memory.limit_in_bytes") for each in _of("memory", lines))
    files = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
    shares = (_numbers(each, *files) for each in _of("cpu", lines))
    return (
        min((size[0] for size in sizes if size), default=math.inf),
        min((share[0] / share[1] for share in shares if len(share) == 2), default=math.inf),
    )


def _of(controller: str, membership: list[str]) -> Iterator[str]:
    """Yield the folder of this process's control group for `controller`, and of each ancestor.

    A container may see only the topmost folder.
    """
    for line in membership:
        _, controllers, group = line.split(":", 2)
        # Version 2 of control groups names no controller, because all controllers share one tree.
        if not controllers or controller in controllers.split(","):
            steps = group.split("/")
            yield from (
                os.path.join(MOUNT, controllers, *steps[: n + 1]) for n in range(len(steps))
            )


def _numbers(folder: str, *file_names: str) -> list[int]:
    """Return the numbers in the named files of a control group's folder.

    A folder has the files of only one version of control groups, so missing files are skipped. The
    values `max` and -1 mean that there is no limit, and are skipped too.
    """
    words = " ".join(_text(f"{folder}/{name}") for name in file_names).split()
    return [int(word) for word in words if word.isdigit()]


def _text(path: str) -> str:
    with suppress(OSError), open(path, errors="surrogateescape") as file:
        return file.read()
    return ""
