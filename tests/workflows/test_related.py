from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from fixtures.long_runs import examples
from testbed import brute_chance, brute_force
from testbed.sql_calls import BEER, call, load, load_with_customers, notices, refusal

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


def expected(baskets, k=5, min_count=2, order_by="confidence", customers=None, **items):
    surprises = brute_chance.pairs(baskets, customers) if order_by == "surprise" else {}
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
                if surprises:
                    score = surprises[tuple(brute_force.in_order(pair))][3]
                else:
                    score = SCORES[order_by](both, *sides)
                key = -score, -both, b.encode()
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


@pytest.mark.both_ways
@examples(80)
@given(strategies.customers_baskets(), options, st.booleans())
def test_by_surprise_it_equals_brute_force(db, shop, options, by_customer):
    (baskets, customers), options = shop, options | {"order_by": "surprise"}
    load_with_customers(db, baskets, customers)
    found = related(db, customer_col="customer" if by_customer else None, **options)
    assert found == expected(baskets, customers=customers if by_customer else None, **options)


def test_another_order_says_that_it_ignores_the_customers(db):
    load(db, BEER)
    heard = notices(db)
    assert related(db, customer_col="tid") == related(db)
    assert heard == ["customer_col plays no part unless order_by is 'surprise'"]


@pytest.mark.parametrize("limits", [{"memory_limit": "64kB"}, {"threads": 2}])
def test_by_surprise_in_passes_and_on_threads(limits):
    random = Random(1)
    sizes = [random.randint(1, 15) for _ in range(3000)]
    baskets = [{str(int(90 * random.random() ** 2)) for _ in range(size)} for size in sizes]
    # One customer has more baskets than fit in a part.
    customers = [random.choice([None, 0, 0, random.randrange(50), n]) for n in range(3000)]
    rows = {"items": list(map(list, baskets)), "customer": customers}
    read = pg_assoc.baskets(rows, item="items", customer_col="customer", **limits)
    wanted = expected(baskets, order_by="surprise", customers=customers)
    assert list(read.related(order_by="surprise")) == wanted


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
