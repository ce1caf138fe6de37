"""The ways that a view leaves the page: a link, a file, the clipboard and paper."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from report.reading import (
    DESKTOP,
    PHONE,
    expect_ruleids,
    marked,
    ruleids,
    shape_of,
    sticking_out,
    texts,
)
from report.rule_tables import Rule, create_rules


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return Path(download.value.path()).read_text("utf-8-sig")


def test_a_link_a_reload_and_back_keep_the_view(shop, browser):
    shop.locator("#search").press_sequentially("bre", delay=200)
    expect_ruleids(shop, [1, 3, 6])
    shop.select_option("#order", "count")
    shape_of(shop, "graph", 3).click()
    colleague = browser.new_page(offline=True)
    colleague.goto(shop.url)
    shop.reload()
    for page in (shop, colleague):
        assert (ruleids(page), marked(page)) == ([1, 6, 3], ([3] * 4, 1))
        expect(page.locator("#search")).to_have_value("bre")
        expect(page.locator("#graph-detail #detail")).to_be_visible()
    colleague.close()
    for expected in ([1, 6, 3], [1, 3, 6], [1, 2, 3, 4, 5, 6]):
        shop.go_back()
        expect_ruleids(shop, expected)
        assert marked(shop) == ([], 0)


def test_a_saved_page_opens_on_its_view(shop, tmp_path):
    expect(shop.locator("header")).to_contain_text("The address holds your view")
    shop.select_option("#pre", label="bread")
    shape_of(shop, "graph", 3).click()
    with shop.expect_download() as download:
        shop.click("#save")
    assert download.value.suggested_filename.endswith("bread-under-if.html")
    download.value.save_as(tmp_path / "mailed.html")
    shop.goto((tmp_path / "mailed.html").as_uri())
    assert (ruleids(shop), marked(shop)) == ([1, 3, 6], ([3] * 4, 1))
    shop.click("#clear")
    shop.reload()
    assert (ruleids(shop), texts(shop, "#pre option").count("bread")) == ([1, 2, 3, 4, 5, 6], 1)


def test_the_name_of_a_download_tells_its_filters(plain_db, open_report):
    create_rules(plain_db, [Rule(["tea/chai"], ["milk"], group=("Köln",))], leading="city text,")
    page = open_report()
    page.goto(f"{page.url}#pre=tea/chai&minLift=1.5")
    with page.expect_download() as download:
        page.click("#download")
    name = "rules-Köln-tea-chai-under-if-at-least-1.5-times-usual.csv"
    assert download.value.suggested_filename == name


def test_a_phone_can_print(many, open_report):
    page = open_report(device=PHONE)
    page.evaluate("() => { window.print = () => { window.isPrinted = true } }")
    page.tap("#print")
    assert page.evaluate("window.isPrinted")


def test_the_download_has_every_matching_rule(many, open_report):
    page = open_report()
    page.fill("#min-count", "122")
    expect(page.locator("#tally")).to_contain_text("78 of 100")
    header, *rows = csv.reader(downloaded(page).splitlines())
    assert header[:3] == ["If a basket has", "then it also has", "How often"]
    assert [int(row[-1]) for row in rows] == list(range(1, 79))
    assert rows[0][0] == "SET OF 1 REGENCY TEACUPS AND SAUCERS + department: fruit and vegetables"
    assert float(rows[0][2]) == 199 / 203


def test_no_downloaded_cell_is_a_formula(plain_db, open_report):
    names = ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "a;=b", "a\n=b", 'a";=b', "a;"]
    rules = [Rule([name, "é"], [name], group=("=g",)) for name in names]
    create_rules(plain_db, rules, leading='"=column" text,')
    text = downloaded(open_report())
    assert "é" in text
    for separator in ",;\t":
        cells = [c for row in csv.reader(text.splitlines(), delimiter=separator) for c in row]
        assert [cell for cell in cells if cell.lstrip(' \t"').startswith(tuple("=+-@"))] == []


def test_copied_rows_keep_their_names_apart(shop):
    shop.evaluate("getSelection().selectAllChildren(document.querySelector('#rows'))")
    shop.context.grant_permissions(["clipboard-read"])
    shop.keyboard.press("Control+C")
    lines = shop.evaluate("navigator.clipboard.readText()").splitlines()
    assert lines[2].split("\t")[:5] == ["3", "bread + jam", "butter", "70%", "2.80"]


@pytest.mark.parametrize(("paper", "width"), [("A4", 703), ("Letter", 725)])
def test_a_print_has_every_matching_rule_and_fits(many, open_report, tmp_path, paper, width):
    page = open_report()
    page.fill("#min-count", "122")
    expect(page.locator("#tally")).to_contain_text("78 of 100")
    page.pdf(path=tmp_path / "print.pdf", format=paper)
    sheets = [
        "".join(each.extract_text().split()) for each in PdfReader(tmp_path / "print.pdf").pages
    ]
    assert [n for n in range(1, 101) if f"SETOF{n}REGENCY" in "".join(sheets)] == [*range(1, 79)]
    assert "Onlyruleswithatleast122baskets" in sheets[0]
    assert all("Fewermisses" in sheet for sheet in sheets[-2:])
    assert len(ruleids(page)) == 20
    page.set_viewport_size({"width": width, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert (len(ruleids(page)), sticking_out(page)) == (78, [])


def test_a_very_long_print_says_what_it_leaves_out(plain_db, open_report):
    create_rules(plain_db, [Rule([str(n)], ["tea"]) for n in range(501)])
    page = open_report()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert texts(page, "#pager-above .position") == ["1 to 500 of 501. Download CSV has them all."]


def test_a_preview_with_no_script_shows_the_best_rules(many, open_report):
    page = open_report(device={**DESKTOP, "java_script_enabled": False})
    assert page.locator("li:visible").count() == 20
    assert "in 199 of 203 baskets" in page.locator("li").first.inner_text()
