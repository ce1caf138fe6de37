"""A call may fail at any point of reading or writing, and the server and the old result go on."""

import json
import time
from contextlib import suppress

import psycopg
import pytest

from testbed.backends import OWN_TEMPORARY_FILES, status
from testbed.sql_calls import BEER, load, notices, refusal, rows_of, run

CHECKSUM = "SELECT count(*), sum(hashtext(r::text)) FROM assoc_rules AS r"
# The view `sales` has several batches of rows, and does `test.action` at the row `test.at`.
TRAPS = """
    CREATE TABLE rows AS SELECT n, n / 10 AS tid, n % 10 AS item FROM generate_series(0, 99999) n;
    CREATE FUNCTION sprung() RETURNS bool LANGUAGE plpgsql
        AS $$ BEGIN EXECUTE current_setting('test.action'); RETURN true; END $$;
    CREATE FUNCTION trap(at int, side text) RETURNS bool LANGUAGE sql
        RETURN CASE WHEN side || at = current_setting('test.at', true) THEN sprung() ELSE true END;
    CREATE DOMAIN shop AS int CHECK (trap(VALUE, 'group '));
    CREATE TABLE shops AS SELECT n / 2 AS tid, n % 2 AS item, (n / 2)::shop
        FROM generate_series(0, 99) n;
    CREATE VIEW sales AS SELECT * FROM rows WHERE trap(n, 'row ')"""
ACTIONS = {
    "22012": "SELECT 1 / 0",
    "57014": "SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(9)",
    "57P01": "SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(9)",
}
LEFT_BEHIND = f"SELECT (SELECT count(*) FROM pg_cursors), count(*) FROM {OWN_TEMPORARY_FILES}"


def springs(db, connect, sqlstate, at, **options):
    before, miner = db.execute(CHECKSUM).fetchone(), connect()
    heard = notices(miner)
    miner.execute("SELECT set_config('test.action', %s, false)", [ACTIONS[sqlstate]])
    miner.execute(f"SET test.at = '{at}'; SET pg_assoc.threads = 2")
    refusal(sqlstate, run, miner, **options)
    assert db.execute(CHECKSUM).fetchone() == before
    if sqlstate != "57P01":
        assert (miner.execute(LEFT_BEHIND).fetchone(), heard) == ((0, 0), [])
        assert status(db, miner.info.backend_pid, "Threads") == 1
        miner.execute("RESET test.at")
        assert run(miner, **options)[2] == before[0]


@pytest.mark.many_cases
@pytest.mark.parametrize("sqlstate", ACTIONS)
@pytest.mark.parametrize("algorithm", ["partition", "auto"])
def test_while_reading(db, connect, sqlstate, algorithm):
    db.execute(TRAPS)
    run(db, max_itemset_size=2)
    for row in (0, 32767, 32768, 70000, 99999):
        springs(db, connect, sqlstate, f"row {row}", algorithm=algorithm, max_itemset_size=2)


@pytest.mark.many_cases
@pytest.mark.parametrize("sqlstate", ACTIONS)
def test_while_writing(db, connect, sqlstate):
    db.execute(TRAPS)
    by_shop = {"table": "shops", "group_cols": ["shop"]}
    run(db, **by_shop)
    for change in ("SELECT", "CREATE INDEX ON assoc_rules (ruleid)"):
        db.execute(change)
        for group in (0, 49):
            springs(db, connect, sqlstate, f"group {group}", **by_shop)
    db.execute("DROP TABLE assoc_rules")
    run(db, table="rows")
    db.execute("ALTER TABLE assoc_rules ADD CHECK (trap(ruleid, 'rule '))")
    for rule in (1, 32768, 32769, 57002):
        springs(db, connect, sqlstate, f"rule {rule}", table="rows")


@pytest.mark.long
@pytest.mark.parametrize("stop", ["pg_cancel_backend", "pg_terminate_backend"])
@pytest.mark.parametrize("function", ["assoc_rules", "assoc_mine"])
def test_a_signal_at_any_moment(db, connect, background, function, stop):
    db.execute(TRAPS)
    run(db, table="rows")
    before, miner, stopped = db.execute(CHECKSUM).fetchone(), connect(), 0
    asked = f"(SELECT count(*) FROM {function}(1, 1, 'tid', 'item', 'rows')) AS counted"
    for step in range(30):
        miner = connect() if miner.closed or stop == "pg_terminate_backend" else miner
        # A cancel that came too late for the last call may hit this one.
        with suppress(psycopg.errors.QueryCanceled):
            miner.execute("SELECT assoc_rules()")
        began = time.perf_counter()
        rows_of(miner, asked)
        took, result = time.perf_counter() - began, background(rows_of, miner, asked)
        time.sleep(took * step / 30)
        db.execute(f"SELECT {stop}(%s)", [miner.info.backend_pid])
        if error := result.exception():
            assert error.sqlstate in ("57014", "57P01")
            stopped += 1
        assert db.execute(CHECKSUM).fetchone() == before
    assert stopped >= 5


@pytest.mark.long
def test_a_thousand_calls_of_which_half_fail_leave_no_memory(db, connect):
    load(db, BEER * 15)
    miner = connect()
    rules = "assoc_rules(0.25, 0.5, 'tid', 'item', {})".format
    failing = "input_query => 'SELECT 1 / (tid - 50) AS tid, item FROM sales'"
    rows_of(miner, rules("'sales', output_table => 'checked', top_k => 1"))
    miner.execute("ALTER TABLE checked ADD CHECK (ruleid < 3)")

    def twice_well_and_twice_badly():
        rows_of(miner, rules("'sales', algorithm => 'partition'"))
        rows_of(miner, "assoc_mine(0.25, 0.5, 'tid', 'item', 'sales')")
        refusal("22012", rows_of, miner, rules(failing))
        refusal("23514", rows_of, miner, rules("'sales', output_table => 'checked'"))

    for _ in range(5):
        twice_well_and_twice_badly()
    resting = status(db, miner.info.backend_pid, "RssAnon")
    for _ in range(250):
        twice_well_and_twice_badly()
    assert status(db, miner.info.backend_pid, "RssAnon") - resting < 5


def test_a_termination_inside_nested_calls(db, connect):
    db.execute(TRAPS)
    mined = "SELECT ruleid AS tid, count AS item FROM assoc_mine(1, 1, 'tid', 'item', '{}')".format
    db.execute(f"CREATE VIEW once AS {mined('sales')}; CREATE VIEW twice AS {mined('once')}")
    for _ in range(3):
        miner = connect()
        miner.execute("SELECT set_config('test.action', %s, false)", [ACTIONS["57P01"]])
        backend = miner.info.backend_pid
        refusal("57P01", miner.execute, f"SET test.at = 'row 5'; {mined('twice')}")
        # A crash would end this connection too.
        while db.execute("SELECT FROM pg_stat_get_activity(%s)", [backend]).rowcount:
            time.sleep(0.01)


def test_a_call_that_spilled_goes_on_after_a_savepoint_is_rolled_back(db):
    db.execute("""CREATE TABLE sales AS
        SELECT n / 2 AS tid, n % 3 AS item FROM generate_series(0, 199999) n""")
    run(db, confidence=0.1)
    arguments = {"tid_col": "tid", "item_col": "item", "input_table": "sales", "k": 1}
    arguments |= {"rules_table": "assoc_rules", "taxonomy": None, "group_cols": None}
    given = json.dumps({**arguments, "input_query": None})
    db.execute(f"""SET pg_assoc.memory_limit = '1MB'; BEGIN;
        DECLARE answers CURSOR FOR SELECT _assoc_enter('assoc_recommend_all', '{given}');
        SAVEPOINT first; FETCH 1 FROM answers; ROLLBACK TO first""")
    rest = db.execute("FETCH ALL FROM answers").fetchall()
    assert len(rest) > 1
    assert [problem for ((_, problem),) in rest if problem] == []
