import re
import shutil
import subprocess
import sys
from pathlib import Path

import pg_assoc

PACKAGE = Path(pg_assoc.__file__).parent


def imported_by(folder):
    sources = (path.read_text() for path in (PACKAGE / folder).rglob("*.py"))
    return {
        name for text in sources for name in re.findall(r"(?m)^\s*(?:from|import) ([\w.]+)", text)
    }


def test_core_imports_nothing_else_of_ours_and_no_host():
    foreign = re.compile(r"pg_assoc(?!\.core)|plpy|psycopg|pyspark|pyarrow")
    assert "pg_assoc.core.budget" in imported_by("core")
    assert not set(filter(foreign.match, imported_by("core")))


def test_only_the_server_touches_plpy():
    users = [folder.name for folder in PACKAGE.iterdir() if "plpy" in imported_by(folder.name)]
    assert users == ["server"]


def test_a_kernel_never_runs_interpreted(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "pg_assoc", ignore=shutil.ignore_patterns("eclat*.so"))
    command = [sys.executable, "-c", "import pg_assoc; pg_assoc.mine"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "eclat.py is not compiled" in done.stderr
