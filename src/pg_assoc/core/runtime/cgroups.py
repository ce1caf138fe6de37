"""The limits that Linux's control groups put on this process, as a container's do."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress

# Plain strings, since importing pathlib would cost each connection 3 ms.
MEMBERSHIP, MOUNT = "/proc/self/cgroup", "/sys/fs/cgroup"


def memory_bytes() -> float:
    """Infinity where there is no limit."""
    limits = (_numbers(folder, "memory.max", "memory.limit_in_bytes") for folder in _of("memory"))
    return min((limit[0] for limit in limits if limit), default=math.inf)


def cores() -> float:
    """The share of processor time, which may be a fraction. Infinity where there is no limit."""
    files = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
    shares = (_numbers(folder, *files) for folder in _of("cpu"))
    return min((share[0] / share[1] for share in shares if len(share) == 2), default=math.inf)


def _of(controller: str) -> Iterator[str]:
    """The folder of our group and of each above it. A container may see only the topmost."""
    for line in _text(MEMBERSHIP).splitlines():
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
