"""Every option through SQL, against the brute-force miner."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strategies
from fixtures.long_runs import examples
from testbed import brute_force
from testbed.sql_calls import (
    BEER,
    RULE_COLUMNS,
    call,
    create,
    load,
    refusal,
    rules,
    run,
    spelled,
    stored,
)


@examples(60)
@given(strategies.rule_questions())
def test_rules(db, question):
    baskets, support, confidence, options = question
    load(db, baskets)
    expected = brute_force.rules(baskets, support, confidence, **options)
    assert rules(db, support, confidence, **options) == expected
    mined = call(db, "assoc_mine", support, confidence, "tid", "item", "sales", **options)
    assert mined == db.execute(f"SELECT {RULE_COLUMNS} FROM assoc_rules ORDER BY ruleid").fetchall()


@examples(60)
@given(strategies.itemset_questions())
def test_itemsets(db, question):
    baskets, support, options = question
    load(db, baskets)
    found = call(db, "assoc_itemsets", support, "tid", "item", "sales", **options)
    expected = brute_force.itemsets(baskets, support, **options)
    assert sorted((tuple(items), count) for items, count, _ in found) == sorted(expected.items())


@examples(60)
@given(
    strategies.rule_questions(), st.lists(st.sampled_from([None, 2, 10]), min_size=48, max_size=48)
)
def test_groups(db, question, stores):
    baskets, support, confidence, options = question
    by_store = {
        s: [b for b, at in zip(baskets, stores, strict=False) if at == s] for s in (2, 10, None)
    }
    # Each store numbers its own orders from 0.
    rows = [
        (s, tid, item) for s, own in by_store.items() for tid, b in enumerate(own) for item in b
    ]
    create(db, "sales", "store int, tid int, item text", rows)
    run(db, support, confidence, group_cols=["store"], **options)
    found = db.execute(f"SELECT store, {RULE_COLUMNS} FROM assoc_rules ORDER BY ruleid").fetchall()
    assert [row[1] for row in found] == list(range(1, len(found) + 1))
    assert [row[0] for row in found] == sorted((row[0] for row in found), key=list(by_store).index)
    for store, own in by_store.items():
        theirs = [row[2:] for row in found if row[0] == store]
        expected = brute_force.rules(own, support, confidence, **options)
        assert (theirs if "top_k" in options else sorted(theirs)) == expected


@pytest.mark.parametrize("algorithm", ["auto", "partition"])
@examples(15)
@given(question=strategies.rule_questions())
def test_a_group_with_few_of_the_items(db, algorithm, question):
    baskets, support, confidence, options = question
    rows = [("small", tid, item) for tid, basket in enumerate(baskets) for item in basket]
    create(db, "sales", "store text, tid int, item text", rows)
    db.execute("INSERT INTO sales SELECT 'large', n, 'a' || n FROM generate_series(1, 20000) AS n")
    options |= {"algorithm": algorithm}
    run(db, support or 0.01, confidence, group_cols=["store"], **options)
    expected = brute_force.rules(baskets, support or 0.01, confidence, **options)
    assert stored(db, options=options) == expected
    same = """SELECT count(*) FROM assoc_evaluate('tid', 'item', 'sales')
        JOIN assoc_rules USING (ruleid, count, support, confidence, lift)"""
    assert db.execute(same).fetchone() == (len(expected),)
    for pre, post, count, *_ in expected[:1]:
        assert call(db, "assoc_explain", pre, post)[0][1] == count


@pytest.mark.parametrize("algorithm", ["auto", "sampling"])
def test_group_columns_keep_their_types_and_equality(db, algorithm):
    db.execute("CREATE EXTENSION citext")
    rows = [
        ("North", "1.0", "2020-01-31", "{1,2}", 1, "a"),
        ("north", "1.00", "2020-01-31", "{1,2}", 1, "b"),
        ("0", "0", None, None, 1, "a"),
        ("0", "0", None, None, 1, "c"),
        (None, None, None, None, 1, "a"),
        (None, None, None, None, 1, "d"),
    ]
    create(
        db,
        "sales",
        '"The Area" citext, size numeric, day date, path int[], tid int, item text',
        rows,
    )
    db.execute("SET DateStyle = 'SQL, DMY'")
    for _ in range(2):
        run(
            db,
            group_cols=['"The Area"', "SIZE", "day", "path"],
            rhs_items=["a"],
            algorithm=algorithm,
        )
    db.execute("RESET DateStyle")
    assert db.execute(
        'SELECT "The Area", size, day, path, pre FROM assoc_rules ORDER BY ruleid'
    ).fetchall() == [
        ("0", 0, None, None, ["c"]),
        ("North", Decimal("1.0"), date(2020, 1, 31), [1, 2], ["b"]),
        (None, None, None, None, ["d"]),
    ]
    assert db.execute(
        "SELECT count(*) FROM assoc_rules WHERE \"The Area\" = 'NORTH'"
    ).fetchone() == (1,)


def test_a_group_keeps_its_instant_under_any_date_style(db):
    # PostgreSQL may read India's "IST" back as Israel's.
    create(db, "sales", "at timestamptz, tid int, item text", [("2020-01-01Z", 1, i) for i in "ab"])
    db.execute("SET DateStyle = 'SQL'; SET TimeZone = 'Asia/Kolkata'")
    run(db, group_cols=["at"])
    assert db.execute("SELECT bool_and(at = '2020-01-01Z') FROM assoc_rules").fetchone() == (True,)


def test_a_refusal_names_its_group(db):
    rows = [("Malta", 1, item) for item in range(40)] + [("Spain", 1, 1)]
    create(db, "sales", "country text, tid int, item int", rows)
    error = refusal("54000", run, db, group_cols=["country"])
    assert error.message_primary.endswith('in the group "Malta"')


def test_side_relations_by_name_or_position(db):
    load(db, spelled("ac*2 bc"))
    expected = brute_force.rules(spelled("ac*2 bc"), 1, 1, taxonomy=[("a", "P"), ("b", "P")])
    edges = [("a", "P"), ("b", "P"), ("b", "P"), ("P", None), ("P", "P"), (None, "P")]
    create(db, "plain", "product text, category text", edges)
    create(db, "turned", "parent text, item text", [edge[::-1] for edge in edges])
    create(db, "wide", "id int, parent text, item text", [(0, *edge[::-1]) for edge in edges])
    for table in ("plain", "turned", "wide"):
        assert rules(db, 1, 1, taxonomy=table) == expected


def test_sums_of_values_are_exact(db):
    load(db, spelled("abc"))
    create(
        db, "prices", "item text, value float8", [("a", 0.1), ("b", 0.2), ("c", 1e-20), ("x", None)]
    )
    found = rules(db, item_values="prices", max_lhs_value=Decimal("0.3"), rhs_items=["c"])
    assert [rule[0] for rule in found] == [["a"], ["a", "b"], ["b"]]
    found = rules(db, item_values="prices", min_rhs_value=Decimal("0.20000000000000000001"))
    assert {"".join(rule[1]) for rule in found} == {"ab", "bc"}


def test_a_narrow_question_works_where_mining_everything_is_refused(db):
    crowd = {f"item {number}" for number in range(100)}
    load(db, [crowd, crowd, *BEER])
    refusal("54000", run, db, 0.2, 0.5)
    for narrow in (
        {"rhs_items": ["chips"]},
        {"lhs_items": ["chips"]},
        {"include_items": ["chips"]},
    ):
        assert rules(db, 0.2, 0.3, **narrow) == brute_force.rules(
            [{"x"}, {"x"}, *BEER], 0.2, 0.3, **narrow
        )
    assert len(rules(db, 0.2, 0.5, lhs_items=["item 7"], max_rhs_size=1)) == 99
    assert len(rules(db, 0.2, 0.5, top_k=2, order_by="support")) == 2
    for kind, total in (("closed", 5), ("maximal", 2)):
        assert len(call(db, "assoc_itemsets", 0.2, "tid", "item", "sales", kind=kind)) == total


def test_auto_goes_to_passes_when_the_baskets_do_not_fit(db):
    load(db, BEER)
    db.execute("""
        CREATE SEQUENCE reads;
        CREATE VIEW large AS
        SELECT least(n % 1000, 2) AS store, (tid + 7 * n)::text AS tid, item
        FROM sales, generate_series(1, 3000) AS n ORDER BY item LIMIT 1e9 + nextval('reads')""")
    everything = f"SELECT store, {RULE_COLUMNS} FROM assoc_rules ORDER BY ruleid"
    options = {
        "confidence": 0.3,
        "table": "large",
        "group_cols": ["store"],
        "taxonomy": [("chips", "snack")],
    }
    for more in ({}, {"rhs_items": ["snack"]}, {"support": None, "top_k": 3}):
        db.execute("RESET pg_assoc.memory_limit")
        run(db, **options, **more)
        in_memory = db.execute(everything).fetchall()
        db.execute("SET pg_assoc.memory_limit = '512kB'")
        run(db, **options, **more)
        assert db.execute(everything).fetchall() == in_memory != []
    assert db.execute("SELECT last_value FROM reads").fetchone() == (6,)
    # So the baskets did not fit.
    assert "'auto'" in refusal("54000", run, db, algorithm="eclat", **options).message_hint
