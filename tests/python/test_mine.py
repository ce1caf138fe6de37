from datetime import date
from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from pg_assoc.core.errors import BadArgument, LimitExceeded
from pg_assoc.core.miners.algorithms import IN_MEMORY
from testbed import brute_force, workloads
from testbed.client_calls import with_labels


@pytest.mark.filterwarnings("ignore:.*not in the data")
@given(strategies.rule_questions(), st.randoms())
def test_rows_in_any_order_and_repeated(question, random):
    baskets, support, confidence, options = question
    rows = [(f"basket number {n}", item) for n, basket in enumerate(baskets) for item in basket]
    rows += [*rows[::3], (None, "a"), ("no basket", None)]
    random.shuffle(rows)
    found = pg_assoc.mine(*zip(*rows, strict=True), support, confidence, **options)
    expected = brute_force.rules(baskets, support, confidence, **options)
    assert brute_force.comparable(found, options) == expected
    for name in ("count", "support", "confidence", "lift", "conviction"):
        assert getattr(found, name).tolist() == [getattr(rule, name) for rule in found]


@pytest.mark.parametrize(
    ("tids", "items"),
    [
        ([1, 1, 2], [10, 9, 10]),
        (np.array([1, 1, 2], np.uint8), np.array([10, 9, 10], ">i8")),
        (np.array([1, 0, 1, 0, 2])[::2], np.array(["10", "9", "10"])),
        (pd.Series([1, 1, 2, None], index=[4, 3, 2, 1]), pd.Series([10, 9, 10, 7])),
        (pd.Series([1, 1, 2, 3]), pd.Series([10, 9, 10, None])),
        (
            pd.Series([2**62, 2**62, 2**62 + 1, None], dtype="Int64"),
            pd.Series(["10", "9", "10", "7"]),
        ),
        (pd.to_datetime(["2020", "2020", "2021", None]), pd.Categorical(["10", "9", "10", "7"])),
        (["x", "x", "y", "y"], [Decimal("10.0"), Decimal("9"), Decimal("10"), pd.NA]),
        ([1, 1, 2, 3], np.ma.array([10, 9, 10, 7], mask=[0, 0, 0, 1])),
        (pa.array([1, 1, 2, 3, None]), pa.array(["10", "9", "10", None, "7"])),
        (pa.chunked_array([[1, 1], [2, 3, None]]), pa.chunked_array([[10], [9, 10, None, 7]])),
        (np.array([1, 1, 2, "NaT"], "M8[ns]"), ["10", "9", "10", "7"]),
    ],
)
def test_columns_of_any_kind(tids, items):
    found = pg_assoc.mine(tids, items, 0.5, 0.5)
    assert brute_force.comparable(with_labels(found)) == brute_force.rules(
        [{"10", "9"}, {"10"}], 0.5, 0.5
    )


@pytest.mark.parametrize(
    ("item", "label"),
    [
        (np.float32(0.1), "0.1"),
        (1e15, 10**15),
        (1e20, "1e+20"),
        (-np.inf, "-Infinity"),
        (Decimal("1E-8"), "0.00000001"),
        (b"az", "\\x617a"),
    ],
)
@pytest.mark.parametrize("column", [list, np.array, pd.Series])
def test_an_item_has_one_label_in_columns_and_options(item, label, column):
    found = pg_assoc.mine([1, 1], column([item, type(item)(7)]), 1, 1, rhs_items=[item])
    assert [rule.post for rule in found] == [[label]]


@pytest.mark.parametrize(
    ("items", "name", "label"),
    [
        (np.array(["2025-01-01", "2026"], "M8[ns]"), "2025-01-01", "2025-01-01 00:00:00"),
        (np.array([1, 2], "M8[ns]"), np.datetime64(1, "ns"), "1970-01-01 00:00:00.000000001"),
        (
            pd.to_datetime(["2025", "2026"], utc=True),
            "2025-01-01T03:00+03:00",
            "2025-01-01 00:00:00+00",
        ),
        (pd.to_timedelta([36, 1], "h"), np.timedelta64(36, "h"), "1 day 12:00:00"),
        ([date(2025, 1, 1), date(2026, 1, 1)], pd.Timestamp("2025-01-01"), "2025-01-01"),
        ([UUID(int=10), UUID(int=1)], UUID(int=10).hex.upper(), str(UUID(int=10))),
        ([Decimal("1.50"), Decimal(2)], 1.5, "1.50"),
        (np.array([7, 8]), "007", 7),
        (pa.array([0.1, 0.2], pa.float32()), 0.1, "0.1"),
        ([True, False], "t", "true"),
    ],
)
def test_a_name_is_read_as_a_value(items, name, label):
    found = pg_assoc.mine([1, 1], items, 1, 1, rhs_items=[name])
    assert [rule.post for rule in found] == [[label]]


def test_named_items_need_not_be_strings():
    with pytest.warns(UserWarning, match='not in the data: "3"'):
        found = pg_assoc.mine([1, 1], [1, 2], 1, 1, rhs_items=[7, 3], taxonomy={2: 7})
    assert [(rule.pre, rule.post) for rule in found] == [([1], [7])]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"items": ["a"]}, "equally long, got 2 and 1"),
        ({"items": [{"a": 1}, {"b": 1}]}, "single values or lists"),
        ({"items": [["a"], "b"]}, "both lists and single values"),
        ({"tids": None}, "no tid"),
        ({"support": 5}, "support must be above 0 and at most 1, got 5"),
        ({"support": "5%"}, "got '5%'"),
        ({"top_k": 2.5}, "whole number"),
        ({"non_redundant": "false"}, "must be True or False, got 'false'"),
        ({"top_k": True}, "whole number"),
        ({"output_table": "t"}, "mine has no option output_table"),
        ({"rhs_items": "ab"}, "must be a list"),
        ({"taxonomy": {"a": ["P", "Q"]}}, "list of pairs"),
        ({"item_values": {"a": "cheap", "b": 1}, "max_lhs_value": 1}, "no number"),
        ({"threads": 0}, "threads"),
        ({"memory_limit": 1000}, "unit"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(BadArgument, match=message):
        pg_assoc.mine(
            **{"tids": [1, 1], "items": ["a", "b"], "support": 1, "confidence": 1} | arguments
        )


def test_max_rules_is_exact():
    assert len(pg_assoc.mine([1] * 9, range(9), 1, 1, max_rules=18660)) == 18660
    with pytest.raises(LimitExceeded, match=r"max_rules \(18659\)"):
        pg_assoc.mine([1] * 9, range(9), 1, 1, max_rules=18659)


@pytest.mark.many_cases
@pytest.mark.parametrize("row", workloads.workloads("quick"), ids=str)
def test_quick_rows(shared, row):
    first, *others = (
        pg_assoc.mine(
            *workloads.columns(row.data), row.support, row.confidence, algorithm=algorithm
        )
        for algorithm in IN_MEMORY
    )
    assert workloads.checksum(first) == (row.rules, row.checksum)
    assert all(np.array_equal(first.lift, other.lift) for other in others)
