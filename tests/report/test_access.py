"""By touch, by keyboard, and as axe-core judges it."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from report.reading import (
    DESKTOP,
    PHONE,
    VIEWS,
    centre,
    is_whole_on_screen,
    marked,
    ruleids,
    serious_faults,
    shape_of,
    sticking_out,
    texts,
)
from report.rule_tables import MANY, SHOP, create_rules

from fixtures.needs import need


def test_the_first_screen_of_a_phone_has_the_best_rules_whole(many, open_report):
    page = open_report(device=PHONE)
    assert all(is_whole_on_screen(page.locator("#best li").nth(n)) for n in range(2))
    expect(page.locator("#best li").first).to_contain_text("98% of the time: 9.80 times usual")
    assert page.locator("#rows tr:first-child td:visible").count() == 7
    expect(page.locator("#meanings")).to_contain_text("Of the baskets with the “if” items")
    page.tap("#more")
    page.select_option("#order", "lift")
    assert sticking_out(page) == []
    page.tap("#to-table")
    assert is_whole_on_screen(page.locator("#rows tr").first)


def test_with_short_names_it_has_four(plain_db, open_report):
    create_rules(plain_db, SHOP)
    assert is_whole_on_screen(open_report(device=PHONE).locator("#best li").nth(3))


@pytest.mark.many_cases
@pytest.mark.parametrize("view", VIEWS)
def test_a_tap_marks_and_leaves_no_tooltip(many, open_report, view):
    page = open_report(device=PHONE)
    shape = shape_of(page, view, 1)
    shape.scroll_into_view_if_needed()
    page.touchscreen.tap(*centre(shape))
    expect(page.locator(f"#{view}-view #detail")).to_be_in_viewport(ratio=0.99)
    assert (marked(page), sticking_out(page)) == (([1] * 4, 1), [])
    expect(page.locator("#tooltip")).to_be_hidden()
    page.tap("#detail .close")
    assert marked(page) == ([], 0)


def test_a_swipe_on_a_chart_scrolls_the_page(many, open_report):
    page = open_report(device=PHONE)
    touch = page.context.new_cdp_session(page)
    for chart in ("#graph", "#plane", "#scatter"):
        page.locator(chart).evaluate("chart => chart.scrollIntoView({block: 'center'})")
        before, (x, y) = page.evaluate("scrollY"), centre(page.locator(chart))
        for step, kind in enumerate(["touchStart", *["touchMove"] * 6]):
            point = {"x": x, "y": y + 20 * step}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        page.wait_for_timeout(200)  # A finger that rests first does not fling the page.
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert page.evaluate("scrollY") < before - 50
    assert marked(page) == ([], 0)


def test_by_keyboard(many, open_report):
    page = open_report()
    focused = page.locator(":focus")

    def tab_to(selector, most):
        for _ in range(most):
            page.keyboard.press("Tab")
            if focused.evaluate("(element, selector) => element.matches(selector)", selector):
                return
        pytest.fail(f"{selector} is more than {most} Tabs away")

    page.focus("#download")
    tab_to("#pager-above [data-id=Next]", 4)
    page.keyboard.press("Enter")
    assert (ruleids(page)[0], focused.inner_text()) == (21, "Next")
    tab_to("#rows .place", 2)
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert (marked(page), focused.inner_text()) == (([22] * 4, 1), "22")
    assert is_whole_on_screen(focused)
    assert "of the time" in texts(page, "#spoken")[0]
    for key in ("Escape", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert (ruleids(page), focused.inner_text()) == ([22], MANY[21].pre[0])
    page.keyboard.press("Enter")
    tab_to("#scatter .plot", 4)
    for key in ("ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert marked(page) == ([2] * 4, 1)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_axe_finds_nothing_serious(plain_db, open_report, device):
    create_rules(plain_db, [r._replace(group=(g,)) for g in "ab" for r in MANY], leading="g text,")
    plain_db.execute(
        "ALTER TABLE assoc_rules ADD categories text[]; UPDATE assoc_rules SET categories = pre[2:]"
    )
    page = open_report(device=device)
    for view in (None, "table", "plane"):
        if view:
            shape_of(page, view, 1 + (view == "plane")).click()
        assert serious_faults(page) == []


def test_the_units_of_the_scripts():
    node = need(shutil.which("node"), "node is not on PATH")
    done = subprocess.run(
        [node, "--test", Path(__file__).with_name("state.test.js")], capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode()
