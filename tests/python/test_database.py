"""The client, where it differs from a function: it has a connection, which may be lost."""

import pickle
import signal
import subprocess
import sys
import time
from datetime import date

import psycopg
import pytest

import pg_assoc
from fixtures.databases import dsn_of
from fixtures.needs import unix_only
from testbed import brute_force
from testbed.backends import wait_until
from testbed.sql_calls import BEER, create, load, run, stored

pytestmark = pytest.mark.client_only

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)
OURS = """SELECT pid FROM pg_stat_activity
    WHERE application_name = 'pg_assoc' AND datname = current_database()"""


def mined(client, *input, **more):
    return client.baskets(*(input or ("sales", "tid", "item")), **more).rules(0.25)


@unix_only
def test_the_server_has_no_plpython(db):
    assert not db.execute(
        "SELECT FROM pg_available_extensions WHERE name ~ 'python|assoc'"
    ).rowcount


def test_a_role_with_only_select_in_read_only_mode(db, connect, make_role):
    role = make_role()
    load(db, BEER)
    db.execute(f"""GRANT SELECT ON sales TO {role};
        ALTER ROLE {role} SET default_transaction_read_only = on;
        REVOKE TEMPORARY ON DATABASE {db.info.dbname} FROM PUBLIC""")
    with pg_assoc.connect(dsn_of(connect(role))) as client:
        rules = mined(client)
        with pytest.raises(pg_assoc.BadArgument, match="read-only"):
            client.write(rules)
    assert brute_force.comparable(rules) == EXPECTED


@pytest.mark.parametrize("table", ["large", "seen"])
def test_baskets_that_do_not_fit_go_to_temporary_files(db, dsn, table):
    load(db, BEER)
    db.execute("""CREATE TABLE large AS SELECT tid + 7 * n AS tid, repeat(item, 60) AS item
        FROM sales, generate_series(1, 10000) AS n; CREATE VIEW seen AS TABLE large""")
    with pg_assoc.connect(dsn, memory_limit="1MB") as client:
        baskets = client.baskets(table, "tid", "item")
    assert sorted(baskets.rules(0.25).count) == sorted(10000 * rule[2] for rule in EXPECTED)
    with pytest.raises(pg_assoc.LimitExceeded, match="do not fit"):
        baskets.rules(0.25, algorithm="eclat")


def test_a_refusal_halfway_through_a_fetch_leaves_the_connection_usable(db, dsn):
    load(db, BEER)
    db.execute(
        """CREATE TABLE many AS SELECT n AS tid, repeat(md5(n::text), 9) AS item
        FROM generate_series(1, 200000) AS n"""
    )
    with pg_assoc.connect(dsn, memory_limit="1MB") as client:
        with pytest.raises(pg_assoc.LimitExceeded):
            client.baskets("many", "tid", "item")
        assert len(mined(client)) == 7


@unix_only
def test_ctrl_c_stops_the_query_too(db, dsn):
    query = "SELECT 1 AS tid, pg_sleep(600)::text AS item"
    command = [sys.executable, "-m", "pg_assoc.cli", "mine", "--dsn", dsn, "--query", query]
    with subprocess.Popen([*command, "--tid=tid", "--item=item", "--support=1"]) as process:
        while not (found := db.execute(f"{OURS} AND wait_event = 'PgSleep'").fetchone()):
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert not db.execute(f"{OURS} AND wait_event = 'PgSleep' AND pid = %s", found).rowcount


def test_a_lost_connection_leaves_the_previous_result_whole(db, dsn, background):
    load(db, BEER)
    run(db, 0.5)
    before = stored(db)
    db.execute("""
        CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
        CREATE TRIGGER stall BEFORE INSERT ON assoc_rules FOR ROW WHEN (NEW.ruleid = 3)
        EXECUTE FUNCTION stall()""")
    with pg_assoc.connect(dsn) as client:
        rules = mined(client)
        (pid,) = db.execute(OURS).fetchone()
        written = background(client.write, rules)
        wait_until(db, pid, "wait_event = 'PgSleep'")
        db.execute("SELECT pg_terminate_backend(%s)", [pid])
        assert isinstance(written.exception(), psycopg.OperationalError)
        assert stored(db) == before
        db.execute("DROP TRIGGER stall ON assoc_rules")
        assert list(client.write(rules)) == [("public", "assoc_rules", 7)]
    assert stored(db) == EXPECTED


@pytest.mark.parametrize("closer", ["an administrator", "idle_session_timeout"])
def test_a_connection_that_was_closed_while_idle(db, dsn, closer):
    def closed_by_the_server():
        if closer == "an administrator":
            db.execute(f"SELECT pg_terminate_backend(pid) FROM ({OURS}) AS ours")
        while db.execute(OURS).rowcount:
            time.sleep(0.01)

    create(db, "sales", "tid int, item int", [(1, 7), (1, 8)])
    options = "" if closer == "an administrator" else "-c idle_session_timeout=300"
    with pg_assoc.connect(dsn, options=options) as client:
        closed_by_the_server()
        rules = mined(client)
        closed_by_the_server()
        assert list(client.write(rules)) == [("public", "assoc_rules", 2)]
        closed_by_the_server()
        assert rules.recommend(["007"]).item.tolist() == [8]


def test_a_write_whose_commit_may_have_happened_is_not_repeated(db, dsn):
    load(db, BEER)
    run(db, 0.5)
    db.execute("""
        CREATE SEQUENCE tries;
        CREATE FUNCTION vanish() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            PERFORM nextval('tries'), pg_terminate_backend(pg_backend_pid()), pg_sleep(600);
        END $$;
        CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON assoc_rules INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION vanish()""")
    with pg_assoc.connect(dsn) as client, pytest.raises(psycopg.OperationalError):
        client.write(mined(client))
    assert db.execute("SELECT last_value, is_called FROM tries").fetchone() == (1, True)


def test_rules_outlive_their_connection_and_pickle_without_it(db, connect, make_role):
    role = make_role()
    db.execute("CREATE EXTENSION citext")
    create(db, "sales", "tid int, word citext, number int", [(1, "Tea", 7), (1, "Jam", 8)])
    db.execute(f"GRANT SELECT ON sales TO {role}")
    reader = connect(role)
    with pg_assoc.connect(dsn_of(reader)) as client:
        words, numbers = (mined(client, "sales", "tid", item) for item in ("word", "number"))
    assert words.recommend(["TEA"]).item.tolist() == ["Jam"]
    assert reader.info.password.encode() not in pickle.dumps(words)
    words, numbers = pickle.loads(pickle.dumps([words, numbers]))
    assert numbers.recommend(["007"]).item.tolist() == [8]
    assert words.recommend(["Tea"]).item.tolist() == ["Jam"]
    with pytest.raises(pg_assoc.BadArgument, match="only the database"):
        words.recommend(["TEA"])


def test_rules_of_a_frame_are_written_with_their_types(db, dsn):
    rows = [{"day": date(2025, 1, 2), "shop": None, "items": [7, 8]}]
    baskets = pg_assoc.baskets(rows, item="items", group_cols=["day", "shop"])
    with pg_assoc.connect(dsn) as client:
        client.write(baskets.rules(1, taxonomy={7: "odd"}))
        first = db.execute("SELECT day, shop, categories FROM assoc_rules WHERE pre = '{odd}'")
        assert first.fetchall() == [(date(2025, 1, 2), None, ["odd"])]
        with pytest.raises(pg_assoc.BadArgument, match="need their taxonomy"):
            client.rules()
        client.write(baskets.rules(1))
        client.write(client.rules(), "copied")
        assert client.rules("copied").recommend(["007"]).item.tolist() == [8]
        query = "SELECT date '2025-01-02' AS day, NULL AS shop, 1 AS tid, ARRAY[7, 8] AS item"
        assert "changed" not in client.rules("copied").explain([7], [8], query)[0].reason


def test_a_one_hot_table_with_a_column_of_something_else(db, dsn):
    create(db, "wide", "id int, tea bool, jam int, note text", [(1, True, 1, "hi")])
    with pg_assoc.connect(dsn) as client:
        with pytest.raises(pg_assoc.BadArgument, match='"note" holds'):
            client.baskets("wide", "id", one_hot=True)
        assert len(mined(client, "wide", "id", one_hot=True, columns=["tea", "jam"])) == 2


@pytest.mark.long
def test_a_standby(managed_server, db):
    load(db, BEER)
    db.execute("CREATE VIEW numbered AS SELECT tid, length(item) AS item FROM sales")
    with pg_assoc.connect(managed_server.standby().dsn, dbname=db.info.dbname) as client:
        assert brute_force.comparable(mined(client)) == EXPECTED
        baskets = client.baskets("numbered", "tid", "item")
        assert len(baskets.rules(0.25, taxonomy={"04": "short"}, rhs_items=["short"])) == 3
