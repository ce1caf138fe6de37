import shutil
from pathlib import Path

import pytest

import pg_assoc.sql
from fixtures.installing import Command, Host, Release
from fixtures.servers import SETTINGS, VERSION
from pg_assoc.cli.private_server import PrivateServer


@pytest.fixture(scope="session")
def _installable_server():
    """The session's `server` may be in a container, where the installer cannot write."""
    with PrivateServer(VERSION, SETTINGS) as server:
        yield server


@pytest.fixture
def host(_installable_server):
    """An empty database and a library directory, on a server that this process can install in."""
    with Host.on(_installable_server) as host:
        yield host


@pytest.fixture
def release(tmp_path):
    """A copy of the package, to turn into another build or version."""
    package = tmp_path / "release" / "pg_assoc"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(pg_assoc.__file__).parent, package, ignore=ignore)
    sql = Path(pg_assoc.sql.__file__).parent
    shutil.copytree(sql, package / "sql", ignore=ignore, dirs_exist_ok=True)
    return Release(package, Command(PYTHONPATH=str(package.parent)))
