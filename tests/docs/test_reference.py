"""The reference is whole, its examples run, and every link and command in the docs is sound."""

import re
import shlex

import psycopg
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import NullPool, create_engine

from doc_examples import DOCS, PAGES, blocks, run_examples
from fixtures.databases import dsn_of
from fixtures.installing import RULES, mine, pg_assoc
from pg_assoc.cli import shop
from pg_assoc.cli.main import _parser
from pg_assoc.workflows.functions import FUNCTIONS, declared
from testbed.sql_calls import call


def test_the_examples_of_the_sql_reference(db):
    shop.load(db)
    examples = dict(
        zip(blocks("sql", DOCS / "sql.md"), run_examples(db, DOCS / "sql.md"), strict=True)
    )
    assert [text[:15] for text, rows in examples.items() if not rows] == ["CREATE VIEW new"]
    *_, whole, _, window = examples.values()
    assert whole == call(db, "assoc_mine", 0.01, 0.5, "order_id", "product", "sales")
    rows = "SELECT * FROM sales WHERE sold_on BETWEEN '2025-06-08' AND '2025-06-21'"
    assert window == call(db, "assoc_mine", 0.02, 0.5, "order_id", "product", input_query=rows)
    assert run_examples(db, DOCS / "report.md") == [[]]
    assert len(run_examples(db, DOCS / "operations.md")) == 1


def test_it_names_every_function_argument_and_column():
    words = set(re.findall(r"\w+", (DOCS / "sql.md").read_text("utf-8")))
    for name in FUNCTIONS:
        assert {name, *declared(name).arguments, *declared(name).columns} - words == set()


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]

    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchors(target).count(anchor) == 1, (page.name, path, anchor)


def test_every_command_is_one_that_pg_assoc_takes():
    """Most need root or a host of their own, so tests/cli runs their like."""
    lines = "".join(blocks("sh", *PAGES)).replace("\\\n", "").replace("--dsn ...", "")
    lines = re.sub(r'"\$\(/usr/bin/python3.*\)"', "3.11", lines)
    commands = re.findall(r"(?m)^(?:sudo )?pg-assoc ([^>\n]*)", lines)
    assert len(commands) > 10
    for words in (shlex.split(command, comments=True) for command in commands):
        assert callable(_parser(words[0]).parse_args(words).run)


@pytest.mark.long
def test_the_alembic_migration(new_database, tmp_path, monkeypatch):
    db = new_database(schema=None)
    [(source,)] = new_database().execute("SELECT prosrc FROM pg_proc WHERE proname = '_assoc_load'")
    library = re.search(r'library, version = "(.*?)"', source)[1]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "V7__pg_assoc.sql").write_text(pg_assoc("migration", f"--lib-dir={library}"))
    exec(*blocks("python", DOCS / "installing.md"), names := {})
    engine = create_engine(
        "postgresql+psycopg://", creator=lambda: psycopg.connect(dsn_of(db)), poolclass=NullPool
    )
    with engine.begin() as connection, Operations.context(MigrationContext.configure(connection)):
        names["upgrade"]()
    assert mine(db) == RULES
