"""Testing rules on the baskets that they were mined from proves nothing, and says so."""

import pickle
import warnings

import pytest

import pg_assoc
from testbed.sql_calls import BEER, call, load, notices, run

pytestmark = pytest.mark.both_ways(always=True)

WAYS_TO_MINE = {
    "plain": {},
    "taxonomy": {"taxonomy": [("chips", "snack")]},
    "groups": {"group_cols": ["shop"]},
    "values": {"item_values": [("beer", 1), ("chips", 2), ("diapers", 3)], "max_lhs_value": 3},
}


def is_warned(db, function, table, rules="assoc_rules", **options):
    heard = notices(db)
    call(db, function, "tid", "item", table, rules, **options)
    return any("mined from" in message for message in heard)


@pytest.mark.parametrize("options", WAYS_TO_MINE.values(), ids=WAYS_TO_MINE)
def test_only_the_very_same_baskets_are_warned_of(db, options):
    load(db, BEER, "rows")
    db.execute("""
        CREATE TABLE sales AS SELECT *, tid % 2 AS shop FROM rows;
        CREATE VIEW renumbered AS SELECT -tid AS tid, item, shop FROM sales ORDER BY item;
        CREATE VIEW altered AS SELECT * FROM sales WHERE (tid, item) <> (1, 'chips')""")
    run(db, **options)
    db.execute("CREATE VIEW best AS SELECT * FROM assoc_rules WHERE confidence = 1")
    for function in ("assoc_evaluate", "assoc_backtest"):
        assert is_warned(db, function, "sales")
        assert is_warned(db, function, "renumbered", "best")
        assert not is_warned(db, function, "altered")
    assert not is_warned(db, "assoc_recommend_all", "sales")


def test_strata_are_a_fair_use_and_lost_values_are_no_error(db):
    load(db, BEER)
    db.execute("ALTER TABLE sales ADD shop int")
    run(db)
    assert not is_warned(db, "assoc_evaluate", "sales", strata_cols=["shop"])
    run(db, **WAYS_TO_MINE["values"])
    db.execute("DROP TABLE item_values")
    assert not is_warned(db, "assoc_evaluate", "sales")


@pytest.mark.parametrize("name", ["plain", "taxonomy", "values"])
def test_in_python(name):
    baskets = pg_assoc.baskets(BEER)
    rules = baskets.rules(0.25, **WAYS_TO_MINE[name])
    for some in (rules, rules[:3], pickle.loads(pickle.dumps(rules))):
        for test in (some.evaluate, some.backtest):
            with pytest.warns(UserWarning, match="mined from"):
                test(baskets)
            with warnings.catch_warnings(action="error"):
                test(pg_assoc.baskets(BEER[1:]))
