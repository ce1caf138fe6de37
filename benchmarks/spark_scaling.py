"""The Quest tables of scaling.py, from Parquet files on a standalone cluster."""

import tempfile
from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

import pg_assoc
from benchmarks import quest
from benchmarks.harness import ms, print_table, require, side_by_side
from benchmarks.scaling import CONFIDENCE, SIZES, SUPPORT
from pg_assoc.spark import assoc_rules
from testbed import spark_cluster, workloads


def sizes(spark: SparkSession, folder: str) -> Iterator[tuple[str, str]]:
    def mined(file: str) -> tuple[int, int]:
        df = spark.read.parquet(file)
        rules = assoc_rules(df, SUPPORT, CONFIDENCE, "tid", "item", max_rhs_size=1)
        return spark_cluster.checksum(rules)

    for size, baskets in SIZES.items():
        tids, items = quest.generate(baskets, 10, 4)
        file = f"{folder}/{baskets}.parquet"
        pq.write_table(pa.table({"tid": tids, "item": items}), file)
        expected = pg_assoc.mine(tids, items, SUPPORT, CONFIDENCE, max_rhs_size=1)
        require(mined(file), workloads.checksum(expected), f"{size} rows")
        yield size, ms(side_by_side({"ours": partial(mined, file)})["ours"])


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        spark_cluster.Cluster() as cluster,
        spark_cluster.session(cluster.url) as spark,
    ):
        spark_cluster.wait_for_executors(spark)
        print_table(f"Quest T10I4 at {SUPPORT}, on Spark", ("rows", "time"), sizes(spark, folder))
