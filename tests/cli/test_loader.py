import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from fixtures.installing import BASKETS, NEXT_VERSION, RULES, mine
from pg_assoc.cli.conda import PYTHON
from pg_assoc.version import VERSION


def in_backend(connection, code):
    create = "CREATE OR REPLACE FUNCTION pg_temp.run() RETURNS text LANGUAGE plpython3u AS"
    connection.execute(f"{create} $$\nimport os, sys, types\n{code}\n$$")
    return connection.execute("SELECT pg_temp.run()").fetchone()[0]


def failure(connection):
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState) as raised:
        mine(connection)
    assert "Traceback" not in str(raised.value)
    return str(raised.value)


@pytest.fixture
def installed(host):
    host.install()
    return host


def test_loading_leaves_the_backend_as_it_was(installed):
    connection = installed.connect()
    state = "return sys.path, dict(os.environ), os.listdir('/proc/self/task')"
    before = in_backend(connection, state)
    mine(connection)
    assert in_backend(connection, state) == before


def test_a_first_call_compiles_nothing(installed):
    connection = installed.connect()
    watch = """
compiled = GD['compiled'] = []
sys.addaudithook(lambda event, args: compiled.append(args[1]) if event == 'compile' else None)
"""
    in_backend(connection, watch)
    mine(connection)
    assert str(installed.library) not in in_backend(connection, "return GD['compiled']")


def test_missing_code_says_what_to_run_and_mending_needs_no_new_connection(installed):
    (installed.library / VERSION / "current").unlink()
    connection = installed.connect()
    assert "Run pg-assoc install" in failure(connection)
    installed.install()
    assert mine(connection) == RULES


def test_missing_numpy_names_the_servers_python(installed):
    shutil.rmtree(installed.library / VERSION / f"python{PYTHON}")
    assert f"no NumPy for the server's Python {PYTHON}" in failure(installed.connect())


def test_a_missing_kernel_is_not_interpreted(installed):
    next(installed.library.glob("*/current/pg_assoc/core/itemsets/*.so")).unlink()
    assert "is not compiled" in failure(installed.connect())


def test_code_of_another_version_is_refused(installed):
    (installed.library / VERSION / "current/pg_assoc/version.py").write_text("VERSION = '0.0.1'")
    complaint = failure(installed.connect())
    assert f"is version {VERSION}, but the Python code" in complaint
    assert "is 0.0.1" in complaint
    assert "Run pg-assoc install" in complaint


def test_an_old_numpy_that_other_code_imported_is_refused(installed):
    connection = installed.connect()
    old_numpy = "types.SimpleNamespace(__version__='1.24.2', __file__='/elsewhere')"
    in_backend(connection, f"sys.modules['numpy'] = {old_numpy}")
    assert "already loaded 1.24.2 from /elsewhere" in failure(connection)


def test_other_packages_of_the_same_names_are_not_used(installed):
    decoys = installed.new_library(with_numpy=False)
    for name, code in (("pg_assoc", ""), ("numpy", "raise SystemError")):
        (decoys / f"{name}.py").write_text(code)
        (decoys / f"{name}.py").chmod(0o644)
    connection = installed.connect()
    in_backend(connection, f"sys.path.insert(0, '{decoys}'); import pg_assoc")
    assert mine(connection) == RULES


def test_a_session_follows_the_current_build(installed, release):
    connection = installed.connect()
    release.become_another_build()
    marked = "return hasattr(sys.modules['pg_assoc.version'], 'IS_ANOTHER_BUILD')"
    seen = []
    for options in ({}, {"command": release.command}, {}):
        with pytest.raises(psycopg.Error):
            mine(connection, source="a_failed_call_must_not_hold_on_to_its_build")
        installed.install(**options)
        assert mine(connection) == RULES
        seen.append(in_backend(connection, marked))
    assert seen == ["False", "True", "False"]


@pytest.mark.many_cases
@pytest.mark.parametrize("change", ["build", "version"])
def test_installing_does_not_disturb_a_call_in_progress(installed, release, change):
    if change == "build":
        release.become_another_build()
    else:
        release.become_next_version()
        installed.lend_numpy(installed.library / NEXT_VERSION)
    gate, miner = installed.connect(), installed.connect()
    gate.execute(BASKETS)
    gate.execute("""CREATE VIEW gated AS
                    SELECT * FROM baskets WHERE pg_advisory_xact_lock_shared(1) IS NOT NULL""")
    gate.execute("SELECT pg_advisory_lock(1)")
    way_in = "SELECT xmin::text FROM pg_proc WHERE proname = '_assoc_enter'"
    before = gate.execute(way_in).fetchall()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(mine, miner, source="gated")
        try:
            while (
                not call.done()
                and not gate.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount
            ):
                time.sleep(0.01)
            installed.install(command=release.command, timeout=60)
            assert not call.done()
        finally:
            gate.close()
        assert call.result() == RULES
    assert mine(miner) == RULES
    assert miner.execute(way_in).fetchall() == before
