import pytest
from playwright.sync_api import expect
from report.reading import dots, marked, ruleids, shape_of, texts
from report.rule_tables import Rule, create_rules

STORES = [
    Rule(["tea"], ["milk"], baskets=1000, group=("north", "2024-01-01")),
    Rule(["gin"], ["tonic"], 30, baskets=1000, group=("north", "2024-01-01")),
    Rule(["jam"], ["bread"], 20, baskets=1000, group=("north", "2024-01-01")),
    Rule(["tea"], ["lemon"], baskets=300, group=("north", "2025-01-01")),
    Rule(["gin"], ["lime"], baskets=200, group=(None, None)),
]


@pytest.fixture
def stores(plain_db):
    create_rules(plain_db, STORES, leading='"Store %s" text, place date,')


def test_one_group_at_a_time_from_the_largest(stores, open_report):
    page = open_report()
    names = ["(no value), (no value)", "north, 2024-01-01", "north, 2025-01-01"]
    assert texts(page, "#group option") == names
    assert ruleids(page) == [1, 2, 3]
    page.select_option("#group", label=names[0])
    assert ruleids(page) == [5]
    assert dots(page).count() == len(ruleids(page, "graph")) == 1
    assert texts(page, "#tally") == ["1 of 1 rule, from 200 baskets"]


def test_the_chosen_item_follows_from_group_to_group(stores, open_report):
    page = open_report()
    page.select_option("#pre", label="tea")
    page.select_option("#group", label="north, 2025-01-01")
    assert ruleids(page) == [4]
    page.select_option("#group", index=0)
    expect(page.locator("#nothing")).to_have_text(
        "No rule of (no value), (no value) has “tea” under “if”."
        " Some match in: north, 2024-01-01; north, 2025-01-01."
    )


def test_one_scale_and_one_mark_for_all_groups(plain_db, open_report):
    rules = [Rule(["tea"], ["milk"], n, group=(g,)) for g, n in (("a", 40), ("b", 10))]
    create_rules(plain_db, [*rules, Rule(["gin"], ["lime"], group=("c",))], leading="store text,")
    page = open_report()
    scale = page.inner_html("#bands")
    shape_of(page, "best", 1).click()
    figures = ["a", "80%", "8.00", "40", "b", "20%", "2.00", "10", "c", "not among its rules"]
    for group, mark in (("b", ([2] * 4, 1)), ("c", ([], 0)), ("a", ([1] * 4, 1))):
        page.select_option("#group", label=group)
        assert (page.inner_html("#bands"), marked(page)) == (scale, mark)
        assert texts(page, "#in-groups tbody :is(th, td)") == figures
        assert texts(page, "#in-groups [aria-current] th") == [group]


def test_clear_keeps_the_group(stores, open_report):
    page = open_report()
    page.select_option("#group", label="north, 2025-01-01")
    page.select_option("#pre", label="tea")
    page.click("#clear")
    assert texts(page, ":is(#group, #pre) option:checked") == ["north, 2025-01-01", "any item"]
    assert ruleids(page) == [4]


def test_a_mark_outlasts_a_group_where_a_minimum_hides_it(plain_db, open_report):
    rules = [Rule(["tea"], ["milk"], n, group=(g,)) for g, n in (("a", 40), ("b", 10))]
    create_rules(plain_db, [*rules, Rule(["gin"], ["lime"], group=("b",))], leading="store text,")
    page = open_report()
    page.goto(f"{page.url}#minCount=20")
    shape_of(page, "best", 1).click()
    page.select_option("#group", label="b")
    page.reload()
    assert (ruleids(page), marked(page)) == ([3], ([], 0))
    expect(page.locator("#detail")).to_contain_text("b: the filters hide this rule.")
    page.select_option("#group", label="a")
    assert marked(page) == ([1] * 4, 1)


def test_a_link_to_an_unknown_group_says_so(stores, open_report):
    page = open_report()
    page.goto(f'{page.url}#group=["south"]')
    expect(page.locator("#lost")).to_have_text(
        "This link is for a group that is not on this page, “south”. It shows “north, 2024-01-01”."
    )
    page.select_option("#group", index=0)
    expect(page.locator("#lost")).to_be_hidden()


def test_the_limit_is_for_each_group(stores, open_report):
    page = open_report("--limit", "1")
    expect(page.locator("#summary")).to_contain_text("best 3 of 5 rules in 3 groups")
    expect(page.locator("#tally")).to_contain_text("2 more of this group left out")
    assert ruleids(page) == [1]


def test_groups_that_do_not_fit_are_counted(plain_db, open_report):
    rules = [Rule(["tea"], ["milk"], n, group=(n,)) for n in range(1, 14)]
    create_rules(plain_db, rules, leading="store int,")
    page = open_report("--limit", "1")
    expect(page.locator("#summary")).to_contain_text("3 left out, including 3 whole groups")
    assert texts(page, "#group option") == [str(n) for n in range(4, 14)]


@pytest.mark.parametrize(
    ("sql_type", "values"),
    [
        ("text", [None, "", "NULL"]),
        ("int[]", [None, "{}", "{1,2}"]),
        ("json", [None, "null", "{}"]),
        ("boolean", [None, True, False]),
    ],
)
def test_groups_of_any_type(plain_db, open_report, sql_type, values):
    rules = [Rule(["tea"], ["milk"], group=(value,)) for value in values]
    create_rules(plain_db, rules, leading=f"labels {sql_type},")
    page = open_report()
    assert len(set(texts(page, "#group option"))) == 3
    assert len(ruleids(page)) == 1


def test_a_copy_that_lost_its_group_columns_warns(stores, plain_db, open_report, capsys):
    plain_db.execute("""CREATE VIEW mixed AS
        SELECT ruleid, pre, post, count, support, confidence, lift, conviction FROM assoc_rules""")
    expect(open_report("--table", "mixed").locator("#warning")).to_contain_text("may mix groups")
    assert "may mix groups" in capsys.readouterr().err
