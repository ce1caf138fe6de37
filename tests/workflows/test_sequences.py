"""assoc_sequences and assoc_next."""

from random import Random

import pytest
from hypothesis import given

import strategies
from fixtures.long_runs import examples
from testbed import brute_sequences
from testbed.sql_calls import call, create, notices, refusal

pytestmark = [pytest.mark.both_ways, pytest.mark.filterwarnings("ignore::UserWarning")]


def load(db, rows, time="int"):
    create(db, "sales", f"sid int, time {time}, item text", rows)


def sequences(db, support=0.5, **options):
    return call(db, "assoc_sequences", support, "sid", "time", "item", "sales", **options)


def next_rules(db, support=0.5, confidence=0.5, **options):
    return call(db, "assoc_next", support, confidence, "sid", "time", "item", "sales", **options)


def as_text(options):
    return {k: str(v) if k in ("max_gap", "within") else v for k, v in options.items()}


@examples(60)
@given(strategies.timed_rows, strategies.sequence_supports, strategies.pattern_options)
def test_patterns_equal_brute_force(db, rows, support, options):
    load(db, [*rows, (None, 1, "a"), (77, None, "a"), (78, 1, None)])
    expected = brute_sequences.patterns(rows, support, **options)
    assert sequences(db, support, **as_text(options)) == expected


@examples(60)
@given(strategies.timed_rows, strategies.sequence_supports, strategies.next_options)
def test_rules_equal_brute_force(db, rows, support, options):
    load(db, rows)
    expected = brute_sequences.rules(rows, support, **options)
    assert next_rules(db, support, **as_text(options)) == expected


@examples(60)
@given(strategies.timed_rows, strategies.next_options, strategies.significances)
def test_significant_rules_equal_brute_force(db, rows, options, significance):
    # Each sequence comes a different number of times, so that a rule may just pass or just fail.
    rows = [(100 * sid + copy, *row) for sid, *row in rows for copy in range(1 + sid * 5 % 13)]
    load(db, rows)
    options = options | {"significance": significance}
    assert next_rules(db, 0.01, **as_text(options)) == brute_sequences.rules(rows, 0.01, **options)


@pytest.mark.parametrize("within", [None, 2])
def test_rare_items_beside_common_ones(db, within):
    """Only a common item gets a bitmap, and only a long list is passed over in strides."""
    random = Random(3)
    rows = [(sid, time, random.choice("abcd")) for sid in range(1200) for time in range(4)]
    for sid in random.sample(range(1200), 4):
        rows += [(sid, time, item) for time, item in zip((0, 1, 1, 2), "wxya", strict=True)]
    rows += [(sid, random.randrange(4), "z") for sid in random.sample(range(1200), 30)]
    load(db, rows)
    options = {"within": within} if within else {}
    expected = brute_sequences.rules(rows, 0.002, 0.1, **options)
    assert next_rules(db, 0.002, 0.1, **as_text(options)) == expected


def test_it_says_when_no_order_is_significant(db):
    load(db, [(1, 1, "a"), (1, 2, "b")])
    heard = notices(db)
    assert next_rules(db, significance=0.05) == []
    assert heard == ["no rule at these thresholds is more common than its reverse beyond chance"]


def test_lift_within_a_span_compares_the_two_orders(db):
    orders = ["ab"] * 3 + ["ba"] + ["cd"] + ["ef", "fe"]
    load(db, [(sid, time, item) for sid, own in enumerate(orders) for time, item in enumerate(own)])
    lifts = {f"{x}{y}": lift for _, (x,), (y,), *_, lift in next_rules(db, 0.1, 0, within="1")}
    assert lifts == {"ab": 1.5, "ba": 0.5, "cd": 2, "ef": 1, "fe": 1}


# Three times in order, the span from each to the next, and a span that is just too short.
TIMES = {
    "smallint": (-5, 2, 9, "7", "6.99"),
    "bigint": (-(2**63), -1, 2**63 - 2, str(2**63 - 1), str(2**63 - 2)),
    "numeric": ("9.5", "10.000", "1.05e1", "0.5", "0.4999999999999999999999999"),
    "numeric(40, 25)": ("1e14", "2e14", "3e14", "1e14", "99999999999999.9"),
    "float8": (0.1, 0.4, 0.7, "0.3", "0.29999999999"),
    "date": ("1999-12-01", "1999-12-31", "2000-01-30", "1 month", "29 days 23:59"),
    "DATE": ("2024-01-01", "2024-12-26", "2025-12-21", "1 year", "359"),
    "timestamp": ("2025-01-01", "2025-01-02 01:00", "2025-01-03 02:00", "25 hours", "1 day"),
    "timestamptz": (
        "2025-03-29 12:00+01",
        "2025-03-30 13:00+02",
        "2025-03-31 11:00Z",
        "P1D",
        "23h",
    ),
    "time": ("09:00", "09:00:01.5", "09:00:03", "1.5 s", "1.499999 s"),
    "interval": ("-1 mon", "0", "720 hours", "30 days", "29 days"),
    "text": ("9", "10", "11.0", "1", "0.5"),
    "varchar": ("2025-1-9", "2025-01-10", "2025/01/11 0:00", "1 day", "23 hours"),
}


@pytest.mark.parametrize("type", TIMES)
def test_a_span_exactly_on_the_bound(db, type):
    *times, span, shorter = TIMES[type]
    load(db, [(1, time, item) for time, item in zip(times, "abc", strict=True)][::-1], type)
    db.execute("SET DateStyle = 'German'; SET TimeZone = 'Europe/Berlin'")
    assert len(sequences(db)) == 7
    longer = [events for events, *_ in sequences(db, max_gap=span) if len(events) > 1]
    assert longer == [[["a"], ["b"]], [["a"], ["b"], ["c"]], [["b"], ["c"]]]
    assert len(sequences(db, max_gap=shorter)) == 3
    assert [rule[1:3] for rule in next_rules(db, within=span)] == [(["a"], ["b"]), (["b"], ["c"])]


@pytest.mark.parametrize(
    ("type", "times"),
    [
        ("season", ["spring", "autumn"]),
        ("int[]", ["{9,1}", "{10}"]),
        ("bool", [False, True]),
        ("numeric", ["Infinity", "NaN"]),
    ],
)
def test_times_that_have_only_an_order(db, type, times):
    db.execute("CREATE TYPE season AS ENUM ('spring', 'autumn')")
    load(db, [(1, times[1], "a"), (1, times[0], "b")], type)
    assert [rule[1:3] for rule in next_rules(db)] == [(["b"], ["a"])]
    assert "within needs" in refusal("22023", next_rules, db, within="1").message_primary


def test_an_infinite_time_is_beyond_any_gap(db):
    load(db, [(1, "-infinity", "a"), (1, "2025-01-01", "b"), (1, "infinity", "c")], "timestamp")
    assert (len(sequences(db)), len(sequences(db, max_gap="1000 years"))) == (7, 3)


@pytest.mark.parametrize(
    ("type", "time", "span", "cause"),
    [
        ("int", 1, "90 days", "must be a number"),
        ("int", 1, "-1", "not negative"),
        ("int", 1, "1e999999999", "must be a number"),
        ("timestamp", "2025-01-01", "3", "must be an interval"),
        ("date", "2025-01-01", "soon", "must be an interval"),
        ("date", "2025-01-01", "1 day ago", "not negative"),
        ("text", "12/1/2010 8:26", None, "12/1/2010"),
        ("text", "Jan 5, 2025", None, "Jan 5"),
        ("text", "Monday", None, "Monday"),
        ("text", "March", None, "March"),
        ("text", "2025-01-01 1:00 PM", None, "1:00 PM"),
        ("json", "1", None, "ORDER BY cannot compare"),
    ],
)
def test_bad_times_and_spans(db, type, time, span, cause):
    load(db, [(1, time, "a")], type)
    assert cause in refusal("22023", sequences, db, max_gap=span).message_primary


def test_awkward_items_arrays_and_an_id_of_two_columns(db):
    items = ['"', "\\", "],[", "\n", "é"]
    rows = [(1, 1, 1, items[:3]), (1, 1, 2, items[3:]), (1, 2, 1, [])]
    create(db, "sales", "shop int, member int, time int, items text[]", rows)
    found = call(db, "assoc_sequences", 0.5, "shop, member", "time", "items", "sales")
    assert (len(found), ([items[:3], items[3:]], 1, 0.5) in found) == (31, True)


def test_it_says_why_nothing_follows(db):
    load(db, [])
    heard = notices(db)
    assert (sequences(db, max_gap="1"), next_rules(db)) == ([], [])
    load(db, [(1, 1, "a"), (1, 1, "b")])
    assert next_rules(db) == []
    assert [each[:17] for each in heard] == ["the input has no "] * 2 + ["no sequence has t"]


def test_limits(db):
    load(db, [(1, time, "a") for time in range(1001)])
    assert "more than 1000 items" in refusal("54000", sequences, db).message_primary
    assert len(sequences(db, max_length=1000)) == 1000
    load(db, [(1, time, str(time)) for time in range(40)])
    db.execute("SET pg_assoc.max_rules = 1000")
    assert "max_length" in refusal("54000", sequences, db).message_hint
    assert "max_lhs_size" in refusal("54000", next_rules, db).message_hint
    db.execute("""RESET pg_assoc.max_rules; SET pg_assoc.memory_limit = '32MB'; DROP TABLE sales;
        CREATE VIEW sales AS SELECT n % 999 AS sid, n % 7 AS time, 1 AS item
        FROM generate_series(1, 1000000) AS n""")
    assert "must all fit in memory" in refusal("54000", sequences, db).message_hint


def test_an_endless_search_on_long_sequences_is_refused(db):
    random = Random(1)
    load(db, [(sid, time, random.choice("abcde")) for sid in range(50) for time in range(400)])
    for options in ({}, {"max_gap": "20"}):
        error = refusal("54000", sequences, db, 0.9, **options)
        assert "more patterns than" in error.message_primary
        assert "max_length" in error.message_hint
    assert len(sequences(db, 0.9, max_length=4)) == 5 + 25 + 125 + 625
    load(db, [(sid, time, random.randrange(40)) for sid in range(50) for time in range(400)])
    assert "max_lhs_size" in refusal("54000", next_rules, db, 0.9, within="300").message_hint


def test_threads_and_row_order_change_nothing(db):
    random = Random(1)
    rows = [
        (sid, random.randrange(6), random.choice("abcdefgh"))
        for sid in range(900)
        for _ in range(7)
    ]
    expected = (
        brute_sequences.patterns(rows, 0.01, max_gap=2),
        brute_sequences.rules(rows, 0.01, 0.1, 3),
    )
    for threads in (1, 2):
        random.shuffle(rows)
        load(db, rows)
        db.execute(f"SET pg_assoc.threads = {threads}")
        assert (sequences(db, 0.01, max_gap="2"), next_rules(db, 0.01, 0.1, within="3")) == expected
