"""Behind PgBouncer, with one backend for all clients, a command leaves nothing to the next."""

import os
import pwd
import shutil
import subprocess
import time

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from fixtures.installing import RULES, mine, pg_assoc
from fixtures.needs import need

# PgBouncer itself sets client_encoding and application_name, for each client that has one.
STATE = """SELECT pg_backend_pid(), pg_my_temp_schema(),
    ARRAY(SELECT name FROM pg_prepared_statements UNION SELECT name FROM pg_cursors),
    ARRAY(SELECT name FROM pg_settings WHERE source = 'session' AND name !~ 'encoding|_name')"""


@pytest.fixture
def pooled(host):
    program = need(shutil.which("pgbouncer", path=f"{os.defpath}:/usr/sbin"), "no pgbouncer")
    folder, database = host.server.folder, conninfo_to_dict(host.dsn)["dbname"]
    settings = folder / "pgbouncer.ini"
    settings.write_text(f"""
[databases]
{database} = host={folder} port=5432 user=postgres
[pgbouncer]
unix_socket_dir = {folder}
auth_type = any
pool_mode = transaction
default_pool_size = 1
""")
    user = [f"--user={pwd.getpwuid(folder.stat().st_uid).pw_name}"] * (os.geteuid() == 0)
    with subprocess.Popen([program, "--quiet", *user, settings]) as pooler:
        while not (folder / ".s.PGSQL.6432").exists():
            assert pooler.poll() is None
            time.sleep(0.01)
        yield make_conninfo(host.dsn, port=6432)
        pooler.terminate()


def test_no_command_leaves_anything(host, pooled, tmp_path):
    with psycopg.connect(pooled, autocommit=True, prepare_threshold=None) as client:
        before, dsn = client.execute(STATE).fetchone(), f"--dsn={pooled}"
        host.install(dsn)
        assert mine(client) == RULES
        pg_assoc("check", dsn)
        query = "--query=SELECT id, length(item) AS size, now() AS day FROM baskets"
        flags = "--tid=id", "--item=size", "--group-cols=day", "--exclude-items=x", "--into=sizes"
        assert pg_assoc("mine", dsn, query, *flags).startswith("2 rules in 3 baskets")
        pg_assoc("report", dsn, f"--output={tmp_path}/rules.html")
        pg_assoc("uninstall", dsn)
        assert client.execute(STATE).fetchone() == before
