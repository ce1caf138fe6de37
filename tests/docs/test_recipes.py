"""The docs' examples run, and each recipe finds what was planted in the sample shop."""

import re
import shlex
from pathlib import Path

import pytest
from jinja2 import Template

from doc_examples import DOCS, blocks, run_examples
from pg_assoc.cli import shop
from pg_assoc.cli.main import main
from testbed.sql_calls import call

ORDERS = [("A1", "gin"), ("A1", "tonic"), ("A2", "gin"), ("A3", "tea")]


def sides(rows):
    return [(tuple(row[0]), tuple(row[1])) for row in rows]


def test_recipes(db):
    shop.load(db)
    found = run_examples(db, DOCS / "recipes.md")
    _, [(hit_rate, baseline)], _, page, cart, *found = found
    assert hit_rate > 1.1 * baseline
    assert page[0][0] == "beer"
    assert "parmesan" in dict(cart)
    assert "milk" not in dict(cart)
    families, best, _, chance, *found = found
    leads, _, levels, prefixed, cheap, people, sets, cells, *found = found
    related, substitutes, backtest, stores, seasonal, predicted, *found = found
    sequels, paths, bundles, monthly, split, ticked, nightly = found
    assert {(x, y) for (x,), (y,) in sides(sequels)} >= set(shop.PLANTED_SEQUELS.items())
    assert paths[0][0] == [["laptop"], ["printer"], ["batteries"]]
    assert bundles[0][0] == ["hdmi cable", "television"]
    assert dict(related)["diapers"][0] == "beer"
    assert substitutes[0][:2] == shop.PLANTED_SUBSTITUTES
    assert backtest[0][0] > 1.2 * backtest[0][1]
    assert {tuple(sorted(pre + post)) for pre, post in sides(seasonal)} == {shop.PLANTED_SEASON}
    assert dict(predicted)["bought_pc=true"] in range(200, 300)
    assert {("laptop",), ("television",)} <= {tuple(row[0]) for row in leads}
    assert families[0][0] == ["beer", "diapers"]
    assert sides(best)[0] == (("diapers",), ("beer",))
    assert len(best) == len(families)
    decoys = {shop.PLANTED_BESTSELLER, *shop.PLANTED_HABIT, *shop.PLANTED_STOCK_UP}
    assert decoys.isdisjoint(item for items, *_ in families for item in items)
    candidates = sides(db.execute("SELECT pre, post FROM candidates"))
    assert {((x,), (y,)) for x, y in (shop.PLANTED_HABIT, shop.PLANTED_STOCK_UP)} <= set(candidates)
    assert decoys.isdisjoint(item for pre, post in sides(chance) for item in pre + post)
    assert (("butter", "eggs"), ("flour",)) in sides(chance)
    [(pre, post, store, lift_here, lift_elsewhere)] = stores
    assert ({*pre, *post}, store) == ({"sunscreen", "ice cream"}, "Harbour")
    assert lift_here > 5 > 1.5 > lift_elsewhere
    assert (("bakery",), ("spreads",)) in sides(levels)
    assert (("category: bakery",), ("category: spreads",)) in sides(prefixed)
    assert (("hdmi cable",), ("television",)) in sides(cheap)
    assert [item.partition("=")[0] for item in people[0][0]][:2] == ["age", "income"]
    assert any({"parmesan", "pasta", "tomato sauce"} <= set(items) for items, _ in sets)
    assert cells[-1][1] >= 1000
    assert any(set(cell) == {"store"} for cell, _ in cells)
    assert (("cereal",), ("milk",)) in sides(monthly)
    assert (("diapers",), ("beer",)) in set(sides(split)) & set(sides(ticked))
    assert nightly[0] == ("beer",)


@pytest.mark.client_only
def test_the_examples_for_python_and_the_command(db, dsn, tmp_path, monkeypatch, capsys):
    shop.load(db)
    monkeypatch.chdir(tmp_path)
    Path("orders.csv").write_text("\n".join(map(",".join, [("order_id", "product"), *ORDERS])))
    Path("baskets.csv").write_text("gin,tonic\ngin\n")
    pages = [DOCS.parent / "README.md", DOCS / "python.md", DOCS / "command.md"]
    text = "".join(page.read_text("utf-8") for page in pages)
    text = text.replace('"host=db.example.com dbname=shop"', "dsn")
    names = {"dsn": dsn}
    for block in re.findall(r"(?ms)^```python\n(.*?)^```", text):
        exec(block, names)
    assert "beer" in names["offers"].item
    commands = re.findall(r"(?m)^pg-assoc (mine .*)", text.replace("$DSN", dsn))
    assert [main(shlex.split(each, comments=True)) for each in commands] == [0] * 5
    assert capsys.readouterr().out.count("2 rules in") == 4


def test_the_dbt_model(db):
    shop.load(db)
    (model,) = blocks("jinja", DOCS / "recipes.md")
    query = Template(model).render(config=lambda **_: "", ref=lambda _: "public.sales")
    assert db.execute(query).fetchall() == call(
        db, "assoc_mine", 0.01, 0.5, "order_id", "product", "sales"
    )
