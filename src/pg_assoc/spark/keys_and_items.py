"""This module converts the caller's Spark columns into basket keys and items.

Two converted values have equal bytes exactly when GROUP BY would find the originals equal.
"""

from datetime import date, datetime, timedelta
from decimal import Decimal

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sf
from pyspark.sql import types as st

from pg_assoc.core.errors import BadArgument, listed

_FLOATS = st.FloatType | st.DoubleType
_SAME_AS_TEXT = (
    st.BooleanType
    | st.DecimalType
    | st.DateType
    | st.TimestampNTZType
    | st.AnsiIntervalType
    | st.NullType
)
_IN_PYTHON = (
    (st.IntegralType, int),
    (_FLOATS, float),
    (st.DecimalType, Decimal),
    (st.BooleanType, bool),
    (st.BinaryType, bytes),
    (st.DateType, date),
    (st.TimestampType | st.TimestampNTZType, datetime),
    (st.DayTimeIntervalType, timedelta),
)


def rows(
    df: DataFrame, tid_col: str | None, item_col: str, group: Column | None = None
) -> tuple[DataFrame, type]:
    """Return a DataFrame with one row for each item of each basket, and the items' Python type.

    The columns are `key`, `hash`, `item` and, if one is given, `group`. `hash` is a hash of the
    basket's key and group. Rows with a NULL key or item are dropped. An empty array gives one row
    with a NULL item.
    """
    # Columns are renamed by position, so Spark's parser never sees a name's special characters.
    numbered = df.toDF(*(f"c{index}" for index in range(len(df.columns))))
    item, item_type = column_named(df, item_col, "item_col")
    if tid_col is not None:
        key = key_of(*column_named(df, tid_col, "tid_col"))
    elif isinstance(item_type, st.ArrayType):
        key = sf.monotonically_increasing_id()
    else:
        raise BadArgument(
            f'tid_col must not be NULL, because "{item_col}" is not an array',
            "Name the column that says which basket a row belongs to.",
        )
    while isinstance(item_type, st.ArrayType) and isinstance(item_type.elementType, st.ArrayType):
        item, item_type = sf.flatten(sf.array_compact(item)), item_type.elementType
    # The key is selected before the explode. Otherwise each element would get its own row number.
    groups = {} if group is None else {"group": group}
    named = {"key": key, "whole": item, **groups}
    whole = numbered.select(*(column.alias(name) for name, column in named.items()))
    is_empty = sf.lit(False)
    item = sf.col("whole")
    if isinstance(item_type, st.ArrayType):
        is_empty = sf.size(item) == 0
        item_type = item_type.elementType
        item = sf.explode_outer(item)
    pairs = whole.select("key", is_empty.alias("is_empty"), item.alias("item"), *groups)
    present = pairs.where("key IS NOT NULL AND (item IS NOT NULL OR is_empty)")
    value, kind = _item(sf.col("item"), item_type)
    hashed = sf.hash("key", *groups).alias("hash")
    return present.select("key", hashed, value.alias("item"), *groups), kind


def column_named(df: DataFrame, name: str, argument: str) -> tuple[Column, st.DataType]:
    """Find a DataFrame's column by name, and return an expression for it and its type.

    An exact match is preferred to one that differs only in letter case. The expression refers to
    the column by its position, as `c0`, `c1` and so on.
    """
    if not isinstance(name, str):
        raise BadArgument(f"{argument} must be a name, got {name!r}", "Give it as a string.")
    names = df.columns
    found = [index for index, each in enumerate(names) if each == name]
    if not found:
        found = [index for index, each in enumerate(names) if each.lower() == name.lower()]
    if len(found) != 1:
        raise BadArgument(
            f'{argument}: column "{name}" {"is ambiguous" if found else "does not exist"}',
            f"The columns are {listed(names)}.",
        )
    column, field = sf.col(f"c{found[0]}"), df.schema[found[0]]
    if field.metadata.get("__CHAR_VARCHAR_TYPE_STRING", "").startswith("char("):
        column = sf.rtrim(column)  # The padding of char(n) is not part of the value.
    return column, field.dataType


def key_of(column: Column, kind: st.DataType, argument: str = "tid_col") -> Column:
    """Convert a column to a key of integers, strings or bytes, in which equal values stay equal."""
    if isinstance(kind, st.IntegralType | st.BinaryType) or kind == st.StringType():
        return column
    if isinstance(kind, st.TimestampType):
        return sf.unix_micros(column)  # As text, an hour would repeat when the clocks go back.
    if isinstance(kind, _FLOATS):
        return _without_minus_zero(column, kind).cast("string")
    if isinstance(kind, _SAME_AS_TEXT):
        return column.cast("string")
    if isinstance(kind, st.ArrayType):
        return sf.to_json(sf.transform(column, lambda each: key_of(each, kind.elementType)))
    if isinstance(kind, st.StructType):
        fields = [
            key_of(column.getField(field.name), field.dataType).alias(f"f{index}")
            for index, field in enumerate(kind.fields)
        ]
        return sf.when(column.isNotNull(), sf.to_json(sf.struct(*fields)))
    raise unsupported(argument, kind)


def _item(column: Column, kind: st.DataType) -> tuple[Column, type]:
    """Convert an item column to a type that Arrow can encode, and return it with its Python type.

    The items get their labels later, once for each distinct value.
    """
    if kind == st.StringType() or isinstance(kind, st.NullType):
        return column.cast("string"), str
    if isinstance(kind, st.YearMonthIntervalType):
        # Arrow cannot carry this type here, so a month becomes 30 days, as in SQL's equality.
        months = column.cast("interval month").cast("int")
        return sf.make_dt_interval(months * 30), timedelta
    for spark_type, python_type in _IN_PYTHON:
        if isinstance(kind, spark_type):
            if python_type is float:
                return _without_minus_zero(column, kind), python_type
            return column, python_type
    raise unsupported("item_col", kind)


def _without_minus_zero(column: Column, kind: st.DataType) -> Column:
    return sf.when(column == 0, sf.lit(0).cast(kind)).otherwise(column)


def unsupported(argument: str, kind: st.DataType) -> BadArgument:
    return BadArgument(
        f"{argument} cannot hold values of type {kind.simpleString()}",
        "Make plain strings of them first, with to_json, or with lower and a cast to string.",
    )
