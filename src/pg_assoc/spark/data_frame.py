"""This module returns mined rules as a DataFrame that depends on nothing the call has cached."""

import json
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sf

from pg_assoc.core.runtime.budget import UNLIMITED, Budget
from pg_assoc.frames import arrow, results
from pg_assoc.spark.groups import GroupColumns
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.rules import RuleSet

_SPARK_TYPES = {"int4": "int", "float8": "double", "text[]": "array<string>"}
_COLUMNS = ", ".join(
    f"{name} {_SPARK_TYPES[type]}" for name, type in assoc_mine.FUNCTION.columns.items()
)


def data_frame(spark: SparkSession, found: RuleSet, groups: GroupColumns) -> DataFrame:
    """Return the rules as a Spark DataFrame, with any group columns first.

    The JVM keeps the rules as packed Arrow batches. As rows in a query plan, they would slow every
    query over them.
    """
    columns = f"{_COLUMNS}, pg_assoc_group string" if groups.names else _COLUMNS
    if found:
        packed = (arrow.packed(each) for each in _batches(found, bool(groups.names)))
        batches = pa.Table.from_batches(pa.record_batch({"rules": [each]}) for each in packed)
        frame = spark.createDataFrame(batches).mapInArrow(_unpacked, columns)
    else:
        frame = spark.createDataFrame([], columns)
    values = zip(groups.values(sf.col("pg_assoc_group")), groups.names, strict=True)
    return frame.select(*(each.alias(name) for each, name in values), *assoc_mine.FUNCTION.columns)


def _batches(found: RuleSet, has_groups: bool) -> Iterator[pa.RecordBatch]:
    to_table = results.TableMaker(assoc_mine.FUNCTION, Budget(UNLIMITED))
    texts = pa.array(map(json.dumps, found.group_values))
    for group_of_rule, batch in found.batches():
        table = to_table([batch])
        if has_groups:
            table = table.append_column("pg_assoc_group", texts.take(group_of_rule))
        yield from table.to_batches()


def _unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for stored in batch["rules"]:
            yield arrow.unpacked(stored.as_py())
