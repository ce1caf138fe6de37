from collections import namedtuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strategies
from fixtures.long_runs import examples
from given_rules import AWKWARD
from testbed import brute_force
from testbed.sql_calls import call, create, load, refusal, run, spelled

Explanation = namedtuple(
    "Explanation",
    "ruleid count pre_count post_count baskets support confidence lift conviction reason",
)
BASKETS = spelled("abc*2 ac*2 a*4 d*2")
VALUES = [("a", 0.1), ("b", 0.2), ("c", 5), ("d", 1)]


def explain(db, pre, post, table="assoc_rules"):
    (row,) = call(db, "assoc_explain", list(pre), list(post), table)
    return Explanation(*row)


REASONS = [
    ("ax>c", {}, 'unknown item: no basket holds "x"'),
    ("b>c", {"support": 0.45}, "support too low (0.2 < 0.45): 2 of 10 baskets hold it, 3 short"),
    ("a>b", {}, "confidence too low (0.25 < 0.5): it holds in 2 of the 8 baskets with its"),
    ("a>b", {}, "2 short of the 4 needed"),
    ("a>c", {"confidence": 0.50001}, "(0.5 < 0.50001)"),
    ("a>c", {"min_lift": 2}, "lift too low for min_lift (1.25 < 2)"),
    ("ab>c", {"max_itemset_size": 2}, "size limit: it has 3 items, and max_itemset_size is 2"),
    ("ab>c", {"max_lhs_size": 1}, "its left side has 2 items, and max_lhs_size is 1"),
    ("b>ac", {"max_rhs_size": 1}, "its right side has 2 items, and max_rhs_size is 1"),
    ("ab>c", {"lhs_items": ["a"]}, 'constraint: lhs_items lacks "b"'),
    ("b>c", {"rhs_items": []}, 'constraint: rhs_items lacks "c"'),
    ("b>c", {"include_items": ["a"]}, "constraint: it holds none of include_items"),
    ("b>c", {"exclude_items": ["c"]}, 'constraint: exclude_items holds "c"'),
    ("ab>c", {"item_values": VALUES, "max_lhs_value": 0.25}, "0.3, above max_lhs_value 0.25"),
    ("c>a", {"item_values": VALUES, "min_rhs_value": 1}, "worth 0.1, below min_rhs_value 1"),
    ("d>a", {"item_values": VALUES[:3], "min_rhs_value": 0, "support": 0.3}, "support too"),
    ("a>d", {"item_values": VALUES[:3], "min_rhs_value": 0, "support": 0.3}, 'value for "d"'),
    ("b>P", {"taxonomy": [("b", "P")]}, 'it holds "b" together with its ancestor "P"'),
    ("ab>c", {"non_redundant": True}, 'redundant: the shorter rule {"b"} => {"c"} (rule '),
    ("ab>c", {"non_redundant": True, "include_items": ["a"]}, '{"c"} has confidence 1,'),
    ("a>c", {"top_k": 1}, "top 1 by leverage: it has 0.08, and the last rule kept has 0.12"),
    ("c>a", {"top_k": 1, "order_by": "support"}, "ties go to"),
    ("a>d", {"top_k": 1, "support": None}, "0 of 10 baskets hold it, 1 short"),
]


def test_each_reason(db):
    load(db, BASKETS)
    for rule, options, reason in REASONS:
        run(db, **{"support": 0.2, **options})
        found = explain(db, *rule.split(">"))
        assert reason in found.reason
        assert "changed" not in found.reason
        assert found.ruleid is None


@examples(50)
@given(strategies.rule_questions(), st.data())
def test_a_rule_has_an_id_or_a_reason(db, question, data):
    baskets, support, confidence, options = question
    load(db, baskets)
    run(db, support, confidence, **options)
    ids = db.execute("SELECT pre, post, ruleid FROM assoc_rules").fetchall()
    taxonomy = options.get("taxonomy")
    candidates = brute_force.rules(baskets, 1e-9, min(confidence, 0.3), taxonomy=taxonomy)
    for pre, post, *measures in [data.draw(st.sampled_from(candidates)) for _ in candidates[:3]]:
        found = explain(db, reversed(pre), post * 2)
        assert [found.count, *found[5:9]] == measures
        assert found.ruleid == next((n for *rule, n in ids if rule == [pre, post]), None)
        assert ("in the table" in found.reason) == (found.ruleid is not None)
        assert "now" not in found.reason
        assert "changed" not in found.reason


def test_a_changed_input(db):
    load(db, spelled("ab*2 cd*2"))
    run(db)
    db.execute("CREATE TABLE old AS TABLE sales")
    create(
        db, "sales", "item text, tid bigint", db.execute("SELECT item, -tid FROM old").fetchall()
    )
    assert "changed" not in explain(db, "a", "b").reason
    load(db, spelled("ac*2 bd*2"))  # Each item is as frequent as it was.
    kept, new = explain(db, "a", "b"), explain(db, "a", "c")
    assert (kept.ruleid is not None, kept.count, new.ruleid, new.count) == (True, 0, None, 2)
    assert "would now be dropped, for support too low" in kept.reason
    assert "passes every threshold and constraint now" in new.reason
    assert all("the input has changed" in each.reason for each in (kept, new))


def test_a_changed_input_may_reach_the_top(db):
    load(db, spelled("ab*2 c*9"))
    run(db, None, top_k=1)
    load(db, spelled("cd e"))
    assert "may be among the top 1 now" in explain(db, "c", "d").reason


@pytest.mark.parametrize(
    "change", ["UPDATE taxonomy SET parent = 'Q'", "UPDATE item_values SET value = 0"]
)
def test_a_changed_side_relation(db, change):
    load(db, BASKETS)
    run(db, taxonomy=[("d", "P")], item_values=[*VALUES, ("P", 1)], max_lhs_value=9)
    db.execute(change)
    assert "the input has changed" in explain(db, "a", "c").reason


@pytest.mark.parametrize(
    "change", ["DROP TABLE sales", "ALTER TABLE sales RENAME item TO other", "DROP TABLE taxonomy"]
)
def test_an_input_that_is_gone(db, change):
    load(db, BASKETS)
    run(db, taxonomy=[])
    db.execute(change)
    found = explain(db, "a", "c")
    assert (found.ruleid is not None, found.count) == (True, None)
    assert "the input is gone" in found.reason


def test_a_view_picks_the_group(db):
    groups = {"north": "ab*2 c", None: "ab a*3 cd*4", "west": "a"}
    rows = [(g, n, i) for g, text in groups.items() for n, b in enumerate(spelled(text)) for i in b]
    create(db, "sales", "store text, tid int, item text", rows)
    run(db, group_cols=["store"])
    assert "WHERE" in refusal("22023", explain, db, "a", "b").message_hint
    db.execute("""
        CREATE VIEW north AS SELECT * FROM assoc_rules WHERE store = 'north' AND pre = '{a}';
        CREATE VIEW nowhere AS SELECT ruleid, pre, post FROM assoc_rules WHERE store IS NULL;
        CREATE VIEW west AS SELECT * FROM assoc_rules WHERE store = 'west'""")
    assert explain(db, "a", "b", "north")[:5] == (
        *db.execute("TABLE north").fetchone()[1:2],
        2,
        2,
        2,
        3,
    )
    assert "the view leaves it out" in explain(db, "b", "a", "north").reason
    assert explain(db, "a", "b", "nowhere")[:5] == (None, 1, 4, 1, 8)
    assert "changed" not in explain(db, "a", "b", "nowhere").reason
    assert "which group" in refusal("22023", explain, db, "a", "b", "west").message_primary


def test_a_group_keeps_its_instant_under_any_date_style(db):
    db.execute("SET DateStyle = 'SQL'; SET TimeZone = 'Asia/Kolkata'")
    create(db, "sales", "day timestamptz, tid int, item text", [("2025-01-02", 1, i) for i in "ab"])
    run(db, group_cols=["day"])
    assert explain(db, "a", "b").count == 1
    assert [row[1] for row in call(db, "assoc_evaluate", "tid", "item", "sales")] == [1, 1]


def test_items_match_as_in_mining(db):
    db.execute("CREATE EXTENSION citext")
    create(db, "sales", "tid int, item citext", [(1, "Beer"), (1, "Chips"), (2, "beer")])
    run(db)
    found = explain(db, ["BEER", "beer"], ["chips"])
    assert (found.ruleid is not None, found.count, found.pre_count) == (True, 1, 2)
    refusal("22023", explain, db, ["BEER"], ["beer"])


def test_awkward_items_in_another_encoding(new_database):
    db = new_database("LATIN1")
    load(db, [set(AWKWARD)])
    run(db, 1, 1, lhs_items=AWKWARD)
    assert explain(db, AWKWARD[:4], AWKWARD[4:]).ruleid


def test_what_is_no_rule_is_refused(db):
    load(db, BASKETS)
    run(db)
    for pre, post in [("", "a"), (["a", None], "c"), ("ab", "a")]:
        refusal("22023", explain, db, pre, post)
