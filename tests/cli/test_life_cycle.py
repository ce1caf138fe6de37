"""check, dump and restore, and uninstall, for the extension and for the plain migration."""

import pytest

from fixtures.installing import RULES, mine, pg_assoc, run
from pg_assoc.version import VERSION
from testbed.sql_calls import READERS, load_shop, rows_of

SCHEMA = "My Lib"
VIEW = f"""CREATE VIEW live AS
           SELECT pre, post, count FROM "{SCHEMA}".assoc_mine(0.5, 1, 'id', 'item', 'baskets')"""


@pytest.fixture(params=["extension", "migration"])
def installed(host, request):
    if request.param == "extension":
        host.install(f"--schema={SCHEMA}")
    else:
        host.install("--files-only")
        host.migrate(f"--schema={SCHEMA}")
    return host


def test_check_says_when_nothing_is_installed(host):
    assert "is not installed in database" in pg_assoc("check", f"--dsn={host.dsn}", status=1)


@pytest.mark.many_cases
def test_check_finds_each_fault(installed):
    check = ("check", f"--dsn={installed.dsn}")
    report = pg_assoc(*check)
    assert f'pg_assoc {VERSION} is in schema "{SCHEMA}"' in report
    assert "mined in" in report

    (installed.library / VERSION / "current").unlink()
    installed.library.chmod(0o777)
    report = pg_assoc(*check, status=1)
    assert "could not read the Python code" in report
    assert f"chmod go-w {installed.library}" in report


@pytest.mark.many_cases
def test_dump_and_restore(installed, tmp_path):
    connection = installed.connect()
    mine(connection, SCHEMA)
    connection.execute(VIEW)
    programs, dump, copy = installed.server.programs, tmp_path / "dump", installed.new_database()
    run(programs / "pg_dump", "--format=custom", f"--file={dump}", installed.dsn)
    run(programs / "pg_restore", "--exit-on-error", f"--dbname={copy}", dump)

    restored = installed.connect(copy)
    assert restored.execute("SELECT pre, post, count FROM assoc_rules").fetchall() == RULES
    assert restored.execute("TABLE live").fetchall() == RULES
    explained = f'SELECT reason FROM assoc_rules, "{SCHEMA}".assoc_explain(pre, post)'
    assert restored.execute(explained).fetchall() == connection.execute(explained).fetchall()
    assert mine(restored, SCHEMA) == RULES


def test_each_reader_is_restored_as_a_materialized_view(host, tmp_path):
    host.install()
    db, programs, copy = host.connect(), host.server.programs, host.new_database()
    load_shop(db)
    for number, call in enumerate(READERS.values()):
        db.execute(f"CREATE MATERIALIZED VIEW kept{number} AS SELECT * FROM {call}")
    run(programs / "pg_dump", "--format=custom", f"--file={tmp_path}/dump", host.dsn)
    run(programs / "pg_restore", "--exit-on-error", f"--dbname={copy}", tmp_path / "dump")
    restored = host.connect(copy)
    for number, call in enumerate(READERS.values()):
        assert rows_of(restored, f"kept{number}") == rows_of(db, call)


@pytest.mark.many_cases
def test_uninstall_never_cascades_and_leaves_what_is_not_ours(installed):
    connection, uninstall = installed.connect(), ("uninstall", f"--dsn={installed.dsn}")
    mine(connection, SCHEMA)
    connection.execute(VIEW)
    connection.execute(f'CREATE FUNCTION "{SCHEMA}".assoc_rules(date) RETURNS int RETURN 1')
    assert "view public.live depends on" in pg_assoc(*uninstall, status=1)
    assert connection.execute("TABLE live").fetchall() == RULES

    connection.execute("DROP VIEW live")
    pg_assoc(*uninstall)
    assert connection.execute("SELECT pre, post, count FROM assoc_rules").fetchall() == RULES
    left = """SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
              WHERE refobjid = quote_ident(%s)::regnamespace"""
    assert connection.execute(left, [SCHEMA]).fetchall() == [
        (f'function "{SCHEMA}".assoc_rules(date)',)
    ]
    assert "is not installed" in pg_assoc(*uninstall)
