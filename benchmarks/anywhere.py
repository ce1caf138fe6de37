"""The client, frames and files against the peers, on the bench rows of rules.tsv."""

import compileall
import csv
import gzip
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import pandas as pd
import polars as pl

import pg_assoc
from benchmarks import quest
from benchmarks.contestants import assoc_rules, drop_result, options_of, peers
from benchmarks.harness import SelfTimed, database, ms, print_table, require, seconds, side_by_side
from benchmarks.peak import peak_mb
from testbed import workloads

FRAMES = {"pandas": pd.DataFrame, "polars": pl.DataFrame}
TASKS = (
    *("pyfim rules", "rusket itemsets", "script", "file", "command"),
    *(f"{peer} {frame}" for peer in ("pyfim", "rusket") for frame in FRAMES),
)
# Title, then the columns: ours, the one to beat, and others to show.
TABLES = (
    ("The client, table to table", "client", "script", "client on a view", "assoc_rules"),
    *(
        (f"{name} to {name}", name, f"best {name}", f"pyfim {name}", f"rusket {name}")
        for name in FRAMES
    ),
    ("CSV to CSV, within Python", "read and save", "file"),
    ("CSV to CSV, from the shell", "pg-assoc mine", "command"),
)


def by_client(db, table, **options):
    """Like the script, it is connected already."""
    drop_result(db)
    with pg_assoc.connect(db.info.dsn, memory_limit=options.pop("memory_limit", None)) as client:
        return SelfTimed(
            seconds(lambda: client.write(client.baskets(table, "tid", "item").rules(**options)))
        )


def in_the_database(db, row, script):
    options = options_of(row, max_rhs_size=1)
    by_client(db, f'"{row.data}"', **options_of(row))
    require(workloads.table_checksum(db), (row.rules, row.checksum), str(row))
    db.execute(f'CREATE OR REPLACE VIEW "{row.data} view" AS TABLE "{row.data}"')

    def in_sql():
        drop_result(db)
        return SelfTimed(seconds(partial(assoc_rules, db, row.data, **options)))

    contestants = {
        "script": script,
        "client": partial(by_client, db, f'"{row.data}"', **options),
        "client on a view": partial(by_client, db, f'"{row.data} view"', **options),
        "assoc_rules": in_sql,
    }
    return side_by_side(contestants, before_each=lambda: db.execute("CHECKPOINT"))


def in_frames(row, peer):
    def mine(frame, name):
        rules = pg_assoc.baskets(frame, "tid", "item").rules(**options_of(row, max_rhs_size=1))
        return getattr(rules, f"to_{name}")()

    contestants = {}
    for name, frame_of in FRAMES.items():
        contestants[name] = partial(mine, frame_of(workloads.typed_columns(row.data)), name)
        require(len(contestants[name]()), row.single_rhs_rules, f"{name} of {row}")
        contestants |= {task: peer[task] for task in (f"pyfim {name}", f"rusket {name}")}
    times = side_by_side(contestants)
    return times | {f"best {n}": min(times[f"pyfim {n}"], times[f"rusket {n}"]) for n in FRAMES}


def in_files(row, peer, folder):
    source, target, options = (
        folder / "rows.csv",
        folder / "rules.csv",
        options_of(row, max_rhs_size=1),
    )
    source.write_bytes(gzip.decompress((workloads.SHARED / f"data/{row.data}.csv.gz").read_bytes()))
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value]
    command = [Path(sys.executable).with_name("pg-assoc"), "mine", source, "-o", target]
    command += ["--tid=tid", "--item=item", *flags]
    contestants = {
        "pg-assoc mine": partial(subprocess.run, command, check=True, capture_output=True),
        "read and save": lambda: pg_assoc.read(source, "tid", "item").rules(**options).save(target),
    }
    for name, action in contestants.items():
        action()
        with target.open(encoding="utf-8", newline="") as file:
            require(len(list(csv.reader(file))) - 1, row.single_rhs_rules, f"{name} of {row}")
    return side_by_side(contestants | {task: peer[task] for task in ("file", "command")})


def compared(times, ours, theirs, *others):
    for data, took in times.items():
        yield (
            data,
            *(ms(took[n]) for n in (ours, theirs, *others)),
            f"{took[theirs] / took[ours]:.1f}",
        )
    mean = geometric_mean(took[theirs] / took[ours] for took in times.values())
    yield "geometric mean", *[""] * (2 + len(others)), f"{mean:.1f}"


def converting():
    row = next(each for each in workloads.workloads("bench") if each.data == "retail")
    columns = pl.DataFrame(workloads.typed_columns(row.data))
    baskets = pg_assoc.baskets(columns, "tid", "item")

    def converted(name):
        rules = baskets.rules(**options_of(row))
        return SelfTimed(seconds(getattr(rules, f"to_{name}")))

    require(len(baskets.rules(**options_of(row)).to_polars()), row.rules, str(row))
    times = side_by_side(
        {
            "from a frame": lambda: pg_assoc.baskets(columns, "tid", "item").rules(
                **options_of(row)
            ),
            "from baskets": partial(baskets.rules, **options_of(row)),
            **{name: partial(converted, name) for name in ("arrow", "polars", "pandas")},
        },
        runs=7,
    )
    yield f"{row.rules:,}", *map(ms, times.values())


def larger_than_memory(db):
    rows = quest.load(db, "quest", 10_000_000)
    options = {"support": 0.001, "confidence": 0.9, "max_rhs_size": 1}
    db.execute("SET pg_assoc.memory_limit = '256MB'")
    drop_result(db)
    in_sql = assoc_rules(db, "quest", **options)["total"]
    expected, took = workloads.table_checksum(db), []
    peak = peak_mb(lambda: took.append(by_client(db, "quest", memory_limit="256MB", **options)))
    require(workloads.table_checksum(db), expected, "100 M rows by the client")
    yield f"{rows:,}", f"{peak:.0f}", ms(took[0]), ms(in_sql)


def main() -> None:
    times = {}
    # As pip would, for the command's sake.
    compileall.compile_dir(Path(pg_assoc.__file__).parent, quiet=1)
    warnings.simplefilter("ignore", UserWarning)
    with database() as db, tempfile.TemporaryDirectory() as folder:
        header = "rows", "peak MB", "client", "assoc_rules"
        print_table("Under a 256MB limit: one run", header, larger_than_memory(db))
        db.execute("DROP TABLE quest; RESET pg_assoc.memory_limit")
        for row in workloads.workloads("bench"):
            workload = row.baskets, row.support, row.confidence, row.max_itemset_size, db.info.dsn
            workloads.load(db, row.data)
            db.execute("VACUUM ANALYZE")
            with peers(TASKS, row.data, *workload, folder) as peer:
                times[row.data] = in_the_database(db, row, peer["script"])
                times[row.data] |= in_frames(row, peer) | in_files(row, peer, Path(folder))
            print(f"{row} is done", file=sys.stderr)
    for title, *names in TABLES:
        print_table(title, ("data", *names, "times faster"), compared(times, *names))
    header = "rules", "mining a frame", "mining baskets", "to Arrow", "to polars", "to pandas"
    print_table("Converting the rules of retail", header, converting())
