import os
import shutil
import sys

import pytest
from psycopg.conninfo import make_conninfo

from fixtures.installing import RULES, Command, mine, pg_assoc, run
from pg_assoc.cli.conda import PYTHON
from pg_assoc.version import VERSION

AWKWARD = 'it\'s "a" ${lib} $python$ @schema@ @extschema@ \\n'


def is_installed(connection):
    return bool(connection.execute("SELECT FROM pg_proc WHERE proname = '_assoc_enter'").rowcount)


@pytest.mark.many_cases
@pytest.mark.parametrize("schema", ["public", "madlib", "Règles; 100% :x --"])
def test_installs_in_any_schema(host, schema):
    host.install(f"--schema={schema}")
    connection = host.connect()
    assert mine(connection, schema) == RULES
    usable = "SELECT has_schema_privilege('public', %s, 'USAGE')"
    assert connection.execute(usable, [schema]).fetchone() == (True,)


def test_names_outside_ascii_in_another_encoding(host):
    host.dsn = host.new_database("ENCODING 'WIN1252' LOCALE 'C'")
    assert "needs an ASCII name in a WIN1252" in host.install("--schema=règles", status=1)
    assert "must have an ASCII path" in host.install(f"--lib-dir={host.library}/é", status=1)
    host.install()
    assert mine(host.connect()) == RULES


@pytest.mark.many_cases
@pytest.mark.parametrize("schema", ["a'b", 'a"b', "a${b}", "a\\b", "a\nb", "", "x" * 64])
def test_refuses_a_schema_name_that_could_be_code(host, schema):
    assert "cannot install in a schema" in host.install(f"--schema={schema}", status=1)
    assert "cannot install in a schema" in pg_assoc("migration", f"--schema={schema}", status=1)
    assert not is_installed(host.connect())


def test_a_library_name_is_only_text(host):
    host.library = host.new_library(AWKWARD)
    host.install()
    assert mine(host.connect()) == RULES
    assert "${" not in pg_assoc("migration", f"--lib-dir={host.library}")


def test_repeating_changes_nothing_and_remembers_the_places(host):
    host.install("--schema=madlib")
    versions = "SELECT oid, xmin::text FROM pg_proc WHERE proname ~ 'assoc' ORDER BY oid"

    def state():
        files = {path: path.stat().st_mtime_ns for path in host.library.glob("*/build-*/**/*.*")}
        return files, host.connect().execute(versions).fetchall()

    before = state()
    assert 'up to date in schema "madlib"' in pg_assoc("install", f"--dsn={host.dsn}")
    assert state() == before
    assert 'already in schema "madlib"' in host.install("--schema=other", status=1)


def test_moves_to_another_library(host):
    host.install()
    connection = host.connect()
    mine(connection)
    old, host.library = host.library, host.new_library()
    host.install()
    shutil.rmtree(old)
    assert mine(connection) == mine(host.connect()) == RULES


def test_the_server_can_read_it_under_a_strict_umask(host):
    host.install(umask=0o077)
    assert all(path.stat().st_mode & 0o004 for path in host.library.rglob("*.py*"))
    assert mine(host.connect()) == RULES


@pytest.mark.parametrize(
    ("place", "mode"), [(".", 0o775), (".", 0o1777), ("..", 0o757), (VERSION, 0o777)]
)
def test_refuses_a_library_that_others_can_write(host, place, mode):
    path = (host.library / place).resolve()
    path.chmod(mode)
    assert f"chmod go-w {path}" in host.install(status=1)
    assert not is_installed(host.connect())
    assert not list(host.library.glob("*/build-*"))


def test_refuses_a_link_into_a_directory_that_others_can_write(host):
    link = host.new_library(with_numpy=False) / "link"
    link.symlink_to(host.library)
    host.library.parent.chmod(0o777)
    assert "others can write" in host.install(f"--lib-dir={link}", status=1)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a directory away")
def test_refuses_a_library_of_another_user(host):
    os.chown(host.library, 12345, -1)
    assert "belongs to user 12345" in host.install(status=1)


@pytest.mark.skipif(os.geteuid() != 0, reason="the server runs as this same user")
def test_says_when_the_server_cannot_enter_the_library(host):
    host.library.parent.chmod(0o700)
    assert "the server cannot read" in host.install(status=1)


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere")
def test_says_where_it_may_not_write(host):
    host.library = host.new_library(with_numpy=False)
    host.library.chmod(0o555)
    assert f"no permission to write in {host.library}" in host.install(status=1)


def test_names_the_missing_right(host):
    host.connect().execute("CREATE ROLE analyst LOGIN")
    complaint = host.install(f"--dsn={make_conninfo(host.dsn, user='analyst')}", status=1)
    assert 'needs a superuser, and role "analyst"' in complaint


def test_names_the_missing_package(host):
    [control] = host.server.root.rglob("plpython3u.control")
    hidden = control.rename(control.with_suffix(".hidden"))
    try:
        package = f"postgresql-plpython3-{host.server.version}"
        assert package in host.install(status=1)
        assert package in pg_assoc("check", f"--dsn={host.dsn}", status=1)
    finally:
        hidden.rename(control)


def test_refuses_too_old_a_python(tmp_path):
    options = ("--files-only", "--python-version=3.9", f"--lib-dir={tmp_path}")
    assert "3.11 or later in the server, got 3.9" in pg_assoc("install", *options, status=1)


def test_pips_own_settings_on_where_to_install_do_not_apply(host, tmp_path):
    host.library = host.new_library(with_numpy=False)
    host.install(command=Command(PIP_USER="1", PIP_ROOT=str(tmp_path), PIP_DRY_RUN="1"))
    assert mine(host.connect()) == RULES


@pytest.mark.long
def test_installs_offline_from_wheels(host, tmp_path):
    host.library = host.new_library(with_numpy=False)
    wheels = tmp_path / "my wheels"
    wheels.mkdir()
    nothing_else = Command(PIP_CONFIG_FILE=os.devnull, PIP_FIND_LINKS="")
    complaint = host.install(f"--wheels={wheels}", command=nothing_else, status=1)
    assert f"could not get NumPy for Python {PYTHON}" in complaint

    download = ("download", "--only-binary=:all:", f"--python-version={PYTHON}", "numpy==2.*")
    run(sys.executable, "-m", "pip", *download, f"--dest={wheels}")
    host.install(f"--wheels={wheels}", command=nothing_else)
    assert mine(host.connect()) == RULES
