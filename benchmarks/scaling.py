"""Ten times the baskets, and a table larger than the memory limit. Needs 10 GB of disk."""

import statistics

from benchmarks import quest
from benchmarks.contestants import assoc_rules, drop_result
from benchmarks.harness import connect, database, ms, pool, print_table, require, seconds
from pg_assoc.core.miners.algorithms import IN_PASSES
from testbed import workloads
from testbed.backends import peak_growth, wait_until

SUPPORT, CONFIDENCE, RUNS = 0.001, 0.9, 3
SIZES = {"1 M": 100_000, "10 M": 1_000_000, "100 M": 10_000_000}
UNLIMITED = "16GB"


def start(miner, size, algorithm):
    miner.execute("SELECT assoc_rules()")  # Loading the code is no part of the figures.
    table = f"quest_{SIZES[size]}"
    return pool.submit(
        assoc_rules, miner, table, SUPPORT, CONFIDENCE, max_rhs_size=1, algorithm=algorithm
    )


def measure(db, cases):
    """For each (size, limit, algorithm): median seconds and peak MB, and how it was mined."""
    runs, answers = {case: [] for case in cases}, {}
    for number in range(RUNS):
        for size, limit, algorithm in cases:
            if size == "100 M" and number != RUNS // 2:
                continue
            drop_result(db)
            with connect(db, limit) as miner:
                call = start(miner, size, algorithm)
                growth, steps = peak_growth(db, miner.info.backend_pid, call, 0.02), call.result()
            answer = workloads.table_checksum(db)
            require(answer, answers.setdefault(size, answer), f"{size} rows by {algorithm}")
            runs[size, limit, algorithm].append(steps | {"growth": growth})
    return {
        case: (statistics.median(r["total"] for r in each), max(r["growth"] for r in each), each[0])
        for case, each in runs.items()
    }


def lines(results):
    for (size, limit, algorithm), (took, growth, steps) in results.items():
        tenth = dict(zip(list(SIZES)[1:], SIZES, strict=False)).get(size)
        smaller = results.get((tenth, limit, algorithm))
        ratios = f"{took / smaller[0]:.1f}, {growth / smaller[1]:.1f}" if smaller else ""
        how = algorithm if algorithm != "auto" else f"auto ({steps['algorithm']})"
        against = f"{took / results[size, UNLIMITED, 'auto'][0]:.2f}"
        yield size, limit, how, steps["parts"], ms(took), f"{growth:.0f}", against, ratios


def cancels(db):
    for stage in ("reading", "spilling", "mining"):
        with connect(db, "256MB") as miner:
            call = start(miner, "100 M", "auto")
            wait_until(
                db, miner.info.backend_pid, f"application_name LIKE 'pg_assoc: {stage}%'", 300
            )
            db.execute("SELECT pg_sleep(0.3)")
            miner.cancel_safe()
            yield stage, ms(seconds(call.exception))
            require(call.exception().sqlstate, "57014", "a cancel")


def main() -> None:
    with database() as db:
        for baskets in SIZES.values():
            quest.load(db, f"quest_{baskets}", baskets)
        cases = [(size, UNLIMITED, "auto") for size in SIZES] + [("100 M", "256MB", "auto")]
        cases += [(size, "256MB", name) for name in IN_PASSES for size in ("10 M", "100 M")]
        header = (
            *("rows", "memory_limit", "algorithm", "parts", "time", "peak MB"),
            *("time over unlimited", "time, memory over a tenth"),
        )
        title = f"Quest T10I4 at {SUPPORT}, table to table: medians of {RUNS}, one run at 100 M"
        print_table(title, header, lines(measure(db, cases)))
        print_table("A cancel at 100 M rows and 256MB", ("while", "delay"), cancels(db))
