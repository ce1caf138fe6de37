"""This process's peak memory. Only the standard library, since the peers' process uses it too."""

import ctypes
import re
from pathlib import Path


def peak_mb(action) -> float:
    """How far the resident size rises during the action."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _high_water_mb()
    action()
    return _high_water_mb() - before


def _high_water_mb() -> float:
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
