"""The direction of imports, as docs/architecture.md gives it."""

import ast
import doctest
import importlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pg_assoc
from fixtures.needs import CHECKOUT
from pg_assoc.api.options import ALGORITHMS

PACKAGE = Path(pg_assoc.__file__).parent
LIBRARIES = {"plpy", "psycopg", "pyarrow", "pyspark", "jinja2", "rattler", "pandas"}
LIBRARIES |= {"polars", "clevercsv", "rich"}


def allowed_imports():
    """From the table of folders: each folder's own name, then what it may import, in backticks."""
    page = (CHECKOUT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `([\w/]+)/` \|[^|]*\|([^|]*)\|$", page)
    dotted = {folder.replace("/", "."): re.findall(r"`([\w/]+?)/?`", may) for folder, may in rows}
    return {folder: [name.replace("/", ".") for name in may] for folder, may in dotted.items()}


def within(name, folder):
    return f"{name}.".startswith(f"{folder}.")


def imports_of(path):
    if path.suffix == ".pxd":
        yield from re.findall(r"(?m)^from ([\w.]+) cimport", path.read_text())
        return
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module.removeprefix("cython.cimports.")
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_each_folder_imports_only_what_it_may():
    allowed, wrong = allowed_imports(), []
    for path in [*PACKAGE.glob("*/**/*.py"), *PACKAGE.glob("*/**/*.pxd")]:
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        if module.startswith("sql.") or module in ("core.__init__", "core.errors"):
            continue
        folder = max((each for each in allowed if within(module, each)), key=len)
        for name in imports_of(path):
            if not (name.startswith("pg_assoc.") or name.partition(".")[0] in LIBRARIES):
                continue
            name = name.removeprefix("pg_assoc.")
            # A folder with a row of its own is not a part of the folder above it.
            owner = max((each for each in allowed if within(name, each)), key=len, default=name)
            may = (*allowed[folder], "core.errors", "version")
            is_whole = any(within(owner, each) for each in may if each not in allowed)
            if not (owner == folder or owner in may or is_whole):
                wrong.append((module, name))
    assert wrong == []


def test_only_one_folder_imports_plpy():
    users = {path.parent for path in PACKAGE.rglob("*.py") if "plpy" in imports_of(path)}
    assert users == {PACKAGE / "postgres" / "backend"}


def test_the_benchmarks_import_no_test():
    ours = {path.stem for path in (CHECKOUT / "tests").iterdir()} | {"tests"}
    for path in [*(CHECKOUT / "benchmarks").glob("*.py"), *(CHECKOUT / "testbed").glob("*.py")]:
        assert ours.isdisjoint(name.partition(".")[0] for name in imports_of(path)), path


def test_each_textbook_term_names_a_function_that_exists():
    page = (CHECKOUT / "docs/algorithms.md").read_text("utf-8")
    places = re.findall(r"`([\w.]+)` in `(core/[\w/]+\.py)`", page)
    assert len(places) >= 10
    for name, file in places:
        source = (PACKAGE / file).read_text()
        assert all(re.search(rf"(def|class) {part}\b", source) for part in name.split(".")), name


@pytest.mark.parametrize(
    "module",
    [
        *(f"itemsets.{name}" for name in (*ALGORITHMS[1:], "closed")),
        *("cube.buc", "rules.measures"),
    ],
)
def test_the_textbooks_examples(module):
    failed, tried = doctest.testmod(importlib.import_module(f"pg_assoc.core.{module}"))
    assert (failed, tried > 0) == (0, True)


def test_a_kernel_never_runs_interpreted(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "pg_assoc", ignore=shutil.ignore_patterns("_eclat*.so"))
    command = [sys.executable, "-c", "import pg_assoc; pg_assoc.mine"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "_eclat.py is not compiled" in done.stderr
