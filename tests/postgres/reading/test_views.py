"""Whatever a view does, we read from it the rows that a plain SELECT gives."""

from collections import Counter, defaultdict
from itertools import combinations

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fixtures.long_runs import examples
from testbed.sql_calls import BEER, call, load, refusal, rules

pytestmark = pytest.mark.both_ways(always=True)

# The rows fill many more pages than `legacy` has. Some ids are no numbers, and some cells are NULL.
TABLES = """
    CREATE TABLE legacy AS SELECT 1 AS n, '1' AS order_no, 'x' AS item;
    CREATE TABLE plain AS
    SELECT n, CASE WHEN n % 101 = 0 THEN 'C' ELSE '' END || nullif(n / 3, 7) AS order_no,
        'i' || nullif(n * n % 7, 4) AS item,
        (ARRAY['legacy', 'pg_class'])[n % 5 / 4 + 1]::regclass AS source
    FROM generate_series(1, 1500) AS n;
    CREATE TABLE parted (LIKE plain) PARTITION BY RANGE (n);
    CREATE TABLE early PARTITION OF parted FOR VALUES FROM (0) TO (100);
    CREATE TABLE late (source regclass, item text, order_no text, n integer);
    ALTER TABLE parted ATTACH PARTITION late DEFAULT;
    INSERT INTO parted TABLE plain;
    CREATE TABLE parent (LIKE plain);
    CREATE TABLE child () INHERITS (parent);
    INSERT INTO parent SELECT * FROM plain WHERE n < 200;
    INSERT INTO child SELECT * FROM plain WHERE n >= 200;
    CREATE TABLE names AS SELECT 'i' || n AS item, n AS price FROM generate_series(0, 1) AS n;
    CREATE VIEW nested AS SELECT * FROM parted WHERE n % 11 > 0;
    CREATE MATERIALIZED VIEW kept AS TABLE plain;
    ANALYZE"""
IS_A_NUMBER = "upper(trim(s.order_no)) NOT LIKE 'C%'"
SOURCES = ("plain", "parted", "parent", "ONLY parent", "nested", "kept")
JOINS = ("", "JOIN names USING (item)", "LEFT JOIN names USING (item)", "CROSS JOIN legacy AS l")
IDS = ("s.order_no", "s.order_no::int", "s.order_no::numeric", "s.n / 4", "md5(s.order_no)::uuid")
ITEMS = (
    *("s.item", "upper(s.item)", "s.n % 3", "s.source::text", "ARRAY[s.item, 'all']"),
    *("(ROW(s.n, '', s.item)::legacy).item", "CASE WHEN s IS NOT NULL THEN s.item END"),
)
FILTERS = (
    *("s.source = 'legacy'::regclass", "s.n > 700", "s.n % 2 = 0", "random() < 2"),
    *("ROW(s.n, '', s.item)::legacy IS NOT NULL", "s.item IN (SELECT item FROM names)"),
)
ENDINGS = ("", "ORDER BY 2", "ORDER BY s.n, 2 LIMIT 900", "UNION ALL SELECT NULL, NULL")


@st.composite
def queries(draw):
    tid, item, source, join, ending = (
        draw(st.sampled_from(each)) for each in (IDS, ITEMS, SOURCES, JOINS, ENDINGS)
    )
    filters = draw(st.lists(st.sampled_from(FILTERS), max_size=2, unique=True))
    if "order_no::" in tid:
        filters.append(IS_A_NUMBER)
    condition = " AND ".join(filters) or "true"
    return f"SELECT {tid} AS tid, {item} AS item FROM {source} s {join} WHERE {condition} {ending}"


def selected(db, relation):
    """Count each item and pair in the rows of a plain SELECT."""
    baskets = defaultdict(set)
    for tid, item in db.execute(f"SELECT tid, item FROM {relation}"):
        items = item if isinstance(item, list) else [item]
        present = {str(each) for each in items if each is not None}
        if tid is not None and present:
            baskets[tid] |= present
    return Counter(
        items
        for held in baskets.values()
        for n in (1, 2)
        for items in combinations(sorted(held), n)
    )


def counted(db, relation, **options):
    options |= {"min_count": 1, "max_itemset_size": 2}
    found = call(db, "assoc_itemsets", None, "tid", "item", relation, **options)
    return {tuple(items): count for items, count, _ in found}


def test_generated_views(db):
    db.execute(TABLES)
    for table in ("plain", "parted", "parent", "kept"):
        found = call(db, "assoc_itemsets", None, "order_no", "item", table, min_count=1)
        expected = selected(db, f"(SELECT order_no AS tid, item FROM {table}) AS s")
        assert {tuple(items): n for items, n, _ in found if len(items) < 3} == expected

    @examples(120)
    @given(queries(), st.sampled_from(["", "WITH (security_barrier)"]))
    @example("SELECT n AS tid, item FROM parted WHERE source = 'legacy'::regclass", "")
    @example(f"SELECT order_no::int AS tid, item FROM plain s WHERE {IS_A_NUMBER}", "")
    def check(query, options):
        db.execute(f"DROP VIEW IF EXISTS shown; CREATE VIEW shown {options} AS {query}")
        assert counted(db, "shown") == counted(db, None, input_query=query) == selected(db, "shown")

    check()


def itemsets(db, table):
    return call(db, "assoc_itemsets", 0.1, "tid", "item", table)


def test_it_keeps_the_views_rights(db, connect, make_role):
    load(db, BEER)
    role = make_role()
    db.execute(f"CREATE VIEW shown AS TABLE sales; GRANT SELECT ON sales TO {role}")
    analyst, expected = connect(role), itemsets(db, "sales")
    refusal("42501", itemsets, analyst, "shown")
    db.execute(f"GRANT SELECT ON shown TO {role}; ALTER TABLE sales ENABLE ROW LEVEL SECURITY")
    assert itemsets(analyst, "shown") == expected
    db.execute(f"ALTER TABLE sales DISABLE ROW LEVEL SECURITY; REVOKE ALL ON sales FROM {role}")
    assert itemsets(analyst, "shown") == expected
    db.execute(f"ALTER VIEW shown OWNER TO {role}")
    refusal("42501", itemsets, db, "shown")


def test_an_older_snapshot_reads_the_new_definition(db, connect):
    load(db, BEER)
    db.execute("CREATE VIEW shown AS SELECT * FROM sales WHERE tid < 3")
    reader = connect()
    reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    db.execute("CREATE OR REPLACE VIEW shown AS TABLE sales")
    assert itemsets(reader, "shown") == itemsets(db, "sales")


def test_quoting_all_identifiers_changes_nothing(db):
    load(db, BEER)
    db.execute("CREATE VIEW shown AS SELECT tid, item = 'beer' AS item FROM sales")
    db.execute("SET quote_all_identifiers = on")
    for _ in ("created", "replaced"):
        assert [rule[:2] for rule in rules(db, 0.5, 1, table="shown")] == [(["false"], ["true"])]
