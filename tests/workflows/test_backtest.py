from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import given_rules
import strategies
from fixtures.long_runs import examples
from given_rules import mined, offers, store
from testbed import brute_force
from testbed.sql_calls import call, create, load, run


def backtest(db, **options):
    (row,) = call(db, "assoc_backtest", "tid", "item", "sales", **options)
    return row


def expected(baskets, k=5, taxonomy=None):
    """Each basket comes with its rules."""
    sold = Counter(item for _, basket in baskets for item in basket)
    commonest = sorted(brute_force.in_order(sold), key=lambda item: -sold[item])
    trials = []
    for rules, basket in baskets:
        for hidden in basket if len(basket) > 1 else ():
            rest = basket - {hidden}
            offered = [offer[0] for offer in offers(rules, rest, k, taxonomy)]
            baseline = [item for item in commonest if item not in rest][:k]
            trials.append((hidden in offered, bool(offered), hidden in baseline))
    if not trials:
        return 0, 0, None, None, None
    sums = [sum(column) for column in zip(*trials, strict=True)]
    return len(trials), sums[0], *(each / len(trials) for each in sums)


@examples(100)
@given(
    given_rules.hand_made, strategies.baskets, st.integers(1, 4), st.none() | strategies.taxonomies
)
def test_it_equals_brute_force(db, rules, baskets, k, taxonomy):
    store(db, rules)
    load(db, baskets)
    found = backtest(db, k=k, taxonomy=taxonomy)
    assert found == expected([(rules, basket) for basket in baskets], k, taxonomy)


@pytest.mark.parametrize("memory", ["2GB", "64kB"])
def test_many_blocks_in_groups(db, memory):
    random, taxonomy = Random(1), [("0", "P"), ("1", "P")]
    sizes = [*random.choices([1, 2, 5], k=700), 1100, *random.choices([1, 4], k=200)]
    baskets = [{str(item) for item in random.sample(range(size + 7), size)} for size in sizes]
    rows = [(n % 2, n, item) for n, basket in enumerate(baskets) for item in basket]
    create(db, "sales", "store int, tid int, item text", rows)
    run(db, 0.08, 0.3, group_cols=["store"], taxonomy=taxonomy, max_itemset_size=2)
    rules = [mined(db, f"store = {group}") for group in (0, 1)]
    db.execute(f"SET pg_assoc.memory_limit = '{memory}'")
    found = backtest(db, k=2)
    assert found == expected([(rules[n % 2], each) for n, each in enumerate(baskets)], 2, taxonomy)
    assert found[1] > 100
