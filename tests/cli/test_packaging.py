import os
import shutil
import sys

from fixtures.installing import RULES, mine, run
from fixtures.needs import CHECKOUT


def test_a_wheel_built_from_the_sdist_works_without_the_checkout(host, tmp_path):
    source, dist, venv = tmp_path / "source", tmp_path / "dist", tmp_path / "venv"
    leftovers = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "*.so", "__pycache__")
    shutil.copytree(CHECKOUT, source, ignore=leftovers)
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
