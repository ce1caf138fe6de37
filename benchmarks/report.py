"""Times writing and opening the report of a million rules."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import (
    Connection,
    SelfTimed,
    database,
    ms,
    print_table,
    require,
    seconds,
    side_by_side,
)

RULES = 1_000_000
VIEWS = ("#table td", "#graph .pill", "#plane .dot", "#scatter .point")

# Made-up rules over 100,000 baskets, with names as long as a real catalogue's.
_RULES = """
CREATE UNLOGGED TABLE assoc_rules AS
WITH counts AS (
    SELECT ruleid, (50 + 2000 * random() ^ 8)::int AS count,
           0.3 + 0.7 * random() AS confidence, 0.02 + 0.2 * random() AS usual
    FROM generate_series(1, {rules}) AS ruleid)
SELECT {group} ruleid,
       ARRAY['VINTAGE STORAGE JAR NO. ' || ruleid % 997,
             'RETROSPOT LUNCH BAG NO. ' || ruleid % 991] AS pre,
       ARRAY['REGENCY TEACUP AND SAUCER NO. ' || ruleid % 983] AS post,
       count, count / 1e5::float8 AS support, confidence, confidence / usual AS lift,
       (1 - usual) / (1 - confidence) AS conviction
FROM counts
"""
_SHAPES = {"no groups": "", "20 groups": "ruleid % 20 AS store,"}
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def write(dsn: str, output: Path) -> None:
    command = [sys.executable, "-m", "pg_assoc.cli", "report", f"--dsn={dsn}", f"--output={output}"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def open_in_browser(report: Path, address: str = "", drawn: Sequence[str] = VIEWS) -> SelfTimed:
    """From asking for the file until all that is `drawn` is painted, with nothing cached."""
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
        took = seconds(lambda: (page.goto(report.as_uri() + address), page.evaluate(_PAINTED)))
        for selector in drawn:
            require(page.locator(selector).count() > 0, True, f"{selector} on the page")
        return SelfTimed(took)


def shapes(db: Connection, report: Path) -> Iterator[tuple[str, ...]]:
    for shape, group in _SHAPES.items():
        db.execute("DROP TABLE IF EXISTS assoc_rules; SELECT setseed(0)")
        db.execute(_RULES.format(rules=RULES, group=group))
        db.execute("VACUUM ANALYZE assoc_rules")
        times = side_by_side(
            {"write": partial(write, db.info.dsn, report), "open": partial(open_in_browser, report)}
        )
        yield shape, *map(ms, times.values()), f"{report.stat().st_size / 1e6:.1f}"


def main() -> None:
    with database() as db, tempfile.TemporaryDirectory() as folder:
        rows = shapes(db, Path(folder, "rules.html"))
        print_table(f"The report of {RULES:,} rules", ("table", "write", "open", "file, MB"), rows)
