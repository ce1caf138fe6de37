"""Rules that were saved to Parquet come back with all that it takes to apply them."""

import json
from datetime import date
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import pg_assoc
from fixtures.needs import CHECKOUT
from pg_assoc.core.errors import NoRecord
from testbed.client_calls import client_on
from testbed.sql_calls import BEER, load

ROWS = [
    {"tid": tid, "item": item, "shop": None if tid % 2 else date(2025, 1, 1)}
    for tid, basket in enumerate(BEER * 2)
    for item in basket
]
TAXONOMY = {"chips": "snack", "diapers": "care"}


@pytest.fixture
def reloaded(tmp_path):
    def reloaded(rules):
        rules.save(tmp_path / "rules.parquet")
        loaded = pg_assoc.load(tmp_path / "rules.parquet")
        assert loaded.to_arrow() == rules.to_arrow()
        return loaded

    return reloaded


def read(**options):
    return pg_assoc.baskets(ROWS, "tid", "item", **options)


@pytest.mark.filterwarnings("ignore:the rules were mined from")
@pytest.mark.parametrize("groups", [None, "shop"])
def test_they_answer_as_the_mined_ones_do(reloaded, groups):
    baskets, values = read(group_cols=groups), dict.fromkeys(("beer", "chips", "diapers"), 1.5)
    for options in (
        {"taxonomy": TAXONOMY},
        {"top_k": 3},
        {"item_values": values, "max_lhs_value": Decimal("1.5")},
        {"min_lift": 99},
    ):
        rules = baskets.rules(0.2, **options)
        loaded = reloaded(rules)
        for method in ("recommend_all", "evaluate", "backtest"):
            assert list(getattr(loaded, method)(baskets)) == list(getattr(rules, method)(baskets))
        if not groups:
            assert list(loaded.recommend(["chips"])) == list(rules.recommend(["chips"]))
            asked = ["beer", "chips"], ["diapers"]
            if "item_values" in options:
                with pytest.raises(NoRecord, match="item_values"):
                    loaded.explain(*asked, baskets)
            else:
                assert list(loaded.explain(*asked, baskets)) == list(rules.explain(*asked))


def test_they_remember_their_baskets_their_types_and_their_names(reloaded):
    with pytest.warns(UserWarning, match="these very baskets"):
        reloaded(read().rules(0.2)).evaluate(read())
    numbers = pg_assoc.baskets([[7, 8]]).rules(1)
    assert reloaded(numbers).recommend(["007"])[0].item == 8
    assert reloaded(numbers.named({8: "Tea"})).recommend([7])[0].item == "Tea"
    targets = pg_assoc.baskets([["rain", "stay"], ["sun", "go"], ["go"]])
    assert reloaded(targets.rule_list(0.1, 0.8, ["stay", "go"]))[-1].pre == []


def test_a_file_names_no_table_or_query(db, reloaded, tmp_path):
    load(db, BEER)
    db.execute("CREATE TABLE secret_kinds AS SELECT 'chips' AS item, 'snack' AS parent")
    client = client_on(db)
    baskets = client.baskets(query="SELECT * FROM sales AS secret", tid="tid", item="item")
    loaded = reloaded(baskets.rules(0.2, taxonomy="secret_kinds"))
    assert b"secret" not in (tmp_path / "rules.parquet").read_bytes()
    client.write(loaded)
    assert list(client.rules(taxonomy="secret_kinds")) == list(loaded)


def test_format_1_still_loads():
    rules = pg_assoc.load(CHECKOUT / "tests/python/saved/format-1.parquet")
    assert [(offer.item, offer.pre) for offer in rules.recommend(["chips"], k=1)] == [
        ("Beer", ["snack"])
    ]


def test_edited_rules_are_applied_but_not_explained(tmp_path):
    read().rules(0.2).save(path := tmp_path / "rules.parquet")
    with parquet.ParquetFile(path) as file:
        table, record = file.read(), file.metadata.metadata[b"pg_assoc"]
    parquet.write_table(table[1:].replace_schema_metadata({"pg_assoc": record}), path)
    assert len(pg_assoc.load(path).recommend(["chips"])) > 0
    with pytest.raises(pg_assoc.BadArgument, match="no record"):
        pg_assoc.load(path).explain(["chips"], ["beer"], read())


def test_a_file_that_will_not_do(tmp_path):
    rules, path = read().rules(0.2), tmp_path / "rules.parquet"
    rules.save(path)
    record = json.loads(parquet.read_metadata(path).metadata[b"pg_assoc"])

    def saving(table, **changes):
        metadata = {"pg_assoc": json.dumps(record | changes)}
        return lambda: parquet.write_table(table.replace_schema_metadata(metadata), path)

    whole = rules.to_arrow()
    for write, message in (
        (lambda: pd.read_parquet(path).to_parquet(path), "does not say how"),
        (lambda: read().itemsets(0.2).save(path), "does not say how"),
        (lambda: path.write_text("pre,post"), "cannot read rules"),
        (path.unlink, "does not exist"),
        (saving(whole, format_version=2), "later release"),
        (saving(whole, arguments={"support": "much"}), "edited"),
        (saving(whole, total_rules="many"), "edited"),
        (saving(whole, taxonomy=[1]), "cannot read rules"),
        (saving(whole.drop_columns("pre")), "cannot read rules"),
        (saving(whole.set_column(1, "pre", pa.nulls(len(whole), whole["pre"].type))), "lacks"),
    ):
        write()
        with pytest.raises(pg_assoc.BadArgument, match=message):
            pg_assoc.load(path)


def test_a_file_holds_no_values_and_only_the_names_of_its_rules(tmp_path):
    baskets = pg_assoc.baskets([["a", "b"], ["a", "b"], ["c", "d"]])
    rules = baskets.rules(0.1, item_values=dict.fromkeys("abcd", 31337), max_lhs_value=10**6)
    rules.named({"a": "Apple", "c": "Secret"})[:2].save(path := tmp_path / "rules.parquet")
    assert b"Apple" in path.read_bytes()
    assert not any(word in path.read_bytes() for word in (b"31337", b"Secret"))


def test_groups_of_decimals_keep_their_labels(reloaded):
    def grouped(items):
        rows = {"g": [Decimal(2)] * 2 + [Decimal("1.50")] * 2, "t": [1, 1, 2, 2], "i": items}
        return pg_assoc.baskets(rows, "t", "i", group_cols="g")

    loaded = reloaded(grouped([1, 2, 1, 3]).rules(0.5)[::-1])
    assert sorted(row[:2] for row in loaded.recommend_all(grouped([1] * 4))) == [("1", 2), ("2", 3)]


def test_a_saved_recommender_of_format_1_still_knows_its_customers():
    fitted = pg_assoc.load(CHECKOUT / "tests/python/saved/format-1-fitted.parquet")
    assert fitted.recommend([], customer="bob").item.tolist() == [1, 4, 3, 2]
    assert fitted.recommend([], customer="ann").item.tolist() == [3, 1, 2, 4]
