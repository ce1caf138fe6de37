"""Watches a backend from outside, for the tests and the benchmarks."""

import re
import time

# Read through the server, so that it also works in a container.
_STATUS = "SELECT pg_read_file('/proc/' || %s || '/status')"
OWN_TEMPORARY_FILES = """pg_ls_tmpdir()
    WHERE starts_with(name, 'pgsql_tmp' || pg_backend_pid() || '.')"""


def status(watcher, pid, field):
    """A number from the backend's /proc status. Sizes come in MB."""
    text = watcher.execute(_STATUS, [pid]).fetchone()[0]
    number, unit = re.search(rf"{field}:\s+(\d+)( kB)?", text).groups()
    return int(number) / (1024 if unit else 1)


def peak_growth(watcher, pid, future, pause=0.003):
    """How far RssAnon rises, in MB, until the future is done."""
    before = peak = status(watcher, pid, "RssAnon")
    while not future.done():
        peak = max(peak, status(watcher, pid, "RssAnon"))
        time.sleep(pause)
    return peak - before


def wait_until(watcher, pid, condition, patience=60):
    """Waits for a condition on the backend's row of pg_stat_activity, and returns its name."""
    query = f"SELECT application_name FROM pg_stat_activity WHERE pid = {pid} AND {condition}"
    deadline = time.monotonic() + patience
    while not (row := watcher.execute(query).fetchone()):
        assert time.monotonic() < deadline, f"never saw {condition}"
        time.sleep(0.002)
    return row[0]
