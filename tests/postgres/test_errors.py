"""Each error has its SQLSTATE, the offending value and a hint, and leaves the last result whole."""

import re
from decimal import Decimal

import pytest

from testbed.sql_calls import BEER, is_clients, load, refusal, rows_of, rules, run, stored

pytestmark = pytest.mark.both_ways

NAN = float("nan")
VALUES = [("beer", 1), ("chips", 2)]
ERRORS = [
    ("22023", "got 0", {"support": 0}),
    ("22023", "1.5", {"support": 1.5}),
    ("22023", "nan", {"support": NAN}),
    ("22023", "support", {"support": None}),
    ("22023", "support", {"support": None, "top_k": 5, "order_by": "lift"}),
    ("22023", "-0.1", {"confidence": -0.1}),
    ("22023", "inf", {"confidence": float("inf")}),
    ("22023", "confidence", {"confidence": None}),
    ("22023", "got 1", {"max_itemset_size": 1}),
    ("22023", "got 0", {"max_lhs_size": 0}),
    ("22023", "got -3", {"max_rhs_size": -3}),
    ("22023", "got 0", {"top_k": 0}),
    ("22023", "nan", {"min_lift": NAN}),
    ("22023", "magic", {"algorithm": "magic"}),
    ("22023", "luck", {"order_by": "luck"}),
    ("22023", "tid_col", {"tid": None}),
    ("22023", "item_col", {"item": None}),
    ("22023", "input_table", {"table": None}),
    ("22023", "input_query", {"input_query": "TABLE sales"}),
    ("22023", "got 0", {"min_count": 0}),
    ("42703", "nope", {"tid": "tid, nope"}),
    ("42703", '""', {"tid": "tid,"}),
    ("42P07", "input", {"table": None, "input_query": "TABLE a_view", "item": "pre", "tid": None}),
    ("22023", "json", {"table": "odd", "item": "document"}),
    ("22023", "json", {"table": "odd", "tid": "document"}),
    ("22023", "lhs_items", {"lhs_items": [["a"], ["b"]]}),
    ("22023", "group_cols", {"group_cols": [None]}),
    ("22023", '"count"', {"table": "odd", "group_cols": ["count"]}),
    ("22023", '"tid"', {"group_cols": ["tid", "TID"]}),
    ("22023", "a b", {"output_table": "a b"}),
    ("22023", "x" * 56, {"output_table": "x" * 56}),
    ("22023", "other.t", {"output_table": "other.t", "schema": "public"}),
    ("22023", '"P" -> "Q" -> "P"', {"taxonomy": [("beer", "P"), ("P", "Q"), ("Q", "P")]}),
    ("22023", '"beer" is its own parent', {"taxonomy": [("beer", "beer"), ("chips", "beer")]}),
    ("22023", "item_values", {"max_lhs_value": 3}),
    ("22023", "max_lhs_value", {"item_values": VALUES}),
    ("22023", "NaN", {"item_values": VALUES, "max_lhs_value": Decimal("NaN")}),
    (
        "22023",
        'no value for the frequent item "diapers"',
        {"item_values": VALUES, "max_lhs_value": 3},
    ),
    (
        "22023",
        '1 and 2 for the frequent item "beer"',
        {"item_values": [*VALUES, ("beer", 2)], "min_rhs_value": 3},
    ),
    ("42P01", "missing", {"table": "missing"}),
    ("42P01", '"Sales"', {"table": '"Sales"'}),
    ("42P01", "DROP", {"table": "sales; DROP TABLE sales"}),
    ("42P01", "1259", {"table": "1259"}),
    ("42P01", "an_index", {"table": "an_index"}),
    ("42P01", "missing", {"taxonomy": "missing"}),
    ("42703", "nope", {"tid": "nope"}),
    ("42703", "item || tid", {"item": "item || tid"}),
    ("42703", "nope", {"group_cols": ["nope"]}),
    ("42703", "parent", {"taxonomy": "odd"}),
    ("3F000", "nowhere", {"schema": "nowhere"}),
    ("3F000", "no where", {"schema": "no where"}),
    ("3F000", "nowhere", {"table": "nowhere.sales"}),
    ("42P07", "odd", {"output_table": "odd"}),
    ("42P07", "a_view", {"output_table": "a_view"}),
    ("42P07", "a_domain", {"output_table": "a_domain"}),
    ("42P07", "taken_summary", {"output_table": "taken"}),
    ("42P07", "other columns", {"group_cols": ["tid"]}),
    ("42P07", "input", {"table": "assoc_rules", "tid": "ruleid", "item": "pre"}),
    ("42P07", "input", {"table": "a_view", "tid": "ruleid", "item": "pre"}),
]
SETTINGS = [
    ("22023", "memory_limit", "lots"),
    ("22023", "memory_limit", "4096"),
    ("22023", "memory_limit", "1kB"),
    ("22023", "max_rules", "1e3"),
    ("22023", "max_rules", "0"),
    ("22023", "threads", "-1"),
    ("54000", "max_rules", "6"),
]


def test_bad_arguments(db):
    load(db, BEER)
    before = rules(db)
    db.execute("""
        CREATE TABLE odd AS SELECT *, '{}'::json AS document, 1 AS count FROM sales;
        CREATE INDEX an_index ON sales (tid);
        CREATE VIEW a_view AS TABLE assoc_rules;
        CREATE DOMAIN a_domain AS int;
        CREATE TABLE taken_summary AS SELECT 1 AS precious;
    """)
    for sqlstate, value, arguments in ERRORS:
        error = refusal(sqlstate, run, db, **arguments)
        if is_clients(db):  # Its arguments are item, table and query.
            value = re.sub(r"^input_|(?<=item)_col$", "", value)
        assert value in error.message_primary, arguments
        assert error.message_hint.endswith("."), arguments
        assert "output_table" in error.message_hint or sqlstate != "42P07"
        assert stored(db) == before
    assert db.execute("SELECT to_regclass('taken'), precious FROM taken_summary").fetchone() == (
        None,
        1,
    )


@pytest.mark.sql_only
def test_settings(db):
    load(db, BEER)
    before = rules(db)
    for sqlstate, name, value in SETTINGS:
        db.execute(f"SET pg_assoc.{name} = '{value}'")
        error = refusal(sqlstate, run, db)
        assert f"pg_assoc.{name}" in error.message_primary
        assert value in error.message_primary
        assert stored(db) == before
        db.execute(f"RESET pg_assoc.{name}")
    db.execute("SET pg_assoc.max_rules = 7; SET pg_assoc.threads = 10000")
    assert rules(db) == before


def test_no_schema_to_write_in(db):
    load(db, BEER)
    db.execute("SET search_path = ''")
    call = "public.assoc_rules(.25, .5, 'tid', 'item', 'public.sales', NULL)"
    assert "output_schema" in refusal("3F000", rows_of, db, call).message_hint


def test_an_error_in_the_input_or_a_trigger_is_postgresqls_own(db):
    load(db, BEER)
    before = rules(db)
    db.execute("CREATE VIEW broken AS SELECT 1 / (tid - 7) AS tid, item FROM sales")
    for algorithm in ("auto", "partition"):
        error = refusal("22012", run, db, table="broken", algorithm=algorithm)
        assert error.message_primary == "division by zero"
    db.execute("ALTER TABLE assoc_rules ADD CHECK (confidence > 0.6)")
    assert "Failing row" in refusal("23514", run, db, 0.25, 0.1).message_detail
    db.execute("""
        CREATE FUNCTION swallow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER swallow BEFORE INSERT ON assoc_rules FOR ROW EXECUTE FUNCTION swallow();
    """)
    assert "0 of 7" in refusal("42P07", run, db).message_primary
    assert stored(db) == before
