"""The rules as a DataFrame that depends on nothing the call has cached."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from pg_assoc.api import assoc_mine
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.core.runtime.budget import UNLIMITED, Budget
from pg_assoc.frames import arrow, results

_SPARK_TYPES = {"int4": "int", "float8": "double", "text[]": "array<string>"}
_COLUMNS = ", ".join(
    f"{name} {_SPARK_TYPES[type]}" for name, type in assoc_mine.FUNCTION.columns.items()
)


def data_frame(spark: SparkSession, found: FoundRules) -> DataFrame:
    """The JVM keeps packed batches. As rows in a plan, they would slow every query over them."""
    if not found:
        return spark.createDataFrame([], _COLUMNS)
    columns, budget = assoc_mine.FUNCTION.columns, Budget(UNLIMITED)
    tables = (results.table([batch], columns, budget) for batch in found)
    packed = (arrow.packed(each) for table in tables for each in table.to_batches())
    batches = pa.Table.from_batches(pa.record_batch({"rules": [each]}) for each in packed)
    return spark.createDataFrame(batches).mapInArrow(_unpacked, _COLUMNS)


def _unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for stored in batch["rules"]:
            yield arrow.unpacked(stored.as_py())
