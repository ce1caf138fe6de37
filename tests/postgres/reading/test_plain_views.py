"""A view that is read by its table's pages gives what a SELECT of it gives."""

import pytest

from testbed.sql_calls import BEER, call, load, refusal, rules

pytestmark = pytest.mark.both_ways

# Each view, and whether it is read by pages.
VIEWS = {
    "AS SELECT tid + 1 AS tid, upper(item) AS item FROM sales s WHERE s.tid <> 2": 1,
    "(item, tid) AS SELECT item || '; $1', tid FROM ONLY sales WHERE tid < length(now()::text)": 1,
    "AS SELECT * FROM sales WHERE tid > 2 ORDER BY item": 0,
    "AS SELECT * FROM sales ORDER BY tid, item LIMIT 9": 0,
    "AS SELECT DISTINCT tid / 2 AS tid, item FROM sales": 0,
    "AS SELECT * FROM sales WHERE tid IN (SELECT tid FROM sales WHERE item = 'chips')": 0,
    "AS SELECT * FROM sales WHERE random() < 2": 0,
    "AS SELECT *, 1 AS ctid FROM sales": 0,
    "WITH (security_barrier) AS SELECT * FROM sales WHERE tid > 2": 0,
}


def itemsets(db, table):
    return call(db, "assoc_itemsets", 0.1, "tid", "item", table)


def test_each_kind_of_view(db):
    load(db, BEER * 400)
    for view, is_by_pages in VIEWS.items():
        with db.transaction(force_rollback=True):
            db.execute(
                f"CREATE VIEW shown {view}; CREATE TABLE copied AS SELECT tid, item FROM shown"
            )
            scans = "SELECT pg_stat_get_xact_numscans('sales'::regclass)"
            db.execute("SET LOCAL max_parallel_workers = 0")
            before = db.execute(scans).fetchone()
            assert itemsets(db, "shown") == itemsets(db, "copied") != []
            # A scan by page range is not counted as a sequential one.
            assert (db.execute(scans).fetchone() == before) == is_by_pages, view


def test_it_keeps_the_views_rights(db, connect, make_role):
    load(db, BEER)
    role = make_role()
    db.execute(f"CREATE VIEW shown AS TABLE sales; GRANT SELECT ON sales TO {role}")
    analyst, expected = connect(role), itemsets(db, "sales")
    refusal("42501", itemsets, analyst, "shown")
    db.execute(f"GRANT SELECT ON shown TO {role}; ALTER TABLE sales ENABLE ROW LEVEL SECURITY")
    assert itemsets(analyst, "shown") == expected
    db.execute(f"ALTER TABLE sales DISABLE ROW LEVEL SECURITY; REVOKE ALL ON sales FROM {role}")
    assert itemsets(analyst, "shown") == expected
    db.execute(f"ALTER VIEW shown OWNER TO {role}")
    refusal("42501", itemsets, db, "shown")


def test_an_older_snapshot_reads_the_new_definition(db, connect):
    load(db, BEER)
    db.execute("CREATE VIEW shown AS SELECT * FROM sales WHERE tid < 3")
    reader = connect()
    reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.execute("CREATE OR REPLACE VIEW shown AS TABLE sales")
    assert itemsets(reader, "shown") == itemsets(db, "sales")


def test_quoting_all_identifiers_changes_nothing(db):
    load(db, BEER)
    db.execute("CREATE VIEW shown AS SELECT tid, item = 'beer' AS item FROM sales")
    db.execute("SET quote_all_identifiers = on")
    for _ in ("created", "replaced"):
        assert [rule[:2] for rule in rules(db, 0.5, 1, table="shown")] == [(["false"], ["true"])]
