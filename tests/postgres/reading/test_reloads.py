"""A call that waits behind a reload sees what a plain SELECT would, or fails with 40001."""

import time
from functools import partial

import pytest

from testbed import brute_force, sql_calls
from testbed.backends import wait_until
from testbed.sql_calls import (
    BEER,
    READERS,
    can_call,
    load,
    load_shop,
    refusal,
    rows_of,
    rules,
    run,
    stored,
)

pytestmark = pytest.mark.both_ways

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)
RELOADS = {
    "truncate": "CREATE TABLE kept AS TABLE {0}; TRUNCATE {0}; INSERT INTO {0} TABLE kept;"
    " DROP TABLE kept",
    "rewrite": "ALTER TABLE {0} ADD noise float8 DEFAULT random(); ALTER TABLE {0} DROP noise",
}
SWAP = "ALTER TABLE {0} RENAME TO {0}_old; CREATE TABLE {0} AS TABLE {0}_old; DELETE FROM {0}_old"
WRITER = (
    "assoc_rules(0.25, 0.5, 'tid', 'item', 'sales', NULL, output_table => 'written',"
    " taxonomy => 'kinds', item_values => 'prices', max_lhs_value => 2)"
)


@pytest.fixture
def behind(db, connect, background):
    """behind(reload, action): the result of action(connection), started while the reload runs."""
    reader, watcher = connect(), connect()

    def behind(reload, action):
        with db.transaction():
            db.execute(reload)
            result = background(action, reader)
            wait_until(watcher, reader.info.backend_pid, "wait_event_type = 'Lock'", 10)
        return result.result()

    return behind


def tables_of(call):
    named = [
        table for table in ("sales", "pairs", "kinds", "prices", "earlier") if f"'{table}'" in call
    ]
    recorded = ["rules", "rules_summary", "kinds", *["sales"] * ("explain" in call)]
    if "'fitted'" in call:
        return [*named, "fitted", "fitted_summary"]
    return dict.fromkeys(named + recorded if "'rules'" in call else named)


def test_each_relation_of_each_reader(db, behind):
    load_shop(db)
    for call in (each for each in READERS.values() if can_call(db, each)):
        expected, action = rows_of(db, call), partial(rows_of, relation=call)
        assert expected
        for table in tables_of(call):
            for reload in RELOADS.values():
                assert behind(reload.format(table), action) == expected, (call, table)


@pytest.mark.parametrize("writer", [WRITER, "assoc_fit('tid', 'item', 'sales', 'written')"])
def test_each_relation_of_the_writer(db, behind, writer):
    load_shop(db)

    def written(connection):
        rows_of(connection, writer)
        return stored(connection, "written")

    expected = written(db)
    for table in tables_of(writer):
        for reload in (*RELOADS.values(), SWAP):
            assert behind(reload.format(table), written) == expected, table


@pytest.mark.sql_only
@pytest.mark.parametrize("call", READERS.values(), ids=READERS)
def test_a_bound_relation_that_is_swapped_or_dropped(db, behind, call):
    load_shop(db)
    expected = rows_of(db, call)
    table = next(name for name in ("rules", "fitted", "sales", "pairs") if f"'{name}'" in call)
    recreate = (
        f"CREATE TABLE t AS TABLE {table}; DROP TABLE {table}; ALTER TABLE t RENAME TO {table}"
    )
    for reload in (SWAP.format(table), recreate):
        error = refusal("40001", behind, reload, lambda c: rows_of(c, call))
        assert table in error.message_primary
        assert rows_of(db, call) == expected


@pytest.mark.sql_only
def test_a_default_rules_table_is_found_after_it_is_mined_again(db, behind):
    load(db, BEER)
    run(db, 0.5)
    again = """DROP TABLE assoc_rules, assoc_rules_summary;
        SELECT assoc_rules(0.25, 0.5, 'tid', 'item', 'sales', NULL)"""
    assert len(behind(again, lambda c: rows_of(c, "assoc_evaluate('tid', 'item', 'sales')"))) == 7


def test_a_swap_for_a_larger_table_is_read_to_its_end(db, behind):
    load(db, BEER[:1])
    load(db, BEER * 8000, "larger")
    swap = "ALTER TABLE sales RENAME TO old; ALTER TABLE larger RENAME TO sales"
    assert behind(swap, rules) == [(*rule[:2], rule[2] * 8000, *rule[3:]) for rule in EXPECTED]


@pytest.mark.parametrize(
    "source",
    [
        "TABLE parted",
        "SELECT tid, (SELECT item FROM parted WHERE (tid, item) = (s.tid, s.item)) FROM plain AS s",
    ],
)
def test_a_partition_under_a_view(db, behind, source):
    load_shop(db)
    db.execute(f"""
        ALTER TABLE sales RENAME TO plain;
        CREATE TABLE parted (LIKE plain) PARTITION BY RANGE (tid);
        CREATE TABLE early PARTITION OF parted FOR VALUES FROM (0) TO (3);
        CREATE TABLE late PARTITION OF parted DEFAULT;
        INSERT INTO parted TABLE plain;
        CREATE VIEW sales (tid, item) AS {source}""")
    reload = RELOADS["truncate"].format("late")
    assert behind(reload, rules) == behind(reload, lambda c: rules(c, table="parted")) == EXPECTED
    calls = "assoc_items('sales', 'tid')", READERS["iceberg"], READERS["evaluate"]
    for call in (each for each in calls if can_call(db, each)):
        assert behind(reload, lambda c, call=call: rows_of(c, call)) == rows_of(db, call)


@pytest.mark.parametrize("reload", [*RELOADS.values(), SWAP])
def test_an_older_snapshot_does_not_erase_the_result(db, connect, reload):
    load(db, BEER)
    run(db)
    miner = connect()
    miner.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.execute(reload.format("sales"))
    assert "sales" in refusal("40001", run, miner).message_primary
    miner.execute("ROLLBACK; BEGIN ISOLATION LEVEL REPEATABLE READ; TRUNCATE sales")
    assert run(miner)[2] == 0
    assert stored(db) == EXPECTED


SCHEMAS = """
    CREATE SCHEMA live; CREATE SCHEMA staging;
    CREATE TABLE live.sales {live}; CREATE TABLE staging.sales {staging};
    CREATE TABLE {parted}.part PARTITION OF {parted}.sales DEFAULT;
    INSERT INTO live.sales SELECT n, 'old' FROM generate_series(1, 200000) AS n;
    INSERT INTO staging.sales SELECT n, 'new' FROM generate_series(1, 300000) AS n"""
SCHEMA_SWAP = "ALTER SCHEMA live RENAME TO old; ALTER SCHEMA staging RENAME TO live"


@pytest.fixture(params=["live", "staging"])
def schemas(db, request):
    """Two schemas with a table `sales`, which is partitioned in one of them."""
    shapes = dict.fromkeys(("live", "staging"), "(tid int, item text)")
    shapes[request.param] += " PARTITION BY RANGE (tid)"
    db.execute(SCHEMAS.format(parted=request.param, **shapes))


def live_counts(connection, **options):
    arguments = 0.01, "tid", "item", "live.sales"
    found = sql_calls.call(connection, "assoc_itemsets", *arguments, **options)
    return [(items, count) for items, count, _ in found]


@pytest.mark.many_cases
@pytest.mark.usefixtures("schemas")
def test_a_schema_that_is_swapped_during_the_reading_gives_one_whole_table(db, connect, background):
    reader = connect()
    began = time.perf_counter()
    assert live_counts(reader) == live_counts(reader) == [(["old"], 200000)]
    took = (time.perf_counter() - began) / 2
    for step in range(12):
        result = background(live_counts, reader)
        time.sleep(took * step / 12)
        db.execute(SCHEMA_SWAP)
        if result.exception():
            refusal("40001", result.result)
        else:
            assert result.result() in ([(["old"], 200000)], [(["new"], 300000)])
        db.execute("ALTER SCHEMA live RENAME TO staging; ALTER SCHEMA old RENAME TO live")


@pytest.mark.sql_only
@pytest.mark.usefixtures("schemas")
def test_a_schema_that_is_swapped_between_the_lock_and_the_reading(db, behind):
    db.execute("CREATE TABLE kinds (item text, parent text)")
    swapped = partial(behind, f"LOCK kinds; {SCHEMA_SWAP}", partial(live_counts, taxonomy="kinds"))
    assert "live" in refusal("40001", swapped).message_primary
