"""Times and values in frames and files. It also runs the three searches with no server."""

import pickle
from datetime import date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given

import pg_assoc
import strategies
from fixtures.long_runs import examples
from testbed import brute_sequences

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def read(rows, option, frame=dict, **more):
    columns = {name: [row[n] for row in rows] for n, name in enumerate(["id", "detail", "item"])}
    return pg_assoc.baskets(frame(columns), "id", "item", **{option: "detail"}, **more)


@examples(300)
@given(strategies.timed_rows, strategies.sequence_supports, strategies.pattern_options)
def test_patterns(rows, support, options):
    found = read(rows, "time_col").sequences(support, **options)
    assert list(found) == brute_sequences.patterns(rows, support, **options)


@examples(300)
@given(strategies.timed_rows, strategies.sequence_supports, strategies.next_options)
def test_rules(rows, support, options):
    found = read(rows, "time_col").next(support, **options)
    assert list(found) == brute_sequences.rules(rows, support, **options)


@examples(300)
@given(strategies.valued_rows, strategies.bundle_options)
def test_bundles(rows, options):
    found = read(rows, "value_col").bundles(**options)
    assert list(found) == brute_sequences.bundles(rows, **options)


def test_bundles_of_more_items_than_the_bounds_rank():
    rows = [(tid, (item * tid) % 7 - 2, f"{item:02}") for tid in range(1, 5) for item in range(12)]
    for size in (8, 9, 10, 12):
        options = {"top_k": 40, "max_itemset_size": size}
        assert list(read(rows, "value_col").bundles(**options)) == brute_sequences.bundles(
            rows, **options
        )


DAY = timedelta(1)


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    ("start", "step", "spans"),
    [
        (date(2025, 1, 1), 30 * DAY, [30, "1 month", "4 weeks 2 days", 30 * DAY]),
        (datetime(2025, 1, 1), 1.5 * DAY, ["36h", "1 Day 12:00", np.timedelta64(36, "h")]),
        (DAY, DAY / 86400, ["1 s", "1000 ms", pd.Timedelta(seconds=1)]),
        (Decimal("9.5"), Decimal("0.5"), [0.5, "0.5", Decimal("0.5")]),
        (0.25, 0.5, [0.5]),
    ],
)
def test_times_and_spans(frame, start, step, spans):
    rows = [(1, start + 3 * step, "c"), (1, start + step, "b"), (1, start, "a"), (2, None, "a")]
    baskets = read(rows, "time_col", frame)
    for span in spans:
        assert list(baskets.next(1, within=span)) == [(1, ["a"], ["b"], 1, 1, 1, 2)]
    with pytest.raises(pg_assoc.BadArgument, match="within must be"):
        baskets.next(1, within="1 fortnight")
    assert baskets.itemsets(1).items[0].tolist() == ["a"]


def test_ordered_categories_go_by_their_order():
    order = ["spring", "autumn"]
    columns = {"id": [1, 1], "item": ["a", "b"]}
    for frame in (
        pd.DataFrame({**columns, "time": pd.Categorical(order, order, ordered=True)}),
        pl.DataFrame({**columns, "time": pl.Series(order, dtype=pl.Enum(order))}),
    ):
        assert pg_assoc.baskets(frame, "id", "item", time_col="time").next(1)[0].earlier == ["a"]


def test_a_file_groups_and_results(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("Shop;ID;Day;Item;Paid\nx;1; 10 ;b;1.50\nx;1;9;a;\n\ny;1;1;b;2\ny;1;2;a;-3\n")
    baskets = pg_assoc.read(path, "id", "item", group_cols="shop", time_col="day", value_col="paid")
    assert [row[:4] for row in baskets.next(1)] == [("x", 1, ["a"], ["b"]), ("y", 1, ["b"], ["a"])]
    assert list(baskets.bundles()) == [("x", ["a", "b"], 1, 1.5), ("y", ["a", "b"], 1, -1)]
    patterns = pickle.loads(pickle.dumps(baskets.sequences(1)))
    assert "a > b" in repr(patterns)
    assert patterns.to_polars()["events"][1].to_list() == [["a"], ["b"]]
    assert patterns.to_pandas().events[1] == (("a",), ("b",))


@pytest.mark.parametrize(
    ("option", "cells"),
    [
        ("value_col", ["1", "1,50"]),
        ("value_col", ["1", "£3"]),
        ("time_col", ["2025-01-01", "31.01.2025"]),
        ("time_col", ["1", "n/a"]),
    ],
)
def test_text_that_is_unclear(option, cells):
    with pytest.raises(pg_assoc.BadArgument, match=f'{option} holds.* "{cells[1]}"'):
        read([(1, cell, "a") for cell in cells], option)


def test_a_question_that_needs_a_column():
    baskets = pg_assoc.baskets([["a"]])
    for ask in (
        lambda: baskets.sequences(1),
        baskets.bundles,
        lambda: baskets.next(1, time_col="t"),
    ):
        with pytest.raises(pg_assoc.BadArgument, match="are read"):
            ask()
