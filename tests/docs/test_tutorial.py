import re

import pytest

from doc_examples import DOCS, run_examples
from pg_assoc.cli import shop


@pytest.fixture(autouse=True)
def _shop(db, tmp_path, monkeypatch):
    shop.load(db)
    monkeypatch.chdir(tmp_path)


def as_psql_prints(value):
    if isinstance(value, list):
        return "{" + ",".join(f'"{item}"' if " " in item else item for item in value) + "}"
    return str(value)


def test_the_tutorial_shows_what_its_sql_returns(db):
    page = DOCS / "tutorial.md"
    returned = [
        [list(map(as_psql_prints, row)) for row in rows] for rows in run_examples(db, page) if rows
    ]
    tables = re.findall(r"^\|[-|]+\|\n((?:\|.*\n)+)", page.read_text("utf-8"), re.MULTILINE)
    assert returned == [[line[2:-2].split(" | ") for line in t.splitlines()] for t in tables]
