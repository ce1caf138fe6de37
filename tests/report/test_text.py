"""Names from the database are shown as they are, wherever they appear."""

import pytest
from playwright.sync_api import expect
from psycopg import sql
from report.reading import ruleids, shape_of, texts
from report.rule_tables import NAMES, Rule, create_rules


@pytest.mark.many_cases
@pytest.mark.parametrize("name", NAMES)
def test_an_item_is_text(plain_db, open_report, name):
    create_rules(plain_db, [Rule([name], ["tea"]), Rule(["gin"], [name], 20)])
    page = open_report()
    assert name in texts(page, "#pre option")
    assert texts(page, "#table .item") == texts(page, "#best .item") == [name, "tea", "gin", name]
    assert texts(page, "#graph .item").count(name) == texts(page, "#plane th").count(name) == 2
    shape_of(page, "plane", 1).hover()
    expect(page.locator("#tooltip")).to_contain_text(name)
    page.select_option("#post", label=name)
    shape_of(page, "table", 2).click()
    page.reload()
    expect(page.locator("#detail")).to_contain_text(name)
    assert (ruleids(page), page.locator("img, a").count()) == ([2], 0)


def test_table_and_group_names_are_text(plain_db, open_report):
    name = "</title></script><img src=x onerror=alert(1)>"
    quoted = sql.Identifier(name).as_string()
    create_rules(plain_db, [Rule(["tea"], ["milk"], group=(name,))], quoted, f"{quoted} text,")
    page = open_report("--table", quoted)
    assert page.title() == f"What goes with what: {quoted}"
    assert texts(page, "#group option") == [name]
    expect(page.locator("#filters")).to_contain_text(f"Group: {name}")
    assert page.locator("img").count() == 0
    assert texts(open_report("--table", quoted, "--title", name), "h1, img") == [name]


def test_an_empty_item_can_be_seen_and_chosen(plain_db, open_report):
    create_rules(plain_db, [Rule(["gin"], ["tea"]), Rule([""], ["tea"])])
    page = open_report()
    page.select_option("#pre", label="(blank)")
    assert ruleids(page) == [2]


def test_a_win1252_database(new_database, open_report):
    db = new_database("WIN1252", schema=None)
    create_rules(db, [Rule(["crème brûlée"], ["€5 voucher"])], "règles")
    page = open_report("--table", "règles", db=db)
    assert texts(page, "#table .item") == ["crème brûlée", "€5 voucher"]
