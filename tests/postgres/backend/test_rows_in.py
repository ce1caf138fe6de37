"""The receiver takes any stored form of a value, from any plan. Spilled rows obey the server."""

import pytest

from testbed import brute_force
from testbed.backends import OWN_TEMPORARY_FILES, wait_until
from testbed.sql_calls import BEER, call, create, load, refusal, rows_of, rules, run

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)
HAS_WORKERS = "EXISTS (SELECT FROM pg_stat_activity w WHERE w.leader_pid = pg_stat_activity.pid)"
CHEAP_WORKERS = """SET min_parallel_table_scan_size = 0; SET parallel_setup_cost = 0;
    SET parallel_tuple_cost = 0"""
# Short; of the first lengths with a long header; compressible; and not compressible.
VALUES = """VALUES (''), ('é'), (repeat('a', 126)), (repeat('b', 127)), (repeat('long ', 9000)),
    ((SELECT string_agg(md5(n::text), '') FROM generate_series(1, 900) n))"""


def counts(db, table, tid="tid", item="item"):
    found = call(db, "assoc_itemsets", None, tid, item, table, min_count=1, max_itemset_size=1)
    return {items[0]: count for items, count, _ in found}


@pytest.mark.parametrize("storage", ["EXTENDED", "EXTERNAL", "MAIN"])
def test_values_that_are_compressed_or_stored_apart(db, storage):
    db.execute(f"""
        CREATE TABLE sales (gone int, tid text, item text, items text[]);
        ALTER TABLE sales ALTER tid SET STORAGE {storage}, ALTER item SET STORAGE {storage};
        ALTER TABLE sales DROP gone""")
    methods = "SELECT enumvals FROM pg_settings WHERE name = 'default_toast_compression'"
    for method in db.execute(methods).fetchone()[0]:
        db.execute(f"""
            SET default_toast_compression = {method};
            INSERT INTO sales SELECT a.column1, b.column1, ARRAY[b.column1]
            FROM ({VALUES}) AS a, ({VALUES}) AS b
            WHERE length(a.column1) + length(b.column1) < 30000 OR '{storage}' <> 'MAIN'""")
    expected = dict(db.execute("SELECT item, count(DISTINCT tid) FROM sales GROUP BY item"))
    assert counts(db, "sales") == counts(db, "sales", item="items") == expected


def test_a_column_that_was_added_after_the_rows_and_domains(db):
    load(db, BEER, "rows")
    db.execute("""
        CREATE DOMAIN id AS smallint NOT NULL; CREATE DOMAIN product AS varchar(9);
        CREATE TABLE sales AS SELECT tid::id, item::product FROM rows;
        ALTER TABLE sales ADD shop product DEFAULT 'north'""")
    assert rules(db) == EXPECTED
    assert counts(db, "sales", item="shop") == {"north": 7}


@pytest.mark.parametrize("algorithm", ["auto", "partition"])
def test_a_view_that_mines_for_each_of_its_rows(db, algorithm):
    load(db, BEER)
    db.execute(f"""CREATE VIEW nested AS
        SELECT generate_series(1, 20000) AS tid, item
        FROM generate_series(1, 3) AS turn, LATERAL (
            SELECT unnest(pre || post) AS item
            FROM assoc_mine(0.7 + 0 * turn, 1, 'tid', 'item', 'sales', algorithm => '{algorithm}')
        ) AS mined""")
    found = call(db, "assoc_itemsets", 1, "tid", "item", "nested", algorithm=algorithm)
    assert [count for _, count, _ in found] == [20000] * 3


@pytest.fixture
def heavy(db, connect):
    """A connection on which the view `heavy` has a parallel plan. Its item says who made a row."""
    db.execute("""
        CREATE TABLE numbers AS SELECT generate_series(1, 300000) AS n;
        CREATE FUNCTION is_a_worker() RETURNS bool LANGUAGE sql PARALLEL SAFE
            RETURN pg_backend_pid() <> current_setting('test.leader')::int;
        CREATE VIEW heavy AS SELECT n AS tid, 'x' AS item FROM numbers WHERE is_a_worker();
        ANALYZE""")
    miner = connect()
    miner.execute(f"{CHEAP_WORKERS}; SET test.leader = {miner.info.backend_pid}")
    miner.execute("SET parallel_leader_participation = off")
    return miner


def test_a_query_keeps_its_parallel_plan_unless_rows_are_numbered(heavy):
    assert counts(heavy, "heavy") == {"x": 300000}
    spilled = call(heavy, "assoc_itemsets", 1, "tid", "item", "heavy", algorithm="partition")
    assert spilled == [(["x"], 300000, 1)]
    numbered = "SELECT ARRAY[item] AS item FROM heavy"
    assert call(heavy, "assoc_itemsets", 1, None, "item", input_query=numbered) == []


def test_failures_under_a_parallel_plan(db, heavy, background):
    pid = heavy.info.backend_pid
    asked = "assoc_itemsets(1, 'tid', 'item', input_query => $${}$$)".format
    refusal("22012", rows_of, heavy, asked("TABLE heavy LIMIT 1 / 0"))
    refusal("22012", rows_of, heavy, asked("SELECT * FROM heavy WHERE 1 / (tid - 250000) < 2"))
    heavy.execute("SET pg_assoc.memory_limit = '32MB'")
    wide = "SELECT tid, repeat('x', 500) || tid AS item FROM heavy"
    refusal("54000", rows_of, heavy, asked(wide))
    running = background(rows_of, heavy, asked("SELECT * FROM heavy WHERE pg_sleep(1) IS NOT NULL"))
    wait_until(db, pid, HAS_WORKERS)
    heavy.cancel_safe()
    refusal("57014", running.result)
    wait_until(db, pid, f"NOT {HAS_WORKERS}")
    assert counts(heavy, "heavy") == {"x": 300000}


def test_spilled_baskets_are_the_servers_temporary_files(db):
    db.execute("""CREATE VIEW sales AS SELECT n / 2 AS tid, n % 2 AS item
        FROM (SELECT generate_series(0, 999999) AS n) AS numbers""")
    db.execute("SET pg_assoc.memory_limit = '8MB'; SET temp_file_limit = '2MB'")
    assert "temp_file_limit" in refusal("53400", run, db).message_primary
    db.execute("SET temp_file_limit = '100MB'")
    assert [rule[2] for rule in rules(db)] == [500000] * 2
    assert rows_of(db, OWN_TEMPORARY_FILES) == []


def test_an_error_in_another_encoding_keeps_its_words(new_database):
    db = new_database("LATIN1")
    db.execute("CREATE TABLE words AS SELECT 'été' AS word")
    error = refusal(
        "22P02", run, db, table=None, input_query="SELECT word::int tid, word item FROM words"
    )
    assert '"été"' in error.message_primary


def test_a_function_in_a_view_cannot_close_our_cursors(db):
    load(db, BEER)
    db.execute("""
        CREATE FUNCTION closing() RETURNS text LANGUAGE plpgsql AS $$
        DECLARE ours text;
        BEGIN
            FOR ours IN SELECT name FROM pg_cursors WHERE statement !~ 'kinds' LOOP
                EXECUTE format('CLOSE %I', ours);
            END LOOP;
            RETURN 'snack';
        END $$;
        CREATE VIEW kinds AS SELECT 'chips' AS item, closing() AS parent""")
    refusal("24000", call, db, "assoc_itemsets", 0.5, "tid", "item", "sales", taxonomy="kinds")
    assert rules(db) == EXPECTED


@pytest.mark.parametrize("width", [32, 96, 3000])
def test_long_ids_spill_while_a_second_thread_numbers_them(db, width):
    db.execute("SET pg_assoc.memory_limit = '32MB'; SET pg_assoc.threads = 2")
    half = 20_000_000 // (width + 68)
    query = f"""SELECT lpad(n::text, {width}, '0') AS tid, n % 2 AS item
        FROM generate_series(1, {2 * half}) n"""
    counted = "SELECT count FROM assoc_itemsets(0.1, 'tid', 'item', input_query => %s)"
    assert db.execute(counted, [query]).fetchall() == [(half,)] * 2


@pytest.mark.parametrize(("old", "new"), [("text", "bigint"), ("bigint", "text")])
def test_a_column_whose_type_changed_after_the_snapshot(db, connect, old, new):
    create(db, "sales", f"tid {old}, item {old}", [("1", "2")])
    miner = connect()
    miner.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.execute(f"ALTER TABLE sales ALTER item TYPE {new} USING item::{new}")
    refusal("40001", miner.execute, "SELECT assoc_itemsets(0.1, 'tid', 'item', 'sales')")
