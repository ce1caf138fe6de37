"""Baskets that are read with the names and the categories of their products."""

from pathlib import Path

import pytest

import pg_assoc

SALES = "id,sku,text\n1,7,MILK\n1,8,MILK\n1,9,EGG\n2,7,broken\n2,9,\n3,7,MILK\n3,5,9\n3,6,\n"
PRODUCTS = "sku,title,type,aisle\n7,Whole,milk,dairy\n8,Skimmed,milk,dairy\n9,Eggs,,dairy\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sales.csv").write_text(SALES)
    Path("products.csv").write_text(PRODUCTS)
    return lambda **keywords: pg_assoc.read("sales.csv", "id", "sku", **keywords)


def items(baskets, **options):
    found = baskets.itemsets(min_count=1, max_itemset_size=1, **options)
    return {row.items[0]: row.count for row in found}


def test_each_item_takes_its_most_common_name(read):
    assert items(read(name_column="text")) == {
        "MILK (7)": 3,
        "MILK (8)": 1,
        "EGG": 2,
        "9": 1,
        "6": 1,
    }


@pytest.mark.parametrize(
    ("given", "gone"),
    [
        (["EGG", 7], {"EGG", "MILK (7)"}),
        (["MILK (8)"], {"MILK (8)"}),
        (["MILK"], {"MILK (7)", "MILK (8)"}),
        (["9"], {"EGG"}),
    ],
)
def test_an_option_takes_labels_and_then_names(read, given, gone):
    baskets = read(name_column="text")
    assert items(baskets).keys() - items(baskets, exclude_items=given).keys() == gone


def test_results_show_the_names_as_named_does(read):
    names = {7: "Whole", 8: "Skimmed", 9: "Eggs"}
    questions = (
        lambda baskets: baskets.rules(0.3),
        lambda baskets: baskets.fit(),
        lambda baskets: baskets.related(min_count=1),
    )
    for keywords in ({"names": names}, {"names": "products.csv", "name_column": "Title"}):
        for ask in questions:
            assert list(ask(read(**keywords))) == list(ask(read()).named(names))
    read(names=names).rules(0.5).save("rules.parquet")
    assert pg_assoc.load("rules.parquet").recommend(["Eggs"]).item.tolist() == ["Whole"]


def test_a_file_of_many_columns_asks_which_has_the_names(read):
    with pytest.raises(pg_assoc.BadArgument, match=r'"title", "type".*\n.*name_column'):
        read(names="products.csv")


def test_a_name_is_told_apart_from_a_category(read):
    assert items(read(names={9: "eggs"}, taxonomy={9: "eggs"})).keys() >= {"eggs", "eggs (9)"}


def test_a_column_for_each_level(read):
    edges = [
        (7, "type: milk"),
        (8, "type: milk"),
        (9, "aisle: dairy"),
        ("type: milk", "aisle: dairy"),
    ]
    baskets = read(taxonomy="products.csv", taxonomy_columns=["type", "aisle"])
    assert list(baskets.rules(0.3)) == list(read().rules(0.3, taxonomy=edges))
    assert items(baskets, taxonomy=[]) == items(read())
    assert items(read(taxonomy=Path("products.csv")))["title: Eggs"] == 2


def test_levels_that_are_not_nested_give_an_item_only_its_own(read):
    Path("levels.csv").write_text("sku,type,aisle\n8,misc,dairy\n5,misc,toys\n")
    with pytest.warns(UserWarning, match='not nested: 1 of its 3 categories, such as "type: misc"'):
        counts = items(read(taxonomy="levels.csv"))
    assert [counts[name] for name in ("type: misc", "aisle: dairy", "aisle: toys")] == [2, 1, 1]


@pytest.mark.parametrize("text", ["7,milk\n9,eggs\n", "1,milk\n7,milk\n", "sku\n7\n"])
def test_a_taxonomy_needs_a_header(read, text):
    Path("levels.csv").write_text(text)
    with pytest.raises(pg_assoc.BadArgument, match="needs a header"):
        read(taxonomy="levels.csv")


def test_levels_whose_first_column_is_not_the_item(read):
    Path("levels.csv").write_text("type,sku\nmilk,7\n")
    with pytest.warns(UserWarning, match='first column, which is "type"'):
        read(taxonomy="levels.csv")


def test_pairs_under_another_header_are_not_taken_for_a_level_silently(read):
    Path("levels.csv").write_text("child,category\n7,milk\n8,milk\nmilk,dairy\n")
    with pytest.warns(UserWarning, match='"milk" is in both columns.*"item,parent"'):
        read(taxonomy="levels.csv")
