"""The limits that Linux's control groups put on this process, as a container's do."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

# Plain strings, since importing pathlib would cost each connection 3 ms.
MEMBERSHIP, MOUNT = "/proc/self/cgroup", "/sys/fs/cgroup"
_SECONDS_KEPT = 10


def memory_bytes() -> float:
    """Infinity where there is no limit."""
    return _limits(MEMBERSHIP, time.monotonic() // _SECONDS_KEPT)[0]


def cores() -> float:
    """The share of processor time, which may be a fraction. Infinity where there is no limit."""
    return _limits(MEMBERSHIP, time.monotonic() // _SECONDS_KEPT)[1]


@lru_cache(maxsize=1)
def _limits(membership: str, period: float) -> tuple[float, float]:
    """Kept for a `period`, since the files take longer to read than a small call takes."""
    lines = _text(membership).splitlines()
    sizes = (_numbers(each, "memory.max", "memory.limit_in_bytes") for each in _of("memory", lines))
    files = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
    shares = (_numbers(each, *files) for each in _of("cpu", lines))
    return (
        min((size[0] for size in sizes if size), default=math.inf),
        min((share[0] / share[1] for share in shares if len(share) == 2), default=math.inf),
    )


def _of(controller: str, membership: list[str]) -> Iterator[str]:
    """The folder of our group and of each above it. A container may see only the topmost."""
    for line in membership:
        _, controllers, group = line.split(":", 2)
        # Version 2 names no controller, and has one tree for all.
        if not controllers or controller in controllers.split(","):
            steps = group.split("/")
            yield from (
                os.path.join(MOUNT, controllers, *steps[: n + 1]) for n in range(len(steps))
            )


def _numbers(folder: str, *file_names: str) -> list[int]:
    """A folder has the files of only one version. No limit is spelled `max` or -1."""
    words = " ".join(_text(f"{folder}/{name}") for name in file_names).split()
    return [int(word) for word in words if word.isdigit()]


def _text(path: str) -> str:
    with suppress(OSError), open(path, errors="surrogateescape") as file:
        return file.read()
    return ""
