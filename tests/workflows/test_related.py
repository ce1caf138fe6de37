from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from fixtures.long_runs import examples
from testbed import brute_force
from testbed.sql_calls import BEER, call, load, refusal

SCORES = {
    "confidence": lambda both, x, y, n: Fraction(both, x),
    "lift": lambda both, x, y, n: Fraction(both * n, x * y),
    "leverage": lambda both, x, y, n: both * n - x * y,
    "cosine": lambda both, x, y, n: Fraction(both**2, x * y),
}
options = st.fixed_dictionaries(
    {},
    optional={
        "k": st.sampled_from([1, 2, 3, 2**31 - 1]),
        "min_count": st.integers(1, 4),
        "order_by": st.sampled_from(list(SCORES)),
    },
).flatmap(lambda some: strategies.item_options.map(some.__or__))


def related(db, **options):
    return call(db, "assoc_related", "tid", "item", "sales", **options)


def expected(baskets, k=5, min_count=2, order_by="confidence", **items):
    total, count = brute_force.counts(baskets, most=2)
    partners = {}
    for pair, both in count.items():
        for (a,), (b,) in ((x, pair - x) for x in brute_force.subsets(pair, [1]) if x != pair):
            if (
                both >= min_count
                and a in items.get("lhs_items", pair)
                and b in items.get("rhs_items", pair)
                and pair & set(items.get("include_items", pair))
                and not pair & set(items.get("exclude_items", ()))
            ):
                sides = count[frozenset([a])], count[frozenset([b])], total
                measures = brute_force.measures(both, *sides)[2:4]
                key = -SCORES[order_by](both, *sides), -both, b.encode()
                partners.setdefault(a, []).append((key, (b, both, *measures)))
    return [
        (item, rank, *row)
        for item in brute_force.in_order(partners)
        for rank, (_, row) in enumerate(sorted(partners[item])[:k], 1)
    ]


@examples(100)
@given(strategies.baskets, options)
def test_it_equals_brute_force(db, baskets, options):
    load(db, baskets)
    assert related(db, **options) == expected(baskets, **options)


@pytest.mark.parametrize("limits", [{"memory_limit": "64kB"}, {"threads": 1}, {"threads": 2}])
def test_in_passes_and_on_threads(limits):
    random = Random(1)
    baskets = [{str(int(300 * random.random() ** 2)) for _ in range(12)} for _ in range(3000)]
    found = pg_assoc.baskets(baskets, **limits).related(order_by="lift")
    assert list(found) == expected(baskets, order_by="lift")


def test_more_pairs_than_fit_in_memory():
    random = Random(2)
    baskets = [random.sample(range(3000), 200) for _ in range(600)]
    roomy, tight = (pg_assoc.baskets(baskets, memory_limit=m).related() for m in ("1GB", "1MB"))
    assert (len(roomy), list(tight)) == (15000, list(roomy))


def test_its_own_order_by(db):
    load(db, BEER)
    assert "'cosine'" in refusal("22023", related, db, order_by="support").message_primary
    assert related(db, order_by="Cosine", k=1)[0] == ("beer", 1, "diapers", 5, 5 / 7, 1)
