"""The rules as a DataFrame that depends on nothing the call has cached."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from pg_assoc.core.arrays import Strings
from pg_assoc.core.budget import Budget
from pg_assoc.core.rules import Rules
from pg_assoc.python.result import Rule, RuleTable
from pg_assoc.spark import arrow

_CHUNK = 2**16
_COLUMNS = """ruleid int, pre array<string>, post array<string>, count int,
              support double, confidence double, lift double, conviction double"""


def data_frame(spark: SparkSession, rules: Rules, labels: Strings, budget: Budget) -> DataFrame:
    """The JVM keeps packed batches. As rows in a plan, they would slow every query over them."""
    texts, table = arrow.texts(labels), RuleTable(rules, labels)

    def packed(first: int) -> pa.RecordBatch:
        nodes = rules.nodes[first : first + _CHUNK]
        sides = (rules.sides(nodes[:, column], budget) for column in (1, 2))
        columns = [
            np.arange(first + 1, first + 1 + len(nodes), dtype=np.int32),
            *(
                pa.ListArray.from_arrays(side.starts, texts.take(side.items).cast(pa.string()))
                for side in sides
            ),
            *(getattr(table, name)[first : first + _CHUNK] for name in Rule._fields[3:]),
        ]
        return pa.record_batch({"rules": [arrow.packed(pa.record_batch(columns, Rule._fields))]})

    if not len(rules):
        return spark.createDataFrame([], _COLUMNS)
    batches = pa.Table.from_batches([packed(first) for first in range(0, len(rules), _CHUNK)])
    return spark.createDataFrame(batches).mapInArrow(_unpacked, _COLUMNS)


def _unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for stored in batch["rules"]:
            yield arrow.unpacked(stored.as_py())
