"""A database with a small shop's rules, the command, and a page in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from report.rule_tables import SHOP, create_rules

from fixtures.databases import dsn_of
from fixtures.needs import need
from pg_assoc.cli.main import main


@pytest.fixture
def plain_db(new_database):
    """Without the extension, which the report does not need."""
    return new_database(schema=None)


@pytest.fixture
def write_report(plain_db, tmp_path):
    """Runs the command and returns its exit status."""

    def write_report(*arguments, db=plain_db):
        return main(["report", "--dsn", dsn_of(db), "-o", str(tmp_path / "rules.html"), *arguments])

    return write_report


# Playwright runs an event loop in this thread for as long as it is open.
@pytest.fixture(scope="module")
def browser():
    chromium = need(shutil.which("chromium"), "chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def open_report(browser, write_report, tmp_path):
    """Writes and opens a report. Any request, dialog or console error fails the test."""
    page = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
    address = (tmp_path / "rules.html").as_uri()
    faults = []
    page.on("request", lambda request: request.url == address or faults.append(request.url))
    page.on("console", lambda line: line.type != "error" or faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))

    def open_report(*arguments, **options):
        assert write_report(*arguments, **options) == 0
        page.goto(address)
        return page

    yield open_report
    page.close()
    assert faults == []


@pytest.fixture
def shop(plain_db, open_report):
    create_rules(plain_db, SHOP)
    return open_report()
