"""The direction of imports, as docs/architecture.md gives it."""

import ast
import doctest
import importlib
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import pg_assoc
from fixtures.needs import CHECKOUT
from pg_assoc.workflows.options import ALGORITHMS

PACKAGE = Path(pg_assoc.__file__).parent
LIBRARIES = {"plpy", "psycopg", "pyarrow", "pyspark", "jinja2", "rattler", "pandas"}
LIBRARIES |= {"polars", "clevercsv", "fastexcel", "rich"}


def allowed_imports():
    """From the table of folders: each folder's own name, then what it may import, in backticks."""
    page = (CHECKOUT / "docs/architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `([\w/]+)/` \|[^|]*\|([^|]*)\|$", page)
    dotted = {folder.replace("/", "."): re.findall(r"`([\w/]+?)/?`", may) for folder, may in rows}
    return {folder: [name.replace("/", ".") for name in may] for folder, may in dotted.items()}


def within(name, folder):
    return f"{name}.".startswith(f"{folder}.")


def module_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


SOURCES = [
    path
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.pxd")]
    if not within(module_of(path), "pg_assoc.sql")
]
MODULES = set(map(module_of, SOURCES))


def imports_of(path):
    """Every import, even one inside a function, one for type checkers, or one by name."""
    if path.suffix == ".pxd":
        yield from re.findall(r"(?m)^from ([\w.]+) cimport", path.read_text())
        return
    source = path.read_text()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module.removeprefix("cython.cimports.")
            yield from (f"{module}.{alias.name}" for alias in node.names)
    if "import_module(" in source and path.is_relative_to(PACKAGE):
        yield from imports_by_name(source)


def imports_by_name(source):
    """A name must be spelled out in the file, or be a spelled-out folder and one more part."""
    names = set(re.findall(r'"(pg_assoc\.[\w.]+)"', source)) & MODULES
    for folder in re.findall(r'import_module\(f"([^"]*)\.\{\w+\}"\)', source):
        names |= {each for each in MODULES if each.rpartition(".")[0] == folder}
    assert names
    assert not re.search(r'import_module\(f"(?![\w.]+\.\{\w+\}")', source)
    return names


def test_there_is_no_import_circle():
    imported = defaultdict(set)
    for path in SOURCES:
        for name in imports_of(path):
            # What is imported is a module, or else a name in one.
            imported[module_of(path)].add(name if name in MODULES else name.rpartition(".")[0])
    # The command imports only the module of the subcommand that is called.
    imported["pg_assoc.cli.main"].discard("pg_assoc.cli.__main__")
    # The installer imports the package only to find its folder.
    graph = {module: names - {module, "pg_assoc"} for module, names in imported.items()}
    assert len(list(TopologicalSorter(graph).static_order())) > 200


def test_no_folder_has_more_than_24_modules():
    sizes = Counter(path.parent for path in SOURCES if path.suffix == ".py")
    assert {folder.name: size for folder, size in sizes.items() if size > 24} == {}


def test_no_two_classes_share_a_name():
    names = Counter(
        name
        for path in SOURCES
        if path.suffix == ".py"
        for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text())
    )
    assert [name for name, uses in names.items() if uses > 1] == []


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
        *(f"core.miners.{name}" for name in (*ALGORITHMS[1:], "closed")),
        *("core.cube.buc", "core.rules.measures", "workflows.attributes"),
    ],
)
def test_the_textbooks_examples(module):
    failed, tried = doctest.testmod(importlib.import_module(f"pg_assoc.{module}"))
    assert (failed, tried > 0) == (0, True)


def test_a_kernel_never_runs_interpreted(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "pg_assoc", ignore=shutil.ignore_patterns("_eclat*.so"))
    command = [sys.executable, "-c", "import pg_assoc; pg_assoc.mine"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "_eclat.py is not compiled" in done.stderr
