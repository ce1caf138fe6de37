"""A table of many pages or partitions is read whole and at one moment, with or without workers."""

import psycopg
import pytest

from fixtures.servers import ALWAYS_PARALLEL
from testbed import brute_force
from testbed.sql_calls import BEER, call, load

COPIES = 2000
EXPECTED = [(*r[:2], r[2] * COPIES, *r[3:]) for r in brute_force.rules(BEER, 0.25, 0.5)]
SPARSE = "WITH (fillfactor = 10)"
PARTITIONED = f"""
    CREATE TABLE sales (tid int, item text) PARTITION BY RANGE (tid);
    CREATE TABLE few PARTITION OF sales FOR VALUES FROM (0) TO (500) {SPARSE};
    CREATE TABLE nested PARTITION OF sales FOR VALUES FROM (500) TO (30000)
        PARTITION BY LIST (item);
    CREATE TABLE beer PARTITION OF nested FOR VALUES IN ('beer') {SPARSE};
    CREATE TABLE nothing PARTITION OF nested FOR VALUES IN ('tea');
    CREATE TABLE others (item text, tid int) {SPARSE};
    ALTER TABLE nested ATTACH PARTITION others DEFAULT"""
SHAPES = {"plain": f"CREATE TABLE sales (tid int, item text) {SPARSE}", "partitioned": PARTITIONED}


@pytest.fixture(params=SHAPES)
def miner(request, db, connect):
    """A connection that reads `sales` in several ranges."""
    load(db, BEER * COPIES, "rows")
    db.execute(f"{SHAPES[request.param]}; INSERT INTO sales TABLE rows")
    settings = {**ALWAYS_PARALLEL, "pg_assoc.memory_limit": "64MB"}
    return connect(options=" ".join(f"-c {name}={value}" for name, value in settings.items()))


def mined(connection):
    return brute_force.comparable(call(connection, "assoc_mine", 0.25, 0.5, "tid", "item", "sales"))


def test_any_number_of_workers_and_the_parents_rights(db, miner, make_role):
    analyst = make_role()
    db.execute(f"GRANT SELECT ON sales TO {analyst}")
    miner.execute(f"SET ROLE {analyst}")
    for setting in ("_per_gather = 4", "_per_gather = 0", "_per_gather = 1", " = 0"):
        miner.execute(f"SET max_parallel_workers{setting}")
        assert mined(miner) == EXPECTED


@pytest.mark.many_cases
def test_all_ranges_share_a_snapshot(db, miner, background):
    """Each write takes the chips out of all baskets, or puts them back."""
    without = brute_force.rules([basket - {"chips"} for basket in BEER] * COPIES, 0.25, 0.5)
    results = background(lambda: [mined(miner) for _ in range(12)])
    while not results.done():
        db.execute("DELETE FROM sales WHERE item = 'chips'")
        db.execute("INSERT INTO sales SELECT * FROM rows WHERE item = 'chips'")
    assert all(found in (EXPECTED, without) for found in results.result())


def test_rows_that_the_transaction_wrote_and_wide_ones(miner):
    with miner.transaction():
        miner.execute("UPDATE sales SET item = repeat('x', 3000) WHERE item = 'chips'")
        found = call(miner, "assoc_itemsets", 0.25, "tid", "item", "sales", max_itemset_size=1)
        raise psycopg.Rollback
    assert (["x" * 3000], 3 * COPIES) in [row[:2] for row in found]
