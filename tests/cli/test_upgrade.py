"""Each release leaves its output of `pg-assoc migration` in released/VERSION.sql."""

from pathlib import Path

import pytest

from fixtures.installing import NEXT_VERSION, RULES, mine, pg_assoc, run
from pg_assoc.cli import script
from pg_assoc.version import VERSION

RELEASED = Path(__file__).parent / "released"
OLD_VERSIONS = [*script.upgrades("public", Path()), VERSION]


def definitions(host, dsn=None):
    """Every object as pg_dump writes it. It leaves out an extension's, but for this mode."""
    options = ("--schema-only", "--binary-upgrade")
    lines = run(host.server.programs / "pg_dump", *options, dsn or host.dsn).splitlines()
    varying = ("--", "\\", "SELECT pg_catalog.binary_upgrade_set_next")
    return [line for line in lines if line and not line.startswith(varying)]


@pytest.fixture
def next_release(host, release):
    release.become_next_version()
    host.lend_numpy(host.library / NEXT_VERSION)
    return release.command


def test_an_upgraded_extension_equals_a_fresh_one(host, next_release):
    host.install("--schema=madlib")
    complaint = next_release("check", f"--dsn={host.dsn}", status=1)
    assert f"this command is version {NEXT_VERSION}" in complaint
    assert f"has replaced {VERSION}" in host.install(command=next_release)

    fresh = host.new_database()
    host.install("--schema=madlib", f"--dsn={fresh}", command=next_release)
    assert definitions(host) == definitions(host, fresh)
    assert any("assoc_novelty" in line for line in definitions(host))
    assert mine(host.connect(), "madlib") == RULES
    assert f"cannot upgrade from version {NEXT_VERSION}" in host.install(status=1)


def test_other_databases_keep_their_version_until_alter_extension(host, next_release):
    host.install()
    host.install(f"--dsn={host.new_database()}", command=next_release)
    connection = host.connect()
    assert mine(connection) == RULES
    connection.execute("ALTER EXTENSION pg_assoc UPDATE")
    assert connection.execute("SELECT assoc_novelty()").fetchone() == (1,)
    assert mine(connection) == RULES


@pytest.mark.parametrize("old", OLD_VERSIONS)
def test_an_upgraded_migration_equals_a_fresh_one(host, next_release, old):
    host.psql(pg_assoc("migration") if old == VERSION else (RELEASED / f"{old}.sql").read_text())
    host.migrate(f"--from={old}", command=next_release)

    fresh = host.new_database()
    host.migrate(command=next_release, dsn=fresh)
    assert definitions(host) == definitions(host, fresh)
    host.install("--files-only", command=next_release)
    assert mine(host.connect()) == RULES
