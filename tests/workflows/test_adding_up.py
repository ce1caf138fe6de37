"""Any table of weights is applied by adding up, for one basket, for all, and in a backtest."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import given_rules
import pg_assoc
import strategies
from fixtures.long_runs import examples
from given_rules import CUSTOMERS, FITTED_COLUMNS, store_fitted, summed_offers
from testbed.sql_calls import call, create, create_case_blind_collation, notices, refusal

pytestmark = pytest.mark.both_ways(always=True)


def load_carts(db, carts):
    rows = [(tid, item, who) for tid, (basket, who) in enumerate(carts) for item in basket]
    create(db, "sales", "tid int, item text, who text", rows)


def for_all(db, **options):
    by_basket = {}
    for tid, *offer in call(db, "assoc_recommend_all", "tid", "item", "sales", **options):
        by_basket.setdefault(int(tid), []).append(tuple(offer))
    return by_basket


def hits_and_coverage(rules_and_carts, **options):
    trials = [
        (hidden, [o[0] for o in summed_offers(rules, basket - {hidden}, customer=who, **options)])
        for rules, (basket, who) in rules_and_carts
        for hidden in (basket if len(basket) > 1 else ())
    ]
    covered = sum(bool(offered) for _, offered in trials) / len(trials) if trials else None
    return len(trials), sum(hidden in offered for hidden, offered in trials), covered


@examples(100)
@given(
    given_rules.weighted,
    strategies.baskets,
    st.integers(1, 4),
    st.none() | strategies.taxonomies,
    st.none() | st.lists(st.sampled_from(strategies.NAMES), min_size=1, max_size=2),
    st.data(),
)
def test_all_three_equal_brute_force(db, rules, baskets, k, taxonomy, excluded, data):
    carts = [(set(each), data.draw(st.sampled_from([*CUSTOMERS, "new"]))) for each in baskets]
    store_fitted(db, rules)
    load_carts(db, carts)
    options = {"k": k, "taxonomy": taxonomy}
    offering = {**options, "exclude_items": excluded}
    for column in ("who", None):
        known = [(basket, column and who) for basket, who in carts]
        each = (summed_offers(rules, basket, customer=who, **offering) for basket, who in known)
        expected = {tid: some for tid, some in enumerate(each) if some and carts[tid][0]}
        assert for_all(db, customer_col=column, **offering) == expected
        (row,) = call(db, "assoc_backtest", "tid", "item", "sales", customer_col=column, **options)
        assert (*row[:2], row[3]) == hits_and_coverage([(rules, cart) for cart in known], **options)
    for basket, who in [*carts[:1], *carts[-1:], (set(), "ann")]:
        found = call(db, "assoc_recommend", list(basket), customer=who, **offering)
        assert found == summed_offers(rules, basket, customer=who, **offering)


@pytest.mark.parametrize("memory", ["2GB", "64kB"])
def test_many_baskets_in_groups_each_with_its_own_weights(db, memory):
    random, items = Random(1), list("abcdefghijkl")

    def some_rule(ruleid):
        sides = random.sample(items, random.randint(0, 2)), [random.choice(items)]
        return ruleid, *sides, 1.0, 1.0, 1, 1.0, random.uniform(-1, 2), random.choice(CUSTOMERS)

    rules = [[some_rule(n) for n in range(60)] for _ in range(2)]
    rows = [(shop, *rule) for shop, own in enumerate(rules) for rule in own]
    create(db, "assoc_rules", f"shop int, {FITTED_COLUMNS}", rows)
    carts = [(set(random.choices(items, k=4)), random.choice(CUSTOMERS)) for _ in range(1500)]
    load_carts(db, carts)
    db.execute(f"""ALTER TABLE sales ADD shop int; UPDATE sales SET shop = tid % 2;
        SET pg_assoc.memory_limit = '{memory}'""")
    paired = [(rules[tid % 2], cart) for tid, cart in enumerate(carts)]
    each = (summed_offers(own, basket, customer=who) for own, (basket, who) in paired)
    options = {"customer_col": "who", "group_cols": ["shop"]}
    assert for_all(db, **options) == {tid: some for tid, some in enumerate(each) if some}
    (row,) = call(db, "assoc_backtest", "tid", "item", "sales", **options)
    assert (*row[:2], row[3]) == hits_and_coverage(paired)


@pytest.mark.parametrize("k", [1, 3])
def test_a_backtest_of_large_baskets_with_tied_and_negative_weights(db, k):
    random, items = Random(2), list("abcdefghijklmnopqrst")
    weights = [-0.3, 0.0, 0.1, 0.1, 0.2, 0.3]
    sides = [(random.sample(items, random.randint(0, 2)), [item]) for item in items * 5]
    rules = [
        (n, *each, 1.0, 1.0, 1, 1.0, random.choice(weights), None) for n, each in enumerate(sides)
    ]
    create(db, "assoc_rules", FITTED_COLUMNS, rules)
    carts = [(set(random.choices(items, k=10)), None) for _ in range(200)]
    load_carts(db, carts)
    (row,) = call(db, "assoc_backtest", "tid", "item", "sales", k=k)
    assert (*row[:2], row[3]) == hits_and_coverage([(rules, cart) for cart in carts], k=k)


@pytest.mark.parametrize(
    ("type", "stored", "spellings"),
    [
        ("int", "7", [7, "7", "007", 7.0]),
        ("text", "7", [7, "7"]),
        ("numeric(9,2)", "7", [7, "7.0", "7.00"]),
        ("float8", "7", [7, "7.0"]),
        ("uuid", "a" * 32, ["A" * 32]),
        ("citext", "Ann", ["Ann", "ANN"]),
        ("text COLLATE blind", "Ann", ["ANN"]),
    ],
)
def test_a_customer_is_read_as_a_value_of_the_columns_type(db, type, stored, spellings):
    db.execute("CREATE EXTENSION citext")
    if "blind" in type:
        create_case_blind_collation(db, "blind")
    rows = [(1, "usual", stored), (2, "common", None), (3, "common", None)]
    create(db, "sales", f"tid int, item text, who {type}", rows)
    call(db, "assoc_fit", "tid", "item", "sales", "assoc_rules", customer_col="who")
    for customer in spellings:
        assert call(db, "assoc_recommend", [], k=1, customer=customer)[0][0] == "usual"
    for customer in (8, "no such", None):
        assert call(db, "assoc_recommend", [], k=1, customer=customer)[0][0] == "common"
    create(db, "sales", f"tid int, item text, who {type}", [(1, "new", str(spellings[0]))])
    assert for_all(db, k=1, customer_col="who")[1][0][0] == "usual"


@pytest.mark.parametrize("weight", [None, "NaN", "Infinity"])
def test_a_weight_must_be_a_number(db, weight):
    store_fitted(db, [(7, [], ["a"], 1, 1, 1, 1, weight, None)])
    assert "rule 7" in refusal("22023", call, db, "assoc_recommend", []).message_primary


def test_a_copy_that_only_looks_fitted_is_warned_of(db):
    store_fitted(db, [(1, [], ["a"], 1, 1, 1, 1, -1, None)])
    db.execute("ALTER TABLE assoc_rules DROP conviction")
    heard = notices(db)
    for _ in range(2):
        assert call(db, "assoc_recommend", [])[0][0] == "a"
    assert ["not taken as fitted" in each for each in heard] == [True, True]


@pytest.mark.sql_only
def test_threads_may_share_rules_in_python():
    random = Random(2)
    carts = [random.sample(range(300), 9) for _ in range(3000)]
    rules = pg_assoc.baskets(carts).fit()
    expected = [offer.item for offer in rules.recommend_all(pg_assoc.baskets(carts[:400]))]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda cart: rules.recommend(cart).item.tolist(), carts[:400])
        assert [item for answer in answers for item in answer] == expected


@pytest.mark.parametrize(
    "last", ["conviction", "conviction, weight", "conviction, customer, weight"]
)
def test_a_view_that_has_lost_the_fitted_shape_is_warned_of(db, last):
    load_carts(db, [({"a", "b"}, "ann")] * 3)
    call(db, "assoc_fit", "tid", "item", "sales", "fitted", customer_col="who")
    db.execute(
        f"CREATE VIEW shown AS SELECT ruleid, pre, post, confidence, lift, {last} FROM fitted"
    )
    heard = notices(db)
    call(db, "assoc_recommend", ["a"], "shown")
    assert ["own rules apply to everyone" in each for each in heard] == [True]


def test_a_wrong_column_is_not_hidden_behind_bestsellers(db):
    load_carts(db, [({f"item {n}", "bag"}, f"customer {n}") for n in range(30)])
    call(db, "assoc_fit", "tid", "item", "sales", "assoc_rules", customer_col="who")
    heard = notices(db)
    for item, customer in (("item", "who"), ("who", "who"), ("item", "tid")):
        call(db, "assoc_recommend_all", "tid", item, "sales", customer_col=customer)
    assert len(heard) == 2
    assert "know only 0 of the data's 30 items" in heard[0]
    assert "no rule names any customer" in heard[1]


@pytest.mark.sql_only
@pytest.mark.parametrize("type", ["int", "numeric(9,2)", "float8"])
def test_numbers_as_items_are_found_through_the_index(db, type):
    db.execute(f"""CREATE TABLE sales AS SELECT n / 2 AS tid, (n % 2000)::{type} AS item
        FROM generate_series(0, 5999) AS n; SELECT assoc_fit('tid', 'item', 'sales', 'fitted')""")
    with db.transaction():
        scans = "SELECT pg_stat_get_xact_numscans('fitted'::regclass)"
        before = db.execute(scans).fetchone()
        offers = """SELECT item::numeric
            FROM assoc_recommend(ARRAY[4, 6], 'fitted', 1, exclude_items => '{5}')"""
        assert db.execute(offers).fetchall() == [(7,)]
        assert db.execute(scans).fetchone() == before
