"""Times `pg-assoc analyze` on two shops' raw exports, and the opening of its page.

The targets are 15 s to write a page of at most 10 MB, and 2 s to open it on any part. First, each
page is read back in Chromium, and every row must equal that of the function behind it.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

import pg_assoc
from benchmarks.harness import ms, print_table, require, side_by_side
from benchmarks.report import VIEWS, open_in_browser
from testbed.workloads import SHARED

_PRODUCTS = SHARED / "data/completejourney.products.csv.gz"
# These are keywords of `pg_assoc.read`. Each flag has the same name, less any "_col".
EXPORTS: dict[str, dict[str, Any]] = {
    "onlineretail": {
        "tid": "InvoiceNo",
        "item": "StockCode",
        "name_column": "Description",
        "customer_col": "CustomerID",
        "time_col": "InvoiceDate",
        "quantity": "Quantity",
        "price": "UnitPrice",
    },
    "completejourney": {
        "tid": "basket_id",
        "item": "product_id",
        "customer_col": "household_id",
        "time_col": "transaction_timestamp",
        "quantity": "quantity",
        "value_col": "sales_value",
        "names": _PRODUCTS,
        "name_column": "product_type",
        "taxonomy": _PRODUCTS,
        "taxonomy_columns": ["product_category", "department"],
    },
}
_SIGNIFICANCE = 0.05

# A row is some products' names, and then the figures that are given for them.
Row = tuple[Sequence[str], Sequence[Any]]

# This script draws each product in turn, and returns the text of every row of the page.
_READ_PAGE = """async () => {
    const { unpackedCatalog } = await import("report/catalog.js");
    const { drawProduct } = await import("report/product.js");
    const { unpacked } = await import("report/rules.js");
    const texts = (within, selector) =>
        [...within.querySelectorAll(selector)].map((each) => each.textContent);
    const rows = (selector) => [...document.querySelectorAll(selector)].map((row) =>
        [texts(row, ".name"), texts(row, ".verdict, .evidence").join(" ")]);
    const data = JSON.parse(document.getElementById("data").textContent);
    const report = { catalog: { ...unpackedCatalog(data.catalog), find: () => [] } };
    const products = data.catalog.products.map((_, code) => {
        const product = data.catalog.names[code];
        drawProduct({ state: { find: "", product }, report });
        return [product, {
            facts: texts(document, "#product-facts")[0].match(/It is in .*? of all/)[0],
            family: report.catalog.product(product).relatives,
            partners: rows("#partners li"),
            substitutes: rows("#substitutes li"),
            followers: rows("#followers li, #seasonal li"),
        }];
    });
    return JSON.stringify({
        products,
        families: rows(".family"),
        bundles: rows("#bundles li"),
        rules: unpacked(data).groups[0].rules.map((rule) =>
            [rule.pre, rule.post, rule.count, rule.support, rule.confidence, rule.lift]),
        extent: texts(document, "#extent")[0],
        chosen: texts(document, "#chosen")[0],
    });
}"""


def file_of(export: str) -> Path:
    return SHARED / f"data/{export}.raw.csv.gz"


def write(export: str, page: Path) -> None:
    command = [sys.executable, "-m", "pg_assoc.cli", "analyze", f"--output={page}"]
    for keyword, value in EXPORTS[export].items():
        flag = keyword.removesuffix("_col").replace("_", "-")
        command.append(f"--{flag}={','.join(value) if isinstance(value, list) else value}")
    subprocess.run([*command, file_of(export)], check=True, capture_output=True)


def read_back(page: Path) -> Any:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        tab = browser.new_page(offline=True)
        tab.goto(page.as_uri())
        return json.loads(tab.evaluate(_READ_PAGE))


def agrees(text: str, figures: Sequence[Any]) -> bool:
    """Return whether a text gives just these figures, each right to its last digit."""
    shown = re.findall(r"(under |>)?(\d[\d,]*)(?:\.(\d+))?", text)

    def is_right(figure: float, bound: str, whole: str, decimals: str) -> bool:
        number = float(f"{whole.replace(',', '')}.{decimals}")
        if bound:
            return figure > number if bound == ">" else figure < number
        return abs(figure - number) <= 0.5 * 10.0 ** -len(decimals) + 1e-9

    return len(shown) == len(figures) and all(
        is_right(float(figure), *parts) for figure, parts in zip(figures, shown, strict=True)
    )


def require_rows(shown: Sequence[Any], expected: Sequence[Row], what: str) -> int:
    """Check that the page has just these rows, in order, and return their number."""
    for (names, text), (items, figures) in zip_longest(shown, expected, fillvalue=([], "")):
        require(names, list(items), what)
        require(agrees(text, figures), True, f'"{text}" as {figures} for {names} in {what}')
    return len(shown)


class Check:
    """A check puts each of a page's questions to the public functions, and compares the rows.

    It takes the thresholds from the words of the page. Each method returns the rows it compared.
    """

    def __init__(self, export: str, page: Path) -> None:
        self._shown = read_back(page)
        self._products = dict(self._shown["products"])
        self._read = partial(pg_assoc.read, file_of(export))
        self._baskets = self._read(**EXPORTS[export])
        # Only the substitutes go by the taxonomy.
        keywords = {key: each for key, each in EXPORTS[export].items() if "taxonomy" not in key}
        self._plain = self._baskets if keywords == EXPORTS[export] else self._read(**keywords)
        self._length = self._chosen("lists shows at most")

    def _chosen(self, words: str) -> int:
        [number] = re.findall(rf"{words}\s+(\d[\d,]*)", self._shown["chosen"])
        return int(number.replace(",", ""))

    def _lists(self, name: str, expected: dict[str, list[Row]]) -> int:
        return sum(
            require_rows(lists[name], expected[product][: self._length], f"{name} of {product}")
            for product, lists in self._products.items()
        )

    def products(self) -> int:
        items = self._plain.itemsets(min_count=1, max_itemset_size=1)
        # A page that holds every product names no least count.
        words = "looked up, each in at least"
        least = self._chosen(words) if words in self._shown["chosen"] else 1
        kept = {row.items[0]: row for row in items if row.count >= least}
        require(self._products.keys() ^ kept.keys(), set(), "the products that differ")
        for name, row in kept.items():
            facts = [([name], self._products[name]["facts"])]
            require_rows(facts, [([name], [row.count, 100 * row.support])], "the products")
        totals = self._shown["extent"].partition(", with")[0]
        require(agrees(totals, [row.count / row.support, len(items)]), True, totals)
        return len(kept)

    def families(self) -> int:
        families = list(self._plain.families(1_000_000))
        family_of = {item: row.items for row in families for item in row.items}
        for name, lists in self._products.items():
            others = [item for item in family_of.get(name, ()) if item != name]
            require(lists["family"], others, f"the family of {name}")
        expected = [(r.items, [r.lift, r.count, r.customers, r.expected]) for r in families[:100]]
        return require_rows(self._shown["families"], expected, "the families")

    def partners(self) -> int:
        least, expected = self._chosen("shares at least"), defaultdict(list)
        for row in self._plain.related(self._length, min_count=least, order_by="surprise"):
            shown = self._products.get(row.item, {"partners": []})["partners"]
            # A partner that is no more common with the product is shown only if they are linked.
            if row.lift > 1 or any(names == [row.related] for names, _ in shown):
                figures = [100 * row.confidence, row.count, 100 * row.confidence / row.lift]
                expected[row.item].append(([row.related], figures))
        return self._lists("partners", expected)

    def substitutes(self) -> int:
        found = self._baskets.substitutes(min_expected=self._chosen("together in at least"))
        sure, expected = found[found.p_adjusted <= _SIGNIFICANCE], defaultdict(list)
        for row in sorted(sure, key=lambda row: (row.p_value, -row.expected)):
            for item, other in ((row.item, row.other), (row.other, row.item)):
                expected[item].append(([other], [row.count, row.expected]))
        return self._lists("substitutes", expected)

    def followers(self) -> int:
        within = f"{self._chosen('bought within')} days"
        ask = partial(self._plain.next, None, 0, within=within, max_lhs_size=1, max_rhs_size=1)
        expected = defaultdict(list)
        for row in ask(min_count=self._chosen("by at least"), significance=_SIGNIFICANCE):
            others = ask(min_count=1, include_items=row.earlier)
            reverse = sum(
                r.count for r in others if (r.later, r.earlier) == (row.earlier, row.later)
            )
            expected[row.earlier[0]].append((row.later, [row.count, 100 * row.confidence, reverse]))
        return self._lists("followers", expected)

    def bundles(self) -> int:
        least, expected = self._chosen("and is in at least"), list[Row]()
        for _ in range(15):
            taken = [item for items, _ in expected for item in items] or None
            [best] = self._plain.bundles(
                1, min_count=least, max_itemset_size=3, exclude_items=taken
            )
            expected.append((best.items, [best.value, best.count]))
        return require_rows(self._shown["bundles"], expected, "the bundles")

    def rules(self) -> int:
        rules = self._plain.rules(
            confidence=0.1,
            min_count=self._chosen("It is in at least"),
            max_itemset_size=3,
            max_rhs_size=1,
            significance=_SIGNIFICANCE,
            top_k=self._chosen("keeps at most"),
            order_by="leverage",
        )
        expected = {
            (frozenset(r.pre), *r.post, r.count, r.support, r.confidence, r.lift) for r in rules
        }
        shown = {(frozenset(pre), *post, *figures) for pre, post, *figures in self._shown["rules"]}
        require(shown ^ expected, set(), "the rules that differ")
        return len(shown)


def check(export: str, page: Path) -> None:
    write(export, page)
    # The functions' notices, such as of the rows that were left out, are of no use here.
    with warnings.catch_warnings(action="ignore"):
        of = Check(export, page)
        parts = (of.products, of.families, of.partners, of.substitutes, of.followers)
        counts = [f"{part():,} {part.__name__}" for part in (*parts, of.bundles, of.rules)]
    print(f"{export}: these equal their functions' rows: {', '.join(counts)}", file=sys.stderr)


def exports(page: Path) -> Iterator[tuple[str, ...]]:
    for export in EXPORTS:
        check(export, page)
        times = side_by_side(
            {
                "write": partial(write, export, page),
                "families": partial(open_in_browser, page, "", [".family"]),
                "product": partial(open_in_browser, page, "#part=product", ["#partners li"]),
                "rules": partial(open_in_browser, page, "#part=rules", VIEWS),
            }
        )
        yield export, *map(ms, times.values()), f"{page.stat().st_size / 1e6:.1f}"


def main() -> None:
    header = ("export", "write", "open", "open a product", "open the rules", "file, MB")
    with tempfile.TemporaryDirectory() as folder:
        print_table("One page from a raw export", header, exports(Path(folder, "shop.html")))
