"""`spark` is a session in local mode, or on a standalone cluster if PG_ASSOC_TEST_SPARK=cluster."""

import os
import shutil
from importlib.util import find_spec

import pytest

from fixtures.needs import need
from testbed import spark_cluster


@pytest.fixture(scope="package")
def cluster():
    need(find_spec("pyspark"), "the spark extra is not installed")
    need(shutil.which("java"), "java is not on PATH")
    if os.environ.get("PG_ASSOC_TEST_SPARK") != "cluster":
        yield None
        return
    with spark_cluster.Cluster() as started:
        yield started


@pytest.fixture(scope="package")
def spark(cluster):
    settings = {"spark.sql.session.timeZone": "Europe/Berlin"}
    if spark_cluster.JDBC_DRIVER.exists():
        settings["spark.jars"] = str(spark_cluster.JDBC_DRIVER)
    with spark_cluster.session(cluster.url if cluster else "local[2]", settings) as session:
        yield session


@pytest.fixture(scope="package")
def assoc_rules(spark):
    from pg_assoc.spark import assoc_rules

    return assoc_rules


@pytest.fixture(scope="package")
def frame(spark):
    """frame(tids, items), by way of Arrow, which needs no Python worker."""
    import pyarrow as pa

    return lambda tids, items: spark.createDataFrame(pa.table({"tid": tids, "item": items}))
