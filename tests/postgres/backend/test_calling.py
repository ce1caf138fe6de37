"""The ways to call, the help, and what a call reports and leaves behind."""

import re
from datetime import timedelta

import pytest

from pg_assoc.workflows.functions import FUNCTIONS, declared
from testbed import brute_force
from testbed.sql_calls import BEER, load, notices, refusal, rules, run, stored

CALL = "assoc_rules(.25, .5, 'tid', 'item', 'counted', NULL)"


@pytest.mark.parametrize(
    "statement",
    [
        f"SELECT {CALL}",
        f"SELECT * FROM {CALL}",
        f"SELECT ({CALL}).*",
        f"DO $$ BEGIN PERFORM {CALL}; END $$",
        f"DO $$ DECLARE r assoc_rules_results; BEGIN r := {CALL}; ASSERT r.total_rules = 7; END $$",
    ],
)
def test_each_form_reads_the_input_once(db, statement):
    load(db, BEER)
    db.execute(
        "CREATE SEQUENCE reads; CREATE VIEW counted AS TABLE sales LIMIT 99 + nextval('reads')"
    )
    db.execute(statement)
    assert len(stored(db)) == 7
    assert db.execute("SELECT last_value FROM reads").fetchone() == (1,)


def test_a_script_for_madlib_runs_unchanged(new_database):
    db = new_database(schema="madlib")
    load(db, BEER)
    cursor = db.execute(
        "SELECT * FROM madlib.assoc_rules(.25, .5, 'tid', 'item', 'sales', NULL, TRUE, 3, 2, 1)"
    )
    assert [c.name for c in cursor.description] == [
        *("output_schema", "output_table", "total_rules", "total_time")
    ]
    schema, table, total, took = cursor.fetchone()
    assert (schema, table, total) == ("public", "assoc_rules", 6)
    assert took > timedelta(0)
    columns = db.execute("""
        SELECT string_agg(attname || ' ' || atttypid::regtype, ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = 'assoc_rules'::regclass AND attnum > 0""").fetchone()[0]
    assert columns.replace("double precision", "float8") == (
        "ruleid integer, pre text[], post text[], count integer, support float8,"
        " confidence float8, lift float8, conviction float8"
    )


def test_help(db):
    assert "assoc_rules('usage')" in db.execute("SELECT assoc_rules()").fetchone()[0]
    for word in ("usage", "HELP", "?"):
        text = db.execute("SELECT assoc_rules(%s)", [word]).fetchone()[0]
        assert all(f"    {name} " in text for name in declared("assoc_rules").arguments)
    assert "what" in refusal("22023", db.execute, "SELECT assoc_rules('what')").message_primary


def test_verbose_reports_each_step_and_is_otherwise_silent(db):
    load(db, [*BEER, {None}])
    heard = notices(db)
    run(db)
    assert heard == []
    db.execute("SET pg_assoc.memory_limit = '1 gb'; SET pg_assoc.threads = 1")
    run(db, verbose=True, algorithm="Apriori")
    figures = [list(map(int, re.findall(r"\d+", message))) for message in heard]
    settings, rows, joined_and_left = [1024, 10_000_000, 1], [16, 1], [3, 1, 1]
    itemsets_by_size, total = [3, 1, 3, 2, 1, 3], [7]
    for step in (settings, rows, joined_and_left, itemsets_by_size, total):
        assert step in figures
    assert any("apriori" in message for message in heard)
    assert "reading" in heard[-1]


def test_thresholds_are_exact_whatever_the_sessions_settings(db):
    load(db, BEER)
    db.execute("SET extra_float_digits = -10; SET standard_conforming_strings = off")
    db.execute("SET enable_tidscan = off; SET bytea_output = escape")
    run(db, 5 / 7, 5 / 7)
    db.execute("RESET ALL")
    assert stored(db) == brute_force.rules(BEER, 5 / 7, 5 / 7)


def test_a_view_may_call_us_too(db):
    load(db, BEER)
    db.execute("""
        CREATE VIEW sides AS SELECT ruleid AS tid, pre || post AS item
        FROM assoc_mine(.25, .5, 'tid', 'item', 'sales', algorithm => 'dic')""")
    inner = [set(pre + post) for pre, post, *_ in brute_force.rules(BEER, 0.25, 0.5)]
    assert rules(db, table="sides", algorithm="partition") == brute_force.rules(inner, 0.25, 0.5)


def test_every_public_function_says_what_it_is_for(db):
    comments = db.execute(r"""SELECT proname, obj_description(oid, 'pg_proc') FROM pg_proc
        WHERE proname LIKE 'assoc\_%'""").fetchall()
    assert {name for name, _ in comments} > set(FUNCTIONS)
    for name, comment in comments:
        assert re.fullmatch(rf"{name} .{{20,}}\.", comment), name
