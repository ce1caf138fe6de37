from decimal import Decimal
from random import Random

import pytest

from testbed.sql_calls import call, create, refusal, statement

DIMENSIONS = {
    "int": [1, 0, -7],
    "text": ["", "0", "null", 'a"\\,{é}\n'],
    "char(3)": ["a", "ab"],
    "bool": [True, False],
    "date": ["2025-01-02", "infinity"],
    "timestamptz": ["2025-01-02 03:04:05.678+00", "2025-07-01 00:00+00"],
    "numeric": ["1", "1.0", "0.00", "NaN"],
    "float8": [0.1 + 0.2, 0.3, "0", "-0"],
    "jsonb": ['{"a": [1]}', '{"a": [1.0]}', '"x"'],
    "int[]": ["{1,NULL}", "{}"],
    "bit(2)": ["01", "10"],
    "mood": ["sad", "ok"],
    "pair": ["(1,a)", "(,)"],
}
MEASURES = {
    "int": [-5, 0, 1, 4],
    "bigint": [2**63 - 1, -(2**63), 2],
    "numeric": ["0.1", "-2.50", "3", "1e-30", "1e40", "-1e40"],
    "float8": [0.5, 2.25, -3, 1, 1, "NaN", "Infinity", "-Infinity"],
}


def differences(db, columns, threshold, measure=None, table="facts"):
    """The rows that only one of assoc_iceberg and GROUP BY CUBE gives, and the latter's count."""
    total = f"sum({measure})::numeric" if measure else "count(*)"
    cell = " || ".join(
        f"CASE GROUPING({c}) WHEN 0 THEN jsonb_build_object('{c}', {c}) ELSE '{{}}' END"
        for c in columns
    )
    ours = statement("assoc_iceberg", table, columns, Decimal(threshold), measure).as_string(db)
    return db.execute(f"""
        WITH ours AS ({ours}), cube AS (
            SELECT {cell}, {total} FROM {table} GROUP BY CUBE ({", ".join(columns)})
            HAVING {total} >= {threshold} AND {cell} <> '{{}}')
        SELECT ARRAY(
            SELECT d::text FROM (
                (TABLE ours EXCEPT ALL TABLE cube) UNION ALL (TABLE cube EXCEPT ALL TABLE ours)
            ) AS d
        ), (SELECT count(*) FROM cube)""").fetchone()


@pytest.mark.parametrize("style", ["ISO", "SQL, DMY"])
def test_equals_group_by_cube(db, style):
    db.execute("CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE TYPE pair AS (n int, t text)")
    db.execute(f"SET DateStyle = '{style}'; SET TimeZone = 'Asia/Kolkata'")
    db.execute("CREATE TABLE facts ()")
    random, compared = Random(style), 0
    for _ in range(40):
        types, summed = random.sample(list(DIMENSIONS), 3), random.choice(list(MEASURES))
        pools = [*(DIMENSIONS[type] for type in types), MEASURES[summed]]
        rows = [[random.choice([*p, None]) for p in pools] for _ in range(random.randint(0, 30))]
        create(db, "facts", "a {}, b {}, c {}, m {}".format(*types, summed), rows)
        threshold, measure = random.choice([-3, 0, 1, 2.5, 4]), random.choice([None, "m", "m"])
        wrong, cells = differences(db, ["a", "b", "c"], threshold, measure)
        assert wrong == [], (types, summed)
        compared += cells
    assert compared > 500


def test_a_large_table_and_a_view_over_it(db):
    db.execute("""
        CREATE TABLE facts AS SELECT n % 7 AS a, (n % 5003)::text AS b, n / 20000 AS c,
            CASE WHEN n < 50000 THEN n % 11 - 4 ELSE n / 7.0 END AS m
        FROM generate_series(1, 60000) AS n;
        CREATE VIEW seen AS TABLE facts""")
    for table, threshold, measure in (("facts", 9, "m"), ("seen", 5, None)):
        wrong, cells = differences(db, ["a", "b", "c"], threshold, measure, table)
        assert wrong == []
        assert cells > 5000


def test_a_cell_passes_where_returns_sink_its_parents(db):
    rows = [("x", "p", "10.50"), ("x", "q", -20), ("y", "p", -20), ("z", None, None)]
    create(db, "facts", "a text, b text, m numeric", rows)
    found = call(db, "assoc_iceberg", "facts", ["a", "b"], 0, "m")
    assert [(cell, str(total)) for cell, total in found] == [({"a": "x", "b": "p"}, "10.50")]


def test_floats_are_summed_as_they_print(db):
    create(db, "facts", "a int, m float8", [(1, 1e300), (1, 0.1), (1, -1e300), (1, 0.2)])
    assert call(db, "assoc_iceberg", "facts", ["a"], 0, "m") == [({"a": 1}, Decimal("0.3"))]


@pytest.mark.parametrize("encoding", ["UTF8", "LATIN1"])
def test_citext_and_odd_names_with_no_search_path(new_database, encoding):
    db = new_database(encoding, "My Schema")
    db.execute("CREATE EXTENSION citext")
    create(db, "facts", """"é""\\'" citext""", [("bière",), ("Bière",), ("wine",)])
    db.execute("SET search_path = ''; SET default_transaction_read_only = on")
    found = call(db, '"My Schema".assoc_iceberg', "public.facts", ['''"é""\\'"'''] * 2, 2)
    assert found == [({"é\"\\'": "Bière"}, 2)]


@pytest.fixture
def forty(db):
    """Two rows that agree on the first three of forty dimensions."""
    columns = [f"d{n}" for n in range(40)]
    create(db, "facts", ", ".join(f"{c} int" for c in columns), [[0] * 40, [0] * 3 + [1] * 37])
    return columns


def test_more_dimensions_than_cube_takes(db, forty):
    assert [total for _, total in call(db, "assoc_iceberg", "facts", forty, 2)] == [2] * 7


@pytest.mark.parametrize(("setting", "value"), [("max_rules", 1000), ("memory_limit", "'40MB'")])
def test_too_many_cells_are_refused(db, forty, setting, value):
    db.execute(f"SET pg_assoc.{setting} = {value}")
    error = refusal("54000", call, db, "assoc_iceberg", "facts", forty, 1)
    assert setting in error.message_primary
    assert error.message_hint.startswith("Raise threshold")


def test_an_endless_search_can_be_cancelled(db, forty):
    db.execute("""
        CREATE VIEW returned AS SELECT * FROM facts, (VALUES (1), (-1)) AS amounts (m);
        SET statement_timeout = 500""")
    refusal("57014", call, db, "assoc_iceberg", "returned", forty, 1, "m")


def test_bad_arguments(db, connect, make_role):
    create(db, "facts", "a text, notes json", [])
    for sqlstate, *arguments in (
        *(("22023", "{}", 1), ("22023", "{NULL}", 1), ("22023", ["notes"], 1)),
        *(("22023", ["a"], None), ("22023", ["a"], "NaN"), ("22023", ["a"], 1, "a")),
        *(("42703", ["absent"], 1), ("42703", ["a"], 1, "absent")),
    ):
        assert refusal(sqlstate, call, db, "assoc_iceberg", "facts", *arguments).message_hint
    refusal("42501", call, connect(make_role()), "assoc_iceberg", "facts", ["a"], 1)
    assert call(db, "assoc_iceberg", "facts", ["a"], 0) == []
