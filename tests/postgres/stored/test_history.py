"""Appended baskets may exist nowhere else, so only a call that says so deletes them."""

import pytest

from testbed.sql_calls import call, notices, refusal

SALES = """
    CREATE TABLE sales AS
    SELECT tid, item, tid % 10 AS day
    FROM generate_series(1, 100) tid, unnest('{a,b}'::text[]) item"""


def prepare(db, days="true", output="history", **options):
    query = f"SELECT * FROM sales WHERE {days}"
    options = {"group_cols": ["day"], "input_query": query, **options}
    return call(db, "assoc_prepare", "tid", "item", None, output, **options)


def compact(db, source, output, **options):
    return call(db, "assoc_prepare", None, None, source, output, group_cols=["day"], **options)


def days_in(db, table="history"):
    return db.execute(f"SELECT count(DISTINCT day) FROM {table}").fetchone()[0]


@pytest.fixture(autouse=True)
def _sales(db):
    db.execute(SALES)


def test_a_forgotten_append_deletes_nothing(db):
    prepare(db, "day < 5")
    prepare(db, "day < 8")
    prepare(db, "day = 8", append=True)
    db.execute("DELETE FROM history WHERE day = 8")
    error = refusal("42P07", prepare, db, "day = 9")
    assert "append => true or append => false" in error.message_primary
    assert days_in(db) == 8
    prepare(db, "day < 2", append=False)
    prepare(db, "day < 3")
    assert days_in(db) == 3


def test_a_table_with_no_mark_that_holds_several_preparations(db):
    prepare(db, "day < 5", append=True)
    prepare(db, "day = 5", append=True)
    db.execute("COMMENT ON COLUMN history.piece IS NULL")
    refusal("42P07", prepare, db)
    compact(db, "history", "compacted")
    refusal("42P07", prepare, db, output="compacted")
    assert days_in(db) == days_in(db, "compacted") == 6


def test_the_mark_passes_to_a_table_that_is_prepared_from_it(db):
    prepare(db, append=True)
    db.execute("CREATE VIEW recent AS SELECT * FROM history WHERE day > 4")
    compact(db, "history", "of_table")
    compact(db, "recent", "of_view")
    compact(db, None, "of_query", input_query="TABLE recent")
    compact(db, "history", "of_table", append=False)
    for table in ("of_table", "of_view", "of_query"):
        refusal("42P07", prepare, db, output=table)
    prepare(db, output="whole")
    compact(db, "whole", "of_whole")
    assert prepare(db, output="of_whole")[0][2] == 100


@pytest.mark.parametrize("schema", ["public", "pg_temp"])
def test_a_query_may_not_read_the_output_even_in_a_transaction(db, schema):
    prepare(db, append=True, output_schema=schema)
    db.execute("CREATE VIEW recent AS TABLE history; BEGIN; SELECT count(*) FROM recent")
    for source in ("history", "recent"):
        query = f"SELECT * FROM {source} WHERE day = 0"
        with db.transaction(force_rollback=True):
            options = {"input_query": query, "append": False, "output_schema": schema}
            error = refusal("42P07", compact, db, None, "history", **options)
        assert "is an input" in error.message_primary
    assert days_in(db) == 10


def test_an_append_that_repeats_ids_within_a_group_is_told_of(db):
    heard = notices(db)
    prepare(db, "day < 5 AND tid < 50", append=True)
    prepare(db, "day = 5 OR tid >= 50", append=True)
    prepare(db, append=True, input_query="SELECT tid, item, 77 AS day FROM sales")
    assert heard == []
    prepare(db, "day IN (0, 1, 9)", append=True)
    assert heard == [
        '"public"."history" already held 25 of the appended basket ids, and their items are merged'
    ]


@pytest.mark.many_cases
@pytest.mark.parametrize(
    ("first", "second"),
    [("('a' || tid)::citext", "('A' || tid)::citext"), ("tid::numeric", "tid * 1.00")],
)
def test_repeated_ids_are_those_that_are_equal(db, first, second):
    db.execute("CREATE EXTENSION citext")
    heard = notices(db)
    for tid, rows in ((first, "tid <= 60"), (second, "tid > 53")):
        query = f"SELECT {tid} AS tid, item FROM sales WHERE {rows}"
        prepare(db, append=True, input_query=query, group_cols=None)
    assert ["already held 7 of" in message for message in heard] == [True]


@pytest.mark.parametrize("was_read", [False, True])
def test_a_function_may_not_read_the_output_and_passes_the_mark_on(db, was_read):
    prepare(db, append=True)
    db.execute("""CREATE FUNCTION one_day(int) RETURNS SETOF history LANGUAGE plpgsql
        AS 'BEGIN RETURN QUERY SELECT * FROM history WHERE day = $1; END';
        CREATE VIEW first_day AS SELECT * FROM one_day(1); BEGIN""")
    if was_read:
        db.execute("SELECT count(*) FROM history")
    for source, query in (("first_day", None), (None, "SELECT * FROM one_day(1)")):
        with db.transaction(force_rollback=True):
            error = refusal(
                "42P07", compact, db, source, "history", input_query=query, append=False
            )
        assert "is an input" in error.message_primary
    compact(db, "first_day", "copied")
    assert "holds appended" in refusal("42P07", prepare, db, output="copied").message_primary


@pytest.mark.parametrize("safety", ["SAFE", "UNSAFE"])
def test_a_function_may_not_read_the_output_in_parallel_workers(db, safety):
    prepare(db, append=True)
    db.execute(f"""CREATE FUNCTION one_day(int) RETURNS SETOF history LANGUAGE plpgsql
        PARALLEL {safety} AS 'BEGIN RETURN QUERY SELECT * FROM history WHERE day = $1; END';
        CREATE TABLE wanted AS SELECT 1 AS day;
        SET min_parallel_table_scan_size = 0; SET parallel_setup_cost = 0;
        SET parallel_tuple_cost = 0; SET parallel_leader_participation = off;
        BEGIN; SELECT count(*) FROM history""")
    query = "SELECT pieces.* FROM wanted, one_day(day) AS pieces"
    error = refusal("42P07", compact, db, None, "history", input_query=query, append=False)
    assert "is an input" in error.message_primary


def test_a_query_that_is_planned_away_may_not_empty_the_output(db):
    prepare(db)
    query = "SELECT * FROM history WHERE day >= NULL"
    assert (
        "is an input"
        in refusal("42P07", compact, db, None, "history", input_query=query).message_primary
    )
    assert days_in(db) == 10


def test_the_mark_keeps_the_rest_of_the_comment(db):
    prepare(db)
    db.execute("COMMENT ON COLUMN history.piece IS 'Ours.'")
    comment = "SELECT col_description('history'::regclass, 4)"
    prepare(db, "day = 0", append=True)
    assert db.execute(comment).fetchone()[0].startswith("Ours.\nRows were appended")
    prepare(db, append=False)
    assert db.execute(comment).fetchone() == ("Ours.",)
