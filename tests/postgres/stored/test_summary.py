"""The summary is the record of its own rules, and of no others."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from testbed.sql_calls import call, create, load, refusal, run, spelled

pytestmark = pytest.mark.both_ways

TAXONOMY = [("a", "P"), ("b", "P")]


def explain(db, table="assoc_rules"):
    return call(db, "assoc_explain", ["P"], ["c"], table)[0]


def offered(db, table="assoc_rules", **options):
    return [row[0] for row in call(db, "assoc_recommend", ["a"], table, **options)]


@pytest.fixture(autouse=True)
def _mined(db):
    load(db, spelled("ac*2 bc"))
    run(db, 1, 1, taxonomy=TAXONOMY)


def test_the_stored_format(db):
    """Users' tables hold these very hashes, so a change to them needs a new format version."""
    method, version, _, arguments, *rest = db.execute("TABLE assoc_rules_summary").fetchone()
    assert (method, version) == ("assoc_rules", 2)
    assert arguments == {
        "support": 1,
        "confidence": 1,
        "input_table": '"public"."sales"',
        "tid_col": '"tid"',
        "item_col": '"item"',
        "taxonomy": '"public"."taxonomy"',
        "algorithm": "auto",
        "non_redundant": False,
        "order_by": "leverage",
    }
    assert rest == [None, None, 3, 2, "ee115886821b3af8", "1f431602578d0883"]


def test_it_survives_being_copied_and_renamed_with_its_rules(db):
    db.execute("""
        CREATE TABLE kept AS SELECT * FROM assoc_rules ORDER BY ruleid DESC;
        CREATE TABLE kept_summary AS TABLE assoc_rules_summary;
        DROP TABLE assoc_rules, assoc_rules_summary""")
    assert explain(db, "kept")[1] == 3
    assert offered(db, "kept") == ["c"]


OTHER_RULES = [
    "UPDATE assoc_rules SET post = '{d}' WHERE ruleid = 1",
    "UPDATE assoc_rules SET pre = post, post = pre",
    "UPDATE assoc_rules SET lift = 1.5",
    "DELETE FROM assoc_rules WHERE ruleid = 1",
    "INSERT INTO assoc_rules (ruleid) VALUES (3)",
    "ALTER TABLE assoc_rules RENAME TO old; CREATE TABLE assoc_rules (LIKE old)",
    """DROP TABLE assoc_rules;
           CREATE TABLE assoc_rules AS SELECT * FROM assoc_mine(.6, 1, 'tid', 'item', 'sales')""",
]


@pytest.mark.sql_only
def test_it_is_not_taken_for_the_record_of_other_rules(db):
    for change in OTHER_RULES:
        db.execute("DROP TABLE assoc_rules")
        run(db, 1, 1, taxonomy="taxonomy")
        db.execute(change)
        assert "records other rules" in refusal("55000", explain, db).message_primary


def test_pruned_rules_keep_their_taxonomy(db):
    db.execute("DELETE FROM assoc_rules WHERE pre = '{c}'")
    assert offered(db) == offered(db, taxonomy="taxonomy") == ["c"]


def test_a_view_that_alters_the_rules_has_no_record(db):
    db.execute("CREATE VIEW turned AS SELECT ruleid, post AS pre, pre AS post FROM assoc_rules")
    refusal("55000", explain, db, "turned")


@pytest.mark.sql_only
def test_a_table_that_only_has_the_name_is_ignored(db):
    create(db, "assoc_rules_summary", "method text", [("assoc_rules",)])
    assert "no record" in refusal("55000", explain, db).message_primary
    assert offered(db, taxonomy="taxonomy") == ["c"]


def test_another_owners_table_is_never_the_record(db, make_role):
    db.execute(f"ALTER TABLE assoc_rules_summary OWNER TO {make_role()}")
    assert "different owners" in refusal("55000", explain, db).message_primary
    refusal("55000", offered, db)
    db.execute("UPDATE assoc_rules SET pre = '{a}', post = '{z}', categories = '{}'")
    assert offered(db) == ["z"]


def test_a_planted_summary_does_not_run_its_owners_view(db, connect, make_role):
    stranger = make_role()
    db.execute(f"GRANT CREATE ON SCHEMA public TO {stranger}")
    db.execute(f"GRANT SELECT ON assoc_rules_summary TO {stranger}")
    db.execute("CREATE TABLE kept AS TABLE assoc_rules")
    connect(stranger).execute("""
        CREATE SEQUENCE runs;
        CREATE VIEW trap AS SELECT 'a' AS item, 'P' AS parent WHERE nextval('runs') > 0;
        CREATE TABLE kept_summary AS TABLE assoc_rules_summary;
        UPDATE kept_summary SET arguments = arguments || '{"taxonomy": "trap"}'""")
    for action in (offered, explain):
        assert "different owners" in refusal("55000", action, db, "kept").message_primary
    assert offered(db, "kept", taxonomy="taxonomy") == ["c"]
    assert db.execute("SELECT is_called FROM runs").fetchone() == (False,)


def test_a_summary_that_was_left_behind_is_named(db, connect, make_role):
    role = make_role()
    db.execute(f"GRANT CREATE ON SCHEMA public TO {role}; GRANT SELECT ON sales TO {role}")
    db.execute("DROP TABLE assoc_rules")
    error = refusal("42501", run, connect(role))
    assert "left its summary behind" in error.message_detail
    assert 'drop "public"."assoc_rules_summary"' in error.message_hint


def test_the_search_path_does_not_redirect_it(db):
    db.execute("CREATE SCHEMA other; SET search_path = other, public")
    db.execute("CREATE TABLE other.sales (LIKE sales); CREATE TABLE other.taxonomy (LIKE taxonomy)")
    assert explain(db)[1] == 3
    assert offered(db) == ["c"]


def test_a_temporary_input_is_gone_in_another_session(db, connect):
    db.execute("CREATE TEMP TABLE sales AS TABLE sales")
    run(db, 1, 1, schema="public", taxonomy="taxonomy")
    assert explain(db)[1] == 3
    assert "gone" in explain(connect())[-1]


def test_the_callers_rights_apply(db, connect, make_role):
    role = make_role()
    reader = connect(role)
    db.execute(f"GRANT SELECT ON assoc_rules, taxonomy TO {role}")
    assert "assoc_rules_summary" in refusal("42501", offered, reader).message_primary
    refusal("42501", explain, reader)
    assert offered(reader, taxonomy="taxonomy") == ["c"]
    db.execute(f"GRANT SELECT ON assoc_rules_summary TO {role}")
    assert "sales" in refusal("42501", explain, reader).message_primary
    db.execute(f"""
        GRANT SELECT ON sales TO {role};
        ALTER TABLE sales ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON sales USING (tid = 1)""")
    assert explain(reader)[1] == 1


def test_plain_rules_need_no_right_to_their_summary(db, connect, make_role):
    role = make_role()
    db.execute(f"GRANT SELECT ON assoc_rules TO {role}")
    run(db)
    assert offered(connect(role)) == ["c"]
    run(db, taxonomy="taxonomy")
    refusal("42501", offered, connect(role))


EDITS = [
    ("""arguments = arguments || '{"taxonomy": "taxonomy; DROP TABLE sales"}'""", "42P01"),
    ("item_type = 'text); DROP TABLE sales; --'", "22023"),
    ("item_type = 'pg_catalog.text', item_collation = '\"C; DROP TABLE sales\"'", "42704"),
    ("""arguments = arguments || '{"taxonomy": 5}'""", "55000"),
    ("arguments = NULL", "55000"),
    ("format_version = 4", "55000"),
]


def test_an_edited_record_is_only_data(db):
    for change, sqlstate in EDITS:
        run(db, 1, 1, taxonomy="taxonomy")
        db.execute(f"UPDATE assoc_rules_summary SET {change}")
        refusal(sqlstate, offered, db)


def test_nothing_is_written_or_left_open(db):
    with db.transaction():
        db.execute("SET TRANSACTION READ ONLY")
        assert explain(db)[0]
        assert offered(db)
        assert call(db, "assoc_preview", "tid", "item", "sales")
        assert call(db, "assoc_evaluate", "tid", "item", "sales")
        assert call(db, "assoc_recommend_all", "tid", "item", "sales") == []
        assert db.execute("TABLE pg_cursors").fetchall() == []


def test_rules_replaced_during_a_call_are_read_with_their_own_record(db, connect):
    run(db)
    reader = connect()
    with ThreadPoolExecutor() as pool, db.transaction():
        run(db, 1, 1, taxonomy="taxonomy")
        db.execute("LOCK assoc_rules")
        answer = pool.submit(offered, reader)
        while not (answer.done() or db.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount):
            pass
    assert answer.result() == ["c"]


def test_the_second_of_two_repeatable_read_calls_fails(db, connect):
    late = connect(autocommit=False)
    late.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    late.execute("SELECT 1")
    run(db)
    refusal("40001", run, late)
