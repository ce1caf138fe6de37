"""Times in frames and Parquet files keep their order, their equality and their labels."""

import subprocess
import sys
from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from pyarrow import parquet

import pg_assoc
from fixtures.long_runs import examples
from pg_assoc.frames import spans
from pg_assoc.postgres.reading.details import seconds_of
from pg_assoc.python.limits import Limits
from testbed.client_calls import client_on
from testbed.sql_calls import call, create

HOUR = 3600 * 10**9


def ordered(categories, *places):
    return pa.DictionaryArray.from_arrays(pa.array(places, pa.int8()), categories, ordered=True)


def one_sequence(times):
    """Its items are a, b, c and so on, in the order of the rows."""
    return {"id": [1] * len(times), "time": times, "item": list("abcdef"[: len(times)])}


def order_of(baskets, **options):
    longest = max(
        baskets.sequences(1, **options), key=lambda pattern: sum(map(len, pattern.events))
    )
    return " ".join(map("".join, longest.events))


def framed(frame):
    return pg_assoc.baskets(frame, "id", "item", time_col="time")


def saved(path, table, **options):
    parquet.write_table(table, path / "times.parquet", **options)
    return pg_assoc.read(path / "times.parquet", "id", "item", time_col="time")


def labels_of(column):
    baskets = pg_assoc.baskets({"id": [1] * len(column), "item": column}, "id", "item")
    return sorted(each.items[0] for each in baskets.itemsets(1, max_itemset_size=1))


def test_an_ordered_category_in_parquet(tmp_path):
    seasons, times = ["spring", "summer", "autumn", "winter"], ["winter", "spring", "autumn"]
    frame = pd.DataFrame(one_sequence(pd.Categorical(times, seasons, ordered=True)))
    assert order_of(saved(tmp_path, pa.table(frame), row_group_size=2)) == "b c a"
    pl.DataFrame(one_sequence(pl.Series(times, dtype=pl.Enum(seasons)))).write_parquet(
        path := tmp_path / "enum.parquet", row_group_size=1
    )
    assert order_of(pg_assoc.read(path, "id", "item", time_col="time")) == "b c a"
    padded = pa.table(one_sequence(ordered(["z ", " ", "y", "z"], 2, 1, 0, 3)))
    with pytest.warns(UserWarning, match="no time"):
        assert order_of(saved(tmp_path, padded)) == "cd a"


def test_an_ordered_category_of_numbers():
    fiscal = pd.Categorical([1, 12, 2], [11, 12, 1, 2], ordered=True)
    baskets = framed(pd.DataFrame(one_sequence(fiscal)))
    assert order_of(baskets) == "b a c"
    with pytest.raises(pg_assoc.BadArgument, match="max_gap needs"):
        baskets.sequences(1, max_gap=1)
    rising = pd.Categorical([1, 12, 2], ordered=True)
    assert order_of(framed(pd.DataFrame(one_sequence(rising))), max_gap=1) == "a c"


def test_a_parquet_file_that_has_lost_the_order(tmp_path):
    for categories, options in (([12, 1], {}), (["z", "y"], {"use_dictionary": False})):
        with pytest.raises(pg_assoc.BadArgument, match="lacks its order"):
            saved(tmp_path, pa.table(one_sequence(ordered(categories, 1, 0))), **options)


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (ordered(["summer", "autumn"], 1), "b a c"),
        (ordered(["thaw", "spring"], 0), "c b a"),
        (ordered(["autumn"], 0), 'do not give the order of "autumn", "spring"'),
        (ordered(["summer", "spring"], 0), 'disagree on the order of "spring", "summer"'),
    ],
    ids=["later", "earlier", "unclear", "contrary"],
)
def test_chunks_with_their_own_categories(tmp_path, second, expected):
    times = pa.chunked_array([ordered(["spring", "summer"], 1, 0), second])
    table = pa.table(one_sequence(times))
    for read in (lambda: framed(table), lambda: saved(tmp_path, table, row_group_size=2)):
        if "order" in expected:
            with pytest.raises(pg_assoc.BadArgument, match=expected):
                read()
        else:
            assert order_of(read()) == expected


def test_times_as_spark_writes_them(tmp_path):
    times = [datetime(9999, 12, 31), datetime(2025, 1, 1, 0, 0, 0, 1), datetime(1, 1, 1)]
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    assert order_of(saved(tmp_path, pa.table(one_sequence(times)), **options)) == "c b a"
    baskets = pg_assoc.read(tmp_path / "times.parquet", "id", "time")
    assert baskets.itemsets(1, kind="maximal")[0].items == [
        "0001-01-01 00:00:00",
        "2025-01-01 00:00:00.000001",
        "9999-12-31 00:00:00",
    ]


@pytest.mark.in_backend
def test_arrows_intervals_are_equal_and_ordered_as_in_sql(db):
    parts = [(0, 1, 0), (0, 0, 24 * HOUR), (1, -1, 0), (0, 0, -HOUR), (0, 200_000, 0), (0, 9, 0)]
    column = pa.array(parts, pa.month_day_nano_interval())
    texts = [f"{m} mons {d} days {ns // HOUR} hours" for m, d, ns in parts]
    create(db, "spans", "id int, item interval", [(1, text) for text in texts])
    in_sql = call(db, "assoc_itemsets", 1, "id", "item", "spans", max_itemset_size=1)
    assert labels_of(column) == sorted(items[0] for items, *_ in in_sql)
    assert len(in_sql) == 5
    table = pa.table(one_sequence(column))
    assert order_of(framed(table)) == "d ab f c e"
    assert order_of(framed(table), max_gap="8 days") == "d ab f"
    by_id = pg_assoc.baskets(table, "time", "item").itemsets(0.1)
    assert [each.items for each in by_id if len(each.items) > 1] == [["a", "b"]]
    by_group = pg_assoc.baskets(table, "id", "item", group_cols="time").itemsets(1, kind="maximal")
    assert ["".join(each.items) for each in by_group] == ["d", "ab", "f", "c", "e"]
    assert [each.time for each in by_group[:2]] == [(0, 0, -HOUR), (0, 1, 0)]


def test_times_that_python_finds_equal_and_sql_does_not():
    first = datetime(2025, 10, 26, 2, 30, tzinfo=ZoneInfo("Europe/Berlin"))
    times = [first.replace(fold=1), first, first.replace(minute=45)]
    assert labels_of(times[:2]) == ["2025-10-26 00:30:00+00", "2025-10-26 01:30:00+00"]
    assert order_of(framed(one_sequence(times))) == "b c a"
    noons = [time(12 + hours, tzinfo=timezone(timedelta(hours=hours))) for hours in (0, 1)]
    assert labels_of(noons) == ["12:00:00+00", "13:00:00+01"]


@pytest.mark.parametrize(
    "frequency", ["Y", "Y-JUN", "Q", "Q-MAR", "M", "2M", "W", "W-WED", "D", "h", "min", "s", "ms"]
)
def test_periods(tmp_path, frequency):
    periods = pd.PeriodIndex(["2025-01-31", "1969-05-06 07:08:09", "2023-12-01"], freq=frequency)
    frame = pd.DataFrame(one_sequence(periods))
    table = pa.table(frame)
    for baskets in (framed(frame), framed(table), saved(tmp_path, table)):
        assert order_of(baskets) == "b c a"
    in_file = pg_assoc.read(tmp_path / "times.parquet", "id", "time").itemsets(1, kind="maximal")
    expected = sorted(map(str, periods))
    assert in_file[0].items == labels_of(frame.time) == labels_of(table["time"]) == expected


def test_the_command_labels_periods_without_pandas(tmp_path):
    months = pd.PeriodIndex(["2025-01", None, "2025-02"], freq="M")
    pd.DataFrame({"id": 1, "month": months}).to_parquet(path := tmp_path / "months.parquet")
    command = [sys.executable, "-m", "pg_assoc.cli", "mine", path, "--tid=id", "--item=month"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[2].split()[:2] == ["2025-01", "2025-02"]


NUMBERS = st.sampled_from(["0", "1", "07", "36", "1.5", ".5", "2.0", "0.125", "1.0000006", "0.3"])
SIGNS = st.sampled_from(["", "", "", "-", "+", "- "])
UNITS = st.sampled_from([*spans._UNITS, "fortnight", "ds", "Days", "HOUR"])
ENDINGS = st.sampled_from(
    [
        "",
        "",
        " ago",
        " 5",
        " 3:04",
        " -3:04:05.5",
        " 4:05.25",
        " 2 100:00",
        " 1:60",
        " 1:00:60",
        " x",
    ]
)
WORDED = st.builds(
    lambda start, fields, gap, ending: start + gap.join(map("".join, fields)) + ending,
    st.sampled_from(["", "", "@ ", " ", "1-2 ", "-1-11 ", "1-12 "]),
    st.lists(st.tuples(SIGNS, NUMBERS, st.sampled_from(["", " "]), UNITS), max_size=3),
    st.sampled_from([" ", ", "]),
    ENDINGS,
)


def iso_half(letters, *others):
    field = st.tuples(st.sampled_from(["", "-"]), NUMBERS, st.sampled_from(letters)).map("".join)
    return st.lists(field, max_size=3).map("".join) | st.sampled_from(others)


ISO = st.builds(
    "P{}{}".format,
    iso_half("YMWDH", "0001-02-03", "00010203", "1-2", "1.5"),
    st.just("") | iso_half("HMSD", "04:05:06.5", "040506", "4:5", "4").map("T{}".format),
)


@examples(600)
@given(WORDED | ISO)
@example("P1D")
@example(".5 days")
@example("1 day, 2:03:04")
@example("1d2h")
@example("p1d")
def test_a_span_is_read_as_postgresql_reads_it(db, text):
    assume(db.info.server_version >= 150000 or "." not in text)  # 14 rounds otherwise.
    with client_on(db)._session(Limits().budget()) as session:
        assert spans.seconds_of(text) == seconds_of(text, session)


@pytest.mark.parametrize(("span", "order"), [("P1D", "a b"), (".5 days", "a"), ("PT72H", "a b c")])
def test_such_spans_on_a_frame(span, order):
    baskets = framed(one_sequence([date(2025, 1, day) for day in (1, 2, 5)]))
    assert order_of(baskets, max_gap=span) == order
