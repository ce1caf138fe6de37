"""The page of answers: that each part finds what was planted, and equals its function."""

import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from report.planted_shop import CATEGORIES, HABIT, RETURNS, write_export
from report.reading import DESKTOP, PHONE, marked, serious_faults, sticking_out, texts

import pg_assoc

PARTS = ("families", "product", "bundles", "rules", "read")
pytestmark = pytest.mark.filterwarnings("ignore:left out")


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "orders.csv"
    write_export(path)
    return path


@pytest.fixture(scope="module")
def baskets(export):
    roles = {"customer_col": "customer", "time_col": "day", "quantity": "quantity"}
    return pg_assoc.read(export, "order", "product", price="price", taxonomy=CATEGORIES, **roles)


@pytest.fixture(scope="module")
def written(baskets, export):
    baskets.analyze(export.with_suffix(".html"))
    return export.with_suffix(".html")


def numbers(text):
    return [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def rows(page, selector, figures=".evidence"):
    """Each row's products, and the numbers that are said of them."""
    return [
        (texts(row, ".name"), numbers(" ".join(texts(row, figures))))
        for row in page.locator(selector).all()
    ]


def rounded(number):
    return round(number, 1 if number < 10 else 0)


def percent(share):
    return pytest.approx(100 * share, rel=0.05)  # The page shows two digits.


def test_it_opens_on_the_families(baskets, written, open_page):
    page = open_page(written)
    assert texts(page, "h1, [aria-current]") == [
        "What sells together: orders",
        "What sells together",
    ]
    found = rows(page, ".family:visible", ".verdict, .evidence")
    assert found == [
        (row.items, [rounded(row.lift), row.count, row.customers, rounded(row.expected)])
        for row in baskets.families()
    ]
    assert [set(items) for items, _ in found] == [
        {"shampoo", "conditioner"},
        {"tortillas", "salsa", "beans"},
    ]


def test_what_goes_with_a_product(baskets, written, open_page):
    page = open_page(written)
    page.get_by_role("link", name="salsa").click()
    expect(page.locator("#product-name")).to_be_focused()
    related = baskets.related(8, min_count=2, order_by="surprise", lhs_items=["salsa"])
    assert rows(page, "#partners li") == [
        ([row.related], [percent(row.confidence), row.count, percent(row.confidence / row.lift)])
        for row in related
        if row.lift > 1
    ]
    assert texts(page, "#linked .name") == texts(page, "#product-facts .name")
    assert texts(page, "#linked .name") == ["tortillas", "beans"]
    [salsa] = baskets.itemsets(min_count=1, max_itemset_size=1, include_items=["salsa"])
    assert numbers(page.inner_text("#product-facts")) == [salsa.count, percent(salsa.support)]


def test_one_customers_habit_is_not_beyond_chance(written, open_page):
    page = open_page(written, f"#part=product&product={HABIT[0]}")
    assert (texts(page, "#linked li"), HABIT[1] in texts(page, "#unlinked .name")) == ([], True)
    expect(page.locator("#partners .empty")).to_be_visible()


def test_what_is_bought_instead(baskets, written, open_page):
    page = open_page(written, "#part=product&product=own+cola")
    [pair] = baskets.substitutes()
    assert rows(page, "#substitutes li") == [(["cola"], [pair.count, round(pair.expected)])]
    expect(page.locator("#product")).to_contain_text("What is bought instead")
    assert texts(page, "#compared-with") == ["It is compared with the products in “drinks”."]
    page.fill("#find", "salsa")
    expect(page.locator("#no-substitute")).to_be_visible()
    page.fill("#find", "printer")
    expect(page.locator("#compared-with")).to_contain_text("gives it no category")
    expect(page.locator("#no-substitute")).to_be_hidden()


def test_what_follows_a_product(baskets, written, open_page):
    page = open_page(written, "#part=product&product=printer")
    pairs = baskets.next(None, 0, min_count=1, within="30 days", max_lhs_size=1, max_rhs_size=1)
    [ink] = [row for row in pairs if (row.earlier, row.later) == (["printer"], ["ink"])]
    assert ink.lift == 2
    assert rows(page, "#followers li") == [(["ink"], [ink.count, percent(ink.confidence), 0])]
    page.click("#followers a")
    assert texts(page, "#followers li") == []
    expect(page.locator("#followers + .empty")).to_be_visible()


def test_what_merely_sells_later_is_listed_apart(written, open_page):
    page = open_page(written, "#part=product&product=advent+calendar")
    assert (rows(page, "#followers li"), rows(page, "#seasonal li")) == (
        [],
        [(["tree"], [80, 100, 0])],
    )
    assert serious_faults(page) == []
    expect(page.get_by_text("these sell later anyway")).to_be_visible()
    page.fill("#find", "printer")
    expect(page.get_by_text("these sell later anyway")).to_be_hidden()


def test_each_bundle_is_the_best_of_the_products_that_are_left(baskets, written, open_page):
    page = open_page(written, "#part=bundles")
    taken, shown = [], rows(page, "#bundles li")
    assert (len(shown), "postage" in shown[0][0]) == (15, True)
    for items, (value, count) in shown:
        [best] = baskets.bundles(1, min_count=2, max_itemset_size=3, exclude_items=taken or None)
        assert (items, count) == (best.items, best.count)
        assert value == round(best.value, 2 if best.value < 1000 else 0)
        taken += items


def test_the_explorer_has_the_significant_rules(export, written, open_page):
    page = open_page(written)
    page.click("text=Explore the rules")
    plain = pg_assoc.read(export, "order", "product", quantity="quantity")
    options = {"max_itemset_size": 3, "max_rhs_size": 1, "significance": 0.05}
    rules = plain.rules(None, 0.1, min_count=2, **options)
    assert 0 < len(rules) <= 20
    assert [
        (texts(row, ".item"), numbers(" ".join(texts(row, ".confidence, .lift, .count"))))
        for row in page.locator("#rows .rule").all()
    ] == [
        (r.pre + r.post, [percent(r.confidence), pytest.approx(r.lift, rel=0.006), r.count])
        for r in rules.best(20)
    ]
    page.locator("#best .place").first.click()
    page.reload()
    assert marked(page)[1] == 1
    page.fill("#search", "petrol")
    expect(page.locator("#nothing")).to_contain_text("No rule on this page has")
    expect(page.locator("#nothing")).to_contain_text("Look up a product")


def test_what_was_read(export, written, open_page):
    page = open_page(written, "#part=read")
    lines = len(export.read_text().splitlines()) - 1
    dates = "1 January 2025 to 19 July 2025"
    assert texts(page, "#figures dd") == [
        f"{lines:,}",
        "2,751",
        "45",
        "401",
        dates,
    ]
    assert texts(page, "#left-out li") == [
        f"Rows with a quantity of 0 or less: {RETURNS}",
        "Baskets with no customer, from the sequences only: 1",
    ]
    expect(page.locator("#chosen")).to_contain_text("within 30 days")
    assert texts(page, "#read-part code") == []
    assert "secret" not in written.read_text("utf-8")


def test_a_product_is_found_by_keyboard_and_the_address_holds_it(written, open_page):
    page = open_page(written)
    page.focus("#print")
    for key in ("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("COLA")
    assert texts(page, "#matches .name, #product-name") == ["cola", "own cola", "cola"]
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#product-name")).to_have_text("own cola")
    page.reload()
    expect(page.locator("#product-name")).to_have_text("own cola")
    for _ in range(3):
        page.go_back()
    expect(page.locator("#families-part")).to_be_visible()


def test_a_product_that_is_not_there(written, open_page):
    page = open_page(written, "#part=product&product=caviar")
    expect(page.locator("#lost")).to_contain_text("not on this page, “caviar”")
    page.fill("#find", "caviar")
    assert texts(page, "#find-tally") == ["No product on this page has a name like “caviar”."]
    expect(page.locator("#product")).to_be_hidden()


def test_a_saved_copy_opens_on_its_product(written, open_page, tmp_path):
    page = open_page(written, "#part=product&find=sal", PHONE)
    page.tap("#matches button")
    expect(page.locator("#product-name")).to_be_in_viewport()
    with page.expect_download() as download:
        page.tap("#save")
    download.value.save_as(tmp_path / "mailed.html")
    assert open_page(tmp_path / "mailed.html").inner_text("h2:visible") == "salsa"


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_every_part_fits_and_axe_finds_nothing_serious(written, open_page, device):
    page = open_page(written, "#product=salsa", device)
    for part in PARTS:
        page.click(f"#parts [href$={part}]")
        assert page.locator(".part:visible").get_attribute("id") == f"{part}-part"
        assert (sticking_out(page), serious_faults(page)) == ([], [])


def test_a_print_has_the_part_in_view(written, open_page, tmp_path):
    page = open_page(written, "#product=printer")
    words = ["tortillas", "Whatfollowsit", "postage", "Fewermisses", "Whatwasleftout"]
    for part, own in zip(PARTS, words, strict=True):
        page.click(f"#parts [href$={part}]")
        page.pdf(path=tmp_path / "print.pdf", format="A4")
        text = "".join(sheet.extract_text() for sheet in PdfReader(tmp_path / "print.pdf").pages)
        text = "".join(text.split())
        assert (own in text, "Lookupaproduct" in text) == (True, False)
        assert ("Familiesof" in text) == (part == "families")


def test_a_preview_with_no_script_shows_the_parts_that_need_none(written, open_page):
    page = open_page(written, device={**DESKTOP, "java_script_enabled": False})
    shown = [each.get_attribute("id") for each in page.locator(".part:visible").all()]
    assert shown == ["families-part", "bundles-part", "read-part"]


def test_in_a_notebook_the_links_stay_within_the_page(baskets, open_page, tmp_path):
    (tmp_path / "notebook.html").write_text(baskets.analyze()._repr_html_(), "utf-8-sig")
    frame = open_page(tmp_path / "notebook.html").frame_locator("iframe")
    frame.get_by_role("link", name="shampoo").click()
    expect(frame.locator("#linked .name")).to_have_text(["conditioner"])
