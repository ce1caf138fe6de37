import itertools

import pytest
from playwright.sync_api import expect
from report.reading import (
    centre,
    dots,
    expect_ruleids,
    overlapping,
    point_at,
    rings,
    ruleids,
    texts,
)
from report.rule_tables import SHOP, Rule, create_rules


def test_every_view_shows_the_rules(shop):
    assert texts(shop, "#summary") == ["Showing 6 rules; none left out."]
    assert texts(shop, "#tally") == ["6 of 6 rules, from 1,000 baskets"]
    assert ruleids(shop) == [1, 2, 3, 4, 5, 6]
    assert dots(shop, "scatter").count() == dots(shop, "plane").count() == 6
    assert shop.locator("#graph .rule").count() == 6
    assert shop.locator("#graph .arrow").count() == 7
    assert set(texts(shop, "#plane .xtick")) == {"butter", "milk", "lime + tonic", "jam"}
    assert not shop.locator("#warning").count()


def test_measures_in_the_table(shop):
    bread = ["bread", "butter", "50%", "2.00", "200", "20%", "100", "1.50", "1"]
    assert texts(shop, "#table tbody tr:nth-child(1) td") == bread
    tea = ["tea", "milk", "100%", "2.00", "140", "14%", "70", "∞", "2"]
    assert texts(shop, "#table tbody tr:nth-child(2) td") == tea


def test_a_rule_in_words(shop):
    assert texts(shop, "#rule p") == [
        "50% of the time: 200 of 400 baskets.",
        "25% is usual among all baskets.",
        "That is 2.00 times the usual rate, or 100 extra baskets compared with chance.",
    ]
    shop.locator("#table td:last-child").last.click()
    expect(shop.locator("#rule")).to_contain_text("0.90 times the usual rate, or 20 fewer baskets")


@pytest.mark.parametrize("where", ["#item", "#table", "#graph", "#rule"])
def test_choosing_an_item_filters_every_view(shop, where):
    if where == "#item":
        shop.select_option(where, label="butter")
    else:
        shop.locator(where).get_by_role("button", name="butter", exact=True).first.click()
    assert ruleids(shop) == [1, 3, 5]
    assert dots(shop, "scatter").count() == dots(shop, "plane").count() == 3
    assert set(texts(shop, "#plane .ytick")) == {"bread", "bread + jam", "butter + milk"}
    assert set(texts(shop, "#graph .node text")) == {"bread", "butter", "jam", "milk"}
    assert texts(shop, "#item option:checked") == ["butter"]

    shop.locator("#graph .chosen").first.press("Enter")
    assert len(ruleids(shop)) == 6


def test_an_item_on_one_side(shop):
    shop.select_option("#item", label="butter")
    shop.select_option("#side", label="if")
    assert ruleids(shop) == [5]
    shop.select_option("#side", label="then")
    assert ruleids(shop) == [1, 3]


def test_search_and_thresholds(shop):
    for field, text, expected in [
        ("#search", "JAM brea", [3]),
        ("#min-count", "180", [1, 6]),
        ("#min-confidence", "70", [2, 3]),
        ("#min-lift", "2.8", [3, 4]),
    ]:
        shop.fill(field, text)
        expect_ruleids(shop, expected)
        assert dots(shop, "scatter").count() == len(expected)
        shop.click("#clear")
        expect_ruleids(shop, [1, 2, 3, 4, 5, 6])


def test_no_match_says_so_and_recovers(shop):
    shop.fill("#search", "caviar")
    expect(shop.locator("#nothing")).to_be_visible()
    expect(shop.locator("main")).to_be_hidden()
    shop.click("#clear")
    expect(shop.locator("#nothing")).to_be_hidden()
    assert dots(shop, "plane").count() == 6


def test_sorting(shop):
    shop.click("[data-key=conviction]")
    assert ruleids(shop) == [2, 3, 4, 1, 5, 6]
    shop.click("[data-key=conviction]")
    assert ruleids(shop) == [6, 5, 1, 4, 3, 2]
    shop.click("[data-key=pre]")
    assert ruleids(shop) == [1, 6, 3, 5, 4, 2]
    shop.select_option("#rank", "lift")
    assert ruleids(shop) == [4, 3, 1, 2, 5, 6]
    assert texts(shop, "#rule .item") == ["gin", "lime", "tonic"]


@pytest.mark.parametrize("plot", ["plane", "scatter"])
def test_a_dot_selects_its_rule_in_every_view(shop, plot):
    highest_lift = dots(shop, plot).last
    point_at(shop, highest_lift)
    expect(shop.locator("#tooltip")).to_contain_text("lime + tonic")
    shop.mouse.click(*centre(highest_lift))
    expect(shop.locator("#table .selected td:last-child")).to_have_text("4")
    assert texts(shop, "#rule .item") == ["gin", "lime", "tonic"]
    expect(shop.locator("#graph .selected")).to_have_attribute(
        "aria-label", "If gin then lime + tonic"
    )
    for each in ("plane", "scatter"):
        assert centre(rings(shop, each)) == pytest.approx(centre(dots(shop, each).last), abs=1)


def test_a_large_table_shows_its_best_rules_by_pages(plain_db, open_report):
    create_rules(plain_db, [Rule([f"item {n}"], ["milk"], n, 100, 10) for n in range(1, 101)])
    page = open_report("--limit", "30")
    assert texts(page, "#summary") == [
        "Showing the best 30 of 100 rules, chosen by extra baskets (leverage); 70 left out."
    ]
    assert dots(page, "scatter").count() == 30
    assert ruleids(page) == list(range(100, 80, -1))
    page.click("#next")
    assert ruleids(page) == list(range(80, 70, -1))
    expect(page.locator("#next")).to_be_disabled()


@pytest.mark.parametrize(
    ("order_by", "best"),
    [("leverage", [1, 2]), ("support", [1, 6]), ("confidence", [2, 3]), ("lift", [4, 3])],
)
def test_what_counts_as_best(plain_db, open_report, order_by, best):
    create_rules(plain_db, SHOP)
    assert ruleids(open_report("--limit", "2", "--order-by", order_by)) == best


def test_an_empty_table(plain_db, open_report):
    create_rules(plain_db, [])
    expect(open_report().locator("#summary")).to_contain_text("The table has no rules.")


def test_tangled_rules_with_long_names_stay_readable(plain_db, open_report):
    names = [f"SET OF {n} REGENCY TEACUPS AND SAUCERS WITH A VERY LONG NAME" for n in range(9)]
    sets = itertools.combinations(names, 5)
    create_rules(plain_db, [Rule(list(items[1:]), [items[0]]) for items in sets])
    page = open_report()
    assert 2 <= page.locator("#graph .rule").count() <= 6
    assert overlapping(page, "#graph .node") == overlapping(page, "#plane .ytick text") == []
    assert dots(page, "scatter").count() == 126


def test_the_axes_of_a_single_rule_stay_within_all_baskets(shop):
    shop.select_option("#item", label="tea")
    ticks = texts(shop, "#scatter .ytick")
    assert (ticks[0], ticks[-1]) == ("0%", "100%")


def test_the_plots_follow_a_narrower_window(shop):
    shop.set_viewport_size({"width": 1150, "height": 900})
    width = shop.locator("#scatter").evaluate("plot => plot.clientWidth")
    expect(shop.locator("#scatter .main-svg").first).to_have_attribute("width", str(width))
    assert shop.evaluate("document.documentElement.scrollWidth") == 1150
