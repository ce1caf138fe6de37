"""A warm connection sees any change to the rules, the taxonomy or its rights at its next call."""

import threading

import psycopg
import pytest

import pg_assoc
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rules_relation import rules_relation
from testbed.backends import wait_until
from testbed.sql_calls import call, create, load, notices, refusal, run, spelled


def fit(db, baskets="ab*3 c", table="served", **options):
    load(db, spelled(baskets))
    call(db, "assoc_fit", "tid", "item", "sales", table, **options)


def offered(db, basket="a", table="served", **options):
    return "".join(row[0] for row in call(db, "assoc_recommend", list(basket), table, **options))


@pytest.fixture
def web(db, connect, make_role):
    """A connection that may only read the fitted table, and that has already served from it."""
    role = make_role()
    fit(db)
    db.execute(f"GRANT SELECT ON served TO {role}")
    web = connect(role)
    assert offered(web) == offered(web) == "bc"
    return web


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("SELECT assoc_fit('tid', 'item', 'sales', 'served', exclude_items => '{b}')", "c"),
        ("DELETE FROM served WHERE post = '{c}'", "b"),
        ("UPDATE served SET weight = 9 WHERE post = '{c}'", "cb"),
        ("UPDATE served SET weight = -1; ALTER TABLE served RENAME weight TO other", "bc"),
        ("ALTER TABLE served ENABLE ROW LEVEL SECURITY", ""),
        ("DROP TABLE served_summary", "bc"),
        (
            """CREATE TABLE next AS SELECT * FROM served WHERE post = '{c}'; DROP TABLE served;
            ALTER TABLE next RENAME TO served; GRANT SELECT ON served TO PUBLIC""",
            "c",
        ),
    ],
)
def test_a_change_is_seen_at_the_next_call(db, web, change, expected):
    assert offered(db) == offered(db) == "bc"
    db.execute(change)
    assert offered(web) == expected


def test_a_revoked_right_is_seen_at_the_next_call(db, web):
    db.execute(f"REVOKE SELECT ON served FROM {web.info.user}")
    refusal("42501", offered, web)
    db.execute(f"GRANT SELECT ON served TO {web.info.user}")
    assert offered(web) == "bc"


def test_what_one_role_has_learned_does_not_serve_another(db, make_role):
    role = make_role()
    load(db, spelled("ac bc"))
    run(db, 1, 1, taxonomy=[("a", "P"), ("b", "P")], output_table="served")
    db.execute(f"GRANT SELECT ON served, taxonomy TO {role}")
    assert offered(db) == offered(db) == "c"
    db.execute(f"SET ROLE {role}")
    assert "served_summary" in refusal("42501", offered, db).message_primary


def test_a_transactions_own_changes_are_seen_and_so_is_their_rollback(db):
    fit(db)
    with db.transaction():
        db.execute("UPDATE served SET weight = -1")
        assert offered(db) == ""
        db.execute("ALTER TABLE served RENAME weight TO other")
        assert offered(db) == "bc"
        db.execute("ALTER TABLE served RENAME other TO weight")
        assert offered(db) == ""
        raise psycopg.Rollback
    assert offered(db) == "bc"


def test_a_new_type_of_customers_is_seen(db):
    for type, expected in (("text", "a"), ("int", "b")):
        rows = [(1, "a", None), (2, "a", None), (3, "b", 7)]
        create(db, "sales", f"tid int, item text, who {type}", rows)
        call(db, "assoc_fit", "tid", "item", "sales", "served", customer_col="who")
        assert {offered(db, "", k=1, customer="007") for _ in range(2)} == {expected}


def test_the_default_table_follows_the_search_path(db):
    db.execute("CREATE SCHEMA other")
    fit(db, table="assoc_rules")
    fit(db, "ax*3", table="other.assoc_rules")
    assert offered(db, table=None) == offered(db, table=None) == "bc"
    db.execute("SET search_path = other, public")
    assert offered(db, table=None) == "x"


def test_a_swap_behind_the_lock_is_refused_as_on_a_new_connection(db, web, connect, background):
    with db.transaction():
        db.execute("ALTER TABLE served RENAME TO old; CREATE TABLE served AS TABLE old")
        db.execute("GRANT SELECT ON served TO PUBLIC; DELETE FROM old")
        answer = background(offered, web)
        wait_until(connect(), web.info.backend_pid, "wait_event_type = 'Lock'", 10)
    refusal("40001", answer.result)


@pytest.mark.parametrize(
    ("item_type", "edge_types", "edges"),
    [
        ("text", "item text, parent text", [("1", "9"), ("2", "9"), ("9", "top")]),
        ("text", "item int, parent int", [(1, 9), (2, 9), (9, 10)]),
        ("int", "item text, parent text", [("001", "9"), ("2 ", "+9"), ("9", "top")]),
        ("int", "item bigint, parent text", [(1, "09"), (2, "9"), (9, "top")]),
        ("numeric", "item text, parent text", [("1.0", "9"), ("2", "9.00"), ("9", "top")]),
    ],
)
def test_the_taxonomy_is_followed_as_it_is_now(db, item_type, edge_types, edges):
    create(db, "sales", f"tid int, item {item_type}", [(1, 1), (1, 3), (2, 2), (2, 3)])
    create(db, "kinds", edge_types, edges)
    run(db, 1, 1, taxonomy="kinds", output_table="served", rhs_items=["3"])
    assert [offered(db, basket) for basket in "124"] == ["3", "3", ""]
    db.execute("INSERT INTO kinds VALUES ('4', '2')")
    assert offered(db, "4") == "3"
    db.execute("DELETE FROM kinds")
    assert "lacks categories" in refusal("55000", offered, db, "1").message_primary


def test_a_taxonomy_whose_categories_were_renamed_is_refused_at_the_next_call(db):
    load(db, spelled("ac bc"))
    run(db, 1, 1, taxonomy=[("a", "P"), ("b", "P")], output_table="served")
    assert offered(db) == offered(db) == "c"
    db.execute("UPDATE taxonomy SET parent = 'Q'")
    assert "lacks categories" in refusal("55000", offered, db).message_primary


def test_a_taxonomy_that_lost_a_category_is_warned_of_at_each_call(db):
    load(db, spelled("ac bc"))
    run(db, 1, 1, taxonomy=[("a", "P"), ("b", "P"), ("P", "Q")], output_table="served")
    db.execute("DELETE FROM taxonomy WHERE parent = 'Q'")
    heard = notices(db)
    assert offered(db) == offered(db) == "c"
    assert ["lacks categories" in each for each in heard] == [True, True]


def test_fitting_needs_only_its_columns_and_a_schema(db, connect, make_role):
    role = make_role()
    load(db, spelled("ab*3 c"))
    db.execute(f"""ALTER TABLE sales ADD who int DEFAULT 1;
        GRANT SELECT (tid, item) ON sales TO {role};
        CREATE SCHEMA work; GRANT USAGE, CREATE ON SCHEMA work TO {role}""")
    analyst, fitting = connect(role), ("assoc_fit", "tid", "item", "sales")
    refusal("42501", call, analyst, *fitting, "work.served", customer_col="who")
    refusal("42501", call, analyst, *fitting, "public.served")
    db.execute("""ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
        CREATE POLICY shown ON sales USING (item <> 'c')""")
    call(analyst, *fitting, "served", "work")
    assert offered(analyst, table="work.served") == "b"


def test_a_cancelled_or_refused_fit_leaves_the_previous_table(db):
    fit(db)
    db.execute("""CREATE TABLE wide AS SELECT tid, item FROM generate_series(1, 20) AS tid,
        generate_series(1, 30000) AS item; SET statement_timeout = '700ms'""")
    refusal("57014", call, db, "assoc_fit", "tid", "item", "wide", "served")
    db.execute("""RESET statement_timeout; SET pg_assoc.memory_limit = '32MB';
        CREATE TABLE varied AS SELECT n / 20 AS tid, hashint4(n) % 20000 AS item
        FROM generate_series(1, 300000) AS n""")
    error = refusal("54000", call, db, "assoc_fit", "tid", "item", "varied", "served")
    assert "Fit fewer" in error.message_hint
    assert offered(db) == "bc"


def test_a_reader_outlasts_a_burst_of_replacements(db):
    fit(db)
    tries = []

    def read_while_it_is_replaced(summaries):
        tries.append(summaries)
        if len(tries) <= 10:
            fit(db)
        return len(tries)

    with pg_assoc.connect(db.info.dsn) as client, client._session(Budget()) as session:
        relation = rules_relation("served", (), session)
        assert with_summaries(relation, read_while_it_is_replaced) == 11


def test_twenty_connections_recommend_while_the_table_is_fitted_again(db, connect):
    """The two fits differ in their items and in the type that those are read as."""
    create(
        db, "of_text", "tid int, item text", [(n, i) for n in range(3) for i in ("01", "x", "y")]
    )
    create(db, "of_ints", "tid int, item int", [(n, i) for n in range(3) for i in (1, 2, 3)])
    call(db, "assoc_fit", "tid", "item", "of_text", "served")
    answers, failures, is_over = set(), [], threading.Event()

    def serve(connection):
        try:
            while not is_over.is_set():
                answers.add(offered(connection, ["01"]))
        except psycopg.Error as error:
            failures.append(error)

    connections = [connect() for _ in range(20)]
    assert {offered(each, ["01"]) for each in connections} == {"xy"}
    threads = [threading.Thread(target=serve, args=[each]) for each in connections]
    for thread in threads:
        thread.start()
    try:
        for table in ("of_ints", "of_text") * 8:
            call(db, "assoc_fit", "tid", "item", table, "served")
    finally:
        is_over.set()
        for thread in threads:
            thread.join()
    assert (answers, failures) == ({"xy", "23"}, [])
