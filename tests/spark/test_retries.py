import logging

import pytest

from testbed import spark_cluster, workloads

pytestmark = pytest.mark.long


def restarts(caplog):
    """Each is logged as a warning, and nothing else is."""
    return sum(each[:2] == ("pg_assoc.spark", logging.WARNING) for each in caplog.record_tuples)


@pytest.fixture
def lose_caches(spark, caplog):
    """lose_caches(note, then): as if every executor were lost when the call first logs `note`."""
    logger = logging.getLogger("pg_assoc.spark")
    caplog.set_level(logging.INFO, logger.name)
    waiting = {}

    def on_record(record):
        if then := waiting.pop(record.getMessage().split()[0], None):
            for rdd in spark.sparkContext._jsc.getPersistentRDDs().values():
                rdd.unpersist(True)
            then()
        return True

    logger.addFilter(on_record)
    yield waiting.__setitem__
    logger.removeFilter(on_record)


@pytest.mark.parametrize(("note", "later_item"), [("read", "new"), ("algorithm:", "a")])
def test_an_input_that_changes_is_read_anew(
    spark, assoc_rules, lose_caches, caplog, tmp_path, note, later_item
):
    file = tmp_path / "rows.csv"
    file.write_text("1,a\n1,b\n2,b\n" + "\n" * 9)
    df = spark.read.csv(str(file), "tid int, item string")
    lose_caches(note, lambda: file.write_text(f"1,a\n1,b\n2,b\n3,{later_item}\n"))
    rules = assoc_rules(df, 0.1, 0.1, "tid", "item")
    assert [row.support for row in rules.collect()] == [1 / 3, 1 / 3]
    assert restarts(caplog) == 1


@pytest.mark.parametrize("job", [1, 3, 4, 5], ids=["reading", "shuffling", "mining", "counting"])
def test_a_worker_is_killed(cluster, spark, frame, assoc_rules, shared, caplog, job):
    if not cluster:
        pytest.skip("runs on the cluster: make test-spark-cluster")
    workload = workloads.workloads("quick")[4]
    df = frame(*workloads.columns(workload.data))
    with cluster.killing_a_worker(spark, job):
        rules = assoc_rules(df, workload.support, workload.confidence, "tid", "item", parts=2)
    assert spark_cluster.checksum(rules) == (workload.rules, workload.checksum)
    assert restarts(caplog) == 0
