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
def tab():
    """Tests share it, because its first page takes five times as long to load as the next."""
    chromium = need(shutil.which("chromium"), "chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags).new_page(
            offline=True
        )


@pytest.fixture
def open_report(tab, write_report, tmp_path, tmp_path_factory):
    """Writes and opens a report. Any request, dialog or console error fails the test."""
    # Chromium keeps compiled scripts only for the same address.
    shown = tmp_path_factory.getbasetemp() / "shown.html"
    address = shown.as_uri()
    faults = []
    listeners = {
        "request": lambda request: request.url == address or faults.append(request.url),
        "console": lambda line: line.type != "error" or faults.append(line.text),
        "pageerror": lambda error: faults.append(error.stack),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
    }
    tab.set_viewport_size({"width": 1400, "height": 900})
    tab.mouse.move(0, 0)
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(*arguments, **options):
        assert write_report(*arguments, **options) == 0
        shutil.copy(tmp_path / "rules.html", shown)
        tab.goto(address)
        return tab

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def shop(plain_db, open_report):
    create_rules(plain_db, SHOP)
    return open_report()
