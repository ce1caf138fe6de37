"""A forked child gets its parent's answers, and leaves what the parent holds as it was."""

import subprocess
import sys

import pytest

from fixtures.needs import unix_only
from testbed.sql_calls import BEER, load

pytestmark = unix_only

# The children end as a script does, so that exit handlers and the collection of garbage run.
IN_CHILDREN = """
import os, signal, sys
import numpy as np
import pg_assoc

def in_children(count, work):
    children = []
    for _ in range(count):
        if not (child := os.fork()):
            signal.alarm(60)
            work()
            sys.exit()
        children.append(child)
    assert [os.waitpid(child, 0)[1] for child in children] == [0] * count
"""


def run(script, *arguments):
    subprocess.run([sys.executable, "-c", IN_CHILDREN + script, *arguments], check=True, timeout=90)


def test_baskets_that_have_spilled_to_disk():
    run("""
rows = {"tid": np.arange(100_000) // 4, "item": np.random.default_rng(0).integers(9, size=100_000)}
baskets = pg_assoc.baskets(rows, "tid", "item", memory_limit="200kB")
assert not baskets._kept.rows.are_in_memory
expected = list(pg_assoc.baskets(rows, "tid", "item").itemsets(0.05))

def ask():
    for _ in range(3):
        assert list(baskets.itemsets(0.05)) == expected

in_children(4, ask)
ask()
""")


@pytest.mark.client_only
def test_each_child_opens_its_own_connection(db, dsn):
    load(db, BEER)
    run(
        """
def backend():
    query = "SELECT ARRAY[pg_backend_pid()] AS item"
    return client.baskets(query=query, item="item").itemsets(1)[0].items

def ask():
    assert backend() == backend() != parents
    assert len(client.baskets("sales", "tid", "item").rules(0.25)) == 7

def forget():
    del globals()["client"]

with pg_assoc.connect(sys.argv[1]) as client:
    parents = backend()
    in_children(3, ask)
    in_children(1, client.close)
    assert backend() == parents
    # The parent is in a transaction and holds its lock, as another of its threads might be.
    with client._session(pg_assoc.python.limits.Limits().budget()) as session:
        if not (child := os.fork()):
            signal.alarm(60)
            ask()
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
        assert [session.value("SELECT pg_backend_pid()")] == parents

client = pg_assoc.connect(sys.argv[1])
parents = backend()
in_children(1, forget)
assert backend() == parents
""",
        dsn,
    )
