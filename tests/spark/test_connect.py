"""A process can have only one kind of session, so this one has a process of its own."""

import subprocess
import sys

import pytest

from fixtures.needs import CHECKOUT

pytestmark = pytest.mark.long

PROGRAM = """
import pg_assoc
from pg_assoc.spark import assoc_rules
from testbed import spark_cluster
from testbed.client_calls import with_labels

with spark_cluster.connect_session() as spark:
    assert "connect" in type(spark).__module__
    df = spark.sql("SELECT id % 2 AS shop, id DIV 8 AS tid, hash(id) % 4 AS item FROM range(400)")
    for groups in (None, "shop"):
        rules = assoc_rules(df, 0.1, 0.3, "tid", "item", group_cols=groups, parts=2)
        baskets = pg_assoc.baskets(df.toArrow(), "tid", "item", group_cols=groups)
        expected = with_labels(baskets).rules(0.1, 0.3)
        assert sorted(map(tuple, rules.collect())) == list(expected) != []
"""


def test_through_spark_connect(cluster):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=CHECKOUT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
