"""The page of answers on inputs of every kind, from Python and from the command."""

import random

import pytest
from playwright.sync_api import expect
from report.planted_shop import write_export
from report.reading import texts
from report.rule_tables import NAMES

import pg_assoc
from fixtures.databases import dsn_of
from pg_assoc.cli.main import main
from pg_assoc.python.analysis import thresholds
from testbed.sql_calls import create

PAIRS = [[0, 1]] * 30 + [[2, 3]] * 30 + [[4, 5]] * 30


@pytest.fixture
def analyze(open_page, tmp_path):
    def analyze(baskets, address="", **options):
        baskets.analyze(tmp_path / "page.html", **options)
        return open_page(tmp_path / "page.html", address)

    return analyze


@pytest.fixture
def command(tmp_path):
    """Runs the command on the planted shop, and returns its exit status."""
    write_export(tmp_path / "orders.csv")
    given = ["analyze", str(tmp_path / "orders.csv"), "--tid=order", "--item=product"]
    return lambda *flags: main([*given, "-o", str(tmp_path / "page.html"), *flags])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lists", [[["tea"]], [["tea", "jam"], ["tea"]], [list("abcdefgh")] * 50])
def test_each_part_says_that_it_found_nothing(analyze, lists):
    page = analyze(pg_assoc.baskets(lists))
    for part, words in [
        ("families", "No two products sell together"),
        ("product", "No product is proven"),
        ("rules", "No rule is more than chance"),
    ]:
        page.click(f"#parts [href$={part}]")
        expect(page.locator(".empty:visible").first).to_contain_text(words)


def test_noise_has_no_family_no_link_and_no_rule(analyze):
    chance = random.Random(1)
    page = analyze(pg_assoc.baskets([chance.sample(range(60), 6) for _ in range(2000)]))
    page.click("text=Look up a product")
    assert page.locator(".family, #linked li, #filters").count() == 0
    assert page.locator("#unlinked li").count() > 0


def test_a_missing_column_is_named_as_the_caller_would_type_it(
    analyze, command, open_page, tmp_path
):
    page = analyze(pg_assoc.baskets(PAIRS))
    assert texts(page, "#product code") == ["taxonomy", "customer_col", "time_col"]
    assert texts(page, "#bundles-part code") == ["value_col"]
    assert command("--customer=customer") == 0
    page = open_page(tmp_path / "page.html")
    assert texts(page, "#product code") == ["--taxonomy", "--time"]
    assert texts(page, "#bundles-part code") == ["--value"]
    assert texts(page, "#read-part code") == ["--time", "--quantity"]
    assert "bought instead</h3>" not in page.content()


@pytest.mark.parametrize(("known", "words"), [(90, "from 30"), (45, "up to 30")])
def test_baskets_with_no_customer_do_not_pass_for_people(analyze, known, words):
    who = [n if n < known else None for n in range(len(PAIRS))]
    rows = {"items": PAIRS, "who": who}
    page = analyze(pg_assoc.baskets(rows, item="items", customer_col="who"))
    assert (
        texts(page, ".family .evidence > :nth-child(2)") == [f"30 baskets, {words} customers"] * 3
    )
    assert ("not known for 45 baskets" in page.inner_text("#families-part")) == (known == 45)


def test_a_slight_link_does_not_read_as_none(analyze):
    lists = [["a", "b"]] * 24_000 + [["c", "d"]] * 1000
    assert texts(analyze(pg_assoc.baskets(lists)), ".verdict strong") == ["25 times", "1.04 times"]


def test_rare_products_are_left_out_and_counted(analyze, monkeypatch):
    monkeypatch.setattr(thresholds, "MOST_PRODUCTS", 3)
    page = analyze(pg_assoc.baskets([*PAIRS, [0], [2]]), "#part=product")
    assert texts(page, "#matches .name") == ["0", "2"]
    expect(page.locator("#rare")).to_contain_text("4 rare products, each in fewer than 31 baskets")
    assert (texts(page, "#linked .name"), texts(page, "#linked a")) == (["1"], [])


def test_names_are_text_in_every_part(analyze):
    lists = [[n, n + 1] for n in range(0, 10, 2)] * 30
    rows = {"order": [n for n in range(150) for _ in "ab"], "item": [i for b in lists for i in b]}
    baskets = pg_assoc.baskets(rows | {"paid": [1] * 300}, "order", "item", value_col="paid")
    page = analyze(baskets, names=dict(enumerate(NAMES)), title=NAMES[0], taxonomy={6: NAMES[0]})
    shown = sorted([*NAMES, "9"])
    assert sorted(texts(page, ".family .name")) == sorted(texts(page, "#bundles .name")) == shown
    for name in NAMES[:3]:
        page.get_by_role("link", name=name).click()
        page.reload()
        assert texts(page, "#product-name") == [name]
        page.go_back()
    page.click("text=Look up a product")
    assert sorted(texts(page, "#matches .name")) == shown
    page.fill("#find", "6")
    assert texts(page, "#product-name") == [NAMES[6]]
    assert NAMES[0] in page.inner_text("#compared-with")
    page.click("text=Explore the rules")
    assert sorted(set(texts(page, "#rows .item"))) == shown
    assert (page.title(), page.locator("img, b").count()) == (NAMES[0], 0)


def test_an_excluded_product_is_in_no_answer(command, open_page, tmp_path, capsys):
    flags = ["--quantity=quantity", "--price=price", "--customer=customer", "--time=day"]
    assert command(*flags, "--exclude-items=postage,salsa,petrol,caviar", "--title=Spring") == 0
    said = capsys.readouterr()
    assert "2,751 baskets of 45 products, with 401 known customers" in said.out
    assert '"caviar"' in said.err
    page = open_page(tmp_path / "page.html")
    assert texts(page, "h1, #left-out .name") == ["Spring", "petrol", "postage", "salsa"]
    assert [page.content().count(name) for name in ("petrol", "postage", "salsa")] == [1, 1, 1]


def test_a_table_and_a_query(plain_db, open_page, tmp_path):
    create(plain_db, "sales", "tid int, item int", [(n, i) for n, b in enumerate(PAIRS) for i in b])
    given = ["analyze", "--dsn", dsn_of(plain_db), "--tid=tid", "--item=item"]
    for source, title in [
        ("--table=sales", "What sells together: sales"),
        ("--query=SELECT *, 'secret' AS note FROM sales", "What sells together"),
    ]:
        assert main([*given, source, "-o", str(tmp_path / "page.html")]) == 0
        page = open_page(tmp_path / "page.html")
        assert (page.title(), page.locator(".family").count()) == (title, 3)
        assert "secret" not in page.content()


def test_what_is_refused(command, tmp_path, capsys):
    assert (command("--group-cols=day"), command("-o", str(tmp_path / "page.csv"))) == (1, 1)
    said = capsys.readouterr().err
    assert "takes no --group-cols" in said
    assert "End it in .html" in said
    grouped = pg_assoc.baskets({"items": [["a"]], "shop": [1]}, item="items", group_cols="shop")
    with pytest.raises(pg_assoc.BadArgument, match="analyze takes no groups"):
        grouped.analyze()
    with pytest.raises(pg_assoc.LimitExceeded, match="Raise memory_limit or max_rules"):
        pg_assoc.baskets(PAIRS, max_rules=1).analyze()


def test_many_families_and_large_ones_fold_away_and_are_counted(analyze):
    pairs = [[f"a{n}", f"b{n}"] for n in range(104)] * 10
    page = analyze(pg_assoc.baskets([*pairs, *[list("cdefghijklmn"), list("opqrstuvwxyz")] * 200]))
    assert texts(page, "#family-total") == [
        "Of 106 families, these 20 have the strongest evidence."
    ]
    assert page.locator(".family:visible").count() == 20
    page.click("text=The next 80")
    assert page.locator(".family:visible").count() == 100
    expect(page.locator("#more-families")).to_contain_text("one of the other 6")
    large = page.locator(".family", has_text="and 4 more").first
    assert (large.locator(".name:visible").count(), large.locator(".name").count()) == (8, 12)
