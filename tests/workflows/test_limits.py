"""The default limits respect a control group's."""

import os
import uuid
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from pg_assoc.core.runtime import cgroups
from pg_assoc.workflows import limits as settings
from testbed.sql_calls import BEER, load, notices, refusal, run

LAYOUTS = {
    "version 2, limited above": (
        "0::/pod/box",
        {"pod/memory.max": 3 * 2**28, "pod/cpu.max": "150000 100000"}
        | {"pod/box/memory.max": "max", "pod/box/cpu.max": "max 100000"},
    ),
    "version 1, seeing only its own group": (
        "4:memory:/docker/a:b\n2:cpu,cpuacct:/docker/a:b\n1:name=systemd:/\n0::/",
        {"memory/memory.limit_in_bytes": 3 * 2**28}
        | {"cpu,cpuacct/cpu.cfs_quota_us": 50000, "cpu,cpuacct/cpu.cfs_period_us": 100000},
    ),
}


@pytest.fixture
def mounted(monkeypatch, tmp_path):
    monkeypatch.setattr(cgroups, "MOUNT", tmp_path)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "membership")
    return tmp_path


@pytest.mark.parametrize(("membership", "files"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout(mounted, membership, files):
    for name, content in {"membership": membership, **files}.items():
        (mounted / name).parent.mkdir(parents=True, exist_ok=True)
        (mounted / name).write_text(f"{content}\n")
    assert (settings.memory_limit(None), settings.threads(None)) == (2**28, 1)
    assert settings.memory_limit("1GB") == 2**30


def test_no_control_groups(mounted):
    assert settings.memory_limit(None) == 2**31
    assert settings.threads(None) == len(os.sched_getaffinity(0))


def confine(pid, controller, file_name, limit, cleanup):
    """Moves a process into a new group under its own."""
    lines = Path(f"/proc/{pid}/cgroup").read_text().splitlines()
    groups = (line.split(":", 2)[1:] for line in lines)
    own = next((f"{names}{path}" for names, path in groups if controller in names.split(",")), None)
    if not (own and os.access(Path(cgroups.MOUNT, own), os.W_OK)):
        pytest.skip("this user cannot make a control group of version 1")
    group = Path(cgroups.MOUNT, own, f"pg_assoc_{uuid.uuid4().hex}")
    group.mkdir()
    cleanup.callback(group.rmdir)
    (group / file_name).write_text(str(limit))
    (group / "cgroup.procs").write_text(str(pid))
    cleanup.callback((group.parent / "cgroup.procs").write_text, str(pid))


def test_a_confined_backend_is_refused_and_not_killed(private_server):
    with psycopg.connect(private_server.dsn, autocommit=True) as db, ExitStack() as cleanup:
        confine(db.info.backend_pid, "memory", "memory.limit_in_bytes", 2**29, cleanup)
        confine(db.info.backend_pid, "cpu", "cpu.cfs_quota_us", 100_000, cleanup)
        load(db, BEER)
        heard = notices(db)
        run(db, verbose=True)
        assert "memory_limit = 128MB" in heard[0]
        assert "threads = 1" in heard[0]
        db.execute("""CREATE TABLE noise AS SELECT tid, item
            FROM generate_series(1, 400) tid, generate_series(1, 200) item
            WHERE hashint4(tid * 1000 + item) > 0""")
        assert "(128 MB)" in refusal("54000", run, db, 0.02, table="noise").message_primary
