import stat
import subprocess
import sys
import time
from pathlib import Path

import psycopg
import pytest

from fixtures.servers import VERSION
from pg_assoc.cli.private_server import PrivateServer
from pg_assoc.core.errors import AssocError


def value(cluster, query):
    with psycopg.connect(cluster.dsn) as connection:
        return connection.execute(query).fetchone()[0]


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_is_private_takes_settings_and_leaves_nothing():
    with PrivateServer(VERSION, {"work_mem": "7MB"}, install=False) as server:
        assert value(server, "SHOW server_version").startswith(f"{VERSION}.")
        assert value(server, "SHOW work_mem") == "7MB"
        assert value(server, "SHOW listen_addresses") == ""
        assert stat.S_IMODE(server.folder.stat().st_mode) == 0o700
        backend = value(server, "SELECT pid FROM pg_stat_activity WHERE backend_type ~ 'checkp'")
    assert not server.root.exists()
    assert not Path(f"/proc/{backend}").exists()


def test_a_bad_setting_is_reported():
    with pytest.raises(AssocError, match="work_mem"):
        PrivateServer(VERSION, {"work_mem": "plenty"}, install=False)


def test_recovers_after_a_kill_and_feeds_a_standby(private_server):
    private_server.kill()
    private_server.start()
    assert "automatic recovery" in private_server.log.read_text()
    standby = private_server.standby()
    with psycopg.connect(private_server.dsn) as connection:
        connection.execute("CREATE TABLE later ()")
    wait_for(lambda: value(standby, "SELECT to_regclass('later')"))
    assert value(standby, "SELECT pg_is_in_recovery()")


def test_its_files_go_when_its_owner_is_killed():
    code = f"""from pg_assoc.cli.private_server import PrivateServer
server = PrivateServer({VERSION}, install=False)
server.stop()
print(server.root, flush=True)
input()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as owner:
        root = Path(owner.stdout.readline().strip())
        assert (root / "primary").exists()
        owner.kill()
    wait_for(lambda: not root.exists())
