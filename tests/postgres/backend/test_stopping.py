"""Cancel, limits, and what a call leaves behind. benchmarks/safety.py has the times."""

import time
from random import Random

import psycopg
import pytest

from pg_assoc.workflows.options import ALGORITHMS
from testbed.backends import OWN_TEMPORARY_FILES, peak_growth, status, wait_until
from testbed.sql_calls import BEER, load, refusal, rules, run, stored

FINGERPRINT = "SELECT count(*), sum(hashtext(r::text)) FROM assoc_rules AS r"
# Every split of one long basket is weighed, and none has the lift: little memory, much time.
ENDLESS = {"support": 1, "confidence": 1, "table": "long", "min_lift": 1.0001}


def load_noise(db, baskets, items, share):
    db.execute("SELECT setseed(0)")
    db.execute(f"""
        CREATE TABLE noise AS SELECT tid, item
        FROM generate_series(1, {baskets}) AS tid, generate_series(1, {items}) AS item
        WHERE random() < {share} + 0 * tid * item""")


@pytest.fixture
def endless(db):
    load(db, BEER)
    load(db, [{f"secret{number}" for number in range(21)}] * 1000, "long")
    return rules(db)


def test_statement_timeout(db, endless):
    db.execute("SET statement_timeout = '300ms'")
    error = refusal("57014", run, db, **ENDLESS)
    assert error.message_primary == "canceling statement due to statement timeout"
    db.execute("RESET statement_timeout")
    assert stored(db) == endless


@pytest.mark.parametrize("sending", ["tell('note')", "warn('warning', 'hint')"])
def test_a_cancel_that_is_pending_when_a_message_is_sent(db, sending):
    db.execute("SELECT assoc_rules()")
    db.execute(f"""CREATE FUNCTION interrupted() RETURNS text LANGUAGE plpython3u AS $$
import os, signal
from pg_assoc.postgres.backend import entry, session
budget = session.Backend('public', False).budget
os.kill(os.getpid(), signal.SIGINT)
try:
    budget.{sending}
except Exception as error:
    return entry.as_problem(error)
$$""")
    assert db.execute("SELECT interrupted()::json ->> 'sqlstate'").fetchone() == ("57014",)


# Each would take a minute or more.
_SLOW = {
    "sequences": "assoc_sequences(1, 'tid', 'place', 'item', 'long')",
    "next": "assoc_next(1, 1, 'tid', 'place', 'item', 'long', exclude_items => '{21,22,23}')",
    "bundles": "assoc_bundles('tid', 'item', 'wide', 'tid', max_itemset_size => 20)",
    "related": "assoc_related('tid', 'item', 'wide')",
}


@pytest.mark.many_cases
@pytest.mark.parametrize("call", _SLOW.values(), ids=_SLOW)
def test_the_other_searches_stop_too(db, connect, background, call):
    db.execute("""
        CREATE TABLE long AS SELECT tid, place, place AS item
        FROM generate_series(1, 3000) AS tid, generate_series(1, 23) AS place;
        CREATE TABLE wide AS
        SELECT * FROM generate_series(1, 2) tid, generate_series(1, 200000) item
    """)
    miner = connect()
    miner.execute("SET pg_assoc.threads = 2")
    pid, running = miner.info.backend_pid, background(miner.execute, f"SELECT * FROM {call}")
    wait_until(db, pid, "application_name ~ '^pg_assoc: (mining|making|counting)'")
    miner.cancel_safe()
    refusal("57014", running.result)
    assert status(db, pid, "Threads") == 1
    assert miner.execute("SELECT count(*) FROM pg_cursors").fetchone() == (0,)


def test_progress_shows_no_data_and_terminate_ends_only_this_backend(
    db, connect, background, endless
):
    miner = connect(application_name="mine")
    pid, call = miner.info.backend_pid, background(run, miner, **ENDLESS)
    shown = wait_until(db, pid, "application_name LIKE 'pg_assoc: making rules, % s'")
    assert "long" not in shown
    assert "secret" not in shown
    db.execute("SELECT pg_terminate_backend(%s)", [pid])
    refusal("57P01", call.result)
    assert stored(db) == endless


@pytest.mark.long
def test_cancels_at_random_moments(db, connect, background):
    load_noise(db, 2000, 17, 0.5)
    miner, random = connect(), Random(0)
    arguments = {"support": 0.05, "confidence": 0.5, "table": "noise"}
    took = {}
    for algorithm in ALGORITHMS:
        took[algorithm] = run(miner, algorithm=algorithm, **arguments)[3].total_seconds()
    whole, cancelled = db.execute(FINGERPRINT).fetchone(), 0
    for algorithm in random.choices(ALGORITHMS, k=200):
        miner.execute("BEGIN")
        call = background(run, miner, algorithm=algorithm, **arguments)
        time.sleep(random.uniform(0, took[algorithm]))
        miner.cancel_safe()
        error = call.exception()
        if error:
            assert error.diag.message_primary == "canceling statement due to user request"
            cancelled += 1
        # A cancel that came too late for the call may hit the next statement.
        for _ in range(2):
            try:
                miner.execute("ROLLBACK")
                break
            except psycopg.errors.QueryCanceled:
                continue
        assert miner.execute("SELECT count(*) FROM assoc_rules").fetchone() == whole[:1]
    assert cancelled >= 20
    assert db.execute(FINGERPRINT).fetchone() == whole
    run(miner, **arguments)
    assert db.execute(FINGERPRINT).fetchone() == whole


@pytest.mark.parametrize("fails", [False, True])
def test_nothing_outlives_a_call(db, connect, fails):
    load_noise(db, 2000, 24, 0.5)
    miner = connect(application_name="mine")
    state = f"""
        SELECT ARRAY(SELECT name || setting FROM pg_settings WHERE name !~ 'plpgsql' ORDER BY 1),
            (SELECT count(*) FROM pg_cursors), (SELECT count(*) FROM {OWN_TEMPORARY_FILES}),
            pg_my_temp_schema()"""
    miner.execute(
        f"BEGIN; SET pg_assoc.threads = 2; SET pg_assoc.max_rules = {9 if fails else 10**6}"
    )
    before = miner.execute(state).fetchone()
    miner.execute("""
        DO $$ BEGIN
            PERFORM assoc_rules(0.05, 0.5, 'tid', 'item', 'noise', NULL, algorithm => 'partition');
        EXCEPTION WHEN program_limit_exceeded THEN END $$""")
    assert miner.execute("SELECT to_regclass('assoc_rules') IS NULL").fetchone() == (fails,)
    assert miner.execute(state).fetchone() == before
    assert status(db, miner.info.backend_pid, "Threads") == 1


@pytest.mark.many_cases
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_too_many_itemsets_are_refused_within_the_limit(db, connect, background, algorithm):
    load(db, BEER)
    before = rules(db)
    load_noise(db, 400, 200, 0.5)
    miner = connect()
    pid = miner.info.backend_pid
    miner.execute("SELECT assoc_rules(); SET pg_assoc.memory_limit = '64MB'")
    resting = status(db, pid, "RssAnon")
    call = background(run, miner, 0.02, 0.5, table="noise", algorithm=algorithm)
    assert peak_growth(db, pid, call) < 64 + 100
    error = refusal("54000", call.result)
    assert "pg_assoc.memory_limit (64 MB)" in error.message_primary
    assert "mining itemsets, with 400 baskets and 200 items" in error.message_detail
    assert all(
        word in error.message_hint for word in ("support", "max_itemset_size", "memory_limit")
    )
    assert status(db, pid, "RssAnon") - resting < 20
    assert stored(miner) == rules(miner) == before


def test_two_equal_baskets_of_a_hundred_items_are_refused(db):
    load(db, [set(map(str, range(100)))] * 2)
    refusal("54000", run, db)
    assert "assoc_preview" in refusal("54000", run, db, max_itemset_size=4).message_hint
    assert run(db, max_itemset_size=2)[2] == 9900


def test_too_many_distinct_items_are_not_blamed_on_the_support(db):
    db.execute("CREATE VIEW sales AS SELECT 1 AS tid, generate_series(1, 1000000) AS item")
    db.execute("SET pg_assoc.memory_limit = '32MB'")
    assert refusal("54000", run, db).message_hint.startswith("Read fewer distinct items")
