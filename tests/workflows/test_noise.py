"""Whatever allows for chance finds nothing in noise, and finds what is planted in it."""

import numpy as np
import pytest

import pg_assoc

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RUNS = 20
POPULARITY = 1 / np.arange(2, 62)


def assert_quiet(find):
    """`find(random, is_planted)` returns what it found, which must be just "planted" if it is."""
    assert sum(not find(np.random.default_rng(seed), False) for seed in range(RUNS)) >= RUNS - 1
    assert find(np.random.default_rng(0), True) == {"planted"}


def named(found, planted):
    return {"planted" if each in planted else each for each in found}


def dealt(random, baskets):
    """A matrix in which each item is dealt to the baskets on its own."""
    return random.random((baskets, len(POPULARITY))) < POPULARITY


def test_rules_where_each_item_is_dealt_on_its_own():
    def find(random, is_planted):
        held = dealt(random, 5000)
        if is_planted:
            held[:80, 50:52] = True
        read = pg_assoc.baskets(
            dict(zip(("tid", "item"), held.nonzero(), strict=True)), "tid", "item"
        )
        assert len(read.rules(None, 0.3, min_count=5)) > 1000
        rules = read.rules(None, 0.3, min_count=5, significance=0.05)
        return named({(*rule.pre, *rule.post) for rule in rules}, {(50, 51), (51, 50)})

    assert_quiet(find)


def test_families_where_the_item_column_is_shuffled():
    def find(random, is_planted):
        sizes = np.ceil(random.lognormal(1, 1, 5000)).astype(int)
        tids = np.arange(5000).repeat(sizes)
        items = random.choice(len(POPULARITY), len(tids), p=POPULARITY / POPULARITY.sum())
        if is_planted:
            tids = np.append(tids, np.arange(250).repeat(3))
            items = np.append(items, [50, 51, 52] * 250)
        read = pg_assoc.baskets({"tid": tids, "item": items}, "tid", "item")
        # The sizes alone tie the items, which a test that does not know them takes for a finding.
        assert len(read.rules(0.001, 0, max_itemset_size=2, significance=0.05)) > 100
        return named({tuple(sorted(row.items)) for row in read.families()}, {(50, 51, 52)})

    assert_quiet(find)


@pytest.mark.parametrize("within", [None, 60])
def test_next_where_each_customers_dates_are_shuffled(within):
    def find(random, is_planted):
        # Half of the customers favour the first items, so those follow each other in both orders.
        customers = np.arange(1000).repeat(random.integers(2, 20, 1000))
        held = dealt(random, len(customers))[:, 4:]
        held[customers % 2 == 0, :3] |= (
            random.random((np.count_nonzero(customers % 2 == 0), 3)) < 0.3
        )
        visits, items = held.nonzero()
        days = random.integers(0, 365, len(customers))
        rows = {"sid": customers[visits], "day": days[visits], "item": items}
        if is_planted:
            planted = np.arange(150).repeat(2), [100, 110] * 150, [70, 71] * 150
            rows = {n: np.append(rows[n], more) for n, more in zip(rows, planted, strict=True)}
        read = pg_assoc.baskets(rows, "sid", "item", time_col="day")
        options = {"within": within, "max_lhs_size": 1, "max_rhs_size": 1}
        assert len(read.next(0.01, 0.3, **options)) > 10
        rules = read.next(0.01, 0.3, significance=0.05, **options)
        found = {(*rule.earlier, *rule.later) for rule in rules}
        # The planted items also come early in the year, and so before many others.
        return named({pair for pair in found if pair == (70, 71) or max(pair) < 70}, {(70, 71)})

    assert_quiet(find)


def test_association_where_a_group_only_buys_more_of_the_right_side():
    def find(random, is_planted):
        left, store = random.random(8000) < 0.2, random.integers(0, 2, 8000)
        odds = 0.1 * np.where(left, 5, 1) * np.where(store == 1, 3, 1)
        if is_planted:
            odds[left & (store == 1)] *= 3
        right = random.random(8000) < odds / (1 + odds)
        columns = {"cream": left, "berries": right, "store": store}
        read = pg_assoc.baskets(columns, one_hot=True, group_cols="store")
        pooled = pg_assoc.baskets({"cream": left, "berries": right}, one_hot=True)
        rules = pooled.rules(0.01, 0, lhs_items=["cream"])
        assert all(row.p_adjusted < 1e-9 for row in rules.compare(read))
        rows = rules.compare(read, test="association")
        return {"planted" for row in rows if row.p_adjusted <= 0.05}

    assert_quiet(find)
