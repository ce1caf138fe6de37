"""Times things side by side, and prints the results as Markdown."""

import os
import platform
import re
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg

from pg_assoc.cli.database import Connection
from pg_assoc.cli.private_server import PrivateServer

RUNS = int(os.environ.get("PG_ASSOC_BENCH_RUNS", "3"))
# A checkpoint or an autovacuum in the middle of a run would land on one contestant.
QUIET = {
    "autovacuum": "off",
    "min_wal_size": "4GB",
    "max_wal_size": "32GB",
    "checkpoint_timeout": "1d",
}

pool = ThreadPoolExecutor()


@contextmanager
def database() -> Iterator[Connection]:
    """A connection to a private server with the extension, and otherwise default settings."""
    with (
        PrivateServer(settings=QUIET) as server,
        psycopg.connect(server.dsn, autocommit=True) as db,
    ):
        yield db


def connect(db: Connection, memory_limit: str = "") -> Connection:
    """Another connection to the same database."""
    miner = psycopg.connect(db.info.dsn, autocommit=True)
    miner.execute(f"SET pg_assoc.memory_limit = '{memory_limit}'")
    return miner


class SelfTimed(float):
    """What a contestant returns when it has timed itself, in seconds."""


def seconds(action: Callable[[], object]) -> float:
    """Freeing the result is not timed."""
    began = time.perf_counter()
    result = action()
    return result if isinstance(result, SelfTimed) else time.perf_counter() - began


def side_by_side(
    contestants: Mapping[str, Callable[[], object]],
    runs: int = RUNS,
    before_each: Callable[[], object] = lambda: None,
) -> dict[str, float]:
    """Median seconds. The contestants take turns, so that they meet the same noise."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(runs):
        for name, action in contestants.items():
            before_each()
            times[name].append(seconds(action))
    return {name: statistics.median(each) for name, each in times.items()}


def require(found: object, expected: object, what: str) -> None:
    """Checks an answer before it is timed."""
    if found != expected:
        raise SystemExit(f"wrong answer for {what}: expected {expected}, got {found}")


def ms(duration: float) -> str:
    return f"{duration * 1000:,.{1 if duration < 0.1 else 0}f}"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
