import psycopg
import pytest
from hypothesis import given

import strategies
from fixtures.long_runs import examples
from testbed import brute_force
from testbed.sql_calls import call, load, notices, refusal, run, spelled

# Their 2^40 itemsets are frequent at a support of 0.1.
EXPLOSIVE = [*spelled("ab*9"), {str(n) for n in range(40)}]


def preview(db, *arguments, **options):
    return call(db, "assoc_preview", "tid", "item", "sales", *arguments, **options)


@examples(40)
@given(strategies.rule_questions())
def test_counts_equal_brute_force(db, question):
    baskets, _, confidence, options = question
    options = {k: v for k, v in options.items() if k not in ("top_k", "order_by", "min_count")}
    load(db, baskets)
    rows = preview(db, confidence, **options)
    counts = [row[1] for row in rows]
    assert counts == sorted(set(counts), reverse=True)
    assert counts[-1:] == [1] * bool(baskets)
    narrowing = {"lhs_items", "rhs_items", "include_items", "item_values"} & options.keys()
    for support, least, itemsets, rules in rows:
        assert (least - 1) / len(baskets) < support <= least / len(baskets)
        assert rules == len(brute_force.rules(baskets, support, confidence, **options))
        if not narrowing and not {"max_lhs_size", "max_rhs_size"} <= options.keys():
            assert itemsets == len(brute_force.itemsets(baskets, support, **options))


def test_a_printed_support_gives_the_same_rules(db):
    load(db, spelled("ab*7 cd*6 ef*15 gh*35 ij*3 k*34"))
    printed = "SELECT support::text, rules FROM assoc_preview('tid', 'item', 'sales')"
    rows = db.execute(printed).fetchall()
    assert ("0.07", 6) in rows
    for support, rules in rows:
        assert run(db, support)[2] == rules


@pytest.mark.parametrize(
    ("setting", "options", "reason"),
    [
        ("RESET ALL", {"time_budget": "200ms", "max_itemset_size": 8}, "time_budget (0.2 s)"),
        ("SET pg_assoc.max_rules = 1000", {"max_itemset_size": 2}, "pg_assoc.max_rules"),
        ("SET pg_assoc.memory_limit = '32MB'", {"time_budget": "1h"}, "pg_assoc.memory_limit"),
    ],
)
def test_it_stops_with_the_rows_so_far(db, setting, options, reason):
    load(db, EXPLOSIVE)
    db.execute(setting)
    heard = notices(db)
    assert preview(db, **options)[-1] == (0.2, 2, 3, 2)
    assert len(heard) == 1
    assert heard[0].startswith("stopped at support 0.1: ")
    assert reason in heard[0]


def test_it_stops_at_an_item_with_no_value(db):
    load(db, spelled("ab*9 c"))
    heard = notices(db)
    assert preview(db, item_values=[("a", 1), ("b", 1)], max_lhs_value=1)[-1] == (0.2, 2, 3, 2)
    assert 'no value for the frequent item "c"' in heard[-1]
    refusal("22023", preview, db, item_values=[("a", 1)], max_lhs_value=1)


def test_a_cancel_is_not_swallowed(db):
    load(db, EXPLOSIVE)
    preview(db, max_itemset_size=2)
    db.execute("SET statement_timeout = '200ms'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        preview(db, time_budget="1h", max_itemset_size=8)


def test_the_input_is_read_once(db):
    load(db, spelled("ab*2 ac"), "plain")
    db.execute("CREATE SEQUENCE s; CREATE VIEW sales AS SELECT * FROM plain WHERE nextval('s') > 0")
    assert len(preview(db)) > 1
    assert db.execute("SELECT currval('s')").fetchone() == (6,)


@pytest.mark.parametrize("style", ["postgres", "iso_8601", "sql_standard"])
def test_the_time_budget_must_be_positive(db, style):
    load(db, spelled("ab"))
    db.execute(f"SET IntervalStyle = {style}")
    assert preview(db, time_budget="1 min") == [(1, 1, 3, 2)]
    assert "time_budget" in refusal("22023", preview, db, time_budget="-1s").message_primary
