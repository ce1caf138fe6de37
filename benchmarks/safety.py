"""How soon a call is refused or stops, how much memory it takes, and what it costs to start."""

import statistics
import time
from functools import partial
from random import Random

from benchmarks import quest
from benchmarks.harness import (
    connect,
    database,
    ms,
    pool,
    print_table,
    require,
    seconds,
    side_by_side,
)
from pg_assoc.workflows.options import ALGORITHMS
from testbed import workloads
from testbed.backends import peak_growth, status
from testbed.sql_calls import BEER, load, run
from testbed.stress import mine_beside_a_writer

CANCELS = 8


def refusals(db):
    load(db, [set(map(str, range(100)))] * 2, "twins")
    load(db, [set(map(str, range(28)))], "one")
    cases = ("one", 1), ("twins", 0.5), ("connect", 0.1), ("connect", 0.5), ("chess", 0.3)
    for table, support in (*cases, ("retail", 0.00002)):
        times, peaks = [], []
        for algorithm in ALGORITHMS:
            with connect(db) as miner:
                pid, began = miner.info.backend_pid, time.perf_counter()
                call = pool.submit(run, miner, support, 0.9, table=table, algorithm=algorithm)
                peaks.append(peak_growth(db, pid, call, 0.02))
                times.append(f"{time.perf_counter() - began:.1f}")
                require(call.exception().sqlstate, "54000", table)
                require(run(miner)[2], 7, "the next call")
        yield table, support, *times, f"{max(peaks):.0f}"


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


def awkward_reads(db):
    """Values whose width no count of pages or rows foretells, and many distinct numbers."""
    shapes = {
        "compressed items": ("TABLE", "repeat('x', 100000) || n % 3", 3000, "64MB"),
        "items that widen": (
            "VIEW",
            "CASE WHEN n <= 40000 THEN 'i' ELSE repeat('x', 5000) END || n % 3",
            140_000,
            "64MB",
        ),
        "distinct numerics": ("TABLE", "n::numeric", 2_000_000, "2GB"),
    }
    for number, (name, (kind, item, rows, limit)) in enumerate(shapes.items()):
        db.execute(f"""CREATE {kind} awkward{number} AS
            SELECT n / 2 AS tid, {item} AS item FROM generate_series(1, {rows}) AS n""")
        with connect(db, limit) as miner:
            run(miner)
            pid = miner.info.backend_pid
            before = status(db, pid, "RssAnon")
            call = pool.submit(run, miner, 0.05, 0.1, table=f"awkward{number}")
            growth = peak_growth(db, pid, call)
            require(call.result()[2], (6, 12, 0)[number], name)
            yield name, limit, f"{growth:.0f}", f"{status(db, pid, 'RssAnon') - before:.0f}"


def own_items(db):
    """Groups of 100 rows, most of whose items are in no other group."""
    sizes = {"few": 500, "many": 5000}
    for table, groups in sizes.items():
        db.execute(f"""CREATE TABLE {table}_groups AS SELECT n / 100 AS store, n / 5 AS tid,
                CASE WHEN n % 5 < 2 THEN n / 100 * 2 + n % 5 ELSE 10000000 + n END AS item
            FROM generate_series(0, {groups * 100 - 1}) AS n""")

    def mine(table):
        options = {"table": f"{table}_groups", "output_table": table, "group_cols": ["store"]}
        require(run(db, 0.5, **options)[2], 2 * sizes[table], table)

    def apply(function, table):
        db.execute(f"SELECT count(*) FROM {function}('tid', 'item', '{table}_groups', '{table}')")

    for name, action in (
        ("assoc_rules", mine),
        *((name, partial(apply, name)) for name in ("assoc_evaluate", "assoc_recommend_all")),
    ):
        small, large = side_by_side({table: partial(action, table) for table in sizes}).values()
        yield name, ms(small), ms(large), f"{large / small:.1f}"


def huge_basket(db):
    """One rule of as many items as the basket, and then too many of them for the timeout."""
    items = "ARRAY(SELECT generate_series(1, 199999)::text)"
    query = f"SELECT item FROM assoc_recommend({items}, 'huge')"
    db.execute(f"""CREATE TABLE huge AS
        SELECT 1 AS ruleid, {items} AS pre, '{{x}}'::text[] AS post, 1 AS confidence, 1 AS lift""")
    one = seconds(lambda: require(db.execute(query).fetchall(), [("x",)], "a huge basket"))
    db.execute("INSERT INTO huge SELECT huge.* FROM huge, generate_series(1, 200)")
    with connect(db) as miner:
        miner.execute("SET statement_timeout = '2s'")
        stopped = seconds(pool.submit(miner.execute, query).exception)
    yield ms(one), ms(stopped - 2)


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
        header = "input", "memory_limit", "peak MB", "MB kept"
        print_table("Awkward reads", header, awkward_reads(db))
        header = "function", "500 groups", "5,000 groups", "ratio"
        print_table("Groups with their own items", header, own_items(db))
        header = "one rule", "past a timeout, with 200"
        print_table("assoc_recommend on 200,000 items", header, huge_basket(db))
        for data in ("connect", "chess", "retail"):
            workloads.load(db, data)
        db.execute("VACUUM ANALYZE")
        header = "data", "support", *ALGORITHMS, "peak MB"
        print_table("Seconds to a refusal: one run, on a new connection", header, refusals(db))
        header = "data", "algorithm", "whole call", "signals", "slowest cancel", "slowest terminate"
        print_table("Stopping, at moments spread over the call", header, stops(db))
        results = mine_beside_a_writer(db.info.dsn, seconds=60)
        print(f"\nEight connections beside a writer, for a minute: {results} results, all right.")
