"""The docs' smaller examples run, and every link and command in the docs is sound."""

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
from testbed.sql_calls import call


def test_the_examples_of_the_report_and_of_operations(db):
    shop.load(db)
    call(db, "assoc_rules", 0.01, 0.6, "order_id", "product", "sales")
    assert run_examples(db, DOCS / "report.md") == [[]]
    assert len(run_examples(db, DOCS / "operations.md")) == 1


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
    commands = re.findall(r"(?m)^(?:sudo )?pg-assoc (.*?)(?: +> [\w./-]+(?: +#.*)?)?$", lines)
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
