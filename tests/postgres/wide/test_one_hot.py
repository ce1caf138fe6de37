import pytest

from testbed import brute_force
from testbed.sql_calls import call, create, refusal, rules

B = [{"tea", "jam"}, {"tea", "jam"}, {"tea"}, {"egg"}]
# For each type, what says that an item is there, and what says that it is not.
CELLS = {
    "boolean": ([True], [False, None]),
    "smallint": ([1, 3], [0, -1, None]),
    "numeric": (["0.5", "1e-400", "Infinity"], ["0.0", "NaN", "-2", None]),
    "real": (["0.5", "2"], ["-0", "NaN", None]),
    "bit(1)": (["1"], ["0"]),
    "text": (["TRUE", " yes ", "1,5", "x", "1.0e+00"], ["False", "", "0.00", "N", "-1", "?", None]),
}


def one_hot(db, type, baskets):
    yes, no = CELLS[type]
    rows = [
        (n, *((cells := yes if item in basket else no)[(3 * n + k) % len(cells)]
              for k, item in enumerate(("tea", "jam", "egg"))))
        for n, basket in enumerate(baskets)
    ]  # fmt: skip
    create(db, "wide", f"id int, tea {type}, jam {type}, egg {type}", rows)


@pytest.mark.parametrize("type", CELLS)
def test_true_or_above_zero(db, type):
    baskets = [*B, *[set()] * 4]
    one_hot(db, type, baskets)
    found = call(db, "assoc_one_hot", "wide", "id")
    assert [(tid, set(items)) for tid, items in found] == [
        (str(n), b) for n, b in enumerate(baskets)
    ]
    query = "SELECT * FROM assoc_one_hot('wide', 'id')"
    mined = rules(db, 0.25, 0.5, "tid", "items", None, input_query=query)
    assert mined == brute_force.rules(baskets, 0.25, 0.5)
    assert [rule[5] for rule in mined] == [8 / 3] * 2


def test_names_ids_and_chosen_columns(db):
    create(db, "wide", 'id text, "it\'s {a}" bool, "NULL" int, note text', [(None, True, 1, "hi")])
    assert call(db, "assoc_one_hot", "wide", "id", ['"NULL"']) == [(None, ["NULL"])]
    assert call(db, "assoc_one_hot", "wide", "note") == [("hi", ["it's {a}", "NULL"])]
    assert call(db, "assoc_one_hot", "wide", columns=['"NULL"']) == [("1", ["NULL"])]


def test_a_column_of_something_else_is_named(db):
    create(db, "wide", "tea bool, note text, day date", [(True, "hi", "2025-01-01")])
    for tid, other in (("day", '"note"'), ("note", '"day"')):
        assert other in refusal("22023", call, db, "assoc_one_hot", "wide", tid).message_primary
