"""A call that finds no rule says why."""

import re

from testbed.sql_calls import BEER, call, create, load, notices, run, spelled

PRICES = [("beer", 2), ("chips", 1), ("diapers", 5)]


def why(db, *arguments, **options):
    heard = notices(db)
    assert run(db, *arguments, **options)[2] == 0
    (reason,) = (message for message in heard if message.startswith("no rules: "))
    return reason


def test_no_rows_or_no_pair(db):
    create(db, "sales", "tid int, item text", [(1, None)])
    assert "no row" in why(db)
    load(db, spelled("a b"))
    assert why(db).endswith("no basket holds two items")
    assert "no basket holds two items" in why(db, taxonomy=[("a", "P")])


def test_the_advice_on_baskets_in_one_string_works(db):
    create(db, "sales", "tid int, item text", enumerate(["tea,jam", "tea, jam", "tea", "egg"]))
    query = re.search(r"input_query => \$\$(.*)\$\$", why(db, 0.5))[1].replace("...", "sales")
    found = call(db, "assoc_mine", 0.5, 0.5, "tid", "item", input_query=query)
    assert [(rule[3], rule[6]) for rule in found] == [(2, 4 / 3)] * 2


def test_the_best_figures_find_rules_when_passed_back(db):
    load(db, spelled("ab*2 a*4 b*97"))
    for asked in ({"support": 0.5}, {"support": None, "min_count": 3}):
        assert "best support of any pair is 0.0194:" in why(db, **asked)
    assert "min_count" in why(db, 0.001, min_count=3)
    assert "best confidence is 0.333," in why(db, 0.0194)
    assert run(db, 0.0194, 0.333)[2] == 1


def test_the_option_that_removed_them_all(db):
    load(db, BEER)
    for option, more in (
        ("min_lift", {"min_lift": 2, "exclude_items": ["chips"]}),
        ("rhs_items", {"rhs_items": ["gin"], "min_lift": 1}),
        ("item_values", {"item_values": PRICES, "min_rhs_value": 99}),
        ("lhs_items and min_lift", {"lhs_items": [], "min_lift": 9}),
    ):
        assert f"{option} removed them all" in why(db, **more)


def test_groups_are_spoken_for_by_the_largest(db):
    create(
        db, "sales", "shop text, tid int, item text", [("x", 1, "a"), ("y", 1, "a"), ("y", 2, "b")]
    )
    assert 'largest group, "y"' in why(db, group_cols=["shop"])


def test_a_search_too_large_to_finish_still_says_something(db):
    db.execute("""CREATE TABLE sales AS
        SELECT n / 100000 AS tid, n AS item FROM generate_series(0, 199999) AS n""")
    db.execute("SET pg_assoc.memory_limit = '64MB'")
    assert "no pair of items is frequent" in why(db, 1)
