import os
import shutil
import sys
import tarfile

import pytest

from fixtures.installing import RULES, mine, run
from fixtures.needs import CHECKOUT


@pytest.fixture
def source(tmp_path):
    leftovers = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "*.so", "__pycache__")
    return shutil.copytree(CHECKOUT, tmp_path / "source", ignore=leftovers)


def test_the_sdist_holds_every_source_file(source, tmp_path):
    files = [path for top in ("src", "sql") for path in (source / top).rglob("*") if path.is_file()]
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", f"--outdir={tmp_path}", source)
    with tarfile.open(*tmp_path.glob("*.tar.gz")) as sdist:
        held = {name.partition("/")[2] for name in sdist.getnames()}
    assert {str(path.relative_to(source)) for path in files} - held == set()


@pytest.mark.long
def test_a_wheel_built_from_the_sdist_works_without_the_checkout(host, source, tmp_path):
    dist, venv = tmp_path / "dist", tmp_path / "venv"
    ours = ("PYTHONPATH", "PG_ASSOC_BUILD")
    outside = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k not in ours}}
    run(sys.executable, "-m", "build", "--no-isolation", f"--outdir={dist}", source, **outside)
    shutil.rmtree(source)

    [wheel] = dist.glob("pg_assoc-*-cp311-abi3-*.whl")
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "--no-compile", wheel, **outside)
    [package] = venv.glob("lib/*/site-packages/pg_assoc")
    for data in (CHECKOUT / "src/pg_assoc/report/assets").iterdir():
        assert (package / "report/assets" / data.name).exists()

    assert (package / "py.typed").exists()

    host.install(command=lambda *arguments: run(venv / "bin/pg-assoc", *arguments, **outside))
    shutil.rmtree(venv)
    assert mine(host.connect()) == RULES
