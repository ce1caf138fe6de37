"""How a result shows its items: as integers, as tuples in pandas, and by name."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pg_assoc
from testbed.client_calls import client_on
from testbed.sql_calls import create

ROWS = [(order, item) for order in range(12) for item in ((9, 10), (9, 10, 200), (3,))[order % 3]]
ORDERS = pd.DataFrame(ROWS, columns=["order", "item"]).assign(day=lambda frame: frame["item"])
NAMES = {9: "MILK", 10: "MILK", 200: "EGG"}


def read(frame=ORDERS, **options):
    return pg_assoc.baskets(frame, "order", "item", **options)


def answers(frame):
    """Every result that has items."""
    baskets, detailed = read(frame), read(frame, time_col="day", value_col="day")
    rules, carts = baskets.rules(0.2, max_rhs_size=1), pg_assoc.baskets([[9], [3]])
    return [
        *(rules, baskets.itemsets(0.2), baskets.related(), baskets.substitutes(min_expected=1)),
        *(detailed.sequences(0.2), detailed.next(0.2), detailed.bundles()),
        *(rules.recommend([9]), rules.recommend_all(carts), rules.predict(carts)),
        baskets.rule_list(0.1, 0.5, [3, 9]),
    ]


def as_text(value, names=None):
    if isinstance(value, list):
        return [as_text(each, names) for each in value]
    return None if value is None else (names or {}).get(int(value), str(value))


def item_cells(result):
    columns = {"pre", "post", "items", "earlier", "later", "events", "item", "related", "other"}
    named = [name for name in result.columns if name in (*columns, "prediction")]
    return [[getattr(row, name) for name in named] for row in result]


def first_item(cell):
    return first_item(cell[-1]) if isinstance(cell, list) else cell


def test_integers_stay_integers_in_the_order_of_their_labels():
    for numbers, texts in zip(answers(ORDERS), answers(ORDERS.astype({"item": str})), strict=True):
        assert type(first_item(item_cells(numbers)[0])) is int
        assert as_text(item_cells(numbers)) == item_cells(texts)
        assert numbers[:0].to_arrow().schema == numbers.to_arrow().schema
        assert numbers.to_polars().to_dicts() == numbers.to_arrow().to_pylist()


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (np.array([7, 8], np.uint8), 7),
        (pd.array([7, 8], "Int32"), 7),
        (pd.Categorical([7, 8]), 7),
        (np.array([7.0, np.nan]), 7),
        (np.array([7.0, 7.5]), "7"),
        (np.array([7, 2**64 - 1], np.uint64), "18446744073709551615"),
        (["7", "8"], "7"),
        ([True, True], "true"),
    ],
)
def test_which_items_are_integers(items, expected):
    found = read({"order": [1, 1], "item": items}).itemsets(1, kind="maximal")[0].items[0]
    assert (found, type(found)) == (expected, type(expected))


def test_a_taxonomy_keeps_integers_only_if_its_categories_are_too():
    baskets = read()
    assert type(baskets.rules(0.2, taxonomy={9: 1})[0].pre[0]) is int
    with_words = baskets.rules(0.2, taxonomy={9: "dairy"})
    assert type(with_words[0].pre[0]) is type(with_words.recommend([10])[0].item) is str
    assert type(baskets.itemsets(0.2, taxonomy={9: "01"})[0].items[0]) is str


def test_integers_through_a_database(db):
    create(db, "sales", "tid int, item smallint", ROWS)
    client = client_on(db)
    rules = client.baskets("sales", "tid", "item").rules(0.2)
    client.write(rules)
    assert list(client.rules()) == list(rules) == list(pickle.loads(pickle.dumps(rules)))
    assert list(rules) == list(read().rules(0.2))
    client.write(read().rules(0.2), "of_a_frame")
    assert client.rules("of_a_frame").recommend([9])[0].item == 10


@pytest.mark.parametrize("type", [int, str])
def test_pandas_can_group_sort_and_save_every_result(type, tmp_path):
    for result in answers(ORDERS.astype({"item": type})):
        frame = result.to_pandas()
        assert list(frame) == result.columns
        assert len(frame.sort_values(result.columns).drop_duplicates()) == len(result)
        assert frame.groupby(result.columns[1], dropna=False).size().sum() == len(result)
        frame.to_parquet(tmp_path / "result.parquet")
        assert len(pd.read_parquet(tmp_path / "result.parquet")) == len(result)
        assert list(result[:0].to_pandas()) == result.columns
    rules = read().rules(0.2)
    assert rules.to_pandas()["pre"].tolist() == [tuple(rule.pre) for rule in rules]
    events = read(time_col="day").sequences(0.5).to_pandas()["events"]
    assert events.tolist() == [((10,),), ((9,),), ((9,), (10,))]


def test_every_result_can_be_named():
    shown = {9: "MILK (9)", 10: "MILK (10)", 200: "EGG"}
    for result in answers(ORDERS):
        named = result.named(NAMES)
        assert item_cells(named) == as_text(item_cells(result), shown)
        assert list(named[1:]) == list(named)[1:] == list(pickle.loads(pickle.dumps(named)))[1:]
        assert named.to_pandas().shape == result.to_pandas().shape


def test_names_in_any_form(tmp_path):
    rules, frame = read().rules(0.2), pd.DataFrame(NAMES.items(), columns=["id", "name"])
    frame.to_csv(tmp_path / "headed.csv", index=False, sep=";")
    frame.to_csv(tmp_path / "bare.csv", index=False, header=False)
    frame.to_parquet(tmp_path / "names.parquet")
    forms = [frame, pl.from_pandas(frame), pa.table(frame), frame.set_index("id")["name"]]
    forms += [{**NAMES, 3: None}, pd.concat([frame, frame]), *map(str, tmp_path.iterdir())]
    for names in forms:
        assert list(rules.named(names)) == list(rules.named(NAMES))


def test_no_two_items_are_shown_alike():
    itemsets = pg_assoc.baskets([["a", "b", "c", "d"]]).itemsets(1, kind="maximal")
    names = {"a": "b", "c": "b (a)", "d": " "}
    assert itemsets.named(names)[0].items == ["b (a) (a)", "b", "b (a)", "d"]


def test_names_that_will_not_do():
    rules = read().rules(0.2)
    for names, message in (
        (pd.DataFrame({"id": [9, 9], "name": ["a", "b"]}), 'item "9" has two names'),
        (ORDERS, "two columns, got 3"),
        (["MILK"], "a mapping, a frame or a file"),
    ):
        with pytest.raises(pg_assoc.BadArgument, match=message):
            rules.named(names)
    with pytest.warns(UserWarning, match="no item has a name"):
        rules.named({"MILK": 9})


def test_named_rules_can_still_be_applied_and_written(db):
    rules = read().rules(0.2).named(NAMES)
    assert rules.recommend([200])[0].item == rules.recommend(["EGG"])[0].item == "MILK (10)"
    assert rules.explain(["EGG"], [9])[0].ruleid is not None
    assert "MILK (9)" in rules.report().html
    client_on(db).write(rules)
    assert list(client_on(db).rules()) == list(read().rules(0.2))


def test_names_add_up_and_ignore_items_that_are_in_no_rule():
    rules = pg_assoc.baskets([[1, 2], [1, 2], [3]]).rules(0.5)
    named = rules.named({"item": [1, 3, 3], "name": ["A", "C", "D"]}).named({2: "B"})
    assert {tuple(rule.pre) for rule in named} == {("A",), ("B",)}


def test_a_large_item_stays_exact_beside_a_missing_prediction():
    rules = pg_assoc.baskets([[1, 2**53 + 1]]).rules(1)
    assert rules.predict(pg_assoc.baskets([[1], [5]])).prediction.tolist() == [2**53 + 1, None]


def test_a_side_is_a_column_too():
    assert list(map(list, pg_assoc.baskets([[1, 2], [2]]).rules(0.5, 1).pre)) == [[1]]


def test_a_basket_meets_a_taxonomy_that_spells_its_item_otherwise():
    rules = pg_assoc.baskets([[7, 8]]).rules(1, taxonomy={"007": "kind"}, lhs_items=["kind"])
    assert [rules.recommend([item]).item.tolist() for item in (7, "007", "+7")] == [["8"]] * 3
