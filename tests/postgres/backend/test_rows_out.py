"""Rows that we form are those that PostgreSQL would, and a table takes them as from an INSERT."""

import time

import psycopg
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fixtures.long_runs import examples
from fixtures.servers import SETTINGS, VERSION
from pg_assoc.cli.private_server import PrivateServer
from testbed import brute_force
from testbed.sql_calls import BEER, call, create, load, refusal, rows_of, rules, run, stored

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)
# One basket of so many items gives 57,002 rules, which is more than a batch.
TEN_ITEMS, THEIR_RULES = [set("abcdefghij")], 3**10 - 2**11 + 1
CHECKSUM = "SELECT count(*), sum(hashtext(r::text)) FROM {} AS r"
labels = st.sampled_from(["", "NULL", "x" * 200]) | st.text('a é€"\\{},\n', max_size=6)


def is_as_if_parsed(db, column, type, relation):
    """Whether each value has the very bytes that its text would be read as."""
    pair = f"ROW({column}), ROW({column}::text::{type})"
    return db.execute(f"SELECT bool_and(record_image_eq({pair})) FROM {relation}").fetchone()[0]


@examples(60)
@given(st.lists(st.tuples(st.integers(0, 2), labels), min_size=1, max_size=6))
@example([(1, "é" * n) for n in range(4)])
def test_arrays_and_json_have_the_bytes_that_parsing_gives(db, events):
    create(db, "sales", "tid int, at int, item text", [(1, *event) for event in events])
    sets = "assoc_itemsets(1, 'tid', 'item', 'sales')"
    patterns = "assoc_sequences(1, 'tid', 'at', 'item', 'sales')"
    assert is_as_if_parsed(db, "items", "text[]", sets)
    assert is_as_if_parsed(db, "events", "jsonb", patterns)
    whole = [sorted({i for t, i in events if t == at}, key=str.encode) for at in range(3)]
    assert [event for event in whole if event] in [row[0] for row in rows_of(db, patterns)]


def test_json_of_more_than_32_elements(db):
    """For each 32nd element, jsonb keeps an offset in place of a length."""
    db.execute("CREATE TABLE sales AS SELECT 1 tid, generate_series(1, 70) AS at, 'é' AS item")
    patterns = "assoc_sequences(1, 'tid', 'at', 'item', 'sales')"
    assert is_as_if_parsed(db, "events", "jsonb", patterns)
    assert [["é"]] * 70 in [row[0] for row in rows_of(db, patterns)]


def test_an_empty_array_and_rows_that_must_be_toasted(db):
    long = [{f"{item}{'.' * 9000}" if item == "chips" else item for item in b} for b in BEER]
    load(db, long)
    expected = brute_force.rules(long, 0.25, 0.5)
    assert rules(db, taxonomy=[("tea", "drink")]) == rules(db) == expected
    assert is_as_if_parsed(db, "categories", "text[]", "assoc_rules")


@pytest.mark.parametrize("encoding", ["UTF8", "WIN1252"])
@pytest.mark.parametrize("has_index", [False, True])
def test_groups_of_any_type_in_any_encoding(new_database, encoding, has_index):
    db = new_database(encoding)
    db.execute("""
        CREATE DOMAIN code AS char(4) CHECK (VALUE <> 'none'); CREATE TYPE pair AS (a int, b text);
        CREATE TABLE sales AS
        SELECT 1 tid, item, shop::code, n::numeric(4, 1), ROW(n, shop)::pair, ARRAY[shop] shops
        FROM unnest('{é,€}'::text[]) AS item, (VALUES ('€', 1), (NULL, 2)) AS g (shop, n)""")
    groups = ["shop", "n", "row", "shops"]
    run(db, group_cols=groups)
    if has_index:
        db.execute("CREATE INDEX ON assoc_rules (shop)")
    run(db, group_cols=groups)
    listed = '(SELECT shop, n::text, "row"::text, shops, {} FROM {}) AS listed'.format
    assert rows_of(db, listed("pre[1]", "assoc_rules")) == rows_of(db, listed("item", "sales"))


@pytest.mark.many_cases
@pytest.mark.parametrize(
    "change",
    [
        "CREATE UNIQUE INDEX ON assoc_rules (ruleid)",
        "ALTER TABLE assoc_rules ADD gone int; ALTER TABLE assoc_rules DROP gone",
        "ALTER TABLE assoc_rules SET UNLOGGED",
        "ALTER TABLE assoc_rules ENABLE ROW LEVEL SECURITY",
        "ALTER TABLE assoc_rules ALTER pre SET STORAGE PLAIN",
    ],
)
def test_a_changed_table_gets_the_same_rows(db, change):
    load(db, TEN_ITEMS)
    run(db, output_table="plain")
    run(db, max_itemset_size=2)
    db.execute(f"{change}; SET temp_file_limit = 0")
    assert run(db)[2] == THEIR_RULES
    db.execute("SET enable_seqscan = off")
    written, plain = (db.execute(CHECKSUM.format(t)).fetchone() for t in ("assoc_rules", "plain"))
    assert written == plain
    assert len(rows_of(db, "assoc_rules WHERE ruleid = 50000")) == 1


def test_triggers_see_one_insert(db):
    load(db, TEN_ITEMS)
    run(db, max_itemset_size=2)
    db.execute("""
        CREATE TABLE seen (rules bigint);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN INSERT INTO seen SELECT count(*) FROM added; RETURN NULL; END';
        CREATE TRIGGER note AFTER INSERT ON assoc_rules REFERENCING NEW TABLE AS added
            FOR EACH STATEMENT EXECUTE FUNCTION note()""")
    run(db)
    assert rows_of(db, "seen") == [(THEIR_RULES,)]


def test_a_trigger_may_mine_into_another_table_with_an_index(db):
    load(db, TEN_ITEMS)
    load(db, BEER, "beer")
    run(db, max_itemset_size=2)
    run(db, 1, table="beer", output_table="inner_rules")
    db.execute("""
        CREATE INDEX ON inner_rules (ruleid);
        CREATE FUNCTION mine() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            PERFORM assoc_rules(0.25, 0.5, 'tid', 'item', 'beer', output_table => 'inner_rules');
            RETURN NEW;
        END $$;
        CREATE TRIGGER mine BEFORE INSERT ON assoc_rules FOR EACH ROW WHEN (NEW.ruleid = 9)
            EXECUTE FUNCTION mine()""")
    assert run(db)[2] == THEIR_RULES
    assert stored(db, "inner_rules") == EXPECTED


@pytest.mark.parametrize(
    ("change", "sqlstate"),
    [
        ("ALTER TABLE assoc_rules ADD CHECK (count > 4)", "23514"),
        ("CREATE UNIQUE INDEX ON assoc_rules (pre)", "23505"),
        ("ALTER TABLE assoc_rules ADD FOREIGN KEY (ruleid) REFERENCES allowed", "23503"),
        ("CREATE RULE nothing AS ON INSERT TO assoc_rules DO INSTEAD NOTHING", "42P07"),
        ("ALTER TABLE assoc_rules ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY", "42501"),
        ("REVOKE INSERT ON assoc_rules FROM CURRENT_USER", "42501"),
    ],
)
def test_what_would_stop_an_insert_stops_us(db, connect, make_role, change, sqlstate):
    role = make_role()
    db.execute(f"GRANT CREATE ON SCHEMA public TO {role}")
    owner = connect(role)
    load(owner, BEER)
    before = rules(owner, 0.7)
    owner.execute("CREATE TABLE allowed (id int PRIMARY KEY); INSERT INTO allowed VALUES (1), (2)")
    owner.execute(change)
    refusal(sqlstate, run, owner)
    assert stored(db) == before


def test_many_groups_take_few_subtransactions(db):
    """Past 64 that write, every snapshot on the server gets slower."""
    db.execute("CREATE TABLE sales AS SELECT n / 2 tid, n % 2 item FROM generate_series(0, 999) n")
    run(db, group_cols=["tid"])
    assert db.execute("SELECT count(DISTINCT xmin::text) FROM assoc_rules").fetchone() == (1,)


def eventually(db, query, expected):
    deadline = time.monotonic() + 60
    while (found := db.execute(query).fetchone()) != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    return found == expected


@pytest.mark.long
def test_a_standby_a_subscriber_and_recovery_get_rows_that_were_written_in_bulk():
    query = CHECKSUM.format("assoc_rules")
    with PrivateServer(VERSION, {**SETTINGS, "wal_level": "logical"}) as server:
        db = psycopg.connect(server.dsn, autocommit=True)
        load(db, [{*TEN_ITEMS[0] - {"a"}, "long" * 3000}])
        run(db, max_itemset_size=2)
        db.execute("CREATE PUBLICATION rules FOR TABLE assoc_rules")
        db.execute("SELECT pg_create_logical_replication_slot('rules', 'pgoutput')")
        db.execute("CREATE DATABASE copy")
        standby = psycopg.connect(server.standby().dsn, autocommit=True)
        subscriber = psycopg.connect(server.dsn, dbname="copy", autocommit=True)
        subscriber.execute("""CREATE TABLE assoc_rules (ruleid int, pre text[], post text[],
            count int, support float8, confidence float8, lift float8, conviction float8)""")
        subscriber.execute(f"""CREATE SUBSCRIPTION rules CONNECTION '{server.dsn}'
            PUBLICATION rules WITH (create_slot = false)""")
        assert eventually(subscriber, "SELECT srsubstate FROM pg_subscription_rel", ("r",))
        db.execute("CHECKPOINT")
        run(db, max_itemset_size=4)
        written = db.execute(query).fetchone()
        assert eventually(standby, query, written)
        assert eventually(subscriber, query, written)
        assert (
            len(call(standby, "assoc_mine", 1, 1, "tid", "item", "sales", max_itemset_size=4))
            == written[0]
        )
        for connection in (db, standby, subscriber):
            connection.close()
        server.kill()
        server.start()
        with psycopg.connect(server.dsn) as db:
            assert db.execute(query).fetchone() == written


def test_an_index_that_came_after_the_snapshot_is_filled(db, connect):
    load(db, BEER)
    run(db)
    miner = connect()
    miner.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.execute("GRANT SELECT ON assoc_rules TO public; CREATE INDEX ON assoc_rules (ruleid)")
    run(miner)
    miner.execute("COMMIT; SET enable_seqscan = off")
    by_index = "SELECT count(*) FROM assoc_rules WHERE ruleid > 0"
    assert miner.execute(by_index).fetchone() == (len(stored(db)),) != (0,)


def test_a_domain_that_forbids_null_is_asked(db):
    load(db, BEER)
    db.execute("""CREATE DOMAIN named AS text NOT NULL;
        CREATE TABLE shops AS SELECT 1 AS tid, 'x'::named AS shop;
        CREATE VIEW by_shop AS SELECT * FROM sales LEFT JOIN shops USING (tid)""")
    refusal("23502", run, db, table="by_shop", group_cols=["shop"])
