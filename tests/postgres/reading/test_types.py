"""Data as users keep it gives the same rules as clean data."""

import pytest

from pg_assoc.workflows.options import ALGORITHMS
from testbed import brute_force
from testbed.sql_calls import (
    BEER,
    call,
    create,
    create_case_blind_collation,
    load,
    notices,
    refusal,
    rules,
    run,
    spelled,
    stored,
)

pytestmark = pytest.mark.both_ways

EXPECTED = brute_force.rules(BEER, 0.25, 0.5)
# The odd rows spell the same id in another way, wherever the type allows.
IDS = {
    "smallint": "tid",
    "bigint": "tid * 4294967296",
    "text": "repeat('order ', 5) || tid",
    "char(9)": "tid || repeat(' ', odd)",
    "uuid": "md5(tid::text)::uuid",
    "numeric": "(tid || repeat('.00', odd))::numeric",
    "float8": "CASE WHEN tid = 1 AND odd = 1 THEN '-0'::float8 ELSE tid - 1 END",
    "date": "date '2020-01-01' + tid",
    "timestamptz": "to_timestamp(tid)",
    "interval": "tid * CASE odd WHEN 1 THEN interval '24 hours' ELSE interval '1 day' END",
    "citext": "CASE odd WHEN 1 THEN 'Id' ELSE 'iD' END || tid",
    "jsonb": "('[' || tid || repeat('.0', odd) || ']')::jsonb",
    "integer[]": "ARRAY[tid, NULL]",
    "xid": "tid::text::xid",
    "pair": "ROW(tid, NULL)::pair",
    "positive": "tid",
}
ROWS = "(SELECT *, (row_number() OVER () % 2)::int AS odd FROM sales) AS numbered"


def relabelled(labels):
    return brute_force.rules([{labels[item] for item in basket} for basket in BEER], 0.25, 0.5)


def test_ids_of_any_groupable_type(db):
    load(db, BEER)
    db.execute("CREATE EXTENSION citext; CREATE TYPE pair AS (a int, b int)")
    db.execute("CREATE DOMAIN positive AS bigint CHECK (VALUE > 0)")
    for type, value in IDS.items():
        create(db, "typed", f"tid {type}, item text", [])
        db.execute(f"INSERT INTO typed SELECT {value}, item FROM {ROWS} ORDER BY item")
        db.execute("INSERT INTO typed VALUES (NULL, 'beer'); CREATE VIEW seen AS TABLE typed")
        assert rules(db, table="typed") == rules(db, table="seen") == EXPECTED, type
        db.execute("DROP VIEW seen")


@pytest.mark.parametrize(
    ("type", "spellings"),
    [
        ("integer", {"beer": ["10"], "diapers": ["9"], "chips": ["-2147483648"]}),
        (
            "bigint",
            {"beer": ["0"], "diapers": ["9223372036854775807"], "chips": ["-9223372036854775808"]},
        ),
        ("product", {"beer": ["beer"], "diapers": ["diapers"], "chips": ["chips"]}),
        ("date", {"beer": ["2020-01-01"], "diapers": ["infinity"], "chips": ["1999-12-31"]}),
        ("char(9)", {"beer": ["beer", "beer  "], "diapers": ["diapers"], "chips": ["chips"]}),
        (
            "citext",
            {"beer": ["BEER", "beer"], "diapers": ["Diapers", "diapers"], "chips": ["chips"]},
        ),
        ("numeric", {"beer": ["1", "1.0"], "diapers": ["2.50", "2.500"], "chips": ["NaN"]}),
        ("text COLLATE blind", {"beer": ["Beer", "beer"], "diapers": ["D", "d"], "chips": ["c"]}),
    ],
)
def test_items_are_equal_as_group_by_sees_them(db, type, spellings):
    db.execute("CREATE EXTENSION citext; CREATE TYPE product AS ENUM ('diapers', 'chips', 'beer')")
    if "blind" in type:
        create_case_blind_collation(db, "blind")
    rows = [
        (tid, spellings[item][-1 if tid % 2 else 0])
        for tid, basket in enumerate(BEER, 1)
        for item in basket
    ]
    create(db, "sales", f"tid int, item {type}", [*rows, (1, spellings["beer"][0]), (9, None)])
    expected = relabelled({item: forms[0] for item, forms in spellings.items()})
    assert rules(db) == expected
    db.execute("CREATE TABLE lists AS SELECT tid, array_agg(item) AS item FROM sales GROUP BY tid")
    assert rules(db, table="lists") == rules(db, tid=None, table="lists") == expected


def test_named_items_follow_the_columns_equality(db):
    db.execute("CREATE EXTENSION citext")
    create(db, "sales", "tid int, item citext", [(1, "Beer"), (1, "gin"), (2, "beer"), (2, "gin")])
    heard = notices(db)
    found = rules(
        db, rhs_items=["BEER", "Tea", None], taxonomy=[("GIN", "Spirit"), ("Gin", "spirit")]
    )
    assert [rule[:2] for rule in found] == [(["Spirit"], ["Beer"]), (["gin"], ["Beer"])]
    assert heard[-1] == 'rhs_items: not in the data: "Tea"'

    create(db, "sales", "tid int, item numeric", [(1, "1.0"), (1, "2")])
    found = rules(db, rhs_items=["1"], taxonomy=[("2.00", "even")])
    assert [rule[:2] for rule in found] == [(["2"], ["1.0"]), (["even"], ["1.0"])]


def test_arrays_may_be_empty_null_nested_or_share_an_id(db):
    rows = [(1, "{a}"), (1, "{{b},{NULL}}"), (2, "{}"), (3, None), (None, "{a,b}"), (4, "{a,a}")]
    create(db, "sales", "tid int, item text[]", rows)
    db.execute("INSERT INTO sales VALUES (5, '{NULL}'), (4, '{}')")
    assert rules(db) == brute_force.rules([*spelled("ab a"), set()], 0.25, 0.5)
    each_row = [*spelled("a b ab a"), set(), set()]
    assert rules(db, 0.1, 0.1, tid=None) == brute_force.rules(each_row, 0.1, 0.1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("type", ["int", "text"])
def test_an_empty_array_is_a_basket(db, type, algorithm):
    rows = [(store, items) for store in "ab" for items in ("{1,2}", "{}")] + [("c", "{}")]
    create(db, "sales", f"store text, item {type}[]", rows)
    options = {"tid": None, "algorithm": algorithm}
    assert [rule[5] for rule in rules(db, **options)] == [2.5, 2.5]
    assert [row[4] for row in call(db, "assoc_evaluate", None, "item", "sales")] == [2.5, 2.5]
    assert len(call(db, "assoc_itemsets", 0.1, None, "item", "sales", algorithm=algorithm)) == 3
    run(db, group_cols=["store"], output_table="grouped", **options)
    lifts = "SELECT DISTINCT lift, total_baskets FROM grouped, grouped_summary"
    assert db.execute(lifts).fetchall() == [(2, 5)]
    db.execute("DELETE FROM sales WHERE item <> '{}'")
    assert rules(db, **options) == []


def test_any_readable_relation(db):
    load(db, BEER)
    db.execute("""
        CREATE VIEW a_view AS TABLE sales;
        CREATE MATERIALIZED VIEW stored_view AS TABLE sales;
        CREATE TEMPORARY TABLE a_temporary AS TABLE sales;
        CREATE TABLE parted (LIKE sales) PARTITION BY LIST (item);
        CREATE TABLE beer PARTITION OF parted FOR VALUES IN ('beer');
        CREATE TABLE others PARTITION OF parted DEFAULT;
        INSERT INTO parted TABLE sales;
        CREATE TABLE parent AS SELECT * FROM sales WHERE tid < 3;
        CREATE TABLE heir () INHERITS (parent);
        INSERT INTO heir SELECT * FROM sales WHERE tid >= 3;
    """)
    for table in (
        "a_view",
        "stored_view",
        "a_temporary",
        "pg_temp.a_temporary",
        "parted",
        "parent",
    ):
        assert rules(db, table=table) == EXPECTED, table


def test_many_batches_with_baskets_scattered_across_them(db):
    load(db, BEER)
    db.execute("""
        CREATE TABLE large AS SELECT tid + 7 * n AS tid, item
        FROM sales, generate_series(1, 20000) AS n ORDER BY md5(n || item || tid);
        CREATE VIEW seen AS TABLE large;
    """)
    expected = [(*rule[:2], rule[2] * 20000, *rule[3:]) for rule in EXPECTED]
    assert rules(db, table="large") == rules(db, table="seen") == expected


def test_names_follow_sqls_rules(db):
    load(db, BEER)
    db.execute("""
        CREATE SCHEMA "My Shop"; CREATE SCHEMA later;
        CREATE TABLE "My Shop"."Sa.les" AS SELECT tid AS "Order No", item AS "select" FROM sales;
        CREATE TABLE later.far AS SELECT tid AS read, item AS f0 FROM sales;
        SET search_path = public, later;
    """)
    assert rules(db, tid="TID", item=" Item ", table="PUBLIC.Sales") == EXPECTED
    assert rules(db, tid="read", item="f0", table="far") == EXPECTED
    assert rules(db, table=f"{db.info.dbname}.public.sales") == EXPECTED
    quoted = {"tid": '"Order No"', "item": "select", "table": '"My Shop"."Sa.les"'}
    assert run(db, **quoted, schema='"My Shop"', output_table='"Out"')[:3] == ("My Shop", "Out", 7)
    assert stored(db, '"My Shop"."Out"') == EXPECTED
    assert run(db, output_table="Later.Mine")[:2] == ("later", "mine")
    for _ in range(2):
        run(db, schema="pg_temp")
    assert stored(db, "pg_temp.assoc_rules") == EXPECTED


def test_a_win1252_database(new_database):
    db = new_database(encoding="WIN1252")
    # The euro sign sorts before é in WIN1252, and after it in UTF-8.
    labels = {"beer": "€", "diapers": "é", "chips": "œuf"}
    load(db, [{labels[item] for item in basket} for basket in BEER])
    assert rules(db) == relabelled(labels)
    assert len(call(db, "assoc_mine", 0.25, 0.5, "tid", "item", "sales", rhs_items=["€"])) == 3
    assert "thé" in refusal("42P01", run, db, table="thé").message_primary


def test_an_infinite_interval_as_a_time(db):
    if db.info.server_version < 170000:
        pytest.skip("intervals are finite before PostgreSQL 17")
    rows = [(1, "infinity", "c"), (1, "-infinity", "a"), (1, "1 day", "b"), (1, "2 days", "d")]
    create(db, "sales", "tid int, at interval, item text", rows)
    asked = "assoc_sequences", 1, "tid", "at", "item", "sales"
    assert max((row[0] for row in call(db, *asked)), key=len) == [["a"], ["b"], ["d"], ["c"]]
    within_a_day = [row[0] for row in call(db, *asked, max_gap="1 day") if len(row[0]) > 1]
    assert within_a_day == [[["b"], ["d"]]]


def test_a_domain_whose_check_reads_a_temporary_table(db):
    load(db, BEER, "rows")
    db.execute("""
        SET min_parallel_table_scan_size = 0; SET parallel_setup_cost = 0;
        SET parallel_tuple_cost = 0;
        CREATE TEMP TABLE allowed AS SELECT item FROM rows;
        CREATE FUNCTION is_allowed(text) RETURNS bool LANGUAGE plpgsql STABLE
            AS 'BEGIN RETURN $1 IN (TABLE allowed); END';
        CREATE DOMAIN product AS text CHECK (is_allowed(VALUE));
        CREATE VIEW sales AS SELECT tid, item::product, 'beer'::product AS shop FROM rows""")
    assert rules(db) == EXPECTED
    assert run(db, group_cols=["shop"], output_table="by_shop")[2] == len(EXPECTED)
    assert len(call(db, "assoc_recommend_all", "tid, shop", "item", "sales")) == 2


@pytest.mark.parametrize("cast", ["{}::char(9)", "{}::citext", "{} COLLATE blind", "to_jsonb({})"])
def test_text_of_any_type_is_never_sorted_as_a_time(db, cast):
    create_case_blind_collation(db, "blind")
    db.execute("CREATE EXTENSION citext")

    def bought_next(first, second):
        create(db, "sales", "at text, item text", [(first, "phone"), (second, "case")])
        query = f"SELECT 1 AS tid, {cast.format('at')} AS at, item FROM sales"
        return call(db, "assoc_next", 1, 1, "tid", "at", "item", input_query=query)

    assert [rule[1:3] for rule in bought_next("week 9", "week 10")] == [(["phone"], ["case"])]
    assert "01/2024" in refusal("22023", bought_next, "12/2023", "01/2024").message_primary
