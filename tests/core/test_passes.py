"""An answer that fits in memory is found, however many candidates a strategy would make."""

from random import Random

import pytest

import brute_force
import core_calls
import pg_assoc
import workloads
from pg_assoc.core.algorithms import IN_PASSES
from pg_assoc.core.budget import Budget
from pg_assoc.core.errors import LimitExceeded

BENCH = {row.data: row for row in workloads.workloads("bench")}


class Noting(Budget):
    notes = ""

    def note(self, message):
        self.notes += f"{message}\n"


@pytest.mark.parametrize("algorithm", ["auto", "partition", "sampling"])
def test_long_baskets_that_are_frequent_only_in_their_part(algorithm):
    random, items = Random(0), [f"item {n}" for n in range(40)]
    short = [set(random.sample(items, 3)) for _ in range(900)]
    budget = Noting()
    found = core_calls.itemsets(
        [set(items)] * 6 + short, 8 / 906, budget, range(10, 900, 10), algorithm=algorithm
    )
    assert "size by size" in budget.notes
    counts = brute_force.counts(short)[1]
    assert found == {tuple(sorted(s)): n + 6 for s, n in counts.items() if s and n >= 2}


@pytest.mark.parametrize("algorithm", IN_PASSES)
def test_a_hopeless_search_does_not_go_size_by_size(algorithm):
    budget, baskets = Noting(memory_limit=2**25), [set(map(str, range(40)))] * 2000
    with pytest.raises(LimitExceeded, match="memory_limit"):
        core_calls.itemsets(baskets, 0.5, budget, [1000], algorithm=algorithm)
    assert "size by size" not in budget.notes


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
