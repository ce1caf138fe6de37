"""Snapshots, queues, crashes and standbys."""

import time

import psycopg
import pytest

from testbed import brute_force
from testbed.backends import wait_until
from testbed.sql_calls import (
    BEER,
    READERS,
    call,
    is_clients,
    load,
    load_shop,
    refusal,
    rules,
    run,
    stored,
)
from testbed.stress import mine_beside_a_writer

pytestmark = pytest.mark.both_ways

OLD, NEW = brute_force.rules(BEER, 0.25, 0.5), brute_force.rules(BEER, 0.5, 0.5)
WAITING = "wait_event_type = 'Lock'"


def test_one_snapshot_covers_the_input_and_the_taxonomy(db, connect, background):
    load(db, BEER)
    db.execute("""
        CREATE TABLE edges AS SELECT 'chips' AS item, 'snack' AS parent;
        CREATE VIEW held AS SELECT * FROM edges WHERE pg_advisory_xact_lock_shared(1) IS NOT NULL;
        SELECT pg_advisory_lock(1);
    """)
    miner = connect()
    mined = background(rules, miner, taxonomy="held")
    wait_until(db, miner.info.backend_pid, WAITING)
    db.execute("UPDATE sales SET item = 'gin' WHERE tid = 1; DELETE FROM edges")
    db.execute("SELECT pg_advisory_unlock(1)")
    assert mined.result() == brute_force.rules(BEER, 0.25, 0.5, taxonomy=[("chips", "snack")])


def test_mining_takes_no_lock_on_the_old_result(db, connect, background):
    load(db, BEER)
    run(db)
    db.execute(
        "CREATE VIEW held AS SELECT * FROM sales WHERE pg_advisory_xact_lock_shared(1) IS NOT NULL"
    )
    db.execute("SELECT pg_advisory_lock(1)")
    miner = connect()
    mined = background(rules, miner, 0.5, table="held")
    wait_until(db, miner.info.backend_pid, WAITING)
    locks = "SELECT count(*) FROM pg_locks WHERE relation = 'assoc_rules'::regclass AND pid = %s"
    assert db.execute(locks, [miner.info.backend_pid]).fetchone() == (0,)
    db.execute("SELECT pg_advisory_unlock(1)")
    assert mined.result() == NEW


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"])
def test_readers_see_the_old_result_or_the_new(db, connect, level):
    load(db, BEER)
    run(db)
    reader = connect()
    reader.execute(f"BEGIN ISOLATION LEVEL {level}; SET lock_timeout = '10s'; SELECT 1")
    db.execute("BEGIN")
    run(db, 0.5)
    assert stored(reader) == OLD
    db.execute("COMMIT")
    assert stored(reader) == (NEW if level == "READ COMMITTED" else OLD)


def test_a_serializable_call_takes_a_predicate_lock_on_its_input(db):
    load(db, BEER * 3000)
    db.execute("BEGIN ISOLATION LEVEL SERIALIZABLE")
    run(db)
    modes = db.execute("SELECT mode FROM pg_locks WHERE relation = 'sales'::regclass").fetchall()
    assert ("SIReadLock",) in modes


def test_a_rollback_restores_the_old_result(db):
    load(db, BEER)
    run(db)
    with db.transaction(force_rollback=True):
        db.execute("DELETE FROM sales WHERE item = 'chips'")
        assert rules(db) == NEW
    assert stored(db) == OLD


@pytest.mark.parametrize("start", ["no table", "empty table", "emptied summary", "rules"])
@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
def test_two_calls_on_one_table_queue_up(db, connect, background, level, start):
    load(db, BEER)
    if start != "no table":
        run(db, 0.25 if start == "rules" else 1)
    if start == "emptied summary":
        db.execute("DELETE FROM assoc_rules_summary")
    first, second = connect(), connect()
    first.execute("BEGIN")
    run(first)
    second.execute(f"SET default_transaction_isolation = '{level}'")
    queued = background(run, second, 0.5)
    wait_until(db, second.info.backend_pid, WAITING)
    first.execute("COMMIT")
    # The client chooses READ COMMITTED for itself.
    if level == "READ COMMITTED" or is_clients(db):
        queued.result()
        assert stored(db) == NEW
    else:
        refusal("40001", queued.result)
        assert stored(db) == OLD


@pytest.mark.sql_only
def test_eight_connections_beside_a_writer(dsn):
    assert mine_beside_a_writer(dsn, rounds=8) == 64


def test_a_crash_in_the_middle_of_a_write(private_server, background):
    with psycopg.connect(private_server.dsn, autocommit=True) as db:
        load(db, BEER)
        run(db)
        db.execute("""
            CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
            CREATE TRIGGER stall BEFORE INSERT ON assoc_rules FOR ROW WHEN (NEW.ruleid = 2)
            EXECUTE FUNCTION stall();
        """)
        with psycopg.connect(private_server.dsn, autocommit=True) as miner:
            written = background(run, miner, 0.5)
            wait_until(db, miner.info.backend_pid, "wait_event = 'PgSleep'")
            db.execute("CHECKPOINT")  # The half-written rows are now on disk.
            private_server.kill()
            assert isinstance(written.exception(), psycopg.OperationalError)
    private_server.start()
    with psycopg.connect(private_server.dsn, autocommit=True) as db:
        assert stored(db) == OLD
        db.execute("DROP TRIGGER stall ON assoc_rules")
        assert rules(db, 0.5) == NEW


def test_a_streaming_standby(private_server):
    standby = private_server.standby()
    with (
        psycopg.connect(private_server.dsn, autocommit=True) as primary,
        psycopg.connect(standby.dsn, autocommit=True) as db,
    ):
        load_shop(primary)
        (written,) = primary.execute("SELECT pg_current_wal_insert_lsn()").fetchone()
        for _ in range(6000):
            if db.execute("SELECT pg_last_wal_replay_lsn() >= %s", [written]).fetchone()[0]:
                break
            time.sleep(0.01)
        for algorithm in ("auto", "partition"):
            found = call(db, "assoc_mine", 0.25, 0.5, "tid", "item", "sales", algorithm=algorithm)
            assert brute_force.comparable(found) == OLD
        refusal("25006", run, db)
        for reader in READERS.values():
            query = f"SELECT * FROM {reader}"
            assert db.execute(query).fetchall() == primary.execute(query).fetchall() != []
