"""Labels are the same in every connection, and named items are values of the items' type."""

from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import numpy as np
import pytest
from psycopg.types.string import TextLoader

import pg_assoc
from testbed.sql_calls import call, create, is_clients, notices, refusal, rows_of, rules, run

pytestmark = pytest.mark.both_ways

ELSEWHERE = """SET DateStyle = 'SQL, DMY'; SET TimeZone = 'Europe/Moscow';
    SET bytea_output = escape; SET IntervalStyle = sql_standard; SET extra_float_digits = -5"""
SETTINGS = ["RESET ALL", "SET TimeZone = 'America/New_York'", ELSEWHERE]
LABELS = {
    # In Moscow these two are both 01:30 MSK.
    "timestamptz": ["2014-10-25 21:30:00+00", "2014-10-25 22:30:00+00"],
    "timestamp": ["2025-02-01 10:00:00.5", "infinity"],
    "date": ["0044-03-15 BC", "2025-02-01"],
    "interval": ["-1 days -02:00:00", "1 mon"],
    "bytea": ["\\x00", "\\x61"],
    "float8": ["0.1", "0.10000000000000002"],
    "tstzrange": ['["2014-10-25 21:30:00+00",)', '["2014-10-25 22:30:00+00",)'],
}
# A type, two labels, and the first as someone might write it.
NAMES = [
    ("uuid", str(UUID(int=10)), str(UUID(int=11)), UUID(int=10).hex.upper()),
    ("char(5)", "a", "b", "a    "),
    ("integer", "7", "8", " 007"),
    ("boolean", "true", "false", "T"),
    ("date", "2025-02-01", "2025-02-02", "Feb 1, 2025"),
    ("timestamptz", "2025-01-01 00:00:00+00", "infinity", "2025-01-01T03:00+03"),
    ("interval", "1 day", "2 days", "24 hours"),
    ("numeric(4, 1)", "1.5", "2.0", "1.50"),
]  # fmt: skip


@pytest.fixture(autouse=True)
def _intervals_as_text(db):
    """psycopg reads only one style of them."""
    db.adapters.register_loader("interval", TextLoader)


def pairs(db, table="sales", **options):
    return [(*rule[0], *rule[1]) for rule in rules(db, 0.5, 0.5, table=table, **options)]


def offered(db, *basket, **options):
    return [offer[0] for offer in call(db, "assoc_recommend", list(basket), **options)]


@pytest.mark.many_cases
@pytest.mark.parametrize("type", LABELS)
def test_labels_do_not_depend_on_the_connection(db, type):
    first, second = LABELS[type]
    create(db, "sales", f"tid int, item {type}", [(1, first), (1, second)])
    db.execute("CREATE VIEW lists AS SELECT tid, array_agg(item) AS item FROM sales GROUP BY tid")
    for mining, applying in zip(SETTINGS, [*SETTINGS[1:], SETTINGS[0]], strict=True):
        db.execute(mining)
        assert pairs(db, "lists") == pairs(db) == [(first, second), (second, first)]
        db.execute(applying)
        assert [row[1] for row in rows_of(db, "assoc_evaluate('tid', 'item', 'sales')")] == [1, 1]
        assert offered(db, first) == [second]
        (explained,) = call(db, "assoc_explain", [first], [second])
        assert (explained[0] is not None, explained[1]) == (True, 1)
        assert "changed" not in explained[-1]


@pytest.mark.parametrize("type", LABELS)
def test_ids_and_groups_are_never_merged(db, type):
    first, second = LABELS[type]
    create(db, "sales", f"tid {type}, item text", [(first, "a"), (first, "b"), (second, "a")])
    for setting in SETTINGS:
        db.execute(setting)
        assert [rule[3] for rule in rules(db, 0.5, 0.5)] == [0.5, 0.5]
        assert rows_of(db, "assoc_recommend_all('tid', 'item', 'sales')")[0][:2] == (second, "b")
        if not is_clients(db):
            assert {tid for tid, _ in rows_of(db, "assoc_items('sales', 'tid')")} == {first, second}
        run(db, 1, 1, group_cols=["tid"], output_table="grouped")
        assert db.execute("SELECT count(*), min(count) FROM grouped").fetchone() == (2, 1)


@pytest.mark.sql_only
def test_times_are_labelled_as_assoc_items_labels_them(db):
    create(db, "sales", "tid int, item interval", [(1, "36 hours"), (1, "30 days"), (1, "1 mon")])
    labels = {item.removeprefix("item=") for _, item in rows_of(db, "assoc_items('sales', 'tid')")}
    assert set(pairs(db)[0]) == labels == {"1 day 12:00:00", "1 mon"}


@pytest.mark.parametrize(("type", "first", "second", "name"), NAMES, ids=[n[0] for n in NAMES])
def test_a_name_is_read_as_a_value(db, type, first, second, name):
    create(db, "sales", f"tid int, item {type}", [(1, first), (1, second), (2, first)])
    heard = notices(db)
    assert pairs(db, exclude_items=[name]) == []
    assert pairs(db, lhs_items=[name]) == [(first, second)]
    values = {"item_values": [(name, 1), (second, 5)], "max_lhs_value": 1}
    assert pairs(db, **values) == [(first, second)]
    assert offered(db, name) == [second]
    assert offered(db, name, second) == []
    assert call(db, "assoc_explain", [name], [second])[0][:2] == (1, 1)

    assert pairs(db, lhs_items=["kind"], taxonomy=[(name, "kind")]) == [("kind", second)]
    assert offered(db, first) == offered(db, name) == [second]
    db.execute(
        f"""CREATE TABLE by_hand AS
        SELECT ruleid, ARRAY['{name}'] AS pre, post, lift, confidence FROM assoc_rules"""
    )
    assert rows_of(db, "assoc_evaluate('tid', 'item', 'sales', 'by_hand')")[0][1] == 1
    assert rows_of(db, "assoc_recommend_all('tid', 'item', 'sales', 'by_hand')")[0][:2] == (
        "2",
        second,
    )
    assert not [message for message in heard if "not in the data" in message]


@pytest.mark.parametrize(
    ("type", "item", "name"), [("varchar(2)", "ab", "abc"), ("numeric(3, 1)", "1.5", "1.54")]
)
def test_a_name_is_not_cut_to_the_columns_length_or_scale(db, type, item, name):
    create(db, "sales", f"tid int, item {type}", [(1, item), (1, "2")])
    assert len(pairs(db, exclude_items=[name])) == 2


def test_a_category_over_integers_keeps_its_spelling(db):
    create(db, "sales", "tid int, item int", [(1, 1), (1, 2)])
    assert pairs(db, taxonomy=[("01", "0100")], lhs_items=["100"]) == [("0100", "2")]
    assert offered(db, "1") == ["2"]


def test_an_option_is_recorded_as_it_was_read(db):
    rows = [(1, f"2025-01-01 0{hour}:00Z") for hour in "015"]
    create(db, "sales", "tid int, item timestamptz", rows)
    db.execute("SET TimeZone = 'America/New_York'")
    run(db, exclude_items=["2025-01-01 00:00"])
    db.execute("SET TimeZone = 'UTC'")
    (explained,) = call(db, "assoc_explain", ["2025-01-01 05:00"], ["2025-01-01 00:00"])
    assert explained[-1] == 'constraint: exclude_items holds "2025-01-01 05:00:00+00"'


def test_a_role_that_reads_only_the_rules_names_values_too(db, connect, make_role):
    role = make_role()
    create(db, "sales", "tid int, item int", [(1, 7), (1, 8)])
    run(db)
    db.execute(f"GRANT SELECT ON assoc_rules TO {role}")
    assert offered(connect(role), "007") == ["8"]


def test_values_that_one_cast_would_merge_are_refused(db):
    db.execute("""
        CREATE TYPE size AS ENUM ('s', 'm', 'l');
        CREATE FUNCTION named(size) RETURNS text
        RETURN CASE $1 WHEN 'l' THEN 'large' WHEN 's' THEN 'other' WHEN 'm' THEN 'other' END;
        CREATE CAST (size AS text) WITH FUNCTION named""")
    create(db, "sales", "tid int, item size", [(1, "s"), (1, "l")])
    assert pairs(db, lhs_items=["l"]) == [("large", "other")]
    if not is_clients(db):
        assert rows_of(db, "assoc_items('sales', 'tid')") == [
            ("1", "item=large"),
            ("1", "item=other"),
        ]
    db.execute("INSERT INTO sales VALUES (2, 'm')")
    assert '"other"' in refusal("22023", run, db).message_primary
    if not is_clients(db):
        refusal("22023", rows_of, db, "assoc_items('sales', 'tid')")


def test_characters_that_unicode_would_merge_are_refused(new_database):
    db = new_database("EUC_JP")
    db.execute(r"""CREATE TABLE sales AS SELECT * FROM (
        VALUES (1, E'\xa2\xe2'), (1, 'a'), (2, E'\xad\xf0'), (2, 'a')) AS rows (tid, item)""")
    assert '"≒"' in refusal("22023", run, db).message_primary
    refusal("22023", run, db, item="tid", group_cols=["item"])
    if not is_clients(db):
        refusal("22023", rows_of, db, "assoc_iceberg('sales', '{item}', 1)")
    assert [rule[3] for rule in rules(db, tid="item", item="tid")] == [1 / 3] * 2
    db.execute("DELETE FROM sales WHERE tid = 1")
    assert pairs(db) == [("a", "≒"), ("≒", "a")]


IST = timezone(timedelta(hours=5, minutes=30))
IN_PYTHON = [
    ("timestamptz", [datetime(2025, 1, 1, 5, tzinfo=IST), datetime(1, 1, 2, 0, 0, 0, 5, UTC)]),
    ("timestamp", [datetime(2025, 1, 1), datetime(25, 1, 1, 10, 0, 0, 250000)]),
    ("date", [date(2025, 1, 1), date(25, 1, 1)]),
    ("time", [time(0), time(10, 0, 0, 500000)]),
    ("timetz", [time(0, tzinfo=UTC), time(10, tzinfo=IST)]),
    ("interval", [timedelta(0), timedelta(391, 3661, 500), timedelta(-1), timedelta(seconds=-1)]),
    ("numeric", [Decimal("0E-18"), Decimal("1E+3")]),
    ("uuid", [UUID(int=10), UUID(int=11)]),
]  # fmt: skip


@pytest.mark.parametrize(("type", "values"), IN_PYTHON, ids=[each[0] for each in IN_PYTHON])
def test_python_gives_the_same_labels(db, type, values):
    create(db, "sales", f"tid int, item {type}", [(1, value) for value in values])
    columns = [values]
    if unit := {"timestamp": "M8[us]", "date": "M8[D]", "interval": "m8[ns]"}.get(type):
        columns.append(np.array(values, unit))
    expected = call(db, "assoc_mine", 1, 1, "tid", "item", "sales")
    for column in columns:
        assert list(pg_assoc.mine([1] * len(values), column, 1, 1)) == expected
