"""Data as users hold it gives the rules of clean data."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pg_assoc
from testbed import brute_force
from testbed.client_calls import with_labels

B = [("tea", "jam"), ("tea", "jam"), ("tea",), ("egg",)]
TWO = brute_force.rules(list(map(set, B)), 0.5, 0.5)
IDS = [n for n, basket in enumerate(B) for _ in basket]
ITEMS = [item for basket in B for item in basket]
FLAGS = {item: [item in basket for basket in B] for item in ("tea", "jam", "egg")}

MATRIX = [[1, 0, 1], [1, 1, 0], [0, 0, 1], [1, 1, 1]]


def two(baskets, support=0.5):
    return brute_force.comparable(with_labels(baskets).rules(support, 0.5))


@pytest.mark.parametrize(
    "data",
    [
        B,
        list(map(set, B)),
        iter(B),
        [*map(list, B), None, float("nan")],
        dict(enumerate(B)),
        [np.array(basket) for basket in B],
        [[[item] for item in basket] for basket in B],
        pd.Series(B),
        pl.Series(list(map(list, B))),
        pa.chunked_array([B[:1], B[1:]]),
    ],
    ids=lambda data: type(data).__name__,
)
def test_a_list_of_baskets(data):
    assert two(pg_assoc.baskets(data)) == TWO


def test_the_short_form_takes_baskets_too():
    assert brute_force.comparable(pg_assoc.mine(None, B, 0.5, 0.5)) == TWO
    halves = [B[0][:1], *B[1:], B[0][1:]]
    assert brute_force.comparable(pg_assoc.mine([0, 1, 2, 3, 0], halves, 0.5, 0.5)) == TWO


def frames():
    ids, items = [*IDS, None, 9], [*ITEMS, "egg", None]
    pandas, polars = (
        each({"order": ids, "product": items}) for each in (pd.DataFrame, pl.DataFrame)
    )
    for dtype in ("object", "string", "string[python]", "category", pd.ArrowDtype(pa.string())):
        yield pandas.astype({"product": dtype})
    for dtype in ("Int64", "float32", "category", "Sparse[float]", "str"):
        yield pandas.astype({"order": dtype})
    yield pandas.assign(order=pd.cut(pandas.order, range(-1, 10)))
    yield pandas.assign(order=pd.to_datetime(pandas.order, unit="D").dt.to_period("D"))
    yield pandas.assign(order=[0, "0", 1.0, "1", 2, "C3", None, 9], junk=[object()] * 8)
    yield pandas.set_index("order")
    yield pandas.rename(columns={"order": " Order", "product": "PRODUCT"}).iloc[::-1]
    yield pandas.to_dict("records")
    for dtype in (pl.Categorical, pl.Enum(["unused", "tea", "jam", "egg"]), pl.String):
        yield polars.cast({"product": dtype})
    for dtype in (pl.UInt8, pl.String, pl.Date, pl.Time, pl.Duration, pl.Decimal(9, 2), pl.Float64):
        yield polars.cast({"order": dtype})
    yield polars.lazy()
    yield pl.concat([polars[:3], polars[3:]], rechunk=False)
    yield polars.group_by("order").agg("product")
    yield polars.cast({"product": pl.Categorical}).group_by("order").agg("product")
    table = pa.table({"order": ids, "product": items})
    yield pa.concat_tables([table[:1], table[1:1], table[1:]])
    yield table.to_reader(max_chunksize=3)
    coded = (table[first : first + 3] for first in (0, 3, 6))
    yield pa.concat_tables(t.set_column(1, "product", t[1].dictionary_encode()) for t in coded)


def test_frames_of_any_dtype_with_nulls_and_chunks():
    for number, frame in enumerate(frames()):
        assert two(pg_assoc.baskets(frame, tid="order", item="product")) == TWO, number


def test_arrows_views_of_short_text():
    table = pa.table({"order": IDS, "product": pa.array(ITEMS).cast(pa.string_view())})
    for frame in (table, table.to_reader(), *table.to_batches()):
        assert two(pg_assoc.baskets(frame, "order", "product")) == TWO


def test_items_of_mixed_types_are_equal_when_their_labels_are():
    found = pg_assoc.mine([1, 1, 2, 2, 2], [7, "x", "7", True, 1.0], 0.5, 1)
    expected = brute_force.rules([{"7", "x"}, {"7", "true", "1"}], 0.5, 1)
    assert brute_force.comparable(found) == expected


def test_nulls_in_arrow_are_no_items():
    with pytest.warns(UserWarning, match="no basket holds two items") as heard:
        assert not pg_assoc.mine(pa.array([1, 1]), pa.array(["a", None]), 1, 1)
    assert heard[0].filename == __file__


def test_a_basket_as_one_string_gets_advice():
    with pytest.warns(UserWarning, match="split it at ','"):
        assert not pg_assoc.mine(range(4), list(map(",".join, B)), 0.5, 0.5)


def test_an_id_of_two_columns():
    pairs = [("1", "11"), ("11", "1"), ("1", "1"), ("11", "11")]
    frame = pd.DataFrame([(*pairs[n], item) for n, item in zip(IDS, ITEMS, strict=True)])
    assert two(pg_assoc.baskets(frame, tid=[0, 1], item=2)) == TWO


def test_one_hot():
    flags = pd.DataFrame(FLAGS)
    for number, frame in enumerate(
        (
            *(
                flags.astype(dtype)
                for dtype in (bool, int, "Sparse[bool]", "boolean", str, "category")
            ),
            flags.where(flags),
            flags * 2.5,
            flags.map(lambda held: Decimal(held)),
            pl.DataFrame(FLAGS),
            pa.table(FLAGS),
        )
    ):
        assert two(pg_assoc.baskets(frame, one_hot=True)) == TWO, number
    assert two(pg_assoc.baskets(flags.reset_index(), tid="index", one_hot=True)) == TWO
    assert len(pg_assoc.baskets(flags.to_numpy(), one_hot=True).rules(0.5)) == 2
    with_empty_rows = pg_assoc.baskets(flags.reindex(range(8), fill_value=False), one_hot=True)
    assert with_empty_rows.rules(0.25).lift.tolist() == [8 / 3] * 2


def test_one_hot_columns_may_be_named_like_flags():
    frame = pd.DataFrame({"0": [1] * 4, "0.0": [1] * 4, "No": [1] * 4, "no": [1] * 4})
    assert len(pg_assoc.baskets(frame, one_hot=True).itemsets(1)) == 15
    assert len(pg_assoc.baskets([[1, 1]]).itemsets(1)) == 1


def test_a_matrix_is_read_with_one_hot():
    expected = brute_force.rules([{"0", "2"}, {"0", "1"}, {"2"}, {"0", "1", "2"}], 0.5, 0.5)
    for matrix in (MATRIX, np.array(MATRIX)):
        assert two(pg_assoc.baskets(matrix, one_hot=True)) == expected


@pytest.mark.parametrize(
    "baskets",
    [
        [[0, 1], [1, 0]],
        [["F", "No", "York"], ["F", "No", "Hull"], ["M", "Yes", "York"], ["F", "No", "York"]],
        [[0, 1, 1], [0], [1]],
        [[0, 1, 2], [0, 1, 1], [3, 0, 1], [0, 0, 2]],
        pa.chunked_array([[[1, 1]], [[1, 2]], [[0, 2]]]),
    ],
)
def test_baskets_of_small_numbers_are_no_matrix(baskets):
    sets = [set(map(str, basket)) for basket in pa.array(baskets).to_pylist()]
    assert two(pg_assoc.baskets(baskets), 0.25) == brute_force.rules(sets, 0.25, 0.5) != []


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (pd.DataFrame(FLAGS), {}, "or give one_hot"),
        (pd.DataFrame(FLAGS).to_numpy().tolist(), {}, "true and false"),
        (pd.DataFrame(FLAGS).reset_index(), {"one_hot": True}, '"index" has another number'),
        (pd.DataFrame(FLAGS).assign(note="hi"), {"one_hot": True}, '"note" holds "hi"'),
        (pd.DataFrame(FLAGS), {"one_hot": "no"}, "True or False"),
        (pd.DataFrame({"a": [1], "A": [1]}), {"tid": "a ", "item": "A"}, "2 columns are named"),
        (pd.DataFrame({"a": [1]}), {"tid": "a", "item": "b"}, 'item: no column "b"'),
        (pa.table({"a": [{"x": 1}]}), {"tid": "a", "item": "a"}, "cannot be compared"),
        (MATRIX, {}, "give one_hot"),
        (np.array(MATRIX), {}, "give one_hot"),
        (np.array(MATRIX, float), {}, "give one_hot"),
        (dict(enumerate(MATRIX)), {}, "give one_hot"),
        (pl.DataFrame({"row": MATRIX * 100}), {"item": "row"}, "give one_hot"),
        ([[2, 0, 0, 5], [0, 0, 3, 1], [0, 4, 0, 0], [1, 1, 0, 2]], {}, "give one_hot"),
        (["tea,jam"], {}, "not lists of them"),
        ("orders.csv", {}, "pg_assoc.read"),
        (B, {"item": "product"}, "expected a frame"),
        ([["\ud800"]], {}, "broken text"),
    ],
)
def test_what_is_refused(data, arguments, message):
    with pytest.raises(pg_assoc.BadArgument, match=message):
        pg_assoc.baskets(data, **arguments)


@pytest.mark.parametrize("memory_limit", [None, "200kB"])
def test_baskets_answer_many_questions_in_memory_or_from_disk(memory_limit):
    rows = {"tid": np.add.outer(np.arange(0, 20000, 4), IDS).ravel(), "item": ITEMS * 5000}
    baskets = pg_assoc.baskets(rows, "tid", "item", memory_limit=memory_limit)
    taxonomy = [("jam", "sweet")]
    for options in ({}, {"taxonomy": taxonomy}, {"algorithm": "dic"}, {}):
        expected = brute_force.rules(list(map(set, B)), 0.5, 0.5, **options)
        found = baskets.rules(0.5, **options)
        assert brute_force.comparable(found) == [(*r[:2], 5000 * r[2], *r[3:]) for r in expected]
    assert len(found.recommend_all(baskets)) == 5000
    if memory_limit:
        with pytest.raises(pg_assoc.LimitExceeded, match="do not fit"):
            baskets.rules(0.5, algorithm="eclat")


def test_groups():
    rows = {
        "shop": [2] * 6 + [1] * 40,
        "tid": IDS + [0] * 40,
        "item": ITEMS + list(map(str, range(40))),
    }
    baskets = pg_assoc.baskets(rows, "tid", "item", group_cols="shop")
    rules = baskets.rules(0.5, min_count=2)
    assert brute_force.comparable(rule[1:] for rule in rules) == TWO
    assert rules.to_arrow()["shop"].type == pa.int64()
    assert list(baskets.itemsets(min_count=3)) == [(2, ["tea"], 3, 0.75)]
    counted = baskets.preview(max_itemset_size=2)
    assert counted[counted.shop == 1].rules.tolist() == [40 * 39]

    both = baskets.rules(0.5, max_itemset_size=2)
    with pytest.raises(pg_assoc.BadArgument, match="2 groups"):
        both.recommend(["jam"])
    assert both[both["shop"] == 2].recommend(["jam"]).item.tolist() == ["tea"]
    assert both[both["shop"] == 2].explain(["jam"], ["tea"])[0].baskets == 4
    with pytest.raises(pg_assoc.BadArgument, match="same group_cols"):
        both.evaluate(pg_assoc.baskets(B))
    # The two baskets with the id 0 stay two.
    assert pg_assoc.mine(None, B, 0.5).evaluate(baskets).support.tolist() == [2 / 5] * 2
