"""Against MLlib's FPGrowth on a standalone cluster."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sf

import pg_assoc
from benchmarks import harness, quest
from pg_assoc.spark import assoc_rules
from testbed import spark_cluster, workloads

QUEST_BASKETS = 1_000_000
# MLlib's best of the settings tried: small map tasks, few trees, Kryo, and room not to spill.
MLLIB_ROWS_PER_TASK, MLLIB_TREES = 60_000, (1, 2)
MEMORY = "8g"
SETTINGS = {
    "spark.executor.memory": MEMORY,
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.kryoserializer.buffer.max": "2047m",
}


def cached(spark: SparkSession, tids: object, items: object, folder: str) -> DataFrame:
    """(tid, item) in the executors' memory, with a partition for each core."""
    table, cores = pa.table({"tid": tids, "item": items}), spark.sparkContext.defaultParallelism
    files, rows = Path(tempfile.mkdtemp(dir=folder)), -(-len(table) // cores)
    for index in range(cores):
        pq.write_table(table.slice(index * rows, rows), files / f"{index}.parquet")
    df = spark.read.parquet(str(files)).cache()
    df.count()
    return df


def public(spark: SparkSession, data: str, folder: str) -> DataFrame:
    tids, items = map(pa.array, workloads.columns(data))
    return cached(spark, tids if data in workloads.TID_TYPES else tids.cast("int32"), items, folder)


def summed_up(rules: DataFrame, pre: str, post: str) -> tuple[int, int]:
    """Computes every rule with its measures, and returns their number and a checksum."""
    sides = sf.hash(*(sf.array_sort(sf.col(side).cast("array<string>")) for side in (pre, post)))
    measures = (sf.sum(name) for name in ("support", "confidence", "lift"))
    [totals] = rules.agg(sf.count("*"), sf.sum(sides), *measures).collect()
    return totals[0], totals[1]


def ours(df: DataFrame, support: float, confidence: float) -> tuple[int, int]:
    rules = assoc_rules(df, support, confidence, "tid", "item", max_rhs_size=1)
    return summed_up(rules, "pre", "post")


def mllib(
    df: DataFrame, support: float, confidence: float, tasks: int, trees: int
) -> tuple[int, int]:
    # Its rules read the itemsets twice and its fit reads the baskets twice, so both are cached.
    baskets = df.repartition(tasks, "tid").groupBy("tid").agg(sf.collect_set("item").alias("items"))
    miner = FPGrowth(minSupport=support, minConfidence=confidence, numPartitions=trees)
    model = miner.fit(baskets.cache())
    itemsets = model.freqItemsets.cache()
    totals = summed_up(model.associationRules, "antecedent", "consequent")
    itemsets.unpersist()
    baskets.unpersist()
    return totals


def race(name: str, df: DataFrame, support: float, confidence: float, rules: int) -> list[object]:
    """MLlib is too slow to repeat, so the run that is timed is also the one that is checked."""
    answer, fast, slow = ours(df, support, confidence), [], []
    harness.require(answer[0], rules, name)
    tasks = df.count() // MLLIB_ROWS_PER_TASK

    def theirs(trees: int) -> None:
        harness.require(mllib(df, support, confidence, tasks, trees), answer, f"MLlib on {name}")

    for trees in MLLIB_TREES:
        fast.append(harness.seconds(partial(ours, df, support, confidence)))
        slow.append(harness.seconds(partial(theirs, trees)))
    fast.append(harness.seconds(partial(ours, df, support, confidence)))
    times = statistics.median(fast), *slow
    return [name, f"{support}, {confidence}", f"{rules:,}", *times, min(slow) / times[0]]


def races(spark: SparkSession, folder: str) -> Iterator[list[object]]:
    """At high supports, where starting jobs weighs most against us, and at one low support."""
    quick = {each.data: each for each in workloads.workloads("quick")}
    for data in ("retail", "T10I4D100K"):
        df, row = public(spark, data, folder), quick[data]
        mllib(df, 0.03, row.confidence, 2, 2)  # Warms up the JVMs.
        yield race(data, df, row.support, row.confidence, row.single_rhs_rules)
        df.unpersist()
    low = next(each for each in workloads.workloads("bench") if each.data == "T10I4D100K")
    df = public(spark, low.data, folder)
    yield race(low.data, df, low.support, low.confidence, low.single_rhs_rules)
    df.unpersist()
    tids, items = quest.generate(QUEST_BASKETS, 10, 4)
    thresholds = row.support, row.confidence
    rules = len(pg_assoc.mine(tids, items, *thresholds, max_rhs_size=1))
    df = cached(spark, tids, items, folder)
    yield race(f"Quest T10I4, {len(tids):,} rows", df, *thresholds, rules)


def lines(results: Iterator[list[object]]) -> Iterator[list[object]]:
    ratios = []
    for result in results:
        ratios.append(result[-1])
        yield [f"{cell:.1f}" if isinstance(cell, float) else cell for cell in result]
    yield ["geometric mean", *[""] * 5, f"{statistics.geometric_mean(ratios):.1f}"]


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        spark_cluster.Cluster(MEMORY) as cluster,
        spark_cluster.session(cluster.url, SETTINGS) as spark,
    ):
        spark_cluster.wait_for_executors(spark)
        header = ["data", "support, confidence", "rules", "ours"]
        header += [*(f"MLlib, numPartitions {trees}" for trees in MLLIB_TREES), "times faster"]
        title = "From cached rows to rules with one item on the right, in seconds"
        harness.print_table(title, header, lines(races(spark, folder)))
