"""assoc_compare, and assoc_evaluate with strata."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, norm
from statsmodels.stats.contingency_tables import StratifiedTable

import given_rules
import pg_assoc
import strategies
from fixtures.long_runs import examples
from given_rules import extended, store
from pg_assoc.cli import shop
from testbed import brute_chance, brute_force
from testbed.sql_calls import call, create, notices, refusal, run, spelled

pytestmark = pytest.mark.both_ways

groups = st.dictionaries(st.sampled_from([-1, 2, 10, None]), strategies.baskets.filter(len))


def load_groups(db, groups, type="int"):
    rows = [
        (g, n, i) for g, some in groups.items() for n, basket in enumerate(some) for i in basket
    ]
    create(db, "sales", f"store {type}, tid int, item text", rows)


def compare(db, column="store", **options):
    return call(db, "assoc_compare", "tid", "item", "sales", column, **options)


def stratified(db, columns=("store",), **options):
    return call(db, "assoc_evaluate", "tid", "item", "sales", strata_cols=[*columns], **options)


def table(rule, baskets):
    """Rows are with and without the left side, and columns the same for the right."""
    cells = np.zeros((2, 2), int)
    for basket in baskets:
        cells[tuple(int(not basket >= set(side)) for side in rule[1:3])] += 1
    return cells


def ratio(above, below):
    return above / below if below else None


@examples(60)
@given(given_rules.hand_made, groups, st.none() | strategies.taxonomies)
def test_compare_equals_brute_force(db, rules, groups, taxonomy):
    store(db, rules)
    load_groups(db, groups)
    expected = []
    for rule in sorted(rules):
        of = {
            g: table(rule, [extended(b, taxonomy) for b in some])[0] for g, some in groups.items()
        }
        for group in sorted(groups, key=lambda g: (g is None, g)):
            own, others = of[group], sum(of.values()) - of[group]
            confidences = (ratio(each[0], each.sum()) for each in (own, others))
            row = rule[0], group and str(group), own.sum(), own[0], *confidences
            expected.append((*row, fisher_exact([own, others]).pvalue))
    found, p_values = compare(db, taxonomy=taxonomy), [row[-1] for row in expected]
    assert [row[:6] for row in found] == [row[:6] for row in expected]
    assert [row[6] for row in found] == pytest.approx(p_values, rel=1e-9)
    assert [row[7] for row in found] == pytest.approx(brute_force.holm(p_values), rel=1e-9)


@examples(40)
@given(given_rules.hand_made, groups)
def test_the_test_of_association_equals_brute_force(db, rules, groups):
    store(db, rules)
    load_groups(db, groups)
    p_values = []
    for rule in sorted(rules):
        of = {group: table(rule, some) for group, some in groups.items()}
        for group in sorted(groups, key=lambda g: (g is None, g)):
            p_values.append(brute_chance.woolf(of[group], sum(of.values()) - of[group]))
    found = compare(db, test="Association")
    assert [row[:6] for row in found] == [row[:6] for row in compare(db)]
    assert [row[6] for row in found] == pytest.approx(p_values, rel=1e-9)
    assert [row[7] for row in found] == pytest.approx(brute_force.holm(p_values), rel=1e-9)


@examples(60)
@given(given_rules.hand_made, groups)
def test_strata_equal_statsmodels(db, rules, groups):
    store(db, rules)
    load_groups(db, groups)
    found, p_values = stratified(db), []
    for row, rule in zip(found, sorted(rules), strict=True):
        tables = [table(rule, some) for some in groups.values()]
        whole = sum(tables, np.zeros((2, 2), int))
        count, chance = whole[0, 0], sum(t[0].sum() * t[:, 0].sum() / t.sum() for t in tables)
        p_values.append(1)
        if varied := [t for t in tables if t.sum(0).all() and t.sum(1).all()]:
            statistic = StratifiedTable(varied).test_null_odds(correction=False).statistic
            p_values[-1] = norm.sf(np.sign(count - chance) * statistic**0.5)
        assert row[:4] == (rule[0], count, ratio(count, whole.sum()), ratio(count, whole[0].sum()))
        assert row[4] == (pytest.approx(count / chance, rel=1e-12) if chance else None)
        assert row[5] == pytest.approx(p_values[-1], rel=1e-9)
    assert [row[6] for row in found] == pytest.approx(brute_force.holm(p_values), rel=1e-9)


@pytest.mark.sql_only
def test_strata_within_the_rules_own_groups(db):
    cells = {("1.0", "x"): "ab*3 c", ("1", None): "ab a b*2", ("2", "x"): "ab c*4"}
    rows = [(*at, n, i) for at, s in cells.items() for n, b in enumerate(spelled(s)) for i in b]
    create(db, "sales", "store numeric, month text, tid int, item text", rows)
    run(db, 0.1, 0.1, group_cols=["store"], lhs_items=["a"])
    found = stratified(db, ["month"])
    assert [(row[1], row[4]) for row in found] == [(4, 4 / (9 / 4 + 6 / 4)), (1, 5)]
    assert (
        "strata_cols"
        in refusal(
            "42703", call, db, "assoc_evaluate", "tid", "item", "sales", strata_cols=["no"]
        ).message_primary
    )


def test_the_rules_own_groups_play_no_part(db):
    load_groups(db, {1: spelled("ab*2"), 2: spelled("a*3 c")})
    run(db, group_cols=["store"], lhs_items=["a"])
    expected = [(1, "1", 2, 2, 1, 0), (1, "2", 3, 0, 0, 1)]
    assert [row[:6] for row in compare(db)] == expected


def test_groups_are_labelled_alike_under_any_settings(db):
    store(db, [(1, ["a"], ["b"], 1, 1)])
    for type, value in (("date", "2025-02-01"), ("interval", "1 day 02:00:00")):
        load_groups(db, {value: spelled("ab")}, type)
        db.execute("SET DateStyle = 'German'; SET IntervalStyle = 'iso_8601'")
        heard = notices(db)
        assert compare(db) == [(1, value, 1, 1, 1, None, 1, 1)]
        assert "only one value" in heard[0]


@pytest.mark.sql_only
def test_the_planted_difference_is_found_and_chance_ones_are_not(db):
    shop.load(db)
    run(db, 0.005, 0.2, "order_id", "product", max_itemset_size=2)
    best = """SELECT pre, post, group_value
        FROM assoc_compare('order_id', 'product', 'sales', 'store')
        JOIN assoc_rules USING (ruleid) WHERE p_adjusted <= 0.05 ORDER BY p_value LIMIT 1"""
    assert db.execute(best).fetchone() == (["sunscreen"], ["ice cream"], "Harbour")
    baskets = [
        items
        for (items,) in db.execute(
            "SELECT array_agg(product) FROM sales GROUP BY order_id ORDER BY order_id"
        )
    ]
    rules, clean = pg_assoc.baskets(baskets).rules(0.005, 0.2), 0
    for seed in range(20):
        frame = {"items": baskets, "store": Random(seed).choices(shop.STORES, k=len(baskets))}
        found = rules.compare(pg_assoc.baskets(frame, item="items", group_cols="store"))
        assert len(found) > 400
        clean += found.p_adjusted.min() > 0.05
    assert clean >= 18


def test_a_pair_that_only_the_season_links(db):
    shop.load(db)
    db.execute("""ALTER TABLE sales RENAME TO orders; CREATE VIEW sales AS
        SELECT order_id AS tid, product AS item, date_trunc('month', sold_on) AS month
        FROM orders""")
    store(
        db, [(1, *([item] for item in shop.PLANTED_SEASON), 1, 1), (2, ["cereal"], ["milk"], 1, 1)]
    )
    assert [row[-1] < 1e-9 for row in stratified(db, ())] == [True, True]
    assert [row[-1] < 0.05 for row in stratified(db, ["month"])] == [False, True]


def test_python_says_how_to_read_the_baskets():
    frame = {"items": [["a", "b"], ["a"]], "store": [1, 2], "month": [1, 1]}
    plain, grouped = (pg_assoc.baskets(frame, item="items", group_cols=g) for g in (None, "store"))
    rules = plain.rules(0.5, 0.5)
    for mistake in (
        lambda: rules.compare(plain),
        lambda: rules.compare(grouped, "month"),
        lambda: rules.evaluate(plain, strata_cols="month"),
        lambda: rules.evaluate(grouped, strata_cols=["month"]),
    ):
        with pytest.raises(pg_assoc.BadArgument, match="group_cols"):
            mistake()
    assert rules.compare(grouped, "STORE").group_value.tolist() == ["1", "2"] * 2


def test_a_group_with_nothing_but_nulls_is_no_group():
    frame = {"items": [[None], ["a", "b"], ["a"]], "store": [1, 2, 3]}
    rules = pg_assoc.baskets([["a", "b"]]).rules(1, lhs_items=["a"])
    found = rules.compare(pg_assoc.baskets(frame, item="items", group_cols="store"))
    assert [row[1:4] for row in found] == [("2", 1, 1), ("3", 1, 0)]
