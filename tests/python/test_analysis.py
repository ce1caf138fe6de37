"""The thresholds that `analyze` chooses, and its answers on public data."""

import itertools
import random
from datetime import date, timedelta

import pytest

import pg_assoc
from pg_assoc.python.analysis import gathering, thresholds


def answers_of(baskets):
    return gathering.gather(baskets, names=None, title=None, taxonomy=None, exclude_items=None)


@pytest.mark.parametrize(("last", "within"), [(27, None), (28, 7), (119, 7), (120, 30)])
def test_how_soon_a_purchase_must_follow(last, within):
    def chosen(times):
        rows = {"order": [1, 2], "item": ["pen", "ink"], "who": [7, 7], "time": times}
        baskets = pg_assoc.baskets(rows, "order", "item", customer_col="who", time_col="time")
        return answers_of(baskets).thresholds.within_days

    assert chosen([date(2025, 1, 1) + timedelta(days) for days in (0, last)]) == within
    assert chosen([0, last]) is None


@pytest.mark.parametrize("as_time", [int, lambda day: date(2025, 1, 1) + timedelta(day)])
def test_the_calendar_is_told_from_one_purchase_leading_to_another(as_time):
    chance, bought = random.Random(1), []
    for who in range(1500):
        day = chance.randrange(300)
        bought += [(who, day, "printer"), (who, day + chance.randint(1, 9), "ink")]
        # The seasons overlap, and neither of these purchases leads to the other.
        bought += [(who, round(chance.gauss(100, 12)), "tulips")]
        bought += [(who, round(chance.gauss(115, 12)), "roses")]
    who, days, items = map(list, zip(*bought, strict=True))
    rows = {"order": list(range(len(who))), "item": items, "who": who}
    rows["time"] = list(map(as_time, days))
    baskets = pg_assoc.baskets(rows, "order", "item", customer_col="who", time_col="time")
    products = answers_of(baskets).products
    proven = [(name, each.name) for name in products for each in products[name].followers]
    assert proven == [("printer", "ink")]
    assert "roses" in [each.name for each in products["tulips"].seasonal_followers]


def test_a_taxonomy_may_be_an_iterator():
    baskets = pg_assoc.baskets([["tea", "bun"], ["coffee", "bun"]] * 50)
    taxonomy = iter([("tea", "drinks"), ("coffee", "drinks"), ("tea", "leaves")])
    tea = gathering.gather(baskets, None, None, taxonomy, None).products["tea"]
    assert (tea.categories, tea.substitutes) == (["drinks", "leaves"], [("coffee", 0, 25)])


def test_the_thresholds_rise_until_the_work_is_bounded(monkeypatch):
    chance = random.Random(1)
    lists = [set(chance.choices(range(30), range(1, 31), k=10)) for _ in range(400)]
    baskets = pg_assoc.baskets(lists)
    usual = answers_of(baskets).thresholds
    assert (usual.rule_count, usual.min_expected) == (2, 5)
    monkeypatch.setattr(thresholds, "_MOST_TRIPLES", 300)
    monkeypatch.setattr(thresholds, "_MOST_PAIRS_TESTED", 100)
    chosen = answers_of(baskets).thresholds

    def triples(least):
        return sum(len(row.items) == 3 for row in baskets.itemsets(min_count=least))

    def pairs(least):
        counts = baskets.itemsets(min_count=1, max_itemset_size=1).count.tolist()
        return sum(a * b / len(lists) >= least for a, b in itertools.combinations(counts, 2))

    assert triples(chosen.rule_count) <= 300 < triples(usual.rule_count)
    assert pairs(chosen.min_expected) <= 100 < pairs(chosen.min_expected / 2)


def test_one_dear_product_does_not_hide_the_other_bundles(monkeypatch):
    monkeypatch.setattr(gathering, "_BUNDLES_PER_SEARCH", 2)
    bought = [(n, item) for n in range(8) for item in ("gold", *("ab" if n % 2 else "cd"))]
    orders, items = map(list, zip(*bought, strict=True))
    paid = [{"gold": 100, "a": 2}.get(item, 1) for item in items]
    rows = {"order": orders, "item": items, "paid": paid}
    bundles = answers_of(pg_assoc.baskets(rows, "order", "item", value_col="paid")).bundles
    assert bundles == [(["a", "b", "gold"], 4, 412), (["c", "d"], 4, 8)]


def test_groceries_has_twelve_links_and_eight_families(shared):
    answers = answers_of(pg_assoc.read(shared / "data/groceries.csv.gz", "tid", "item"))
    linked = {
        (name, partner.name)
        for name, product in answers.products.items()
        for partner in product.partners
        if partner.is_linked
    }
    assert linked == {(other, name) for name, other in linked}
    assert (len(linked), len(answers.families)) == (2 * 12, 8)
    assert {tuple(family.items[:2]) for family in answers.families} <= linked
