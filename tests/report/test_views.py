"""What the views show, and that they agree."""

import itertools

import pytest
from playwright.sync_api import expect
from report.reading import (
    VIEWS,
    centre,
    dots,
    expect_ruleids,
    is_whole_on_screen,
    marked,
    ruleids,
    shape_of,
    sticking_out,
    texts,
)
from report.rule_tables import SHOP, Rule, create_rules


def test_every_view_shows_the_rules_best_first(shop):
    assert texts(shop, "#summary") == ["Showing 6 rules; none left out."]
    assert texts(shop, "#tally") == ["6 of 6 rules, from 1,000 baskets"]
    assert ruleids(shop) == ruleids(shop, "graph") == [1, 2, 3, 4, 5, 6]
    assert dots(shop).count() == len(ruleids(shop, "plane")) == 6
    assert texts(shop, "#plane thead div") == ["butter", "milk", "lime + tonic", "jam"]
    assert texts(shop, "#best li:first-child p") == [
        "If a basket has bread then it also has butter",
        "50% of the time: 2.00 times usual, in 200 baskets (100 extra). Other way round: 80%.",
    ]
    assert ruleids(shop, "best") == [1, 2, 4, 5, 6]
    assert is_whole_on_screen(shop.locator("#best"))
    bread = ["1", "bread", "butter", "50%", "2.00", "200", "20%", "100", "1.50", "1"]
    assert texts(shop, "#rows tr:nth-child(1) td") == bread
    tea = ["2", "tea", "milk", "100%", "2.00", "140", "14%", "70", "∞", "2"]
    assert texts(shop, "#rows tr:nth-child(2) td") == tea
    assert not shop.locator("#warning, #how-mined, #detail").count()


def test_one_order_everywhere_and_clear_restores_it(shop):
    def check(order, expected):
        assert texts(shop, "#order option:checked") == [order]
        assert texts(shop, "#best-note")[0].startswith(f"By {order}")
        assert ruleids(shop) == ruleids(shop, "graph") == expected
        best = ruleids(shop, "best")
        assert (best[0], best) == (expected[0], [n for n in expected if n in best])
        assert ruleids(shop, "plane")[0] == expected[0]

    shop.click("#headings .conviction button")
    check("fewest misses", [2, 3, 4, 1, 5, 6])
    shop.click("#headings .conviction button")
    check("most misses", [6, 5, 1, 4, 3, 2])
    shop.click("#headings .pre button")
    check("“if”, A to Z", [1, 6, 3, 5, 4, 2])
    shop.select_option("#order", "lift")
    check("most times usual", [4, 3, 1, 2, 5, 6])
    assert texts(shop, "[aria-sort=descending]") == ["Times usual"]
    shape_of(shop, "table", 2).click()
    shop.click("#clear")
    check("most extra baskets", [1, 2, 3, 4, 5, 6])
    assert marked(shop) == ([], 0)


@pytest.mark.many_cases
@pytest.mark.parametrize("view", VIEWS)
def test_a_rule_is_marked_everywhere_and_read_where_it_was_pressed(many, open_report, view):
    page = open_report()
    shape = shape_of(page, view, 4)
    shape.scroll_into_view_if_needed()
    pointer = centre(shape)
    page.mouse.click(*pointer)
    assert marked(page) == ([4] * 4, 1)
    detail = page.locator(f"#{view}-view #detail")
    assert is_whole_on_screen(detail)
    assert centre(shape) == pytest.approx(pointer, abs=1)
    page.mouse.click(*pointer)
    assert (marked(page), detail.count()) == (([], 0), 0)


def test_a_mark_far_down_the_order_is_kept_while_it_matches(many, open_report):
    page = open_report()
    page.click("#pager-above >> text=Next")
    page.locator("#rows .confidence").last.click()
    assert marked(page) == ([40] * 4, 1)
    page.fill("#min-count", "150")
    expect(page.locator("#tally")).to_contain_text("50 of 100")
    assert (marked(page), ruleids(page)) == (([40] * 4, 1), [*range(1, 21), 40])
    page.keyboard.press("Escape")
    assert marked(page) == ([], 0)
    page.go_back()
    page.fill("#min-count", "170")
    expect(page.locator("#detail")).to_have_count(0)
    assert marked(page) == ([], 0)


@pytest.mark.parametrize("below", [15, 300])
def test_nothing_moves_under_the_pointer_in_the_scatter(many, open_report, below):
    page = open_report(device={"viewport": {"width": 900, "height": 600}})
    dot = dots(page).nth(100 - 60)
    dot.evaluate("(dot, y) => scrollBy(0, dot.getBoundingClientRect().y - y)", 600 - below)
    pointer = centre(dot)
    for mark in (([60] * 4, 1), ([], 0), ([60] * 4, 1)):
        page.mouse.click(*pointer)
        assert (marked(page), centre(dot)) == (mark, pytest.approx(pointer, abs=1))
    assert is_whole_on_screen(page.locator("#detail"))


def test_the_scatter_dims_all_but_the_marked_rule(shop):
    def opacity(selector):
        return shop.locator(selector).first.evaluate("dot => +getComputedStyle(dot).fillOpacity")

    assert opacity(".point") > 0.7
    shape_of(shop, "table", 2).click()
    assert opacity(".point") < 0.2 < opacity(".ring") == 1


def test_the_counts_take_in_the_marked_rule(many, open_report):
    page = open_report()
    page.click("#pager-above >> text=Next")
    shape_of(page, "table", 40).click()
    page.click("#pager-above >> text=Previous")
    assert texts(page, "#pager-above .position") == ["1 to 20 of 100, and the marked rule"]
    for view in ("graph", "plane"):
        assert 40 in ruleids(page, view)
        assert texts(page, f"#{view}-note")[0].startswith(f"{len(ruleids(page, view))} of 100")


def test_the_best_rules_are_one_for_each_finding_with_both_directions(plain_db, open_report):
    rules = [
        Rule(["red box"], ["blue box"], 90, 100, 120),
        Rule(["blue box"], ["red box"], 90, 120, 100),
        Rule(["postage", "red box"], ["blue box"], 80, 85, 120),
        Rule(["red box"], ["blue box", "postage"], 80, 100, 110),
        Rule(["red box"], ["lid"], 30, 100, 30),
    ]
    create_rules(plain_db, rules)
    page = open_report()
    assert (ruleids(page, "best"), len(ruleids(page))) == ([2, 5], 5)
    first, second = texts(page, "#best p + p")
    assert (first[:3], first[-21:]) == ("75%", "Other way round: 90%.")
    assert second.endswith("Other way round: 100%.")


def test_a_rule_in_words(shop):
    shape_of(shop, "table", 1).click()
    assert texts(shop, "#detail p") == [
        "If a basket has bread, then it also has butter",
        "50% of the time: 200 of 400 baskets.",
        "25% is usual among all baskets.",
        "That is 2.00 times the usual rate, or 100 extra baskets compared with chance.",
    ]
    shape_of(shop, "table", 6).click()
    expect(shop.locator("#detail")).to_contain_text(
        "0.90 times the usual rate, or 20 fewer baskets"
    )


@pytest.mark.parametrize("where", ["#best li:first-child", "#rows .post", "#graph .post"])
def test_a_pressed_item_keeps_its_side(shop, where):
    butter = shop.locator(where).get_by_role("button", name="butter", exact=True).first
    butter.click()
    assert ruleids(shop) == ruleids(shop, "graph") == ruleids(shop, "plane") == [1, 3]
    assert (dots(shop).count(), texts(shop, "#post option:checked")) == (2, ["butter"])
    butter.click()
    assert len(ruleids(shop)) == 6
    shop.select_option("#pre", label="butter")
    assert ruleids(shop) == [5]


def test_search_and_thresholds(shop):
    for field, text, expected in [
        ("#search", "JAM, brea", [3]),
        ("#search", "jam + bread", [3]),
        ("#search", "milk,butter", [5]),
        ("#min-count", "180", [1, 6]),
        ("#min-percent", "70", [2, 3]),
        ("#min-lift", "2.8", [3, 4]),
        ("#max-items", "2", [1, 2, 6]),
    ]:
        shop.fill(field, text)
        expect_ruleids(shop, expected)
        assert dots(shop).count() == len(expected)
        shop.click("#clear")
        expect_ruleids(shop, [1, 2, 3, 4, 5, 6])
        expect(shop.locator(field)).to_have_value("")


def test_a_filter_agrees_with_what_is_shown(plain_db, open_report):
    create_rules(plain_db, [Rule(["a"], ["b"], 499, 1000, 2500, 10000), Rule(["b"], ["c"], 9, 50)])
    page = open_report()
    assert texts(page, "#rows tr:first-child :is(.confidence, .lift)") == ["50%", "2.00"]
    page.fill("#min-percent", "50")
    page.fill("#min-lift", "2")
    expect_ruleids(page, [1])


def test_no_match_says_why_and_recovers(shop):
    shop.fill("#search", "caviar")
    expect(shop.locator("#nothing")).to_have_text("No rule has an item like “caviar”.")
    expect(shop.locator("#views")).to_be_hidden()
    shop.fill("#search", "tea")
    shop.fill("#min-lift", "9")
    expect(shop.locator("#nothing")).to_contain_text("Loosen one")
    shop.click("#clear")
    expect(shop.locator("#nothing")).to_be_hidden()
    assert len(ruleids(shop, "plane")) == 6


def test_a_large_table_shows_its_best_rules_by_pages(many, open_report):
    page = open_report("--limit", "30")
    assert texts(page, "#summary") == [
        "Showing the best 30 of 100 rules, chosen by extra baskets (leverage); 70 left out."
    ]
    assert (dots(page).count(), ruleids(page)) == (30, list(range(1, 21)))
    page.click("#pager-below >> text=Next")
    assert ruleids(page) == list(range(21, 31))
    assert is_whole_on_screen(page.locator("#rows tr").first)
    expect(page.locator("#pager-above >> text=Next")).to_be_disabled()


@pytest.mark.parametrize(
    ("order_by", "best"),
    [("leverage", [1, 2]), ("support", [1, 6]), ("confidence", [2, 3]), ("lift", [4, 3])],
)
def test_what_counts_as_best(plain_db, open_report, order_by, best):
    create_rules(plain_db, SHOP)
    assert ruleids(open_report("--limit", "2", "--order-by", order_by)) == best


def test_an_empty_table(plain_db, open_report):
    create_rules(plain_db, [])
    expect(open_report().locator("#summary")).to_contain_text("There are no rules.")


def test_tangled_rules_with_long_names_stay_readable(plain_db, open_report):
    names = [f"SET OF {n} REGENCY TEACUPS AND SAUCERS WITH A VERY LONG NAME" for n in range(9)]
    sets = itertools.combinations(names, 5)
    create_rules(plain_db, [Rule(list(items[1:]), [items[0]]) for items in sets])
    page = open_report()
    assert 2 <= len(ruleids(page, "graph")) <= 6
    assert set(texts(page, "#graph .item, #plane th span")) <= set(names)
    assert (sticking_out(page), dots(page).count()) == ([], 126)


def test_the_axes_of_a_single_rule_stay_within_all_baskets(shop):
    shop.select_option("#pre", label="tea")
    ticks = texts(shop, "#scatter .y")
    assert (ticks[0], ticks[-1]) == ("0%", "100%")
