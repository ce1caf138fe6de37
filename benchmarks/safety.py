"""How soon a call is refused or stops, how much memory it takes, and what it costs to start."""

import statistics
import time
from random import Random

import workloads
from backends import peak_growth, status
from benchmarks import quest
from benchmarks.harness import connect, database, ms, pool, print_table, require, seconds
from pg_assoc.options import ALGORITHMS
from sql_calls import BEER, load, run
from stress import mine_beside_a_writer

CANCELS = 8


def refusals(db):
    load(db, [set(map(str, range(100)))] * 2, "twins")
    for table, support in (("twins", 0.5), ("connect", 0.1)):
        for limit in ("2GB", "256MB"):
            for algorithm in ("auto", "apriori", "fpgrowth"):
                with connect(db, limit) as miner:
                    pid, began = miner.info.backend_pid, time.perf_counter()
                    call = pool.submit(run, miner, support, table=table, algorithm=algorithm)
                    growth, took = peak_growth(db, pid, call), time.perf_counter() - began
                    require(call.exception().sqlstate, "54000", table)
                    after = status(db, pid, "RssAnon")
                    require(run(miner)[2], 7, "the next call")
                yield table, limit, algorithm, ms(took), f"{growth:.0f}", f"{after:.0f}"


def stops(db):
    """The time from a signal, at a random moment, to the error."""
    quest.load(db, "large", 1_000_000)
    random = Random(0)
    work = [("large", 0.0005, 0.8, algorithm) for algorithm in ALGORITHMS]
    work += [("retail", 0.0001, 0.5, "auto")]
    work += [("connect", 0.1, 0.5, algorithm) for algorithm in ("auto", "apriori", "fpgrowth")]
    for table, support, confidence, algorithm in work:
        arguments = {"support": support, "confidence": confidence, "algorithm": algorithm}
        with connect(db) as miner:
            miner.execute("BEGIN")
            whole = seconds(pool.submit(run, miner, table=table, **arguments).exception)
            miner.execute("ROLLBACK")
        delays = {"pg_cancel_backend": [], "pg_terminate_backend": []}
        for number in range(CANCELS):
            signal = list(delays)[number % 4 == 3]
            with connect(db) as miner:
                miner.execute("BEGIN")
                call = pool.submit(run, miner, table=table, **arguments)
                time.sleep(whole * (number + random.random()) / CANCELS * 0.95)
                db.execute(f"SELECT {signal}({miner.info.backend_pid})")
                delay = seconds(call.exception)
                if getattr(call.exception(), "sqlstate", None) in ("57014", "57P01"):
                    delays[signal].append(delay)
                miner.close()
        worst = (ms(max(each, default=0)) for each in delays.values())
        yield table, algorithm, ms(whole), sum(map(len, delays.values())), *worst


def small_calls(db):
    first = []
    for _ in range(5):
        with connect(db) as miner:
            first.append(seconds(lambda miner=miner: run(miner)))
    with connect(db) as miner:
        run(miner)
        before = status(db, miner.info.backend_pid, "RssAnon")
        later = [seconds(lambda: run(miner)) for _ in range(1000)]
        growth = status(db, miner.info.backend_pid, "RssAnon") - before
    yield ms(statistics.median(first)), ms(statistics.median(later)), f"{growth:.1f}"


def main() -> None:
    with database() as db:
        load(db, BEER)
        header = "first call", "later calls", "MB gained over 1,000 calls"
        print_table("Beer and diapers", header, small_calls(db))
        for data in ("connect", "retail"):
            workloads.load(db, data)
        db.execute("VACUUM ANALYZE")
        header = "data", "memory_limit", "algorithm", "refused after", "peak MB", "MB afterwards"
        print_table("Refusals: one run, on a new connection", header, refusals(db))
        header = "data", "algorithm", "whole call", "signals", "slowest cancel", "slowest terminate"
        print_table("Stopping, at moments spread over the call", header, stops(db))
        results = mine_beside_a_writer(db.info.dsn, seconds=60)
        print(f"\nEight connections beside a writer, for a minute: {results} results, all right.")
