"""Times the iceberg cube, and ranking by the measures."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import hypergeom

from benchmarks import harness
from benchmarks.harness import Connection

ROWS, DIMENSIONS, VALUES, THRESHOLD = 1_000_000, 8, 20, 1000
RULES, BASKETS, BEST = 1_000_000, 1_000_000, 100
ICEBERG_GOAL = 5

_COLUMNS = [f"d{number}" for number in range(DIMENSIONS)]
_LISTED = ", ".join(_COLUMNS)
_ICEBERG = f"SELECT * FROM assoc_iceberg('facts', '{{{_LISTED}}}', {THRESHOLD})"
_CUBE = f"""
    SELECT {_LISTED}, count(*) FROM facts GROUP BY CUBE ({_LISTED})
    HAVING count(*) >= {THRESHOLD} AND GROUPING({_LISTED}) < {2**DIMENSIONS - 1}"""

_RULE = "(r.count, r.support, r.confidence, r.lift)"
_RANKINGS = {
    "lift, a stored column": "ORDER BY lift DESC",
    "assoc_measures: chi_squared": f", assoc_measures{_RULE} m ORDER BY m.chi_squared DESC",
    "assoc_log_p_value": f"ORDER BY assoc_log_p_value{_RULE}",
}


def copy(db: Connection, table: str, columns: list[str], rows: np.ndarray) -> None:
    db.execute(f"CREATE TABLE {table} ({', '.join(f'{name} int' for name in columns)})")
    with db.cursor().copy(f"COPY {table} FROM STDIN") as stream:
        for row in rows.tolist():
            stream.write_row(row)
    db.execute(f"VACUUM ANALYZE {table}")


def fetching(db: Connection, query: str) -> Callable[[], list[Any]]:
    return lambda: db.execute(query).fetchall()


def iceberg(db: Connection) -> None:
    weights = 1 / np.arange(1, VALUES + 1)
    facts = np.random.default_rng(1).choice(VALUES, (ROWS, DIMENSIONS), p=weights / weights.sum())
    copy(db, "facts", _COLUMNS, facts)
    ours, cube = fetching(db, _ICEBERG), fetching(db, _CUBE)
    cells = [(*map(cell.get, _COLUMNS), total) for cell, total in ours()]
    expected = cube()
    harness.require((len(cells), set(cells) ^ set(expected)), (len(expected), set()), "the cube")
    # The CUBE query takes minutes.
    times = harness.side_by_side({"ours": ours, "cube": cube}, runs=min(harness.RUNS, 3))
    speed_up = f"{times['cube'] / times['ours']:.0f}"
    harness.print_table(
        f"Iceberg: {ROWS:,} rows, {DIMENSIONS} dimensions of {VALUES} Zipf-distributed values,"
        f" threshold {THRESHOLD:,}",
        ["cells", "assoc_iceberg, ms", "GROUP BY CUBE, ms", "times faster", "goal"],
        [[f"{len(cells):,}", *map(harness.ms, times.values()), speed_up, ICEBERG_GOAL]],
    )


def rankings(db: Connection) -> None:
    """Made-up rules, with sides in 0.1% to 10% of the baskets and lifts from 0.8 to 4."""
    random = np.random.default_rng(1)
    x, y = (BASKETS * 10 ** random.uniform(-3, -1, (2, RULES))).astype(np.int64)
    count = np.ceil(x * y / BASKETS * random.uniform(0.8, 4, RULES)).astype(np.int64)
    copy(db, "counts", ["id", "count", "x", "y"], np.column_stack([range(RULES), count, x, y]))
    db.execute(f"""
        CREATE TABLE rules AS SELECT *, count / {BASKETS}::float8 AS support,
            count / x::float8 AS confidence, count::float8 * {BASKETS} / (x::float8 * y) AS lift
        FROM counts""")
    db.execute("VACUUM ANALYZE rules")

    wrong = f"""SELECT count(*) FROM rules r, assoc_measures{_RULE} m
        WHERE (m.pre_count, m.post_count, m.baskets) <> (x, y, {BASKETS})"""
    harness.require(fetching(db, wrong)(), [(0,)], "rules with other counts")
    sample = f"SELECT assoc_log_p_value{_RULE} FROM rules r WHERE id < {BEST} ORDER BY id"
    expected = hypergeom.logsf(count[:BEST] - 1, BASKETS, x[:BEST], y[:BEST]) / np.log(10)
    harness.require(np.allclose(np.ravel(fetching(db, sample)()), expected), True, "the p-values")

    times = harness.side_by_side(
        {
            name: fetching(db, f"SELECT id FROM rules r {ranking} LIMIT {BEST}")
            for name, ranking in _RANKINGS.items()
        }
    )
    rows = [[name, harness.ms(seconds)] for name, seconds in times.items()]
    harness.print_table(f"The best {BEST} of {RULES:,} rules", ["ORDER BY", "ms"], rows)


def main() -> None:
    with harness.database() as db:
        rankings(db)
        iceberg(db)
