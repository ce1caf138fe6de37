"""Where Python restates what SQL decides, the two decide alike."""

import json
import pickle
import re
from decimal import Decimal

import pandas as pd
import polars as pl
import psycopg
import pyarrow as pa
import pytest

import pg_assoc
from pg_assoc.cli.main import main
from testbed.sql_calls import BEER, call, create, load, refusal, run

pytestmark = pytest.mark.in_backend


@pytest.fixture
def client(dsn):
    with pg_assoc.connect(dsn) as client:
        yield client


def rows_of(db, table):
    return db.execute(f"SELECT * FROM {table} ORDER BY ruleid").fetchall()


def summary_of(db, table):
    return db.execute(f"SELECT to_jsonb(s) - 'mined_at' FROM {table}_summary AS s").fetchone()[0]


def categories_on(page):
    data = re.search(r'type="application/json">(.*?)</script>', page.read_text("utf-8"))[1]
    return [json.loads(data)["items"][code] for code in json.loads(data)["categories"]]


@pytest.mark.parametrize("source", ["r", "without_the_column"])
def test_roots_that_are_their_own_parents(db, dsn, client, tmp_path, source):
    load(db, BEER)
    edges = [("chips", "snack"), ("snack", "snack"), ("beer", "beer"), ("diapers", "diapers")]
    run(db, taxonomy=edges, output_table="r")
    db.execute("""CREATE VIEW without_the_column AS
        SELECT ruleid, pre, post, count, support, confidence, lift, conviction FROM r""")
    page, stored = tmp_path / "rules.html", client.rules(source)
    framed = pg_assoc.baskets(BEER).rules(0.25, taxonomy=edges)
    for rules in (stored, pickle.loads(pickle.dumps(stored)), framed):
        client.write(rules, "r2")
        assert rows_of(db, "r2") == rows_of(db, "r")
        rules.report(page)
        assert categories_on(page) == ["snack"]
    assert main(["report", "--dsn", dsn, "--table", source, "-o", str(page)]) == 0
    assert categories_on(page) == ["snack"]


def test_a_copy_keeps_its_categories_however_the_taxonomy_spells_them(db, client):
    create(db, "sales", "tid int, item int", [(1, 7), (1, 8), (1, 9)])
    run(db, taxonomy=[("7", "07"), ("8", "050"), ("9", "50")], output_table="r")
    client.write(client.rules("r"), "r2")
    assert rows_of(db, "r2") == rows_of(db, "r")


@pytest.mark.parametrize("names", [["lift"], ["count"], ["shop", "shop"]])
def test_a_group_column_named_like_a_column_of_the_result(db, client, tmp_path, capsys, names):
    columns = {"tid": [1, 1], "item": ["a", "b"], names[0]: [1, 1]}
    create(db, "sales", f"tid int, item text, {names[0]} int", zip(*columns.values(), strict=True))
    in_sql = refusal("22023", run, db, group_cols=names)
    pd.DataFrame(columns).to_csv(path := tmp_path / "sales.csv", index=False)
    for baskets in (
        client.baskets("sales", "tid", "item", group_cols=names),
        pg_assoc.baskets(columns, "tid", "item", group_cols=names),
        pg_assoc.read(path, "tid", "item", group_cols=names),
    ):
        assert refusal("22023", baskets.rules, 1).message_primary == in_sql.message_primary
    flags = ["--tid=tid", "--item=item", f"--group-cols={','.join(names)}"]
    assert main(["mine", str(path), *flags, "-o", str(tmp_path / "g.parquet")]) == 1
    assert in_sql.message_primary in capsys.readouterr().err
    assert not (tmp_path / "g.parquet").exists()


def test_each_question_has_its_own_columns_to_keep_clear_of():
    rows = [{"items": "north", "basket": ["a", "b"]}]
    baskets = pg_assoc.baskets(rows, item="basket", group_cols="items")
    assert baskets.rules(1)["items"].tolist() == ["north"] * 2
    with pytest.raises(pg_assoc.BadArgument, match='two columns named "items"'):
        baskets.itemsets(1)


@pytest.mark.parametrize("options", [{"support": 0.25}, {"support": None, "top_k": 6}])
def test_writing_some_of_the_rules(db, client, options):
    load(db, BEER)
    run(db, output_table="r", **options)
    db.execute("CREATE VIEW even AS SELECT * FROM r WHERE ruleid % 2 = 0")
    mined, stored = client.baskets("sales", "tid", "item").rules(**options), client.rules("r")
    left_out, kept = mined[0], mined[1]
    summaries = []
    for some in (mined[1::2], stored[1::2], client.rules("even"), mined[[5, 3, 1]]):
        client.write(some, "some_rules")
        summaries.append(summary_of(db, "some_rules"))
        assert list(client.rules("some_rules")) == rows_of(db, "even")
        for rule, reason in ((kept, "it is in the table"), (left_out, "it is not in the table,")):
            (in_sql,) = call(db, "assoc_explain", rule.pre, rule.post, "some_rules")
            assert client.rules("some_rules").explain(rule.pre, rule.post)[0] == in_sql
            assert in_sql[-1].startswith(reason)
            assert "changed" not in in_sql[-1]
    assert summaries == [summaries[0]] * 4
    assert (summaries[0]["total_rules"], summaries[0]["total_baskets"]) == (3, 7)
    client.write(stored[::-1], "all_rules")
    assert summary_of(db, "all_rules") == summary_of(db, "r")


def test_writing_one_groups_rules(db, client):
    load(db, BEER)
    db.execute("""ALTER TABLE sales ADD "The Shop" int GENERATED ALWAYS AS (tid % 2) STORED""")
    run(db, output_table="r", group_cols=['"The Shop"'])
    db.execute("""CREATE VIEW odd AS SELECT * FROM r WHERE "The Shop" = 1""")
    stored = client.rules("r")
    client.write(stored[stored["The Shop"] == 1], "r2")
    in_copy, in_view = (call(db, "assoc_explain", ["diapers"], ["beer"], t) for t in ("r2", "odd"))
    assert in_copy == in_view


@pytest.mark.parametrize(
    ("change", "source"),
    [
        ("UPDATE r SET lift = 9", "r"),
        (
            """CREATE VIEW no_groups AS SELECT ruleid, pre, post, count, support, confidence, lift,
            conviction FROM r WHERE shop = 0""",
            "no_groups",
        ),
    ],
    ids=["edited", "without its group"],
)
def test_a_copy_does_not_vouch_for_rules_that_the_call_did_not_find(db, client, change, source):
    load(db, BEER)
    db.execute("ALTER TABLE sales ADD shop int GENERATED ALWAYS AS (tid % 2) STORED")
    run(db, output_table="r", group_cols=["shop"])
    db.execute(change)
    client.write(client.rules(source), "r2")
    assert summary_of(db, "r2")["total_rules"] == len(rows_of(db, "r2"))
    refusal("55000", call, db, "assoc_explain", ["beer"], ["chips"], "r2")


@pytest.mark.parametrize(
    "shops",
    [
        [Decimal(10), Decimal("9.5"), Decimal(1), None],
        [Decimal(10), 9, 1],
        [10, 9.5, 1],
        [10**30, 9, 1],
        [Decimal("Infinity"), Decimal(9), Decimal(1)],
        [Decimal(10**90), Decimal(9), Decimal(1)],
    ],
)
def test_numeric_groups_are_numbers(db, client, shops):
    rows = [(shop, 1, item) for shop in shops for item in "ab"]
    create(db, "sales", "shop numeric, tid int, item text", rows)
    run(db, group_cols=["shop"])
    expected = [(row[0] and float(row[0]), *row[1:]) for row in rows_of(db, "assoc_rules")]
    records = [dict(zip(("shop", "tid", "item"), row, strict=True)) for row in rows]
    for number, rules in enumerate(
        (
            client.baskets("sales", "tid", "item", group_cols="shop").rules(0.25),
            client.rules(),
            pg_assoc.baskets(records, "tid", "item", group_cols="shop").rules(0.25),
        )
    ):
        assert [(rule.shop and float(rule.shop), *rule[1:]) for rule in rules] == expected
        assert rules[rules["shop"] == 1].ruleid.tolist() == [1, 2]
        assert len(rules.to_pandas().query("shop == 1")) == 2
        assert len(rules.to_polars().filter(pl.col("shop") == 1)) == 2
        client.write(rules, f"copy{number}")
        assert db.execute(f"SELECT count(*) FROM copy{number} WHERE shop = 1").fetchone() == (2,)


def test_a_frames_decimal_group_is_stored_as_numeric(db, client):
    table = pa.table({"shop": [Decimal("1.50")], "items": [["a", "b"]]})
    client.write(pg_assoc.baskets(table, item="items", group_cols="shop").rules(1))
    assert db.execute("SELECT DISTINCT shop FROM assoc_rules").fetchall() == [(Decimal("1.50"),)]


def test_new_tables_get_the_default_privileges_of_their_schema(db, client, connect, make_role):
    visitor = make_role()
    db.execute(f"""CREATE SCHEMA private;
        ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO {visitor}""")
    rules = pg_assoc.baskets(BEER).rules(0.25)
    client.write(rules)
    client.write(rules, schema="private")
    assert connect(visitor).execute("TABLE public.assoc_rules_summary").rowcount == 1
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        connect(visitor).execute("TABLE private.assoc_rules_summary")
