"""Several columns name a basket together."""

import pytest

from testbed import brute_force
from testbed.sql_calls import call, create, is_clients, rules, run

pytestmark = pytest.mark.both_ways(always=True)

B = [{"tea", "jam"}, {"tea", "jam"}, {"tea"}, {"egg"}]
PAIRS = {
    "int, int": [(1, 11), (11, 1), (1, 1), (11, 11)],
    "text, text": [("1", "11"), ("11", "1"), ("", "1,1"), ('a "b"', "(\\)")],
    "char(3), bool": [("a", True), ("a", False), ("b", True), ("", True)],
    "numeric, date": [(n, f"2025-01-{d}") for n, d in [("1.50", 11), (11, 1), (1, 1), (11, 11)]],
}


@pytest.mark.parametrize("types", PAIRS)
def test_an_id_of_two_columns(db, types):
    first, second = types.split(", ")
    ids = PAIRS[types]
    rows = [(*key, item) for key, basket in zip(ids, B, strict=True) for item in basket]
    rows += [(ids[0][0], None, "egg"), (None, ids[0][1], "egg")]
    create(db, "sales", f'member {first}, "day, at" {second}, item text', rows)
    db.execute("CREATE VIEW seen AS TABLE sales")
    expected = brute_force.rules(B, 0.5, 0.5)
    for tid, table in (('(member,"day, at")', "seen"), ('Member , "day, at"', "sales")):
        assert rules(db, 0.5, tid=tid, table=table) == expected
    assert call(db, "assoc_explain", ["jam"], ["tea"])[0][1:5] == (2, 2, 3, 4)

    as_rows = db.execute("""SELECT (member, "day, at")::text, array_agg(item) FROM sales
        WHERE (member, "day, at") IS NOT NULL GROUP BY 1""").fetchall()
    db.execute("SET DateStyle = German")
    [offer] = call(db, "assoc_recommend_all", tid, "item", "sales")
    assert (offer[0], ["tea"]) in as_rows
    if not is_clients(db):
        items = call(db, "assoc_items", "sales", tid)
        assert sorted(items) == sorted(
            (key, f"item={i}") for key, basket in as_rows for i in basket
        )


def test_each_column_has_its_own_equality(db):
    db.execute("CREATE EXTENSION citext")
    rows = [("Ann", "1.0", "tea"), ("ann", "1", "jam"), ("ann", "2", "tea"), ("ANN", "2.0", "egg")]
    create(db, "sales", "member citext, day numeric, item text", rows)
    run(db, tid="member, day")
    offers = call(db, "assoc_recommend_all", "member, day", "item", "sales")
    assert sorted(offer[:2] for offer in offers) == [("(ANN,1)", "egg"), ("(ANN,2)", "jam")]
