"""Sequential patterns and rules, and bundles, against SPMF and rusket. It needs Java."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa

import pg_assoc
from benchmarks.harness import (
    Connection,
    SelfTimed,
    database,
    ms,
    print_table,
    require,
    side_by_side,
)
from benchmarks.peak import peak_mb
from testbed import workloads

PATTERNS = {"sign": 73, "bms1": 42, "leviathan": 876, "onlineretail": 87}
# In pence and in cents. The second gives about a hundred bundles.
BUNDLES = {"onlineretail": 5_000_000, "completejourney": 300_000}
_SPMF_PATTERNS = ("PrefixSpan", "CM-SPADE", "CM-SPAM")
_SPMF_BUNDLES = ("D2HUP", "EFIM", "FHM", "mHUIMiner", "ULB-Miner")
_PATIENCE = 60
_ANY_SIZE = {"min_itemset_size": 1, "max_itemset_size": 1000}

_SEQUENCE_LINES = """SELECT string_agg(event, ' -1 ' ORDER BY time) || ' -1 -2' FROM (
    SELECT sid, time, array_to_string(array_agg(DISTINCT code), ' ') AS event
    FROM coded GROUP BY 1, 2
) AS events GROUP BY sid"""
_BASKET_LINES = """SELECT concat_ws(':', string_agg(code::text, ' ' ORDER BY code), sum(value),
        string_agg(value::text, ' ' ORDER BY code))
    FROM (SELECT tid, code, sum(value) AS value FROM coded GROUP BY 1, 2) AS sums GROUP BY tid"""

# Given how long it may take, it gives seconds and the number of results, or None.
Peer = Callable[[float], list | None]


def _ask(*request: object) -> list | None:
    python = os.environ.get("PG_ASSOC_PEERS_PYTHON", sys.executable)
    command = [python, "-m", "benchmarks.peer_sequences", json.dumps(request)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def _spmf(algorithms: tuple[str, ...], path: str, *arguments: object) -> dict[str, Peer]:
    def run(algorithm: str, limit: float) -> list | None:
        return _ask("spmf", algorithm, path, limit, *arguments)

    return {name: partial(run, name) for name in algorithms}


def _file(db: Connection, data: str, lines: str, folder: str) -> tuple[str, int]:
    """In SPMF's format, and how many lines it has."""
    coded = f"WITH coded AS (SELECT *, dense_rank() OVER (ORDER BY item) AS code FROM {data})"
    rows, path = db.execute(f"{coded} {lines}").fetchall(), Path(folder, "input.txt")
    path.write_text("".join(f"{line}\n" for (line,) in rows))
    return str(path), len(rows)


def _frame(db: Connection, data: str, tid: str, detail: str) -> pa.Table:
    rows = db.execute(f"SELECT {tid}, {detail}, item FROM {data}").fetchall()
    return pa.table(list(zip(*rows, strict=True)), ["tid", "detail", "item"])


def _timed(frame: pa.Table) -> pg_assoc.Baskets:
    return pg_assoc.baskets(frame, "tid", "item", time_col="detail")


def _valued(frame: pa.Table) -> pg_assoc.Baskets:
    return pg_assoc.baskets(frame, "tid", "item", value_col="detail")


def _race(
    work: str, ours: Callable, in_sql: Callable, peers: dict[str, Peer], unfiltered: int = 0
) -> list:
    """Against the fastest peer. Each that finishes must find as many results.

    If ours has a filter that the peers lack, they must find the `unfiltered` number instead.
    """
    expected, best = len(ours()), (_PATIENCE, "")
    require(in_sql().fetchone(), (expected,), work)
    for name, peer in peers.items():
        found = peer(2 * best[0] + 2)
        if found:
            require(found[1], unfiltered or expected, f"{work} by {name}")
            best = min(best, (found[0], name))
    theirs = peers[best[1]]
    times = side_by_side(
        {"ours": ours, "sql": in_sql, "peer": lambda: SelfTimed(theirs(_PATIENCE)[0])}
    )
    shown = ms(times["ours"]), ms(times["sql"]), f"{ms(times['peer'])}, {best[1]}"
    return [work, f"{expected:,}", *shown, round(times["peer"] / times["ours"], 1)]


def _races(db: Connection, folder: str) -> Iterator[list]:
    def in_sql(call: str) -> Callable:
        return partial(db.execute, f"SELECT count(*) FROM {call}")

    ratios = []
    for data, count in PATTERNS.items():
        frame, (path, total) = (
            _frame(db, data, "sid", "time"),
            _file(db, data, _SEQUENCE_LINES, folder),
        )
        share, rows = (
            f"{(count - 0.5) / total:.12f}",
            f"'sid', 'time', 'item', '{data}', min_count => {count}",
        )
        peers = _spmf(_SPMF_PATTERNS, path, share)
        if data != "onlineretail":
            peers = {"rusket": lambda _, p=path, c=count: _ask("rusket", p, c), **peers}
        yield (
            row := _race(
                f"patterns, {data}, {count}",
                lambda f=frame, c=count: _timed(f).sequences(min_count=c),
                in_sql(f"assoc_sequences(NULL, {rows})"),
                peers,
            )
        )
        ratios.append(row[-1])
    yield ["patterns, geometric mean", *[""] * 4, round(statistics.geometric_mean(ratios), 1)]
    yield _race(
        f"rules, {data}, {count}, 0.3",
        lambda: _timed(frame).next(None, 0.3, min_count=count),
        in_sql(f"assoc_next(NULL, 0.3, {rows})"),
        _spmf(("ERMiner",), path, share, 0.3),
    )
    yield _race(
        "the same, with a significance of 0.05",
        lambda: _timed(frame).next(None, 0.3, min_count=count, significance=0.05),
        in_sql(f"assoc_next(NULL, 0.3, {rows}, significance => 0.05)"),
        _spmf(("ERMiner",), path, share, 0.3),
        unfiltered=len(_timed(frame).next(None, 0.3, min_count=count)),
    )
    for data, least in BUNDLES.items():
        frame, (path, _) = (
            _frame(db, data, "tid", "value::int8"),
            _file(db, data, _BASKET_LINES, folder),
        )
        options = ", ".join(f"{name} => {size}" for name, size in _ANY_SIZE.items())
        yield _race(
            f"bundles of any size, {data}, {least:,}",
            lambda f=frame, v=least: _valued(f).bundles(min_value=v, **_ANY_SIZE),
            in_sql(f"assoc_bundles('tid', 'item', '{data}', 'value', NULL, {least}, {options})"),
            _spmf(_SPMF_BUNDLES, path, least),
        )


def _best_ten(db: Connection) -> Iterator[tuple[str, str]]:
    for name, arguments in {
        "onlineretail": "'tid', 'item', 'onlineretail', 'value'",
        "onlineretail, every row, returns too": """'invoice', 'stock_code', NULL, 'paid',
            input_query => 'SELECT *, quantity * unit_price AS paid FROM onlineretail_raw'""",
        "completejourney": "'basket', 'product', 'completejourney_raw', 'sales_value'",
    }.items():
        query = f"SELECT * FROM assoc_bundles({arguments})"
        require(db.execute(query).rowcount, 10, name)
        yield name, ms(side_by_side({name: partial(db.execute, query)})[name])


def _tenfold(db: Connection) -> Iterator[tuple[str, ...]]:
    """Copies under new ids, so that the answer is the same."""
    for name, (tid, detail, ask) in {
        "patterns": ("sid", "time", lambda f: _timed(f).sequences(0.02)),
        "rules": ("sid", "time", lambda f: _timed(f).next(0.02, 0.3)),
        "bundles": ("tid::int", "value::int8", lambda f: _valued(f).bundles()),
    }.items():
        copies = "onlineretail, generate_series(0, 9) AS copy ORDER BY copy, tid"
        frames = (
            _frame(db, "onlineretail", tid, detail),
            _frame(db, copies, f"{tid} * 10 + copy", detail),
        )
        one, ten = (partial(ask, frame) for frame in frames)
        require(len(ten()), len(one()), name)
        times = side_by_side({"one": one, "ten": ten})
        ratios = times["ten"] / times["one"], peak_mb(ten) / peak_mb(one)
        yield name, ms(times["one"]), ms(times["ten"]), *(f"{ratio:.1f}" for ratio in ratios)


def main() -> None:
    with database() as db, tempfile.TemporaryDirectory() as folder:
        for data in PATTERNS:
            workloads.load_detailed(db, data)
        workloads.load_raw(db, "completejourney.raw")
        db.execute("""CREATE TABLE completejourney AS SELECT basket AS tid, product AS item,
            round(sales_value * 100) AS value FROM completejourney_raw""")
        db.execute("VACUUM ANALYZE")
        header = (
            "work",
            "results",
            "from a frame",
            "in SQL",
            "the best peer",
            "frame, times as fast",
        )
        print_table("Sequences and bundles", header, _races(db, folder))
        print_table("The ten best bundles, in SQL", ("data", "ms"), _best_ten(db))
        header = "work", "once", "ten times", "time", "memory"
        print_table("Online Retail ten times over, from a frame", header, _tenfold(db))
