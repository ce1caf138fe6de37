"""From the caller's columns to rows whose bytes are equal just where GROUP BY finds them equal."""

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
    """(key, hash, item) and any `group`, and the items' type in Python. `hash` is of the basket.

    Rows with a NULL are dropped, and an empty array then gives one row with a NULL item.
    """
    # By position, no character in a name means anything to Spark's parser.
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
    # Apart from the explode, or each element would get a row number of its own.
    groups = {} if group is None else {"group": group}
    named = {"key": key, "whole": item, **groups}
    whole = numbered.select(*(column.alias(name) for name, column in named.items()))
    is_empty, item = sf.lit(False), sf.col("whole")
    if isinstance(item_type, st.ArrayType):
        is_empty, item_type = sf.size(item) == 0, item_type.elementType
        item = sf.explode_outer(item)
    pairs = whole.select("key", is_empty.alias("is_empty"), item.alias("item"), *groups)
    present = pairs.where("key IS NOT NULL AND (item IS NOT NULL OR is_empty)")
    value, kind = _item(sf.col("item"), item_type)
    hashed = sf.hash("key", *groups).alias("hash")
    return present.select("key", hashed, value.alias("item"), *groups), kind


def column_named(df: DataFrame, name: str, argument: str) -> tuple[Column, st.DataType]:
    """The column of exactly this name, or else the one that differs only in letter case."""
    if not isinstance(name, str):
        raise BadArgument(f"{argument} must be a name, got {name!r}", "Give it as a string.")
    names = df.columns
    found = [index for index, each in enumerate(names) if each == name] or [
        index for index, each in enumerate(names) if each.lower() == name.lower()
    ]
    if len(found) != 1:
        raise BadArgument(
            f'{argument}: column "{name}" {"is ambiguous" if found else "does not exist"}',
            f"The columns are {listed(names)}.",
        )
    column, field = sf.col(f"c{found[0]}"), df.schema[found[0]]
    if field.metadata.get("__CHAR_VARCHAR_TYPE_STRING", "").startswith("char("):
        column = sf.rtrim(column)  # The padding of char(n) is no part of the value.
    return column, field.dataType


def key_of(column: Column, kind: st.DataType, argument: str = "tid_col") -> Column:
    """An integer, a string or bytes."""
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
    """What Arrow can carry and code. It is labelled later, once for each distinct value."""
    if kind == st.StringType() or isinstance(kind, st.NullType):
        return column.cast("string"), str
    if isinstance(kind, st.YearMonthIntervalType):
        # Arrow has no such type here. In a label, as in SQL's equality, a month is 30 days.
        months = column.cast("interval month").cast("int")
        return sf.make_dt_interval(months * 30), timedelta
    for spark_type, python_type in _IN_PYTHON:
        if isinstance(kind, spark_type):
            is_float = python_type is float
            return _without_minus_zero(column, kind) if is_float else column, python_type
    raise unsupported("item_col", kind)


def _without_minus_zero(column: Column, kind: st.DataType) -> Column:
    return sf.when(column == 0, sf.lit(0).cast(kind)).otherwise(column)


def unsupported(argument: str, kind: st.DataType) -> BadArgument:
    return BadArgument(
        f"{argument} cannot hold values of type {kind.simpleString()}",
        "Make plain strings of them first, with to_json, or with lower and a cast to string.",
    )
