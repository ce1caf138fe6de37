"""An answer that fits in memory is found, however many candidates a strategy would make."""

from random import Random
from unittest.mock import patch

import pytest

import core_calls
import pg_assoc
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.miners import algorithms
from pg_assoc.core.miners.algorithms import IN_PASSES
from pg_assoc.core.runtime.budget import Budget
from testbed import brute_force, workloads

BENCH = {row.data: row for row in workloads.workloads("bench")}


@pytest.fixture
def size_by_size():
    with patch.object(algorithms, "size_by_size", wraps=algorithms.size_by_size) as spy:
        yield spy


@pytest.mark.parametrize("algorithm", ["auto", "partition", "sampling"])
def test_long_baskets_that_are_frequent_only_in_their_part(algorithm, size_by_size):
    random, items = Random(0), [f"item {n}" for n in range(40)]
    short = [set(random.sample(items, 3)) for _ in range(900)]
    budget = Budget()
    found = core_calls.itemsets(
        [set(items)] * 6 + short, 8 / 906, budget, range(10, 900, 10), algorithm=algorithm
    )
    assert size_by_size.called
    counts = brute_force.counts(short)[1]
    assert found == {tuple(sorted(s)): n + 6 for s, n in counts.items() if s and n >= 2}


@pytest.mark.parametrize("algorithm", IN_PASSES)
def test_a_hopeless_search_does_not_go_size_by_size(algorithm, size_by_size):
    budget, baskets = Budget(memory_limit=2**25), [set(map(str, range(40)))] * 2000
    with pytest.raises(LimitExceeded, match="memory_limit"):
        core_calls.itemsets(baskets, 0.5, budget, [1000], algorithm=algorithm)
    assert not size_by_size.called


@pytest.mark.many_cases
@pytest.mark.parametrize(
    ("data", "algorithm", "limit"),
    [
        ("retail", "auto", "2MB"),
        ("onlineretail", "dic", "2MB"),
        ("groceries", "partition", "128kB"),
        ("chess", "auto", "170kB"),
    ],
)
def test_public_data_at_low_supports(shared, data, algorithm, limit):
    row = BENCH[data]
    options = {"max_itemset_size": row.max_itemset_size, "max_rhs_size": 1}
    options |= {"algorithm": algorithm, "memory_limit": limit}
    found = pg_assoc.mine(*workloads.columns(data), row.support, row.confidence, **options)
    assert len(found) == row.single_rhs_rules
