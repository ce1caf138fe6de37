"""Against MLlib's FPGrowth on a standalone cluster: make bench-spark"""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sf

import pg_assoc
import spark_cluster
import workloads
from benchmarks import harness, quest
from pg_assoc.spark import assoc_rules

GOAL = 5
QUEST_BASKETS = 1_000_000
# Those of the quick T10I4D100K workload. At a tenth of this support MLlib needs many minutes.
QUEST_THRESHOLDS = 0.005, 0.5
RUNS = min(harness.RUNS, 3)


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


def mllib(df: DataFrame, support: float, confidence: float) -> tuple[int, int]:
    # Its rules read the itemsets twice and its fit reads the baskets twice, so both are cached.
    baskets = df.groupBy("tid").agg(sf.collect_set("item").alias("items")).cache()
    model = FPGrowth(minSupport=support, minConfidence=confidence).fit(baskets)
    itemsets = model.freqItemsets.cache()
    totals = summed_up(model.associationRules, "antecedent", "consequent")
    itemsets.unpersist()
    baskets.unpersist()
    return totals


def race(name: str, df: DataFrame, support: float, confidence: float, rules: int) -> list[object]:
    """MLlib is too slow to repeat, so the run that is timed is also the one that is checked."""
    answer, theirs = ours(df, support, confidence), []
    harness.require(answer[0], rules, name)
    slow = harness.seconds(lambda: theirs.append(mllib(df, support, confidence)))
    harness.require(theirs[0], answer, f"MLlib on {name}")
    fast = harness.side_by_side({"ours": partial(ours, df, support, confidence)}, RUNS)["ours"]
    return [name, f"{support} / {confidence}", rules, f"{fast:.2f}", f"{slow:.2f}", slow / fast]


def print_races(title: str, rows: list[list[object]]) -> None:
    header = ["data", "support / confidence", "rules", "pg_assoc, s", "MLlib, s", "times faster"]
    harness.print_table(title, header, ([*row, f"{ratio:.1f}"] for *row, ratio in rows))
    mean = statistics.geometric_mean(row[-1] for row in rows)
    print(f"\nGeometric mean: {mean:.1f} times faster; the goal is {GOAL}.", flush=True)


def against_mllib(spark: SparkSession, folder: str) -> None:
    """From a cached (tid, item) DataFrame to all the rules with one item on the right."""
    frames = {data: public(spark, data, folder) for data in ("retail", "T10I4D100K")}
    for warm_up in (ours, mllib):
        warm_up(frames["retail"], 0.005, 0.3)

    def races(suite: str) -> list[list[object]]:
        last = {each.data: each for each in workloads.workloads(suite) if each.data in frames}
        return [
            race(data, frames[data], each.support, each.confidence, each.single_rhs_rules)
            for data, each in last.items()
        ]

    quick = races("quick")
    tids, items = quest.generate(QUEST_BASKETS, 10, 4)
    rules = len(pg_assoc.mine(tids, items, *QUEST_THRESHOLDS, max_rhs_size=1))
    df = cached(spark, tids, items, folder)
    large = race(f"Quest T10I4, {len(tids):,} rows", df, *QUEST_THRESHOLDS, rules)
    df.unpersist()
    print_races("Against MLlib at high supports, where starting jobs weighs most", [*quick, large])
    print_races("Against MLlib at the benchmarks' usual supports", [*races("bench"), large])


def quick_rows(cluster: spark_cluster.Cluster, spark: SparkSession, folder: str) -> None:
    def checked(each: workloads.Workload, df: DataFrame, note: str) -> list[object]:
        found = []
        mine = partial(assoc_rules, df, each.support, each.confidence, "tid", "item", parts=2)
        took = harness.seconds(lambda: found.append(mine()))
        harness.require(spark_cluster.checksum(found[0]), (each.rules, each.checksum), str(each))
        return [each, note, each.rules, f"{took:.2f}"]

    quick = workloads.workloads("quick")
    frames = {data: public(spark, data, folder) for data in {each.data for each in quick}}
    rows = [checked(each, frames[each.data], "") for each in quick]
    with cluster.killing_a_worker(spark, job=3):
        rows.append(checked(quick[-1], frames[quick[-1].data], "killed while mining"))
    header = ["workload", "a worker", "rules, all as expected", "s"]
    harness.print_table("The quick workloads, in two parts", header, rows)


def main() -> None:
    print(f"\nSpark, with two workers: ours is the median of {RUNS}, and MLlib runs once.")
    with (
        tempfile.TemporaryDirectory() as folder,
        spark_cluster.Cluster() as cluster,
        spark_cluster.session(cluster.url) as spark,
    ):
        spark_cluster.wait_for_executors(spark)
        against_mllib(spark, folder)
        quick_rows(cluster, spark, folder)
