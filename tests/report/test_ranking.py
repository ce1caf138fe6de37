"""`best`, a report in memory, a report of a table and the page all order rules as top_k does."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
from fixtures.long_runs import examples
from testbed.client_calls import client_on

# Few items in few baskets make many ties.
baskets = st.lists(
    st.sets(st.sampled_from(["a", "B", "ab", "é", "9", "10"]), min_size=1), min_size=1, max_size=9
)
orders = st.sampled_from(["leverage", "support", "confidence", "lift"])


def sides(rules):
    return [(rule.pre, rule.post) for rule in rules]


def sides_on(page):
    found = re.search(r'(?s)type="application/json">(.*?)</script>', page)
    data = json.loads(found[1]) if found else {"groups": []}
    rules = [rule for group in data["groups"] for rule in group["rules"]]
    return [tuple([data["items"][code] for code in side] for side in rule[1:3]) for rule in rules]


@examples(40)
@given(baskets, orders, st.integers(1, 30))
def test_ties_fall_as_in_top_k(plain_db, write_report, tmp_path, lists, order_by, k):
    read = pg_assoc.baskets(lists)
    rules = read.rules(0.01, 0)
    expected = sides(read.rules(0.01, 0, top_k=k, order_by=order_by))
    assert sides(rules.best(k, order_by)) == expected
    assert sides_on(rules.report(limit=k, order_by=order_by).html) == expected
    client_on(plain_db).write(rules)
    assert write_report(f"--limit={k}", f"--order-by={order_by}") == 0
    assert sides_on((tmp_path / "rules.html").read_text("utf-8")) == expected


def test_the_page_works_inside_a_notebook(browser):
    read = pg_assoc.baskets([["b", "a", '"><i>'], ["b", "a", "c"], ["c", '"><i>'], ["d"]])
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.set_content(read.rules(0.1, 0).report()._repr_html_())
    inside = page.frame_locator("iframe")
    rows = inside.locator("#table-view tbody tr")
    rows.first.wait_for()
    shown = inside.locator("#table td.ruleid").all_text_contents()
    assert shown == [str(rule.ruleid) for rule in read.rules(0.1, 0).best(20)]
    rows.get_by_role("button", name="c", exact=True).first.click()
    assert 0 < inside.locator("#table td.ruleid").count() < len(shown)
    assert (faults, page.url) == ([], "about:blank")
