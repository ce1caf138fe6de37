from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

import pg_assoc
import strategies
from fixtures.long_runs import examples
from pg_assoc.cli import shop
from testbed import brute_force
from testbed.sql_calls import call, load, notices, refusal, spelled


def substitutes(db, **options):
    return call(db, "assoc_substitutes", "tid", "item", "sales", **options)


def expected(baskets, min_expected, taxonomy=None):
    total, count = brute_force.counts(baskets, most=2)
    items, rows = brute_force.in_order(set().union(*baskets)), []
    parents = {
        item: {parent for child, parent in taxonomy or () if child == item} for item in items
    }
    for a, b in combinations(items, 2):
        both, x, y = (count.get(frozenset(each), 0) for each in ([a, b], [a], [b]))
        if x * y / total >= min_expected and (taxonomy is None or parents[a] & parents[b]):
            p = fisher_exact([[both, x - both], [y - both, total - x - y + both]], "less").pvalue
            rows.append((a, b, both, x * y / total, both * total / (x * y), p))
    adjusted = brute_force.holm([row[-1] for row in rows])
    return [(*row, p) for row, p in zip(rows, adjusted, strict=True) if row[2] < row[3]]


def check(found, expected):
    assert [row[:5] for row in found] == [row[:5] for row in expected]
    assert [row[5:] for row in found] == [pytest.approx(row[5:], rel=1e-9) for row in expected]


@examples(100)
@given(strategies.baskets, st.sampled_from([0, 1, 2, 2.5, 5]), st.none() | strategies.taxonomies)
def test_it_equals_brute_force(db, baskets, least, taxonomy):
    load(db, baskets)
    found = substitutes(db, min_expected=least, taxonomy=taxonomy)
    check(found, expected(baskets, least, taxonomy))


@pytest.mark.parametrize("limits", [{"memory_limit": "64kB"}, {"threads": 2}])
def test_in_passes_and_on_threads(limits):
    random = Random(1)
    baskets = [{str(int(40 * random.random() ** 2)) for _ in range(9)} for _ in range(4000)]
    check(list(pg_assoc.baskets(baskets, **limits).substitutes()), expected(baskets, 5))


def test_a_pair_that_never_meets(db):
    load(db, spelled("a*10 b*10"))
    p = 1 / 184756
    check(substitutes(db), [("a", "b", 0, 5, 0, p, p)])
    heard = notices(db)
    assert substitutes(db, min_expected=5.5) == []
    assert "min_expected (5.5)" in heard[0]


def test_too_many_pairs_are_refused(db):
    load(db, [{n} for n in range(5000)])
    db.execute("SET pg_assoc.memory_limit = '32MB'")
    assert "Raise min_expected" in refusal("54000", substitutes, db, min_expected=0).message_hint


def test_the_planted_pair_is_found_and_chance_ones_are_not(db):
    shop.load(db)
    found = call(db, "assoc_substitutes", "order_id", "product", "sales", taxonomy="categories")
    assert min(found, key=lambda row: row[-1])[:2] == shop.PLANTED_SUBSTITUTES
    sold = db.execute("SELECT product, count(*) FROM sales GROUP BY 1 ORDER BY 1").fetchall()
    clean = 0
    for seed in range(20):
        random, baskets = Random(seed), [[] for _ in range(shop.ORDERS)]
        for item, times in sold:
            for basket in random.sample(baskets, times):
                basket.append(item)
        shuffled = pg_assoc.baskets(baskets).substitutes()
        assert len(shuffled) > 300
        clean += shuffled.p_adjusted.min() > 0.05
    assert clean >= 18
