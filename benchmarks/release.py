"""This code against release 0.2.0, side by side on one server and on the same tables."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import psycopg

from benchmarks import quest, reading
from benchmarks.contestants import options_of
from benchmarks.harness import (
    QUIET,
    RUNS,
    Connection,
    SelfTimed,
    ms,
    pool,
    print_table,
    require,
    seconds,
    side_by_side,
)
from pg_assoc.cli.private_server import PrivateServer
from testbed import workloads
from testbed.backends import peak_growth
from testbed.sql_calls import statement

RELEASE, COMMIT = "0.2.0", "d38eb32"
CHECKOUT = Path(__file__).resolve().parents[1]
HEADER = "work", RELEASE, "now", "times faster"
Sides = dict[str, Connection]


@contextmanager
def both_versions() -> Iterator[Sides]:
    """Yield a connection for each version. Each has its functions and results in its own schema."""
    with PrivateServer(settings=QUIET) as server:
        command = [released_python(), "-I", "-m", "pg_assoc.cli"]
        library = f"--lib-dir={server.library}"
        subprocess.run(
            [*command, "install", "--files-only", library, f"--dsn={server.dsn}"], check=True
        )
        script = subprocess.check_output([*command, "migration", library, "--schema=released"])
        with psycopg.connect(server.dsn, autocommit=True) as db:
            db.execute(script)
        yield connections(server.dsn)


def connections(dsn: str) -> Sides:
    paths = {RELEASE: "released,public", "now": "public"}
    return {
        name: psycopg.connect(dsn, autocommit=True, options=f"-c search_path={path}")
        for name, path in paths.items()
    }


def released_python() -> Path:
    """Build the release from this repository's history, once, in an environment of its own."""
    folder = CHECKOUT / f".venv-{RELEASE}"
    if not (folder / "bin/pg-assoc").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        source = f"git+{CHECKOUT.as_uri()}@{COMMIT}"
        subprocess.run([folder / "bin/pip", "install", "--quiet", source], check=True)
    return folder / "bin/python"


def compared(work: str, sides: Sides, action: Callable[[Connection], object], runs: int = RUNS):
    """Return a row of the table. The versions take turns, each after a checkpoint."""
    times = side_by_side(
        {name: partial(action, db) for name, db in sides.items()},
        runs,
        before_each=lambda: sides["now"].execute("CHECKPOINT"),
    )
    return work, *map(ms, times.values()), f"{times[RELEASE] / times['now']:.2f}"


def returning(work: str, sides: Sides, call: str, runs: int = RUNS):
    """Time a call whose rows are counted in the server, once both versions give the same rows."""
    checksum = f"SELECT count(*), sum(hashtext(r::text)) FROM {call} AS r"
    released, now = (db.execute(checksum).fetchone() for db in sides.values())
    require(now, released, work)
    counting = f"SELECT count(*) FROM {call}"
    return compared(f"{work}, {now[0]:,} rows", sides, lambda db: db.execute(counting), runs)


def anew(db: Connection, call: object) -> SelfTimed:
    schema = db.execute("SELECT current_schema()").fetchone()[0]
    db.execute(f"DROP TABLE IF EXISTS {schema}.assoc_rules, {schema}.assoc_rules_summary")
    return SelfTimed(seconds(lambda: db.execute(call)))


def replacing(db: Connection, call: object) -> SelfTimed:
    anew(db, call)
    return SelfTimed(seconds(lambda: db.execute(call)))


def table_to_table(sides: Sides, action: Callable[..., SelfTimed]):
    ratios = []
    for row in workloads.workloads("bench"):
        options = options_of(row, tid_col="tid", item_col="item", input_table=f'"{row.data}"')
        call, checksums = statement("assoc_rules", max_rhs_size=1, **options), []
        for db in sides.values():
            action(db, call)
            checksums.append(workloads.table_checksum(db))
        require(checksums[1], (row.single_rhs_rules, checksums[0][1]), str(row))
        timed = compared(row.data, sides, partial(action, call=call), 2 * RUNS + 1)
        ratios.append(float(timed[-1]))
        yield timed
    yield "geometric mean", "", "", f"{geometric_mean(ratios):.2f}"


def few_rules(sides: Sides):
    for table in reading.SHAPES:
        yield returning(table, sides, f"assoc_mine(0.007, 0.9, 'tid', 'item', '{table}')")
    query = "input_query => 'SELECT tid, item FROM ordered'"
    yield returning("input_query", sides, f"assoc_mine(0.007, 0.9, 'tid', 'item', {query})")


def many_rows(sides: Sides):
    yield returning("assoc_mine", sides, "assoc_mine(0.75, 0.9, 'tid', 'item', 'chess')")
    for db in sides.values():
        db.execute(
            "SELECT assoc_rules(0.001, 0.01, 'tid', 'item', 'retail', output_table => 'served')"
        )
    offers = "assoc_recommend_all('tid', 'item', 'retail', 'served', k => 12)"
    yield returning("assoc_recommend_all", sides, offers)
    patterns = "assoc_sequences(NULL, 'sid', 'time', 'item', 'sign', min_count => 73)"
    yield returning("assoc_sequences", sides, patterns, 2 * RUNS + 1)


def small_calls(sides: Sides):
    def repeated(db: Connection, call: str) -> SelfTimed:
        took = sorted(seconds(lambda: db.execute(f"SELECT * FROM {call}")) for _ in range(51))
        return SelfTimed(took[len(took) // 2])

    arguments = "0.05, 0.5, 'tid', 'item', 'small'"
    returning("assoc_mine", sides, f"assoc_mine({arguments})", 1)
    # A table of its own, since replacing would first scan the last benchmark's dead rows.
    calls = {
        "assoc_rules": f"assoc_rules({arguments}, output_table => 'of_small')",
        "assoc_mine": f"assoc_mine({arguments})",
    }
    for function, call in calls.items():
        yield compared(function, sides, partial(repeated, call=call), 2 * RUNS + 1)


def beyond_memory(sides: Sides):
    watcher, call = (
        connections(sides["now"].info.dsn)["now"],
        "assoc_mine(0.005, 0.9, 'tid', 'item', 'huge')",
    )
    for db in sides.values():
        db.execute("SET pg_assoc.memory_limit = '256MB'")
    yield returning("100 M rows under 256MB", sides, call)
    peaks = (
        peak_growth(watcher, db.info.backend_pid, pool.submit(db.execute, f"SELECT {call}"), 0.02)
        for db in sides.values()
    )
    yield "peak MB", *(f"{peak:.0f}" for peak in peaks), ""


def load(db: Connection) -> None:
    for row in workloads.workloads("bench"):
        workloads.load(db, row.data)
    workloads.load_detailed(db, "sign")
    db.execute("CREATE TABLE small AS SELECT * FROM groceries ORDER BY tid, item LIMIT 225")
    reading.load(db)


def main() -> None:
    with both_versions() as sides:
        load(sides["now"])
        print_table("Table to table", HEADER, table_to_table(sides, anew))
        print_table("Replacing a result", HEADER, table_to_table(sides, replacing))
        print_table("Few rules from 10 M rows", HEADER, few_rules(sides))
        print_table("Returning many rows", HEADER, many_rows(sides))
        print_table("A call on 225 rows", HEADER, small_calls(sides))
        quest.load(sides["now"], "huge", 10_000_000)
        print_table("Beyond memory", HEADER, beyond_memory(sides))
