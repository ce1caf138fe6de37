"""Every result converts, has its columns when empty, and can be indexed, pickled and shown."""

import csv
import json
import pickle
import re
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import pg_assoc
from pg_assoc.cli.main import main
from testbed.sql_calls import BEER

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def every_result(rows):
    baskets = pg_assoc.baskets(rows)
    rules = baskets.rules(0.25)
    yield from (rules, baskets.itemsets(0.25), baskets.preview(), rules.measures())
    yield from (rules.evaluate(baskets), rules.recommend_all(baskets), rules.recommend(["chips"]))


def test_each_converts_to_the_same_rows():
    for result in (*every_result(BEER), pg_assoc.baskets(BEER).rules(0.25).explain(["a"], ["b"])):
        rows = [dict(zip(result.columns, row, strict=True)) for row in result]
        result.to_arrow().validate(full=True)
        assert rows == result.to_arrow().to_pylist() == result.to_polars().to_dicts() != []
        assert rows == pa.table(result).to_pylist() == pa.table(result.to_pandas()).to_pylist()
        assert list(pickle.loads(pickle.dumps(result))) == pickle.loads(pickle.dumps(list(result)))


def test_an_empty_result_has_its_columns(tmp_path):
    for full, empty in zip(every_result(BEER), every_result([]), strict=True):
        assert (len(empty), list(empty), len(empty[:5])) == (0, [], 0)
        assert empty.to_arrow().schema == full.to_arrow().schema
        assert list(empty.to_pandas().columns) == empty.to_polars().columns == full.columns
        empty.save(tmp_path / "empty.csv")
        assert next(csv.reader((tmp_path / "empty.csv").open())) == full.columns
    assert pg_assoc.baskets([]).rules(0.5).to_pandas().sort_values("lift").empty


def test_indexing():
    for result in (pg_assoc.baskets(BEER).rules(0.25), pg_assoc.baskets(BEER).itemsets(0.25)):
        rows = list(result)
        assert (result[0], result[-1], result[np.int64(2)]) == (rows[0], rows[-1], rows[2])
        assert list(result[::-2]) == rows[::-2]
        assert list(result[[2, 0]]) == [rows[2], rows[0]]
        assert list(result[result.count > 2]) == [row for row in rows if row.count > 2]
        assert result["support"].tolist() == [row.support for row in rows]
        for error, key in ((IndexError, 7), (KeyError, "luck"), (IndexError, [True])):
            with pytest.raises(error):
                result[key]


def test_some_of_the_rules_are_rules():
    rules = pg_assoc.baskets(BEER).rules(0.25)
    sure = rules[rules.confidence == 1]
    assert sure.recommend(["chips"]).item.tolist() == ["beer"]
    assert "the whole result" in sure.explain(["beer"], ["diapers"])[0].reason
    assert [rule.count for rule in rules.best(2, "support")] == [5, 5]
    assert "gone" in pickle.loads(pickle.dumps(rules)).explain(["beer"], ["chips"])[0].reason


def test_many_chunks_of_rules():
    rules = pg_assoc.mine(None, [[f"an item with a long name, {n}" for n in range(12)]], 1, 1)
    table, frame = rules.to_arrow(), rules.to_polars()
    assert len(table) == 3**12 - 2**13 + 1
    for row in (0, 2**18 - 1, 2**18, len(table) - 1):
        assert tuple(table.slice(row, 1).to_pylist()[0].values()) == frame.row(row) == rules[row]


def test_items_are_shown_as_text():
    rules = pg_assoc.mine(None, [["<b>", "\x1b[2J", *"xy"]], 1, 1)
    assert "&lt;b&gt;" in rules._repr_html_()
    assert "<b>" not in rules._repr_html_()
    assert "\x1b" not in repr(rules)
    assert repr(rules).endswith("the first 10 of 50 rules")


def test_a_saved_file_holds_no_formula(tmp_path):
    items, shops = ["=1+1", 'a;=2,"b"', "é\n@x", "a\\b", "茶"], ["=cmd", "-5", "a;+b", "\t=c"]
    rows = [{"=shop": shop, "items": items} for shop in shops]
    rules = pg_assoc.baskets(rows, item="items", group_cols="=shop").rules(1)
    rules.save(tmp_path / "rules.csv")
    header, *saved = csv.reader((tmp_path / "rules.csv").open(encoding="utf-8", newline=""))
    assert header[0] == "'=shop"
    assert {row[0] for row in saved} == {"'=cmd", "-5", "a;'+b", "\t'=c"}
    assert [tuple(map(json.loads, row[2:4])) for row in saved] == [rule[2:4] for rule in rules]
    assert not re.search(r';[ "]*[=+@]', (tmp_path / "rules.csv").read_text("utf-8"))
    rules.save(tmp_path / "rules.parquet")
    assert (
        parquet.read_table(tmp_path / "rules.parquet").to_pylist() == rules.to_arrow().to_pylist()
    )


def test_a_saved_file_has_integer_items_and_groups_with_a_zone(tmp_path):
    rows = [{"day": datetime(2025, 1, 31, tzinfo=UTC), "items": [7, -8]}]
    rules = pg_assoc.baskets(pa.Table.from_pylist(rows), item="items", group_cols="day").rules(1)
    rules.save(tmp_path / "rules.csv")
    _, *saved = csv.reader((tmp_path / "rules.csv").read_text("utf-8").splitlines())
    assert {row[0] for row in saved} == {"2025-01-31 00:00:00.000000Z"}
    assert {(row[2], row[3]) for row in saved} == {("[7]", "[-8]"), ("[-8]", "[7]")}


@pytest.mark.parametrize("order_by", ["leverage", "lift"])
@pytest.mark.parametrize("group_cols", [None, "shop"])
def test_the_report_is_that_of_the_same_rules_in_a_table(dsn, tmp_path, group_cols, order_by):
    rows = [{"shop": n % 12, "items": [*basket, n % 5]} for n, basket in enumerate(BEER * 9)]
    rules = pg_assoc.baskets(rows, item="items", group_cols=group_cols).rules(0.1)
    with pg_assoc.connect(dsn) as db:
        db.write(rules, "rules")
    page, flags = tmp_path / "rules.html", ["--table=rules", "--limit=3", f"--order-by={order_by}"]
    assert main(["report", "--dsn", dsn, "-o", str(page), *flags]) == 0
    of_table = page.read_text("utf-8")
    assert "left out" in rules.report(page, 3, order_by)

    def groups(text):
        data = json.loads(re.search(r'type="application/json"[^>]*>(.*?)</script>', text, re.S)[1])
        return sorted(data["groups"], key=repr), data["items"]

    assert groups(page.read_text("utf-8")) == groups(of_table)
