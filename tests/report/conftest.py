"""A database with a small shop's rules, the command, and a page in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from report.reading import DESKTOP
from report.rule_tables import MANY, SHOP, create_rules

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


# Playwright runs an event loop in this thread for as long as it is open, and starting the server
# needs one of its own.
@pytest.fixture(scope="module")
def browser(server):
    chromium = need(shutil.which("chromium"), "chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_page(browser, tmp_path_factory):
    """Opens a file. Any request, dialog or console error fails the test."""
    folder, faults, pages = tmp_path_factory.getbasetemp().as_uri(), [], []

    def open_page(path, address="", device=DESKTOP):
        pages.append(page := browser.new_page(offline=True, **device))
        page.set_default_timeout(10_000)
        page.on("request", lambda asked: asked.url.startswith(folder) or faults.append(asked.url))
        page.on("console", lambda line: line.type != "error" or faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def open_report(open_page, write_report, tmp_path):
    """Writes and opens a report."""

    def open_report(*arguments, device=DESKTOP, **options):
        assert write_report(*arguments, **options) == 0
        return open_page(tmp_path / "rules.html", device=device)

    return open_report


@pytest.fixture
def shop(plain_db, open_report):
    create_rules(plain_db, SHOP)
    return open_report()


@pytest.fixture
def many(plain_db):
    create_rules(plain_db, MANY)
