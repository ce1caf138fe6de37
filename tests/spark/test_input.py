import math

import pytest

from pg_assoc.core.errors import BadArgument

pytestmark = pytest.mark.long


def sides_and_support(rules):
    return sorted((*row.pre, *row.post, row.support) for row in rules.collect())


def test_nulls_repeats_and_odd_names(spark, assoc_rules):
    df = spark.sql("""VALUES ('1', 'a'), ('1', 'a'), ('1', ''), ('1', NULL), ('', 'a'), ('', ''),
                             ('3', 'c'), ('4', NULL), (NULL, 'a'), (NULL, 'z')""")
    df = df.toDF("the.`Tid`", "item; --")
    rules = assoc_rules(df, 0.5, 0.5, "THE.`tid`", "item; --", parts=5)
    assert sides_and_support(rules) == [("", "a", 2 / 3), ("a", "", 2 / 3)]


def test_each_row_of_arrays_is_a_basket(spark, assoc_rules):
    df = spark.sql("""VALUES (array(0D, 1.5, NULL, 1.5)), (array(-0D, 1.5)), (array(7D)),
                             (array(NULL)), (array()), (NULL) AS t(items)""")
    rules = assoc_rules(df, 0.5, 0.5, None, "items")
    assert sides_and_support(rules) == [("0", "1.5", 2 / 4), ("1.5", "0", 2 / 4)]
    assert sides_and_support(
        assoc_rules(df, 0.5, 0.5, None, "items", parts=3, lhs_items=["1.50"])
    ) == [("1.5", "0", 2 / 4)]


# Spark's type, PostgreSQL's, and values that both can read.
VALUES = [
    ("tinyint", "int2", ["-1", "7"]),
    ("double", "float8", ["1", "0.1", "1e7", "1e15", "1e14", "1e-4", "1e-5", "NaN", "-Infinity"]),
    ("float", "float4", ["0.1", "123456", "1234567", "Infinity"]),
    ("decimal(12, 8)", "numeric(12, 8)", ["1.5", "0", "0.00000001"]),
    ("decimal(38, 18)", "numeric(38, 18)", ["0", "1"]),
    ("interval day to second", "interval", ["1 02:00:00.5"]),
    ("interval year to month", "interval", ["1-2"]),
    ("boolean", "bool", ["true", "false"]),
    ("date", "date", ["2024-02-29", "0001-01-01"]),
    ("timestamp_ntz", "timestamp", ["2024-02-29 10:00:00.25"]),
    ("timestamp", "timestamptz", ["2024-10-27 00:30:00Z", "2024-10-27 01:30:00Z"]),
    ("binary", "bytea", ["az"]),
]


@pytest.mark.parametrize(("spark_type", "sql_type", "values"), VALUES, ids=[v[0] for v in VALUES])
def test_labels_are_those_of_postgresql(spark, server, spark_type, sql_type, values):
    import psycopg

    from pg_assoc.frames import arrow
    from pg_assoc.spark import chunks, keys_and_items

    each = ", ".join(f"(CAST('{value}' AS {spark_type}))" for value in values)
    rows = keys_and_items.rows(spark.sql(f"VALUES {each} AS t(x)"), "x", "x")[0].toArrow()
    [stored] = chunks.pack(rows.to_batches())
    chunk = arrow.unpacked(stored)
    with psycopg.connect(server.dsn, options="-c TimeZone=UTC") as db:
        query = f"SELECT unnest(%s::text[])::{sql_type}::text"
        assert chunk["item"].to_pylist() == [text for (text,) in db.execute(query, [values])]
    assert len(chunk["key"].unique()) == len(values)


def test_composite_ids_are_equal_as_group_by_sees_them(spark):
    from pg_assoc.spark import keys_and_items

    ids = [("a", 0.0), ("a", -0.0), ("a", None), (None, None), ("a", math.nan), ("a", math.nan)]
    each = ", ".join(f"(named_struct('s.t', :s{n}, 'f', array(:f{n})))" for n in range(len(ids)))
    given = {
        f"{name}{n}": v for n, pair in enumerate(ids) for name, v in zip("sf", pair, strict=True)
    }
    df = spark.sql(f"SELECT col1 AS tid, 1 AS item FROM VALUES {each}, (NULL)", given)
    keys = [row.key for row in keys_and_items.rows(df, "tid", "item")[0].collect()]
    assert [keys.index(key) for key in keys] == [0, 0, 2, 3, 4, 4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"support": 2}, "support must be above 0 and at most 1, got 2"),
        ({"tid_col": "absent"}, 'tid_col: column "absent" does not exist'),
        ({"tid_col": "twice"}, 'column "twice" is ambiguous'),
        ({"tid_col": None}, '"item" is not an array'),
        ({"item_col": "m"}, "item_col cannot hold values of type map<int,int>"),
        ({"tid_col": "caseless"}, "tid_col cannot hold values of type string collate"),
        ({"group_cols": ["m"]}, "group_cols cannot hold values of type map<int,int>"),
        ({"group_cols": ["tid", "TID"]}, 'two columns named "tid"'),
        ({"algorithm": "dic"}, "algorithm must be 'auto' or 'partition' on Spark, got 'dic'"),
        ({"parts": 0}, "parts must be a whole number, 1 or more, got 0"),
        ({"min_lfit": 1}, "has no option min_lfit"),
    ],
)
def test_bad_arguments(spark, assoc_rules, arguments, message):
    df = spark.sql(
        "SELECT 1 tid, 'a' item, 1 twice, 2 twice, map(1, 2) m, 'a' COLLATE UTF8_LCASE caseless"
    )
    good = {"support": 0.5, "confidence": 0.5, "tid_col": "tid", "item_col": "item"}
    with pytest.raises(BadArgument, match=message):
        assoc_rules(df, **good | arguments)
