"""Debian's server, whose Python has no NumPy and is not the one that runs pg-assoc."""

import shutil
from pathlib import Path

import psycopg
import pytest

from fixtures.installing import RULES, mine, pg_assoc, run
from fixtures.needs import CHECKOUT, need
from pg_assoc.cli.private_server import PrivateServer


class DebianServer(PrivateServer):
    def _provide_programs(self):
        """A copy finds its files beside itself, so installing leaves the machine's own alone."""
        for part in ("lib", "share"):
            folder = f"usr/{part}/postgresql/{self.version}"
            shutil.copytree(f"/{folder}", self.root / folder, ignore_dangling_symlinks=True)
        return self.root / f"usr/lib/postgresql/{self.version}/bin"


@pytest.fixture
def debian():
    found = list(Path("/usr/lib/postgresql").glob("*/lib/plpython3.so"))
    need(found, "Debian's postgresql-plpython3 package is not installed")
    with DebianServer(max(int(path.parts[4]) for path in found), install=False) as server:
        yield server


def test_install_and_migration(debian):
    places = (f"--dsn={debian.dsn}", f"--lib-dir={debian.library}")
    pg_assoc("install", *places)
    migration = pg_assoc("migration", "--schema=plain", places[1])
    run(debian.programs / "psql", "--set=ON_ERROR_STOP=1", "--file=-", debian.dsn, input=migration)
    with psycopg.connect(debian.dsn, autocommit=True) as connection:
        assert mine(connection) == mine(connection, "plain") == RULES


@pytest.mark.long
def test_the_steps_of_the_dockerfile(debian):
    share = run(debian.programs / "pg_config", "--sharedir").strip()
    python = run("/usr/bin/python3", "-c", "import platform; print(platform.python_version())")
    options = (f"--share-dir={share}", f"--python-version={python.strip()}")
    pg_assoc("install", "--files-only", *options, f"--lib-dir={debian.library}")
    with psycopg.connect(debian.dsn, autocommit=True) as connection:
        connection.execute((CHECKOUT / "docker" / "create-extension.sql").read_text())
        assert mine(connection) == RULES
