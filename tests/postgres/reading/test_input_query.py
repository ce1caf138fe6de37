"""input_query is one SELECT, read as a view of it would be."""

from functools import partial

import pytest

from testbed import brute_force
from testbed.sql_calls import (
    BEER,
    READERS,
    call,
    can_call,
    create,
    create_case_blind_collation,
    is_clients,
    load,
    load_shop,
    notices,
    refusal,
    rows_of,
    rules,
    run,
    stored,
)

pytestmark = pytest.mark.both_ways

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)
ON_AN_INPUT = {name: call for name, call in READERS.items() if "'sales'" in call}


def on_query(call, query):
    return call.replace("'sales'", "NULL", 1).removesuffix(")") + f", input_query => $q${query}$q$)"


@pytest.mark.sql_only
def test_every_function_takes_it(db):
    load_shop(db)
    for name, reader in ON_AN_INPUT.items():
        on_table, queried = rows_of(db, reader), on_query(reader, "TABLE public.sales")
        db.execute(f'CREATE MATERIALIZED VIEW "of {name}" AS SELECT * FROM {queried}')
        assert rows_of(db, queried) == rows_of(db, f'"of {name}"') == on_table != [], name
    by_name = "assoc_rules(0.25, 0.5, 'tid', 'item', input_query => 'TABLE sales')"
    assert rows_of(db, by_name)[0][:3] == ("public", "assoc_rules", 7)


def test_a_query_as_people_type_it(db):
    load(db, BEER)
    for query in (
        "SELECT * FROM sales;",
        "  select tid, item from sales ; -- all of them\n\n",
        "TABLE sales; -- last year's",
        'TABLE sales; /* a /* nested */ "; */ ; -- $1',
        r"""SELECT *, E'\';--', '\', $a$;--$a$, 1 AS a$$ FROM sales AS ";--" ; --'""",
        "SELECT * FROM sales WHERE item <> ';--'",
        "SELECT * FROM sales -- no semicolon",
        "/* first */ WITH s AS (TABLE sales) SELECT * FROM s ORDER BY item",
        "(SELECT * FROM sales WHERE tid < 3) UNION ALL (SELECT * FROM sales WHERE tid >= 3)",
        "SELECT *, 1 AS x, 2 AS x, '{}'::json FROM sales WHERE item NOT IN ('%s', '{x}', ';--')",
    ):
        assert rules(db, table=None, input_query=query) == EXPECTED, query


def test_it_is_run_once(db):
    load(db, BEER)
    db.execute("""CREATE FUNCTION told() RETURNS SETOF sales LANGUAGE plpgsql
        AS 'BEGIN RAISE NOTICE ''run''; RETURN QUERY TABLE sales; END'""")
    heard = notices(db)
    assert rules(db, table=None, input_query="SELECT * FROM told()", algorithm="dic") == EXPECTED
    assert heard == ["run"]
    if not is_clients(db):
        rows_of(db, "assoc_items(NULL, 'tid', input_query => 'SELECT * FROM told()')")
        assert heard == ["run", "run"]


def test_what_is_not_one_select_that_only_reads(db):
    load(db, BEER)
    readers = [partial(call, db, "assoc_itemsets", 0.25, "tid", "item")]
    readers += [partial(call, db, "assoc_items", None, "tid")] * (not is_clients(db))
    db.execute("""CREATE FUNCTION emptied() RETURNS SETOF sales LANGUAGE sql
        AS 'DELETE FROM sales RETURNING *'""")
    for query in (
        "",
        "sales",
        "TABLE sales; DELETE FROM sales",
        "TABLE sales) AS a; DELETE FROM sales; SELECT * FROM (TABLE sales",
        "DELETE FROM sales RETURNING *",
        "WITH gone AS (DELETE FROM sales RETURNING *) TABLE gone",
        "SELECT * INTO made FROM sales",
        "EXPLAIN ANALYZE DELETE FROM sales",
        "SELECT * FROM sales FOR UPDATE",
    ):
        for reader in readers:
            assert "input_query" in refusal("22023", reader, input_query=query).message_primary
    for reader in readers:
        refusal("25006", reader, input_query="SELECT * FROM emptied()")
        with db.transaction():  # It can still write afterwards.
            reader(input_query="TABLE sales")
            assert rules(db) == EXPECTED


def test_a_function_that_the_planner_calls_may_not_write_either(db):
    load_shop(db)
    db.execute("""
        CREATE TABLE written (n int);
        CREATE FUNCTION write_one() RETURNS int LANGUAGE sql
            AS 'INSERT INTO written VALUES (1) RETURNING 1';
        CREATE FUNCTION wrapped() RETURNS int LANGUAGE plpgsql IMMUTABLE
            AS 'BEGIN RETURN write_one(); END'""")
    query = "SELECT * FROM sales WHERE tid = wrapped()"
    refusal("25006", run, db, table=None, input_query=query)
    for reader in (each for each in ON_AN_INPUT.values() if can_call(db, each)):
        asked = reader.replace("'sales'", "NULL", 1)[:-1] + f", input_query => '{query}')"
        refusal("25006", rows_of, db, asked)
    assert rows_of(db, "written") == []


def test_its_columns_keep_their_types_and_collations(db):
    create_case_blind_collation(db, "blind")
    create(db, "sales", "shop varchar(4), tid int, item text", [("x", 1, "a"), ("x", 1, "A")])
    db.execute("INSERT INTO sales VALUES ('x', 1, 'b')")
    query = "SELECT shop, tid, item COLLATE blind FROM sales"
    run(db, table=None, input_query=query, group_cols=["shop"])
    assert stored(db) == brute_force.rules([{"A", "b"}], 1, 1)
    assert run(db, group_cols=["shop"])[2] == 12  # The table has the same columns.


def test_a_query_outside_ascii_in_another_encoding(new_database):
    db = new_database(encoding="WIN1252")
    create(db, "été", "tid int, café text", [(1, "é"), (1, "€"), (1, "x")])
    query = "SELECT * FROM été WHERE café <> 'é'"
    found = rules(db, item="café", table=None, input_query=query)
    assert found == brute_force.rules([{"€", "x"}], 1, 1)
    if not is_clients(db):
        assert len(call(db, "assoc_items", None, "tid", input_query=query)) == 2


def test_the_recorded_query_is_never_run(db):
    load(db, BEER)
    query = "SELECT * FROM sales WHERE tid < 7"
    run(db, table=None, input_query=query)
    recorded = "SELECT arguments ->> 'input_query' FROM assoc_rules_summary"
    assert db.execute(recorded).fetchone() == (query,)
    rule = "assoc_explain", ["chips"], ["beer"]
    assert "input_query" in refusal("22023", call, db, *rule).message_hint
    [same], [other] = (call(db, *rule, input_query=each) for each in (query, "TABLE sales"))
    assert (same[4], other[4]) == (6, 7)
    assert ("has changed" in same[-1], "has changed" in other[-1]) == (False, True)
