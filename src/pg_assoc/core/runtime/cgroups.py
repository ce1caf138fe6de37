"""The limits that Linux's control groups put on this process, as a container's do."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIP, MOUNT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def memory_bytes() -> float:
    """Infinity where there is no limit."""
    limits = (_numbers(folder, "memory.max", "memory.limit_in_bytes") for folder in _of("memory"))
    return min((limit[0] for limit in limits if limit), default=math.inf)


def cores() -> float:
    """The share of processor time, which may be a fraction. Infinity where there is no limit."""
    files = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
    shares = (_numbers(folder, *files) for folder in _of("cpu"))
    return min((share[0] / share[1] for share in shares if len(share) == 2), default=math.inf)


def _of(controller: str) -> Iterator[Path]:
    """The folder of our group and of each above it. A container may see only the topmost."""
    for line in _text(MEMBERSHIP).splitlines():
        _, controllers, group = line.split(":", 2)
        # Version 2 names no controller, and has one tree for all.
        if not controllers or controller in controllers.split(","):
            relative = Path(group.lstrip("/"))
            yield from (MOUNT / controllers / each for each in (relative, *relative.parents))


def _numbers(folder: Path, *file_names: str) -> list[int]:
    """A folder has the files of only one version. No limit is spelled `max` or -1."""
    words = " ".join(_text(folder / name) for name in file_names).split()
    return [int(word) for word in words if word.isdigit()]


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="surrogateescape")
    return ""
