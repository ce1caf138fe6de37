"""Prepared baskets. tests/python/test_hosts_agree.py holds every function on them to the rows."""

from functools import partial

import pytest

import pg_assoc
from testbed import brute_force
from testbed.backends import peak_growth, wait_until
from testbed.sql_calls import BEER, call, create, load, refusal, rules, run

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)


def prepare(db, table="sales", tid="tid", item="item", output="prepared", **options):
    return call(db, "assoc_prepare", tid, item, table, output, **options)[0]


def mined(db, table="prepared", **options):
    return brute_force.comparable(call(db, "assoc_mine", 0.25, 0.5, None, None, table, **options))


@pytest.fixture
def beer(db):
    load(db, BEER)
    assert prepare(db)[:3] == ("public", "prepared", 7)


def test_it_is_a_snapshot_that_the_client_reads_too(db, dsn, beer):
    run(db)
    explained = call(db, "assoc_explain", ["chips"], ["beer"])
    db.execute("DROP TABLE sales")
    assert rules(db, tid=None, item=None, table="prepared") == EXPECTED
    assert call(db, "assoc_explain", ["chips"], ["beer"]) == explained
    with pg_assoc.connect(dsn) as client:
        assert brute_force.comparable(client.baskets("prepared").rules(0.25, 0.5)) == EXPECTED
    prepare(db, "prepared", None, None, "again")
    assert mined(db, "again") == EXPECTED


def test_a_rolling_window(db):
    days = [[{"tea", "jam"}] * 5, BEER[:3], BEER[3:]]
    rows = [
        (f"2026-01-0{d}", 10 * d + n, i)
        for d, day in enumerate(days, 1)
        for n, b in enumerate(day)
        for i in b
    ]
    create(db, "sales", "day date, tid int, item text", rows)
    for day in (1, 2, 3):
        query = f"SELECT * FROM sales WHERE day = '2026-01-0{day}'"
        prepare(db, None, group_cols=["day"], append=True, input_query=query)
    window = "SELECT * FROM prepared WHERE day > '2026-01-01'"
    assert rules(db, tid=None, item=None, table=None, input_query=window) == EXPECTED
    assert call(db, "assoc_explain", ["chips"], ["beer"], input_query=window)[0][0] == 3
    db.execute("DELETE FROM prepared WHERE day = '2026-01-01'")
    assert mined(db) == EXPECTED
    db.execute("DELETE FROM prepared")
    assert mined(db) == []


@pytest.mark.many_cases
@pytest.mark.parametrize(
    ("type", "first", "second"),
    [
        ("citext", "'Né' || tid", "'NÉ' || tid"),
        ("numeric", "tid", "tid * 1.00"),
        ("timestamptz", *["to_timestamp(tid * 86400)"] * 2),
        ("interval", "tid * '1 day'::interval", "tid * '24 hours'::interval"),
    ],
)
def test_a_basket_in_two_pieces_prepared_under_other_settings(db, type, first, second):
    load(db, BEER)
    db.execute("CREATE EXTENSION citext")
    for spelled, half, style in ((first, "=", "SQL, DMY"), (second, "<>", "German")):
        db.execute(f"SET DateStyle = '{style}'; SET TimeZone = 'Etc/GMT+{len(style)}'")
        query = f"SELECT ({spelled})::{type} AS tid, item FROM sales WHERE item {half} 'beer'"
        prepare(db, None, append=True, input_query=query)
    db.execute("SET DateStyle = 'SQL, MDY'")
    assert mined(db) == EXPECTED


def test_arrays_with_no_id_and_another_encoding(new_database):
    db = new_database("LATIN1")
    create(db, "sales", "tid text, item text[]", [("é", ["ä", "b"]), ("ü", ["ä"]), ("x", [])])
    run(db, 0.1)
    for tid in ("tid", None):
        prepare(db, tid=tid, output=f"by_{tid}")
        for function in ("assoc_evaluate", "assoc_recommend_all"):
            expected = call(db, function, tid, "item", "sales")
            assert call(db, function, None, None, f"by_{tid}") == expected != []
    assert "tid_col" in refusal("22023", prepare, db, tid=None, append=True).message_primary
    prepare(db, tid=None)
    both = "TABLE prepared UNION ALL TABLE by_none"
    assert "apart" in refusal("22023", mined, db, None, input_query=both).message_primary


def test_what_is_refused_leaves_the_table_whole(db, beer):
    def other(columns, **options):
        return prepare(db, None, input_query=f"SELECT {columns} FROM sales", **options)

    for append in (True, False):
        refusal("42P07", other, "tid::bigint, item", append=append)
        refusal("42P07", other, 'tid, item COLLATE "C"', append=append)
    refusal("42P07", prepare, db, output="sales")
    refusal("42P07", prepare, db, "prepared", None, None)
    refusal("22023", prepare, db, output=None)
    refusal("22023", other, "tid, item, 1 AS piece", group_cols=["piece"])
    refusal("22023", other, "tid::money, item")
    assert "does not hold prepared" in refusal("22023", mined, db, "sales").message_primary
    for query in (
        "SELECT piece FROM prepared",
        "SELECT piece, piece_item FROM prepared",
        "SELECT piece, piece_item, piece_tid1::bigint FROM prepared",
    ):
        assert "piece" in refusal("22023", mined, db, None, input_query=query).message_hint
    assert mined(db) == EXPECTED


@pytest.mark.parametrize("piece", ["NULL", "substr(piece, 1, 40)", "set_byte(piece, 60, 99)"])
def test_a_damaged_piece(db, beer, piece):
    query = f"SELECT {piece}::bytea AS piece, piece_item, piece_tid1 FROM prepared"
    assert "damaged" in refusal("22023", mined, db, None, input_query=query).message_primary


def test_its_own_grants_and_policies(db, beer, connect, make_role):
    analyst = connect(role := make_role())
    refusal("42501", mined, analyst)
    db.execute(f"GRANT ALL ON prepared TO {role}; GRANT SELECT ON sales TO {role}")
    refusal("42501", prepare, analyst, append=True)
    db.execute(f"REVOKE ALL ON sales FROM {role}")
    assert mined(analyst) == EXPECTED
    db.execute("ALTER TABLE prepared ENABLE ROW LEVEL SECURITY")
    assert mined(analyst) == []


def test_a_query_on_it_may_not_write(db, beer):
    db.execute("CREATE SEQUENCE numbers")
    refusal("25006", mined, db, None, input_query="SELECT *, nextval('numbers') FROM prepared")


def test_reloads_and_queued_calls(db, beer, connect, background):
    other, watcher = connect(), connect()

    def behind(change, action):
        with db.transaction():
            change()
            result = background(action, other)
            wait_until(watcher, other.info.backend_pid, "wait_event_type = 'Lock'", 10)
        return result.result()

    reload = (
        "CREATE TABLE kept AS TABLE prepared; TRUNCATE prepared; INSERT INTO prepared TABLE kept"
    )
    assert behind(partial(db.execute, reload), mined) == EXPECTED
    behind(partial(prepare, db), partial(prepare, append=True))
    assert db.execute("SELECT array_agg(piece_id ORDER BY 1) FROM prepared").fetchone() == ([1, 2],)
    prepare(db, append=False)
    db.execute("DELETE FROM prepared")
    other.execute("SET default_transaction_isolation = 'repeatable read'")
    refusal("40001", behind, partial(prepare, db), prepare)
    assert mined(db) == EXPECTED


@pytest.mark.long
def test_many_pieces_within_a_small_limit(db, connect, background):
    db.execute("""CREATE TABLE sales AS SELECT md5((n / 3)::text)::uuid AS tid, n % 4 AS item
        FROM generate_series(0, 1199999) AS n""")
    miner = connect(options="-c pg_assoc.memory_limit=32MB")
    miner.execute("SELECT assoc_rules()")
    result = background(lambda: (prepare(miner)[2], mined(miner)))
    assert peak_growth(db, miner.info.backend_pid, result) < 132
    rows = call(db, "assoc_mine", 0.25, 0.5, "tid", "item", "sales")
    assert result.result() == (400000, brute_force.comparable(rows))
    miner.execute("SET statement_timeout = '200ms'")
    refusal("57014", prepare, miner)
    refusal("57014", mined, miner, None, input_query="SELECT p.* FROM prepared p, sales")
    assert mined(db) == result.result()[1]
    huge = "SELECT repeat('x', 9000000)::bytea AS piece, piece_item, piece_tid1 FROM prepared"
    miner.execute("RESET statement_timeout")
    refusal("54000", mined, miner, None, input_query=huge)
