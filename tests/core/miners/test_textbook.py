"""The worked examples of Han and Kamber, and the shortcuts that only large data would take."""

from functools import cache
from random import Random

import numpy as np
import pytest

import core_calls
from pg_assoc.core.itemsets.pairs import frequent_pairs
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import UNCOUNTED, Itemsets
from pg_assoc.core.miners.algorithms import IN_MEMORY
from pg_assoc.core.miners.apriori import join_and_prune
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget
from testbed import brute_force


def test_join_and_prune():
    # A path starts from its highest rank, so a is 4.
    rank = {letter: 4 - place for place, letter in enumerate("abcde")}
    ranks, budget = np.arange(5, dtype=np.int32), Budget()
    search = Search(1, 1, ranks, ranks, np.ones(5, np.int32))
    triples = Lists.of([sorted(map(rank.get, s)) for s in ("abc", "abd", "acd", "ace", "bcd")])
    known, _ = Itemsets.from_lists(triples, search, budget)
    known.count[:] = 1
    level = dict(known.sizes())[3]
    wider, _, joined, _ = join_and_prune(known, known.at_least(1, budget), search, budget, level)
    left = wider.lists(np.flatnonzero(wider.count == UNCOUNTED).astype(np.int32), ranks, budget)
    assert joined == 2
    assert left.items.tolist() == sorted(map(rank.get, "abcd"))


@pytest.mark.parametrize("algorithm", IN_MEMORY)
def test_the_fp_tree(algorithm):
    baskets = [set(basket) for basket in ("facdgimp", "abcflmo", "bfhjo", "bcksp", "afcelpmn")]
    found = {"".join(items) for items in core_calls.itemsets(baskets, 3 / 5, algorithm=algorithm)}
    assert len(found) == 18
    assert {s for s in found if "m" in s} == {"m", "fm", "cm", "am", "cfm", "afm", "acm", "acfm"}
    assert {s for s in found if "p" in s} == {"p", "cp"}


@cache
def sparse_counts(baskets, items):
    counts = brute_force.counts(sparse_baskets(baskets, items), most=3)[1]
    return {tuple(sorted(s)): n for s, n in counts.items() if n >= 3}


@cache
def sparse_baskets(baskets, items):
    random = Random(0)
    patterns = [random.sample(range(items), 3) for _ in range(items // 2)]
    return [
        {"hub", *map(str, random.choice(patterns) + random.sample(range(items), 2))}
        for _ in range(baskets)
    ]


@pytest.mark.parametrize("algorithm", IN_MEMORY)
def test_sparse_data_stays_sparse(algorithm):
    # As a matrix of bits this is over 12 MB, and as a table of pairs over 50 MB.
    budget = Budget()
    with budget.allowing(10 * 2**20):
        found = core_calls.itemsets(
            sparse_baskets(20_000, 6000),
            3 / 20_000,
            budget,
            algorithm=algorithm,
            max_itemset_size=3,
        )
    assert found == sparse_counts(20_000, 6000)


def test_id_lists_all_the_way_down():
    # Every basket holds the required item, so its branch is as sparse as the whole.
    baskets = sparse_baskets(20_000, 6000)
    found = core_calls.itemsets(baskets, 3 / 20_000, include_items=["hub"], max_itemset_size=3)
    assert found == {s: n for s, n in sparse_counts(20_000, 6000).items() if "hub" in s}


def test_a_crowded_bucket_filter_loses_no_pair():
    baskets, budget = sparse_baskets(300, 600), Budget()
    prepared, question = core_calls.prepare(baskets, {"support": 0.01}, budget)
    search = question.for_itemsets(prepared, 3)
    roomy = frequent_pairs(prepared, search, budget)
    with budget.allowing(search.ranks**2 * 7 // 2):
        tight = frequent_pairs(prepared, search, budget)
    expected = sum(n >= 3 for n in brute_force.counts(baskets, most=2)[1].values())
    assert len(roomy) - 1 == len(tight) - 1 == expected
    assert np.array_equal(roomy.count, tight.count)
