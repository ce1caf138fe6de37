"""Reading stays within the limit whatever the values' width, and the memory is given back."""

import pytest

from testbed.backends import peak_growth, status
from testbed.sql_calls import refusal, rows_of

MINE = "assoc_mine(0.1, 0.1, 'tid', 'item', 'sales')"
LONG = "repeat('x', 100000) || n % 3"
WIDE = {
    "compressed": f"""TABLE sales AS SELECT n / 2 AS tid, {LONG} AS item
        FROM generate_series(2, 3001) n""",
    "widening": """VIEW sales AS SELECT n / 2 AS tid,
        CASE WHEN n < 50000 THEN 'i' ELSE repeat('x', 5000) END || n % 3 AS item
        FROM generate_series(2, 120001) n""",
    "widened by a plain view": """TABLE numbers AS SELECT generate_series(2, 600001) AS n;
        CREATE VIEW sales AS SELECT n / 2 AS tid, repeat('x', 500) || n % 3 AS item FROM numbers""",
    "in arrays": f"""TABLE sales AS SELECT n / 2 AS tid,
        ARRAY[CASE WHEN n < 5000 THEN 'i' || n % 3 ELSE {LONG} END] AS item
        FROM generate_series(2, 8001) n""",
}


@pytest.fixture
def limited(db, connect, background):
    """limited(call): its rows under a 64MB limit, after a check of the memory that it took."""
    miner = connect()
    miner.execute("SELECT assoc_rules(); SET pg_assoc.memory_limit = '64MB'")
    pid = miner.info.backend_pid
    resting = status(db, pid, "RssAnon")

    def limited(call, limit=64, resting_growth=25):
        miner.execute(f"SET pg_assoc.memory_limit = '{limit}MB'")
        rows = background(rows_of, miner, call)
        assert peak_growth(db, pid, rows) < limit + 100
        assert status(db, pid, "RssAnon") - resting < resting_growth
        return rows.result()

    return limited


@pytest.mark.many_cases
@pytest.mark.parametrize("shape", WIDE)
def test_wide_items(db, limited, shape):
    db.execute(f"CREATE {WIDE[shape]}")
    found = limited(MINE)
    baskets = db.execute("SELECT count(DISTINCT tid) FROM sales").fetchone()[0]
    assert len(found) == (12 if shape in ("widening", "in arrays") else 6)
    assert sum(rule[3] for rule in found) == 2 * baskets


def test_wide_dimensions(db, limited):
    db.execute(f"CREATE {WIDE['compressed']}")
    assert [total for _, total in limited("assoc_iceberg('sales', '{item}', 1)")] == [1000] * 3


def test_a_wide_taxonomy_is_refused_within_the_limit(db, limited):
    db.execute(f"CREATE {WIDE['compressed']}")
    db.execute("CREATE VIEW kinds AS SELECT item, item || 's' AS parent FROM sales")
    refusal("54000", limited, MINE.replace(")", ", taxonomy => 'kinds')"))


def test_one_huge_value_is_refused_unread(db, limited):
    db.execute("CREATE TABLE sales AS SELECT 1 AS tid, repeat('x', 200000000) AS item")
    assert "memory_limit" in refusal("54000", limited, MINE).message_primary


def test_many_distinct_numbers_leave_no_memory_behind(db, limited):
    db.execute(
        "CREATE TABLE sales AS SELECT n / 2 tid, n::numeric item FROM generate_series(1, 1000000) n"
    )
    assert limited(MINE, 2048) == []


@pytest.mark.parametrize("encoding", ["UTF8", "LATIN1"])
@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_wide_rows_among_narrow_ones_and_nulls(new_database, kind, encoding):
    db = new_database(encoding)
    db.execute(f"""CREATE {kind} sales AS
        SELECT nullif(n / 3, 3000) AS tid, nullif(n % 2, 0)::bool AS store,
            CASE WHEN n % 97 = 0 THEN repeat('é', 20000)
                WHEN n % 89 > 0 THEN (n % 5)::text END AS item
        FROM generate_series(1, 12000) AS n""")
    expected = db.execute("""
        SELECT ARRAY[item], count(DISTINCT tid) FROM sales WHERE item IS NOT NULL GROUP BY item""")
    found = rows_of(db, "assoc_itemsets(0.01, 'tid', 'item', 'sales')")
    assert sorted(row[:2] for row in found if len(row[0]) == 1) == sorted(expected)
    cells = rows_of(db, "assoc_iceberg('sales', '{store,item}', 1)")
    assert sum(total for cell, total in cells if len(cell) == 2) == 12000


@pytest.mark.long
def test_a_thousand_partitions(db, limited):
    db.execute("CREATE TABLE sales (tid int, item text) PARTITION BY RANGE (tid)")
    for first in range(0, 10**6, 1000):
        bounds = f"FROM ({first}) TO ({first + 1000})"
        db.execute(f"CREATE TABLE from_{first} PARTITION OF sales FOR VALUES {bounds}")
    db.execute("INSERT INTO sales SELECT n / 2, 'i' || n % 2 FROM generate_series(0, 1999999) n")
    assert [rule[3] for rule in limited(MINE, resting_growth=60)] == [10**6] * 2
