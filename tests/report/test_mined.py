"""Rules that come with a record of how they were mined."""

from datetime import date

import pytest
from report.reading import marked, ruleids, shape_of, texts

import pg_assoc
from fixtures.databases import dsn_of
from pg_assoc.cli import shop
from pg_assoc.cli.main import main
from testbed.sql_calls import BEER, load, run, spelled

TREE = {"taxonomy": "categories", "max_itemset_size": 2}


def test_rules_mined_by_group_and_with_a_taxonomy(db, open_report):
    shop.load(db)
    run(db, 0.02, 0.6, "order_id", "product", min_lift=2, group_cols=["store"], **TREE)
    page = open_report(db=db)
    assert texts(page, "#group option") == list(shop.STORES)
    page.select_option("#group", label="Harbour")
    page.select_option("#post", label="spreads (category)")
    query = "SELECT ruleid FROM assoc_rules WHERE store = 'Harbour' AND 'spreads' = ANY (post)"
    assert set(ruleids(page)) == {ruleid for (ruleid,) in db.execute(query)} != set()


@pytest.mark.parametrize("has_column", [True, False])
def test_categories_are_marked_and_do_not_crowd_out_products(db, open_report, tmp_path, has_column):
    shop.load(db)
    run(db, 0.02, 0.3, "order_id", "product", **TREE)
    with pg_assoc.connect(dsn_of(db)) as client:
        client.rules().report(tmp_path / "own.html", limit=20)
    if not has_column:  # As 0.1.0 wrote it.
        db.execute("ALTER TABLE assoc_rules DROP categories")
    page = open_report("--limit", "20", db=db)
    products = {name for (name,) in db.execute("SELECT product FROM products")}
    assert set(texts(page, "#rows .item:not(.category)")) <= products
    assert products.isdisjoint(texts(page, "#rows .category"))
    shown = ruleids(page)
    page.select_option("#categories", "hidden")
    assert (len(ruleids(page)), texts(page, "#rows .category")) == (10, [])
    assert set(texts(page, "#pre option, #post option")) <= {"any item", *products}
    page.select_option("#categories", "only")
    assert "(category)" in page.text_content("#post")
    assert len(ruleids(page)) == 10
    page.goto((tmp_path / "own.html").as_uri())
    assert ruleids(page) == shown


def test_the_heading_says_how_and_when_but_shows_no_query(db, open_report, connect, make_role):
    load(db, BEER)
    run(db, 0.255, 0.5)
    db.execute("UPDATE assoc_rules_summary SET mined_at = '2025-03-04 12:00'")
    page = open_report("--title", "Spring", db=db)
    assert texts(page, "h1, #how-mined") == [
        "Spring",
        "Mined on 4 March 2025 from sales, keeping rules in at least 25.5% of baskets,"
        " right at least 50% of the time.",
    ]
    run(db, table=None, input_query="SELECT *, 'secret' AS note FROM sales")
    assert "secret" not in open_report(db=db).content()
    db.execute(f"GRANT SELECT ON assoc_rules TO {(reader := make_role())}")
    assert texts(open_report(db=connect(reader)), "#how-mined") == []


def test_the_heading_names_the_significance(db, open_report, tmp_path):
    baskets = spelled("ab*40 cd*40")
    load(db, baskets)
    run(db, 0.1, 0.5, significance=0.01)
    pg_assoc.baskets(baskets).rules(0.1, 0.5, significance=0.01).report(tmp_path / "own.html")
    page = open_report(db=db)
    for address in (page.url, (tmp_path / "own.html").as_uri()):
        page.goto(address)
        assert page.inner_text("#how-mined").endswith("beyond chance at a significance of 0.01.")


def test_a_rule_list_opens_in_its_order(db, open_report, tmp_path):
    baskets = spelled("ax*4 bx*6 y*12 cy*3")
    load(db, baskets)
    db.execute("""CREATE TABLE assoc_rules AS
        SELECT * FROM assoc_rule_list(0.1, 0.5, 'tid', 'item', 'sales', '{x,y}')""")
    pg_assoc.baskets(baskets).rule_list(0.1, 0.5, ["x", "y"]).report(tmp_path / "own.html")
    page = open_report(db=db)
    for address in (page.url, (tmp_path / "own.html").as_uri()):
        page.goto(address)
        assert texts(page, "#best-note") == ["By rule number."]
        assert texts(page, "#rows .pre") == ["b", "a", "(anything)"]
        assert texts(page, "#best li p")[-2] == "If a basket has (anything) then it also has y"
        shape_of(page, "table", 3).click()
        assert marked(page) == ([3] * 4, 1)
        assert "15 of 25 baskets" in page.inner_text("#detail")


def test_the_same_page_for_a_file(tmp_path):
    (tmp_path / "baskets.csv").write_text("gin,tonic\ngin\n")
    command = ["mine", str(tmp_path / "baskets.csv"), "--layout=baskets", "--title=Bar"]
    assert main(command) == 1
    assert main([*command, "-o", str(tmp_path / "bar.html")]) == 0
    text = (tmp_path / "bar.html").read_text("utf-8")
    assert "<h1>Bar</h1>" in text
    assert f"{date.today():%B %Y}, keeping rules right at least 50%" in text
