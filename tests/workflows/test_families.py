from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from fixtures.long_runs import examples
from pg_assoc.cli import shop
from testbed import brute_chance, workloads
from testbed.sql_calls import call, create, load, load_with_customers, notices, refusal, spelled

pytestmark = [pytest.mark.both_ways, pytest.mark.filterwarnings("ignore::UserWarning")]

options = st.fixed_dictionaries(
    {},
    optional={
        "k": st.sampled_from([1, 2, 2**31 - 1]),
        "significance": strategies.significances,
        "exclude_items": st.lists(st.sampled_from(strategies.NAMES), max_size=2),
    },
)


def families(db, **options):
    return call(db, "assoc_families", "tid", "item", "sales", **options)


def with_planted_groups(random, count):
    """Baskets of many sizes, in which the items whose numbers share their tens go together."""
    baskets = []
    for _ in range(count):
        basket = {random.randrange(120) for _ in range(random.choice([1, 1, 2, 3, 12]))}
        first, size = 10 * random.randrange(12), random.randint(2, 6)
        basket.update(first + n for n in range(size) if random.random() < 0.6)
        baskets.append(set(map(str, basket)))
    return baskets


@examples(120)
@given(strategies.customers_baskets(), options, st.booleans())
def test_it_equals_brute_force(db, shop, options, by_customer):
    baskets, customers = shop
    load_with_customers(db, baskets, customers)
    found = families(db, customer_col="customer" if by_customer else None, **options)
    assert found == brute_chance.families(baskets, customers if by_customer else None, **options)


@pytest.mark.parametrize("limits", [{"memory_limit": "64kB"}, {"threads": 1}, {"threads": 2}])
def test_in_groups_in_passes_and_on_threads(limits):
    random = Random(1)
    baskets = with_planted_groups(random, 6000) + spelled("ab*30 cd*30 e*3")
    stores = [random.choice("xxy") for _ in range(6000)] + ["z"] * 63
    # One customer has more baskets than fit in a part.
    customers = [random.choice([None, 0, 0, random.randrange(50), n]) for n in range(len(baskets))]
    rows = {"items": list(map(list, baskets)), "customer": customers, "store": stores}
    read = pg_assoc.baskets(
        rows, item="items", customer_col="customer", group_cols="store", **limits
    )
    expected = []
    for store in "xyz":
        own = [n for n, each in enumerate(stores) if each == store]
        found = brute_chance.families([baskets[n] for n in own], [customers[n] for n in own])
        expected += [(store, *row) for row in found]
    assert list(read.families()) == expected
    assert max(len(row[2]) for row in expected) > 3


def test_ties_go_by_byte_order(db):
    load(db, spelled("zyx*20 cBa*20 mn*20 op*20 qr*20 stu*20")[::-1])
    found = ["".join(row[1]) for row in families(db)]
    assert found == ["Bac", "mn", "op", "qr", "stu", "xyz"]


def test_it_says_when_it_finds_nothing(db):
    load(db, [])
    heard = notices(db)
    for baskets in ("ab*9", "a", ""):
        load(db, spelled(baskets))
        assert families(db) == []
    assert heard == [
        "no two items sell together beyond chance (baskets: 9)",
        "no two items sell together beyond chance (baskets: 1)",
        "the input has no baskets",
    ]


def test_bad_arguments(db):
    create(db, "sales", "tid int, item text, customer int", [(1, "a", 1), (1, "b", 2)])
    for options in ({"significance": 0}, {"significance": 5}, {"k": 0}):
        assert min(options) in refusal("22023", families, db, **options).message_primary
    error = refusal("22023", families, db, customer_col="customer")
    assert "two customers" in error.message_primary


@pytest.mark.sql_only
def test_a_query_and_prepared_baskets(db):
    baskets = with_planted_groups(Random(2), 2000)
    load(db, baskets)
    call(db, "assoc_prepare", "tid", "item", "sales", "prepared")
    expected = brute_chance.families(baskets)
    assert call(db, "assoc_families", None, None, "prepared") == expected != []
    assert call(db, "assoc_families", "tid", "item", input_query="TABLE sales") == expected


def test_the_sample_shops_families_are_whole_and_its_decoys_are_in_none(db):
    shop.load(db)

    def found(**options):
        rows = call(db, "assoc_families", "order_id", "product", "sales", k=99, **options)
        return [set(row[1]) for row in rows]

    by_customer = found(customer_col="customer_id")
    for planted in (shop.PLANTED_RULES[n] for n in (0, 1, 2, 4)):
        assert {*planted.pre, *planted.post} in by_customer
    decoys = {*shop.PLANTED_HABIT, *shop.PLANTED_STOCK_UP, shop.PLANTED_BESTSELLER}
    assert decoys.isdisjoint(set().union(*by_customer))
    assert set(shop.PLANTED_HABIT) in found()


@pytest.mark.skipif(not workloads.SHARED.exists(), reason="the public data is not here")
def test_groceries():
    found = pg_assoc.baskets(workloads.typed_columns("groceries"), "tid", "item").families()
    assert len(found) == 8
    assert [(row.items, round(row.surprise)) for row in list(found)[:3]] == [
        (["bottled beer", "liquor", "red/blush wine"], 40),
        (["Instant food products", "hamburger meat"], 26),
        (["flour", "sugar"], 25),
    ]
