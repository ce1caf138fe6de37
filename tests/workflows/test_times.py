"""Text and numbers as times. Each case runs on a server, on a frame and on a file."""

import csv
import warnings
from decimal import Decimal

import pytest

import pg_assoc
from testbed.sql_calls import call, create, notices, refusal

pytestmark = pytest.mark.both_ways


@pytest.fixture
def hosts(db, tmp_path):
    """Each function finds what follows what, where item i is bought at times[i]."""

    def rows(times):
        return [(1, time, str(place)) for place, time in enumerate(times)][::-1]

    def in_python(baskets, options):
        found = baskets.next(1, max_lhs_size=1, max_rhs_size=1, **options)
        return [int(rule.earlier[0] + rule.later[0]) for rule in found]

    def in_sql(times, type="text", **options):
        create(db, "sales", f"sid int, time {type}, item text", rows(times))
        sizes = {"max_lhs_size": 1, "max_rhs_size": 1}
        found = call(db, "assoc_next", 1, 1, "sid", "time", "item", "sales", **sizes, **options)
        return [int(earlier + later) for _, (earlier,), (later,), *_ in found]

    def on_a_frame(times, type=None, **options):
        frame = dict(zip(("sid", "time", "item"), zip(*rows(times), strict=True), strict=True))
        return in_python(pg_assoc.baskets(frame, "sid", "item", time_col="time"), options)

    def on_a_file(times, type=None, **options):
        with open(tmp_path / "sales.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("sid", "time", "item"), *rows(times)])
        return in_python(pg_assoc.read(file.name, "sid", "item", time_col="time"), options)

    return in_sql, on_a_frame, on_a_file


def errors(hosts, times, **options):
    """The message and hint of the error, on which the hosts must agree."""
    in_sql, *in_python = hosts
    error = refusal("22023", in_sql, times, **options)
    for host in in_python:
        with pytest.raises(pg_assoc.BadArgument) as caught:
            host(times, **options)
        assert caught.value.message == error.message_primary
    return error.message_primary, error.message_hint


# Three times in order, the span from each to the next, and a span that is just too short.
ACCEPTED = [
    ("9", " 10 ", "1.1e1", "1", "0.99"),
    ("-0.5", "0", "0.5", "0.5", "0.4"),
    ("1e30", "2e30", "3e30", "1e30", "9e29"),
    ("08", "09", "10", "1", "0"),
    ("2024-12-31", "2025/1/1", "2025.01.02", "1", "23 hours"),
    ("2024-12-29", "2025-W01-1", "2024-12-31", "1 day", "0"),
    ("2025-01-09 23:00", "2025-01-10", "2025-1-10T1:00:00", "1 hour", "59 min"),
    ("2025-01-01 12:00+03", "2025-01-01 10:00 UTC", "2025-01-01 05:30:00 -0530", "1 h", "59 min"),
    ("20250101T235959Z", "2025-01-01 24:00z", "2025-01-02T00:00:01+00:00", "1 s", "999 ms"),
    ("2024-11", "2024/12", "2025-1", "1 month", "29 days"),
    ("2023M12", "2024M12", "2025-12", "1 year", "11 months"),
    ("2020-W52", "2020w53", "2021-W1", "1 week", "6 days"),
    ("2024-Q3", "2024Q4", "2025 q1", "3 months", "2 months"),
    ("9:00", "10:00", "11:00:00.0", "1 hour", "59 minutes"),
    ("week 9", "Week 10", "WEEK11", "1", "0"),
    ("visit_8", "visit_010", "visit_12", "2", "1"),
    ("год 9", "Год 10", "год  11", "1", "0"),
]


@pytest.mark.parametrize("case", ACCEPTED, ids=lambda case: case[0])
def test_each_form_has_its_order_and_its_spans(hosts, case):
    *times, span, shorter = case
    for host in hosts:
        assert host(times) == [1, 2, 12]
        assert host(times, within=span) == [1, 12]
        assert host(times, within=shorter) == []


def test_spellings_of_one_time_are_one_event(hosts):
    for host in hosts:
        assert host(["week 09", "Week9", "week 10"]) == [2, 12]
        assert host(["2025-01-01 12:00+02", "2025-01-01T10:00Z", "2025-01-01 10:01Z"]) == [2, 12]


def test_nanoseconds_part_events_in_any_year(hosts):
    times = ["0001-01-01 00:00", "9999-12-31 00:00:00.000000001", "9999-12-31 00:00:00.000000002"]
    for host in hosts:
        assert (host(times), host(times, within="1 s")) == ([1, 2, 12], [12])


def test_weeks_outside_iso_have_only_an_order(hosts):
    times = ["2022-W53", "2023-W00", "2023-W01"]
    assert [host(times) for host in hosts] == [[1, 2, 12]] * 3
    assert "within needs" in errors(hosts, times, within="1 week")[0]


def test_a_bare_number_is_no_span_of_months(hosts):
    assert "must be an interval" in errors(hosts, ["2025-01", "2025-02"], within="1")[0]


def test_any_other_text_is_refused(hosts):
    for text in (
        *("12/2023", "01.2024", "31.12.2023", "1/2/25", "Jan 5, 2025", "Q1 2025", "first"),
        *("2025-02-30", "2025-13", "2025-W54", "2025-Q5", "2025-31-01", "2025-01-01 13:00 CET"),
        *("1:00 PM", "24:01", "9:60", "13:00+02", "t-1", "day +1", "week 1.5", "9th", "1,5"),
    ):
        message, hint = errors(hosts, [text])
        assert f'"{text}", whose place in time is unclear' in message
        assert "to_date" in hint


def test_a_mixture_of_forms_is_refused(hosts):
    for first, second in (
        ("2025", "2025-01"),
        ("2025-01", "2025-01-15"),
        ("2025-Q1", "2025-W03"),
        ("13:00", "2025-01-01 13:00"),
        ("2025-01-01 13:00", "2025-01-01 14:00+02"),
        ("Feb 3", "Jan 5"),
        ("9", "week 10"),
    ):
        for times in ([first, second], [second, first]):
            assert f'both "{first}" and "{second}"' in errors(hosts, times)[0]


NUMBERS = {"int": int, "int8": int, "numeric(12, 2)": Decimal, "float8": float, "text": str}


@pytest.mark.parametrize("type", NUMBERS)
def test_dates_kept_as_numbers(hosts, type):
    def times(*numbers):
        return list(map(NUMBERS[type], numbers))

    days = times(20240229, 20241231, 20250101)
    assert [host(days, type) for host in hosts] == [[1, 2, 12]] * 3
    message, hint = errors(hosts, days, type=type, within="3")
    assert ("20250101, which read as dates" in message, "Cast the column" in hint) == (True, True)

    for numbers, format in (((31122023, 1012024), "DDMMYYYY"), ((12312023, 1132024), "MMDDYYYY")):
        message, hint = errors(hosts, times(*numbers), type=type)
        assert (f"{numbers[0]}, which read" in message, format in hint) == (True, True)

    # One number that is no date makes them all plain numbers.
    for plain in ((20230228, 20230229), (31122023, 31132023), (10015000, 10015001)):
        assert [host(times(*plain), type, within="10000") for host in hosts] == [[1]] * 3


def test_leading_zeros_show_that_the_day_comes_first(hosts):
    assert "such as 02012023" in errors(hosts, ["02012023", "01012024"])[0]
    assert [host([1012023, 2012024], "int") for host in hosts] == [[1]] * 3


@pytest.mark.parametrize(
    ("times", "options"),
    [
        (["122010", "012011"], {}),
        (["12.2010", "1.2011"], {}),
        (["2011.9", "2011.10"], {}),
        (["2011.1", "2011.10", "2011.11"], {}),
        (["311210", "040111"], {}),
        (["Q42010", "Q12011"], {}),
        (["9122023", "1012024"], {}),
        (["0", "20241231", "20250101", "99999999"], {"within": "3"}),
    ],
)
def test_numbers_that_may_be_dates_are_told_of(hosts, db, times, options):
    in_sql, *in_python = hosts
    heard = notices(db)
    in_sql(times, **options)
    assert "which read as" in heard[-1]
    for host in in_python:
        with pytest.warns(UserWarning, match="which read as") as caught:
            host(times, **options)
        assert str(caught[0].message).startswith(heard[-1])


def test_an_unknown_date_hides_no_year_that_comes_last(hosts):
    assert "year last" in errors(hosts, [-1, 31122023, 1012024], type="int")[0]


def test_an_array_of_text_is_not_sorted_as_text(hosts):
    assert "unclear" in refusal("22023", hosts[0], ["{9}", "{10}"], "text[]").message_primary


def test_max_gap_is_refused_on_such_dates_too(db):
    create(db, "sales", "sid int, time int, item text", [(1, 20241231, "a")])
    error = refusal(
        "22023", call, db, "assoc_sequences", 1, "sid", "time", "item", "sales", max_gap="1"
    )
    assert "max_gap would subtract" in error.message_primary


@pytest.mark.parametrize(
    ("times", "count"),
    [([202412, 202501], 1), ([20241231235959, 20250101000000], 1), ([202401, 202412], 0)],
)
def test_a_span_on_other_lengths_of_date_gets_a_warning(db, hosts, times, count):
    heard, (in_sql, on_a_frame, _) = notices(db), hosts
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        assert on_a_frame(times, within="1") == []
    assert in_sql(times, "int8", within="1") == []
    for said in (heard, [str(each.message) for each in warned]):
        assert sum("read as dates" in each for each in said) == count
