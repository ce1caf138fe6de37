"""Times writing and opening the report of a million rules."""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psycopg
from playwright.sync_api import sync_playwright

from pg_assoc.cli.private_server import PrivateServer

TABLE = "pg_assoc_report_benchmark"
GOAL_SECONDS = 3

# Made-up rules over 100,000 baskets, with names as long as a real catalogue's.
_RULES = """
CREATE UNLOGGED TABLE {table} AS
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


def seconds_to_write(dsn: str, output: Path) -> float:
    command = [sys.executable, "-m", "pg_assoc.cli", "report", f"--dsn={dsn}", f"--table={TABLE}"]
    start = time.perf_counter()
    subprocess.run([*command, f"--output={output}"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def seconds_to_open(chromium: str, report: Path) -> float:
    """From asking for the file until every view is painted, in a browser with nothing cached."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate(_PAINTED)
        seconds = time.perf_counter() - start
        for drawn in ("#table td", "#graph .rule", "#plane .point", "#scatter .point"):
            if not page.locator(drawn).count():
                sys.exit(f"expected {drawn} on the page, got none")
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dsn", help="a database to work in (default: a private server)")
    parser.add_argument("--rules", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")

    with ExitStack() as stack:
        dsn = args.dsn or stack.enter_context(PrivateServer(install=False)).dsn
        connection = stack.enter_context(psycopg.connect(dsn, autocommit=True))
        report = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "rules.html"
        print(
            f"{args.rules:,} rules, median of {args.runs}; the goal to open is {GOAL_SECONDS} s\n"
        )
        print("| table | write, s | open, s | file, MB |\n|---|---|---|---|")
        for shape, group in _SHAPES.items():
            connection.execute("SELECT setseed(0)")
            connection.execute(_RULES.format(table=TABLE, rules=args.rules, group=group))
            try:
                connection.execute(f"VACUUM ANALYZE {TABLE}")
                write = statistics.median(seconds_to_write(dsn, report) for _ in range(args.runs))
            finally:
                connection.execute(f"DROP TABLE {TABLE}")
            opened = statistics.median(seconds_to_open(chromium, report) for _ in range(args.runs))
            print(f"| {shape} | {write:.1f} | {opened:.1f} | {report.stat().st_size / 1e6:.1f} |")


if __name__ == "__main__":
    main()
