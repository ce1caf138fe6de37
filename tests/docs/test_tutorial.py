"""The README and the tutorial show what their examples give on the sample shop."""

import re
import shlex

import pytest

from doc_examples import DOCS, blocks, returned_tables, run_examples, shown_tables
from pg_assoc.cli import shop
from pg_assoc.cli.main import main

TUTORIAL = DOCS / "tutorial.md"
each_page = pytest.mark.parametrize(
    "page", [DOCS.parent / "README.md", TUTORIAL], ids=lambda page: page.stem
)


@pytest.fixture(autouse=True)
def _shop(db, tmp_path, monkeypatch):
    shop.load(db)
    monkeypatch.chdir(tmp_path)


@each_page
def test_a_page_shows_what_its_sql_returns(db, page):
    assert returned_tables(db, page) == shown_tables(page) != []


@each_page
def test_a_page_shows_what_analyze_prints_for_the_tutorials_export(db, page, capsys):
    run_examples(db, TUTORIAL)
    commands = "".join(blocks("sh", page)).replace("\\\n", "")
    [command] = re.findall(r"(?m)^pg-assoc (analyze .*)", commands)
    assert main(shlex.split(command)) == 0
    assert [capsys.readouterr().out] == blocks("text", page)
