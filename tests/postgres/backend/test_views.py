"""Views and materialized views over our functions."""

import psycopg
import pytest

from testbed.sql_calls import READERS, load_shop, refusal, rows_of

MEASURES = """(SELECT ruleid, m.*, assoc_p_value(count, support, confidence, lift)
    FROM rules, assoc_measures(count, support, confidence, lift) AS m) AS measured"""


@pytest.fixture(autouse=True)
def _shop(db):
    load_shop(db)


def test_each_reader_as_a_materialized_view(db):
    for call in (*READERS.values(), MEASURES):
        db.execute(f"CREATE MATERIALIZED VIEW kept AS SELECT * FROM {call}")
        assert rows_of(db, "kept") == rows_of(db, call) != []
        db.execute("SET search_path = ''; REFRESH MATERIALIZED VIEW public.kept; RESET search_path")
        assert rows_of(db, "kept") == rows_of(db, call)
        db.execute("DROP MATERIALIZED VIEW kept")


def test_a_view_stays_bound_to_its_tables(db):
    expected = {}
    for number, call in enumerate(READERS.values()):
        db.execute(f"CREATE VIEW view{number} AS SELECT * FROM {call}")
        expected[f"view{number}"] = rows_of(db, call)
    db.execute("CREATE SCHEMA other; SET search_path = other, public")
    for table in ("sales", "earlier", "kinds", "prices", "rules"):
        db.execute(f"CREATE TABLE other.{table} (LIKE public.{table})")
    assert {view: rows_of(db, view) for view in expected} == expected
    db.execute("ALTER TABLE public.earlier RENAME TO renamed")
    assert {view: rows_of(db, view) for view in expected} == expected
    with pytest.raises(psycopg.errors.DependentObjectsStillExist):
        db.execute("DROP TABLE public.prices")


def test_text_is_looked_up_at_each_call(db):
    db.execute("CREATE VIEW cells AS SELECT * FROM assoc_iceberg('sales'::text, '{item}', 1)")
    db.execute("CREATE TEMPORARY TABLE sales AS SELECT 'gin' AS item")
    assert rows_of(db, "cells") == [({"item": "gin"}, 1)]


def test_what_is_no_table_is_refused(db):
    db.execute("CREATE INDEX an_index ON sales (tid); CREATE SEQUENCE a_sequence")
    for name in ("an_index", "a_sequence", "missing"):
        error = refusal("42P01", rows_of, db, f"assoc_iceberg('{name}', '{{item}}', 1)")
        assert name in error.message_primary
