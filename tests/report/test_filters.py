"""What a reader types and chooses in the form."""

import pytest
from playwright.sync_api import expect
from report.reading import DESKTOP, PHONE, expect_ruleids, ruleids, sticking_out
from report.rule_tables import Rule, create_rules


def test_a_phrase_matches_within_one_item_and_an_exact_name_wins(plain_db, open_report):
    sides = [
        ("butter", "whole milk"),
        ("butter milk", "yogurt"),
        ("ham", "white bread"),
        ("hamburger meat", "pasta"),
        ("salt, fine", "pasta"),
        ("salt", "fine wine"),
    ]
    create_rules(plain_db, [Rule([a], [b], 40 - n) for n, (a, b) in enumerate(sides)])
    page = open_report()
    for search, expected in [
        ("butter milk", [2]),
        ("butter + milk", [1]),
        ("milk butt", [2]),
        (" Ham ", [3]),
        ("ha", [3, 4]),
        ("salt, fine", [5]),
    ]:
        page.fill("#search", search)
        expect_ruleids(page, expected)
    page.fill("#search", "ham bread")
    expect(page.locator("#nothing")).to_contain_text("put + between them")


def test_what_is_no_number_is_pointed_out(shop):
    shop.locator("#min-count").press_sequentially("2-")
    told = shop.locator("#bad-numbers")
    expect(told).to_have_text("“Min. baskets” is not a number, and is not used.")
    expect(shop.locator("#min-count")).to_have_attribute("aria-invalid", "true")
    shop.click("#clear")
    expect(told).to_be_hidden()
    shop.locator("#min-count").press_sequentially("180")
    expect_ruleids(shop, [1, 6])


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_long_name_is_whole_in_the_item_lists(plain_db, open_report, device):
    name = "SET OF 3 REGENCY TEACUPS AND SAUCERS WITH A PATTERN OF ROSES AND GREEN LEAVES"
    create_rules(plain_db, [Rule(["tea"], ["milk"]), Rule([name], ["tea"], 30)])
    page = open_report(device=device)
    if device is PHONE:
        page.tap("#more")
    page.click("#pre")
    option = page.locator("#pre option", has_text=name)
    is_wrapped = "box => box.scrollWidth <= box.clientWidth && box.clientHeight > 36"
    assert (option.evaluate(is_wrapped), sticking_out(page)) == (True, [])
    option.click()
    assert (page.locator("#pre").evaluate(is_wrapped), ruleids(page)) == (True, [2])
