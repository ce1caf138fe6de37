import os
import re
import shutil
import sys
import tarfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from fixtures.installing import RULES, Host, mine, run
from fixtures.needs import CHECKOUT
from pg_assoc.version import VERSION


@pytest.fixture
def source(tmp_path):
    leftovers = shutil.ignore_patterns(
        ".*", "build", "dist", "node_modules", "*.egg-info", "*.so", "__pycache__"
    )
    return shutil.copytree(CHECKOUT, tmp_path / "source", ignore=leftovers)


def test_the_sdist_holds_every_source_file(source, tmp_path):
    files = [path for top in ("src", "sql") for path in (source / top).rglob("*") if path.is_file()]
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", f"--outdir={tmp_path}", source)
    with tarfile.open(*tmp_path.glob("*.tar.gz")) as sdist:
        held = {name.partition("/")[2] for name in sdist.getnames()}
    assert {str(path.relative_to(source)) for path in files} - held == set()


@pytest.mark.long
def test_a_git_url_and_its_wheel_work_without_the_checkout(host, source, tmp_path):
    venv, cache, dist = (tmp_path / name for name in ("venv", "cache", "dist"))
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PG_ASSOC_BUILD")}
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    outside = partial(run, cwd=tmp_path, env=environment)

    def mined():
        own = Host(host.server, cleanup)
        own.install(command=partial(outside, venv / "bin/pg-assoc"))
        return mine(own.connect())

    git = partial(run, "git", "-c", "user.name=test", "-c", "user.email=", cwd=source)
    for step in (["init"], ["add", "."], ["commit", "--message=test"]):
        git(*step)
    run(sys.executable, "-m", "venv", venv)
    install = partial(outside, venv / "bin/pip", "install", "--no-compile")
    with ExitStack() as cleanup:
        # pip keeps the wheel that it builds from a commit, which saves compiling it twice.
        install(f"--cache-dir={cache}", f"git+{source.as_uri()}@{git('rev-parse', 'HEAD').strip()}")
        shutil.rmtree(source)
        assert mined() == RULES

        [built] = cache.glob("wheels/**/pg_assoc-*.whl")
        outside("auditwheel", "repair", f"--wheel-dir={dist}", built)
        [wheel] = dist.glob("pg_assoc-*-cp311-abi3-manylinux*.whl")
        install("--force-reinstall", "--no-deps", wheel)
        assert mined() == RULES

    [package] = venv.glob("lib/*/site-packages/pg_assoc")
    assets = (CHECKOUT / "src/pg_assoc/report/assets").iterdir()
    assert all((package / "report/assets" / each.name).exists() for each in assets)
    assert (package / "py.typed").exists()


def test_the_debian_package_has_this_version():
    assert (CHECKOUT / "debian/changelog").read_text().startswith(f"pg-assoc ({VERSION}) ")


@pytest.mark.parametrize("page", ["README.md", "docs/installing.md"])
def test_the_docs_install_what_make_deb_needs(page):
    control = (CHECKOUT / "debian/control.in").read_text()
    needed = re.findall(r"(?m)^ ([\w-]+?)(?:-compat .*)?,$", control.partition("Standards")[0])
    installed = re.search(r"apt-get install (.*)\nmake deb", (CHECKOUT / page).read_text("utf-8"))
    assert sorted(installed[1].split()) == sorted(["build-essential", *needed])


def test_compose_keeps_the_data_in_its_named_volume():
    compose = (CHECKOUT / "docker/compose.yaml").read_text()
    data, volume = (re.search(rf"{key}(/.*)", compose)[1] for key in ("PGDATA: ", "- data:"))
    assert Path(data).is_relative_to(volume)
    # The official images before 18 mount a volume with no name there.
    assert not Path(data).is_relative_to("/var/lib/postgresql/data")
