"""A billion rows, once, from a view that makes them. It needs 20 GB of disk for temporary files."""

from benchmarks.contestants import assoc_rules
from benchmarks.harness import connect, database, pool, print_table, require
from testbed.backends import peak_growth

BASKETS = 100_000_000
# Eight items of a thousand, by chance, and two that always go together.
_VIEW = f"""CREATE VIEW generated AS
    SELECT n / 10 AS tid,
        CASE WHEN n % 10 < 8 THEN (hashint4(n) & 2147483647) % 1000
            ELSE 1000 + n / 10 % 100 * 2 + n % 2 END AS item
    FROM (SELECT generate_series(0, {10 * BASKETS - 1}) AS n) AS numbers"""
_PLANTED = f"""SELECT count(*), count(*) FILTER (
    WHERE count = {BASKETS // 100} AND pre[1]::int # 1 = post[1]::int) FROM assoc_rules"""


def main() -> None:
    with database() as db, connect(db) as miner:
        db.execute(_VIEW)
        call = pool.submit(assoc_rules, miner, "generated", 0.001, 0.9)
        peak, steps = peak_growth(db, miner.info.backend_pid, call, 0.2), call.result()
        require(db.execute(_PLANTED).fetchone(), (200, 200), "the planted rules")
        miner.close()
        db.execute("SELECT pg_sleep(2)")
        (spilled,) = db.execute("SELECT sum(temp_bytes) / 1e9 FROM pg_stat_database").fetchone()
    times = "total", "reading", "spilling", "mining itemsets"
    row = *(f"{steps[name]:.0f}" for name in times), steps["parts"], f"{peak:.0f}", f"{spilled:.1f}"
    print_table("A billion rows, in seconds", (*times, "parts", "peak MB", "temporary GB"), [row])
