import re

import pytest

from fixtures.installing import RULES, mine, pg_assoc
from pg_assoc.cli.conda import PYTHON


def test_holds_nothing_that_a_migration_tool_would_trip_on():
    script = pg_assoc("migration")
    assert "${" not in script
    assert not re.search(r"@[a-z]+@", script)
    assert not re.search(r"^\s*(\\|(BEGIN|COMMIT|ROLLBACK)\s*;)", script, re.MULTILINE)


@pytest.mark.many_cases
@pytest.mark.parametrize("schema", ["public", "My :schema"])
def test_works_through_psql(host, schema):
    host.install("--files-only")
    assert host.connect().execute("SELECT extname FROM pg_extension").fetchall() == [("plpgsql",)]
    host.migrate(f"--schema={schema}")
    assert mine(host.connect(), schema) == RULES
    assert "a plain migration has put pg_assoc" in host.install(status=1)


def test_files_can_be_placed_with_no_connection(host):
    host.migrate()
    pg_assoc("install", "--files-only", f"--python-version={PYTHON}", f"--lib-dir={host.library}")
    assert mine(host.connect()) == RULES
