"""Each call costs a second or two, so the cases are few and each holds several things."""

import doctest
import inspect
import logging
import random
import re

import pytest

import pg_assoc
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.python.arguments import as_a_method
from pg_assoc.workflows.functions import assoc_mine
from testbed import brute_force, spark_cluster, workloads
from testbed.client_calls import with_labels

_random = random.Random(0)
BASKETS = sorted(
    (set(_random.sample("abBcdéf", _random.randint(1, 5))) for _ in range(60)), key=sorted
)
TIDS, ITEMS = zip(*((n, item) for n, b in enumerate(BASKETS) for item in sorted(b)), strict=True)
OPTIONS = {
    "plain": (0.1, {}),
    "constrained": (
        0.05,
        {
            "rhs_items": ["a", "P"],
            "exclude_items": ["f"],
            "non_redundant": True,
            "taxonomy": [("b", "P"), ("c", "P"), ("P", "Q")],
            "item_values": dict(zip("abBcdéPQ", range(8), strict=True)),
            "max_lhs_value": 9,
        },
    ),
    "best": (0.1, {"top_k": 5, "order_by": "lift", "max_lhs_size": 2}),
}


def rows(rules):
    return sorted(map(tuple, rules.collect()))


@pytest.mark.many_cases
@pytest.mark.parametrize(("support", "options"), OPTIONS.values(), ids=OPTIONS)
def test_the_rules_and_ids_of_the_core(frame, assoc_rules, support, options):
    found = rows(assoc_rules(frame(TIDS, ITEMS), support, 0.3, "tid", "item", parts=3, **options))
    assert found
    assert found == list(pg_assoc.mine(TIDS, ITEMS, support, 0.3, **options))
    expected = brute_force.rules(BASKETS, support, 0.3, **options)
    assert brute_force.comparable(found, options) == expected


@pytest.mark.long
def test_significance(frame, assoc_rules):
    # The rare items are in no rule, but they lower the level that every rule must reach.
    baskets = [*BASKETS, *[{"x", "y"}] * 9, *[{"v", "w"}] * 3, *({f"rare {n}"} for n in range(40))]
    tids, items = zip(*((n, item) for n, b in enumerate(baskets) for item in b), strict=True)
    found = assoc_rules(frame(tids, items), 0.02, 0.3, "tid", "item", parts=3, significance=0.05)
    expected = brute_force.rules(baskets, 0.02, 0.3, significance=0.05)
    assert brute_force.comparable(rows(found)) == expected != []


@pytest.mark.long
def test_top_k_finds_its_own_support(frame, assoc_rules):
    columns = [1, 1, 2, 2, 3, 3, 4], list("ababacd")
    found = rows(assoc_rules(frame(*columns), None, 0.1, "tid", "item", top_k=2, parts=2))
    assert found == list(pg_assoc.mine(*columns, None, 0.1, top_k=2))


@pytest.mark.long
def test_no_rows_give_the_eight_columns(spark, assoc_rules):
    nothing = spark.sql("SELECT 1 AS tid, 'a' AS item WHERE false")
    rules = assoc_rules(nothing, 0.5, 0.5, "tid", "item")
    assert rules.collect() == []
    assert rules.schema.simpleString() == (
        "struct<ruleid:int,pre:array<string>,post:array<string>,count:int,"
        "support:double,confidence:double,lift:double,conviction:double>"
    )


@pytest.mark.long
def test_a_limit_met_in_a_task_keeps_its_type_and_frees_the_caches(spark, assoc_rules):
    wide = spark.sql("SELECT id, sequence(1, 40) AS items FROM range(4)")
    with pytest.raises(LimitExceeded, match=r"more memory than memory_limit \(32 MB\)"):
        assoc_rules(wide, 1, 1, "id", "items", memory_limit="32MB", parts=2)
    assert not spark.sparkContext._jsc.getPersistentRDDs()


@pytest.mark.long
def test_sorted_input_in_parts_that_fit_the_memory_limit(spark, assoc_rules, caplog):
    # Each stretch of the input has 20 items of its own, frequent there and nowhere else.
    by_date = spark.sql("""
        SELECT id, concat(sequence(id DIV 500 * 20, id DIV 500 * 20 + 19), array(-1, -2)) AS items
        FROM range(0, 20000, 1, 2)""")
    with caplog.at_level(logging.INFO, "pg_assoc.spark"):
        rules = assoc_rules(by_date, 0.05, 0.5, "id", "items", memory_limit="32MB")
    candidates_and_parts = ["1", "3"]
    assert candidates_and_parts in [re.findall(r"\d+", message) for message in caplog.messages]
    assert not spark.sparkContext._jsc.getPersistentRDDs()
    assert sorted(row[1:4] for row in rows(rules)) == [
        (["-1"], ["-2"], 20000),
        (["-2"], ["-1"], 20000),
    ]


@pytest.mark.long
@pytest.mark.parametrize("workload", workloads.workloads("quick"), ids=str)
def test_public_data(cluster, frame, assoc_rules, workload):
    if not cluster and str(workload) != "groceries-0.001-0.5":
        pytest.skip("runs on the cluster: make test-spark-cluster")
    df = frame(*workloads.columns(workload.data))
    rules = assoc_rules(df, workload.support, workload.confidence, "tid", "item", parts=2)
    assert spark_cluster.checksum(rules) == (workload.rules, workload.checksum)


@pytest.mark.long
def test_parts_too_small_for_their_threshold(frame, assoc_rules):
    # At a count of 1 in its part, each of the long basket's 2^40 subsets is a candidate.
    columns = [0] * 40 + [1, 1, 1] + [n // 2 for n in range(4, 40)], [*range(40), 0, 1, 2]
    columns[1].extend(range(4, 40))
    rules = assoc_rules(frame(*columns), 0.1, 1, "tid", "item", parts=2)
    assert rows(rules) == list(with_labels(pg_assoc.mine(*columns, 0.1, 1)))


@pytest.mark.long
def test_groups_keep_their_types_and_order(spark, assoc_rules):
    df = spark.sql("""
        SELECT nullif(id % 3, 1) * 5 AS shop, timestamp_micros(id % 2) AS at, x'00ff' AS mark,
            nullif(0.5D * (id % 2), 0) AS share, id DIV 12 AS tid, pmod(hash(id), 5) AS item
        FROM range(900)""")
    groups = ["shop", "at", "mark", "share"]
    rules = assoc_rules(df, 0.1, 0.2, "tid", "item", group_cols=groups, parts=3)
    assert rules.schema[:4].simpleString() == df.schema[:4].simpleString()
    expected = with_labels(pg_assoc.baskets(df.toArrow(), "tid", "item", group_cols=groups)).rules(
        0.1, 0.2
    )
    assert len({rule[:4] for rule in expected}) == 6
    assert rules.orderBy("ruleid").toArrow().to_pylist() == expected.to_arrow().to_pylist()


@pytest.mark.long
def test_a_group_too_large_for_the_driver(spark, assoc_rules, caplog):
    df = spark.sql("""
        SELECT CASE WHEN id < 50 THEN id % 2 * 2 ELSE 1 END AS shop, id,
            transform(sequence(1, 8), n -> pmod(hash(id, n), 20)) AS items
        FROM range(0, 90000, 1, 2)""")
    options = {"support": 0.1, "confidence": 0.3, "max_itemset_size": 2}
    with caplog.at_level(logging.INFO, "pg_assoc.spark"):
        rules = assoc_rules(
            df, tid_col="id", item_col="items", group_cols="shop", memory_limit="32MB", **options
        )
    assert ["in passes" in m for m in caplog.messages if m.startswith("algorithm")] == [0, 1, 0]
    expected = with_labels(pg_assoc.baskets(df.toArrow(), "id", "items", group_cols="shop")).rules(
        **options
    )
    assert rows(rules) == list(expected)


@pytest.mark.long
def test_many_results_are_combined_in_a_tree(spark):
    from pg_assoc.spark.spread import Spread

    numbers = Spread.of(
        spark.range(0, 99, 1, 1), lambda all: ((n, [n]) for b in all for n in b["id"].to_pylist())
    )
    assert sorted(numbers.by_number(33).reduced(list, list.__add__)) == list(range(99))


def test_the_keywords_are_those_of_assoc_mine(assoc_rules):
    keywords, declared = inspect.signature(assoc_rules).parameters, as_a_method(assoc_mine.FUNCTION)
    own = {
        "df",
        "tid_col",
        "item_col",
        "group_cols",
        "parts",
        "threads",
        "memory_limit",
        "max_rules",
    }
    assert keywords.keys() - own == set(declared.arguments)
    assert all(
        keywords[name].default == declared.option(name).default for name in declared.optional
    )


@pytest.mark.long
def test_the_example_runs(spark, assoc_rules):
    names = {"spark": spark, "assoc_rules": assoc_rules}
    example = doctest.DocTestParser().get_doctest(assoc_rules.__doc__, names, "example", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 2)
