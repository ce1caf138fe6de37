"""This module packs a row's group columns into one text, and unpacks that text again.

Only Spark converts the text back into the columns' own types.
"""

import json
from collections.abc import Collection, Sequence

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sf
from pyspark.sql import types as st

from pg_assoc.spark.keys_and_items import column_named, key_of, unsupported
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.groups import require_own_names
from pg_assoc.workflows.source import Group


class GroupColumns:
    """The columns of a Spark DataFrame whose groups are mined separately.

    `text` is a Spark expression that gives a row's group as a JSON array of strings. It is None if
    there are no group columns.
    """

    def __init__(self, df: DataFrame, names: Sequence[str]) -> None:
        self._spark, self.names = df.sparkSession, list(names)
        columns = [column_named(df, name, "group_cols") for name in names]
        # Spark matches names whatever their letter case.
        require_own_names([name.lower() for name in names], assoc_mine.FUNCTION.columns)
        self._kinds = [kind for _, kind in columns]
        self.text = sf.to_json(sf.array(*(_as_text(*each) for each in columns))) if names else None

    def in_order(self, texts: Collection[str]) -> list[str]:
        """Sort groups, each given as a JSON array, by their columns' values, with NULL last."""
        if not texts:
            return []
        frame = self._spark.createDataFrame(pa.table({"group": list(texts)}))
        keys = (each.asc_nulls_last() for each in self.values(sf.col("group")))
        ordered: list[str] = frame.orderBy(*keys).toArrow()["group"].to_pylist()
        return ordered

    def values(self, text: Column) -> list[Column]:
        """Return a Spark expression for each group column, which reads it from the JSON `text`."""
        listed = sf.from_json(text, "array<string>")
        return [_from_text(listed[place], kind) for place, kind in enumerate(self._kinds)]


def group_of_text(text: str) -> Group:
    return tuple(json.loads(text))


def _as_text(column: Column, kind: st.DataType) -> Column:
    if isinstance(kind, st.ArrayType | st.StructType):
        raise unsupported("group_cols", kind)
    key = key_of(column, kind, "group_cols")
    return sf.hex(key) if isinstance(kind, st.BinaryType) else key.cast("string")


def _from_text(text: Column, kind: st.DataType) -> Column:
    if isinstance(kind, st.TimestampType):
        return sf.timestamp_micros(text.cast("bigint"))
    if isinstance(kind, st.NullType):
        return sf.lit(None)
    return sf.unhex(text) if isinstance(kind, st.BinaryType) else text.cast(kind)
