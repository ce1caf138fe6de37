"""Times `pg-assoc analyze` on two shops' raw exports, and the opening of its page.

The targets are 15 s to write a page of at most 10 MB, and 2 s to open it on any part.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import ms, print_table, side_by_side
from benchmarks.report import VIEWS, open_in_browser
from testbed.workloads import SHARED

_PRODUCTS = SHARED / "data/completejourney.products.csv.gz"
EXPORTS = {
    "onlineretail": (
        *("--tid=InvoiceNo", "--item=StockCode", "--name-column=Description"),
        *("--customer=CustomerID", "--time=InvoiceDate"),
        *("--quantity=Quantity", "--price=UnitPrice"),
    ),
    "completejourney": (
        *("--tid=basket_id", "--item=product_id"),
        *("--customer=household_id", "--time=transaction_timestamp"),
        *("--quantity=quantity", "--value=sales_value"),
        *(f"--names={_PRODUCTS}", "--name-column=product_type"),
        *(f"--taxonomy={_PRODUCTS}", "--taxonomy-columns=product_category,department"),
    ),
}


def write(export: str, page: Path) -> None:
    command = [sys.executable, "-m", "pg_assoc.cli", "analyze", f"--output={page}"]
    file = SHARED / f"data/{export}.raw.csv.gz"
    subprocess.run([*command, file, *EXPORTS[export]], check=True, capture_output=True)


def exports(page: Path) -> Iterator[tuple[str, ...]]:
    for export in EXPORTS:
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
