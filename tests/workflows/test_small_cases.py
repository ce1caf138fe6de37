"""Small inputs that other miners get wrong."""

import math

import pytest

from pg_assoc.workflows.options import ALGORITHMS
from testbed import brute_force
from testbed.sql_calls import BEER, arrows, call, create, load, rules, run, spelled

BEER_RULES = [
    (["diapers"], ["beer"], 5, 5 / 7, 1, 1, 0),
    (["beer"], ["diapers"], 5, 5 / 7, 5 / 7, 1, 1),
    (["chips"], ["beer"], 3, 3 / 7, 1, 1, 0),
    (["chips", "diapers"], ["beer"], 2, 2 / 7, 1, 1, 0),
    (["chips"], ["beer", "diapers"], 2, 2 / 7, 2 / 3, 14 / 15, 6 / 7),
    (["chips"], ["diapers"], 2, 2 / 7, 2 / 3, 14 / 15, 6 / 7),
    (["beer", "chips"], ["diapers"], 2, 2 / 7, 2 / 3, 14 / 15, 6 / 7),
]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_beer_and_diapers(db, algorithm):
    load(db, BEER)
    assert rules(db, 0.25, 0.5, verbose=True, algorithm=algorithm) == sorted(BEER_RULES)
    pairs = [rule for rule in BEER_RULES if len(rule[0] + rule[1]) == 2]
    assert rules(db, 0.25, 0.5, max_itemset_size=2, algorithm=algorithm) == sorted(pairs)


@pytest.mark.parametrize(
    ("baskets", "support", "confidence", "options", "expected"),
    [
        ("ab*7 c*93", 0.07, 0.5, {}, "a>b b>a"),
        ("ab*7 c*93", math.nextafter(0.07, 1), 0.5, {}, ""),
        ("ab*3 a c", 0.2, 0.75, {}, "a>b b>a"),
        ("ab*3 a c", 0.2, math.nextafter(0.75, 1), {}, "b>a"),
        ("ab*5 a*2", 5 / 7, 5 / 7, {}, "a>b b>a"),
        ("ab*3 a*2 b c*4", 0.1, 0.1, {"min_lift": 1.5}, "a>b b>a"),
        ("ab*3 a*2 b c*4", 0.1, 0.1, {"min_lift": math.nextafter(1.5, 2)}, ""),
        ("ab*2 b c", 0.5, 1, {}, "a>b"),
        ("abc*2 ab ac bc", 0.4, 0.7, {}, "a>b b>a a>c c>a b>c c>b"),
        ("a b c", 0.5, 0.5, {}, ""),
        ("", 0.5, 0.5, {}, ""),
        ("abc*2 ac*2 a*4 d*2", 0.2, 0.5, {"non_redundant": True}, "a>c c>a b>a b>c c>b b>ac c>ab"),
        ("ac*2 bc", 1, 1, {"taxonomy": [("a", "P"), ("b", "P")]}, "P>c c>P"),
    ],
)
def test_edges(db, baskets, support, confidence, options, expected):
    load(db, spelled(baskets))
    found = rules(db, support, confidence, **options)
    assert arrows(found) == set(expected.split())
    assert found == brute_force.rules(spelled(baskets), support, confidence, **options)


def test_conviction_at_confidence_one(db):
    load(db, spelled("ab*2 b c"))
    assert rules(db, 0.5, 1)[0][-1] == math.inf


@pytest.mark.parametrize(
    ("basket", "itemsets", "total"), [("abcd", 15, 50), ("abcdefghijk", 2047, 173_052)]
)
def test_one_basket_has_no_hidden_size_limit(db, basket, itemsets, total):
    load(db, spelled(basket))
    assert run(db, 1, 1)[2] == total
    assert db.execute("SELECT count(DISTINCT (pre, post)) FROM assoc_rules").fetchone() == (total,)
    assert len(call(db, "assoc_itemsets", 1, "tid", "item", "sales")) == itemsets


def test_null_is_not_an_item_or_an_id(db):
    load(db, [{"a", "b", None}, {"a", "b"}, {"c", None}, {None}])
    db.execute("INSERT INTO sales VALUES (NULL, 'a'), (NULL, 'c'), (1, 'a')")
    assert [(rule[2], rule[3]) for rule in rules(db, 0.5, 0.5)] == [(2, 2 / 3)] * 2


def test_ids_with_gaps(db):
    create(db, "sales", "tid int, item text", [(1, "a"), (1, "b"), (4, "a")])
    assert arrows(rules(db, 0.5, 0.5)) == {"a>b", "b>a"}


@pytest.mark.parametrize(
    "basket",
    [
        {"a,b", '"', "{x}", "\\", "NULL", "", "\n", "é"},
        {"null", " a", "a ", "\\\\", '\\"', "'; --", "\t\r\v\f", "x" * 100_000},
        {"\u00a0", "😀", "\uffff", "}", "{", "[1:2]=", "NULL\n", "%s"},
    ],
)
def test_awkward_items_are_kept_exactly(db, basket):
    load(db, [basket])
    found = rules(db, 1, 1, max_itemset_size=2)
    assert len(found) == 56
    assert found == brute_force.rules([basket], 1, 1, max_itemset_size=2)


@pytest.mark.parametrize(
    ("baskets", "support", "kind", "expected"),
    [
        ("ab*2 ac bc*3", 0.1, "maximal", {"ab": 2, "ac": 1, "bc": 3}),
        ("ab a*48", 0.02, "closed", {"a": 49, "ab": 1}),
        ("", 0.5, "closed", {}),
    ],
)
def test_condensed_itemsets(db, baskets, support, kind, expected):
    load(db, spelled(baskets))
    found = call(db, "assoc_itemsets", support, "tid", "item", "sales", kind=kind)
    assert {"".join(items): count for items, count, _ in found} == expected
    assert all(share == count / len(spelled(baskets)) for _, count, share in found)


def test_min_count_keeps_a_tiny_group_from_exploding(db):
    rows = [("big", n, item) for n, basket in enumerate(BEER) for item in basket]
    create(
        db, "sales", "shop text, tid int, item text", [*rows, *(("tiny", 0, n) for n in range(40))]
    )
    assert rules(db, group_cols=["shop"], min_count=2) == sorted(BEER_RULES)
