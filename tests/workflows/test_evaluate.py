from math import comb
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import given_rules
import strategies
from fixtures.long_runs import examples
from given_rules import extended, mined, store
from pg_assoc.cli import shop
from testbed import brute_force
from testbed.sql_calls import call, create, load, notices, refusal, run, spelled


def evaluate(db, table="sales", **options):
    return call(db, "assoc_evaluate", "tid", "item", table, **options)


def recounted(rule, baskets):
    ruleid, pre, post, *_ = rule
    total = len(baskets)
    both, x, y = (sum(basket >= set(s) for basket in baskets) for s in (pre + post, pre, post))
    tail = sum(comb(x, n) * comb(total - x, y - n) for n in range(both, min(x, y) + 1))
    ratios = (both, total), (both, x), (both * total, x * y)
    return ruleid, both, *(a / b if b else None for a, b in ratios), tail / comb(total, y)


def check(found, expected):
    expected = sorted(expected)
    assert [row[:5] for row in found] == [row[:5] for row in expected]
    p_values = [row[5] for row in expected]
    for row, p, holm in zip(found, p_values, brute_force.holm(p_values), strict=True):
        assert row[5:] == pytest.approx((p, holm), rel=1e-9, abs=1e-320)


@examples(60)
@given(given_rules.hand_made, strategies.baskets, st.none() | strategies.taxonomies)
def test_it_equals_brute_force(db, rules, baskets, taxonomy):
    store(db, rules)
    load(db, baskets)
    whole = [extended(basket, taxonomy) for basket in baskets]
    check(evaluate(db, taxonomy=taxonomy), [recounted(rule, whole) for rule in rules])


@pytest.mark.parametrize("memory", ["2GB", "64kB"])
def test_on_their_own_input_rules_keep_their_measures(db, memory):
    random = Random(1)
    rows = [(n % 3 or None, n, i) for n in range(900) for i in random.choices("abcdefghijk", k=7)]
    create(db, "sales", "store int, tid int, item text", rows)
    total = run(db, 0.005, 0.05, group_cols=["store"], taxonomy=[("a", "P"), ("b", "P")])[2]
    assert total > 2**15
    db.execute(f"SET pg_assoc.memory_limit = '{memory}'")
    same = """SELECT count(*) FROM assoc_evaluate('tid', 'item', 'sales')
        JOIN assoc_rules USING (ruleid, count, support, confidence, lift)"""
    assert db.execute(same).fetchone() == (total,)


def test_each_rule_is_counted_in_its_own_group(db):
    def fill(groups):
        rows = [(g, n, i) for g, some in groups.items() for n, b in enumerate(some) for i in b]
        create(db, "sales", "store numeric, tid int, item text", rows)

    fill({1: spelled("ab"), 2: spelled("ab"), None: spelled("ab")})
    run(db, group_cols=["store"])
    later = {"1.0": spelled("ab*4 c*4"), None: spelled("a b ab"), 0: spelled("ab*9")}
    fill(later)
    groups = {"store = 1": later["1.0"], "store = 2": [], "store IS NULL": later[None]}
    expected = [recounted(r, baskets) for at, baskets in groups.items() for r in mined(db, at)]
    check(evaluate(db), expected)


def test_p_values_down_to_underflow(db):
    rule = (1, ["a"], ["b"], 1, 1)
    store(db, [rule])
    for half in (500, 530, 600):
        baskets = spelled(f"ab*{half} c*{half}")
        load(db, baskets)
        check(evaluate(db), [recounted(rule, baskets)])


def test_a_warning_counts_the_items_that_the_data_lacks(db):
    store(db, [(1, ["a"], ["x", "y"], 1, 1), (2, ["x"], ["a"], 1, 1)])
    load(db, spelled("a"))
    heard = notices(db)
    assert evaluate(db) == [(1, 0, 0, 0, None, 1, 1), (2, 0, 0, None, None, 1, 1)]
    assert heard == ['the data lacks 2 of the rules\' 3 items: "x", "y"']


def test_the_longest_rule(db):
    names = [str(n) for n in range(1001)]
    load(db, [set(names)])
    store(db, [(1, names[:999], names[-1:], 1, 1)])
    assert evaluate(db) == [(1, 1, 1, 1, 1, 1, 1)]
    store(db, [(1, names[:1000], names[-1:], 1, 1)])
    assert "1001 items" in refusal("54000", evaluate, db).message_primary


@pytest.fixture
def halves(db):
    shop.load(db)
    db.execute("""
        CREATE TABLE orders AS SELECT order_id AS tid, product AS item FROM sales;
        CREATE VIEW odd AS SELECT * FROM orders WHERE tid % 2 = 1;
        CREATE VIEW even AS SELECT * FROM orders WHERE tid % 2 = 0""")


def test_planted_rules_survive(db, halves):
    run(db, 0.003, 0.3, table="odd")
    survivors = {row[0] for row in evaluate(db, "even") if row[6] <= 0.05}
    found = {(tuple(r[1]), tuple(r[2])) for r in mined(db) if r[0] in survivors}
    assert found >= {(r.pre, r.post) for r in shop.PLANTED_RULES if not (r.store or r.quarter)}


def test_chance_findings_drop_out(db, halves):
    # Each product is dealt to as many orders as it had, apart from all the others.
    sold = db.execute("SELECT item, count(*) FROM orders GROUP BY 1 ORDER BY 1").fetchall()
    clean = 0
    for seed in range(20):
        random = Random(seed)
        rows = [(t, item) for item, n in sold for t in random.sample(range(shop.ORDERS), n)]
        db.execute("TRUNCATE orders")
        with db.cursor().copy("COPY orders FROM STDIN") as copy:
            copy.write("".join(f"{tid}\t{item}\n" for tid, item in rows))
        assert run(db, 0.001, 0.2, table="odd", min_lift=1.5)[2] > 100
        clean += all(row[6] > 0.05 for row in evaluate(db, "even"))
    assert clean >= 18


def test_one_groups_rules_on_another_groups_rows(db):
    rows = [(store, 1, item) for store in ("north", "south") for item in "ab"]
    create(db, "sales", "store text, tid int, item text", rows)
    run(db, group_cols=["store"])
    db.execute("""
        CREATE VIEW south AS SELECT * FROM sales WHERE store = 'south';
        CREATE VIEW northern AS SELECT * FROM assoc_rules WHERE store = 'north';
        CREATE VIEW bare AS SELECT ruleid, pre, post FROM northern""")
    heard = []
    db.add_notice_handler(lambda n: heard.append((n.severity, n.message_primary, n.message_hint)))
    assert [row[1] for row in evaluate(db, "south", rules_table="northern")] == [0, 0]
    assert call(db, "assoc_recommend_all", "tid", "item", "south", "northern") == []
    assert [row[1] for row in evaluate(db, "south", rules_table="bare")] == [1, 1]
    assert heard == [heard[0]] * 2
    severity, message, hint = heard[0]
    assert severity == "WARNING"
    assert '"store" = "north"' in message
    assert 'without "store"' in hint
