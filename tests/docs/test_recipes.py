"""The README's example runs, and each recipe finds what was planted in the sample shop."""

from doc_examples import DOCS, run_examples
from pg_assoc.cli import shop


def sides(rows):
    return [(tuple(row[0]), tuple(row[1])) for row in rows]


def test_recipes(db):
    shop.load(db)
    blocks = run_examples(db, DOCS / "recipes.md")
    leads, best, _, stores, levels, prefixed, cheap, people, chance, sets, cells, *inputs = blocks
    monthly, split, ticked, nightly = inputs
    assert {("laptop",), ("television",)} <= {tuple(row[0]) for row in leads}
    assert len(best) == 50
    assert (("diapers",), ("beer",)) in sides(best)
    assert sides(stores)[0] == (("sunscreen",), ("ice cream",))
    assert stores[0][2] > 0.7 > 0.15 > stores[0][3]
    assert (("bakery",), ("spreads",)) in sides(levels)
    assert (("category: bakery",), ("category: spreads",)) in sides(prefixed)
    assert (("hdmi cable",), ("television",)) in sides(cheap)
    assert [item.partition("=")[0] for item in people[0][0]][:2] == ["age", "income"]
    assert all(row[-1] < -50 for row in chance)
    assert ["parmesan", "pasta", "tomato sauce"] in [items for items, _ in sets]
    assert cells[-1][1] >= 1000
    assert any(set(cell) == {"store"} for cell, _ in cells)
    assert (("cereal",), ("milk",)) in sides(monthly)
    assert (("diapers",), ("beer",)) in set(sides(split)) & set(sides(ticked))
    assert nightly[0] == ("beer",)


def test_the_readmes_example(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "orders.csv").write_text("order,product\nA1,gin\nA1,tonic\nA2,gin\nA3,tea\n")
    (rows,) = run_examples(db, DOCS.parent / "README.md")
    assert sorted(rows) == [(["gin"], ["tonic"], 0.5, 1.5), (["tonic"], ["gin"], 1, 1.5)]
