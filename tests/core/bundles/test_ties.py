"""Bundles of equal value, which are pruned by their order."""

from itertools import combinations, islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
from fixtures.long_runs import examples
from testbed import brute_sequences

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ITEMS = [f"{number:02}" for number in range(12)]


def bundles(rows, **options):
    frame = dict(zip(("tid", "value", "item"), zip(*rows, strict=True), strict=True))
    return list(pg_assoc.baskets(frame, "tid", "item", value_col="value").bundles(**options))


@st.composite
def tied_rows(draw):
    """A few invoices with one or two prices each. Single items give the ranks any order."""
    rows = []
    for tid in range(draw(st.integers(1, 3))):
        prices = st.sampled_from(draw(st.sampled_from([[5], [5], [0], [5, 5, 0], [5, 5, 2], [-1]])))
        lacking = draw(st.sets(st.sampled_from(ITEMS), max_size=4))
        lines = [(draw(prices), item) for item in ITEMS if item not in lacking]
        rows += [
            (2 * tid + copy, *line) for copy in range(draw(st.integers(1, 2))) for line in lines
        ]
    weights = draw(st.permutations(range(len(ITEMS))))
    return rows + [(100 + n, weights[n], item) for n, item in enumerate(ITEMS)]


options = st.fixed_dictionaries(
    {
        "top_k": st.integers(1, 12),
        "max_itemset_size": st.sampled_from([3, 4, 6, 10, 99]),
        "threads": st.integers(1, 2),
    },
    optional={
        "min_itemset_size": st.integers(1, 3),
        "min_count": st.integers(1, 2),
        "include_items": st.lists(st.sampled_from(ITEMS), min_size=1, max_size=3),
    },
)


@examples(240)
@given(tied_rows(), options)
def test_ties_equal_brute_force(rows, options):
    assert bundles(rows, **options) == brute_sequences.bundles(rows, **options)


@pytest.mark.parametrize("size", [4, 12])
@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
def test_an_invoice_of_equal_lines_whatever_the_ranks(order, size):
    items = [f"{number:03}" for number in range(300)]
    by_weight = Random(1).sample(items, 300) if order == "shuffled" else items
    by_weight = by_weight[::-1] if order == "falling" else by_weight
    rows = [(0, 1000, item) for item in items]
    rows += [(weight, weight, item) for weight, item in enumerate(by_weight, 1)]
    best = [(list(each), 1, 1000 * size) for each in islice(combinations(items, size), 10)]
    assert bundles(rows, max_itemset_size=size, max_rules=1000) == best
