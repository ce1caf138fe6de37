"""The option `significance` of the functions that mine, preview and explain rules."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from fixtures.long_runs import examples
from testbed import brute_chance, brute_force
from testbed.sql_calls import arrows, call, load, notices, refusal, rules, run, spelled

pytestmark = [pytest.mark.both_ways, pytest.mark.filterwarnings("ignore::UserWarning")]

# The items a and b together lead to c, and d is a bystander.
SHOP = spelled("abc*20 abcd*20 a*40 ad*40 b*40 bd*40 c*20 cd*20 d*60 e*60")


@examples(100)
@given(strategies.rule_questions(always=["significance"]))
def test_it_equals_brute_force_with_any_other_option(db, question):
    baskets, support, confidence, options = question
    load(db, baskets)
    expected = brute_force.rules(baskets, support, confidence, **options)
    assert rules(db, support, confidence, **options) == expected


@examples(30)
@given(st.integers(0, 10**6), strategies.significances)
def test_long_rules_in_groups_equal_brute_force(seed, significance):
    random = Random(seed)
    patterns = [set(random.sample("abcdef", random.randint(1, 5))) for _ in range(3)]
    groups = {
        store: [
            {item for item in "abcdef" if random.random() < noise}
            | (random.choice(patterns) if random.random() < 0.3 else {store})
            for _ in range(count)
        ]
        for store, count, noise in (("x", 1500, 0.3), ("y", 200, 0.1))
    }
    rows = [{"store": name, "items": list(each)} for name in groups for each in groups[name]]
    read = pg_assoc.baskets(rows, item="items", group_cols="store")
    found = read.rules(None, 0, min_count=1, significance=significance)
    assert sorted((rule.store, *rule[2:]) for rule in found) == [
        (store, *rule)
        for store, baskets in groups.items()
        for rule in brute_force.rules(baskets, None, 0, significance=significance)
    ]


def test_each_item_must_earn_its_place(db):
    load(db, SHOP)
    assert {"ab>c", "abd>c", "ab>cd"} <= arrows(rules(db, 0.01, 0.5))
    kept = {"ab>c", "ac>b", "bc>a", "c>a", "c>b", "c>ab"}
    assert arrows(rules(db, 0.01, 0.5, significance=0.05)) == kept


def test_a_p_value_that_equals_its_level_passes(db):
    load(db, spelled("ab c*11"))
    assert brute_chance.fisher(1, 1, 1, 12) == pytest.approx(brute_chance.level(1, 3, 2))
    assert arrows(rules(db, 0.01, significance=1)) == {"a>b", "b>a"}
    assert rules(db, 0.01, significance=0.999999) == []


def test_p_values_and_levels_too_small_for_a_float(db):
    load(db, spelled("ab*600 c*600"))
    assert arrows(rules(db, significance=5e-324)) == {"a>b", "b>a"}
    load(db, spelled("ab*500 c*500"))
    assert rules(db, significance=5e-324) == []


def test_a_count_too_low_for_any_test_is_not_searched(db):
    load(db, [set(map(str, range(60))), *spelled("ab*20 c*80")])
    assert arrows(rules(db, None, min_count=1, significance=0.05)) == {"a>b", "b>a"}


def test_the_preview_counts_the_same_rules(db):
    load(db, SHOP)
    rows = call(db, "assoc_preview", "tid", "item", "sales", significance=0.05)
    assert [row[3] for row in rows] == [run(db, row[0], significance=0.05)[2] for row in rows]
    assert rows[-1][3] == 6


def test_explain_names_the_test_that_failed(db):
    load(db, SHOP)
    run(db, 0.01, 0, significance=0.05)

    def reason(pre, post):
        return call(db, "assoc_explain", list(pre), list(post))[0][-1]

    assert reason("ab", "c").startswith("it is in the table")
    assert reason("a", "d") == (
        "not significant: the left side against the right has a p-value of"
        f" {brute_chance.fisher(60, 120, 180, 360):.3g}, and a rule of 2 of the 5 items needs"
        " 0.00125"
    )
    assert reason("abd", "c") == (
        'not significant: "d" against the right side, in the baskets with "a", "b", has a p-value'
        " of 1, and a rule of 4 of the 5 items needs 0.0000893"
    )
    assert reason("c", "abd").startswith('not significant: "d" against the left side')


@examples(30)
@given(strategies.customers_baskets(), st.data())
def test_explain_agrees_with_the_table(shop, data):
    baskets, _ = shop
    read = pg_assoc.baskets(baskets)
    kept = read.rules(None, 0, min_count=1, significance=0.5)
    for rule in list(read.rules(None, 0, min_count=1))[:: data.draw(st.integers(7, 40))]:
        (row,) = kept.explain(rule.pre, rule.post)
        assert ("not significant" in row.reason) == (row.ruleid is None)


def test_it_says_when_it_removed_every_rule(db):
    load(db, spelled("ab*2 c"))
    heard = notices(db)
    assert rules(db, significance=0.05) == []
    assert heard == ["no rules: significance removed them all"]


@pytest.mark.parametrize("significance", [0, -0.05, 5, float("nan")])
def test_its_range(db, significance):
    load(db, SHOP)
    error = refusal("22023", run, db, significance=significance)
    assert "significance must be above 0 and at most 1" in error.message_primary
