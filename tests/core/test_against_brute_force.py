from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import core_calls
import strategies
from fixtures.long_runs import examples
from pg_assoc.core.baskets.baskets import LocalBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets import pairs, vertical
from pg_assoc.core.miners import apriori
from pg_assoc.core.miners.algorithms import IN_MEMORY, IN_PASSES
from pg_assoc.core.runtime._memory import vector_paths
from pg_assoc.core.runtime.budget import Budget
from testbed import brute_force

cuts = st.lists(st.integers(1, 40), max_size=8)
hosts = st.sampled_from([LocalBaskets, core_calls.BasketsElsewhere])
# Data this small is always dense, so each test also forces the way of sparse data.
layouts = st.sampled_from([0, 99]).map(lambda at: patch.object(vertical, "_DENSE", at))


def budget_with(threads, path=None):
    budget = Budget(threads=threads)
    budget.use_vectors(path or vector_paths()[-1])
    return budget


@pytest.mark.parametrize("path", vector_paths())
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("algorithm", IN_MEMORY)
@examples(40)
@given(data=st.data(), times=st.sampled_from([1, 1, 37]), layout=layouts)
def test_algorithms(algorithm, threads, path, data, times, layout):
    # 37 times over, the bitmaps are long enough for the vector loops.
    baskets = data.draw(strategies.baskets)
    support, confidence = (
        data.draw(strategies.supports(baskets)),
        data.draw(strategies.fractions(6)),
    )
    budget = budget_with(threads, path)
    with layout:
        found = core_calls.rules(baskets * times, support, confidence, budget, algorithm=algorithm)
    assert brute_force.comparable(found) == brute_force.rules(baskets * times, support, confidence)


@pytest.mark.parametrize("algorithm", IN_PASSES)
@given(data=st.data(), cuts=cuts, layout=layouts, sort=st.booleans(), host=hosts)
def test_passes_with_tiny_parts_and_unlucky_samples(algorithm, data, cuts, layout, sort, host):
    baskets = data.draw(strategies.baskets)
    baskets = sorted(baskets, key=sorted) if sort else baskets
    support = data.draw(strategies.supports(baskets))
    with layout:
        found = core_calls.itemsets(baskets, support, cuts=cuts, host=host, algorithm=algorithm)
    assert found == brute_force.itemsets(baskets, support)


@given(strategies.itemset_questions(), cuts, st.integers(0, 3), hosts)
def test_size_by_size_a_few_candidates_at_a_time(question, cuts, most_branches, host):
    def never_fits(*_):
        raise LimitExceeded("too many candidates")

    def few_branches_fit(parts, branches, *rest):
        return (
            never_fits() if len(branches) > most_branches + 1 else counted(parts, branches, *rest)
        )

    baskets, support, options = question
    counted, options = pairs._counted, options | {"algorithm": "dic"}
    with (
        patch.dict(IN_PASSES, dic=never_fits),
        patch.object(pairs, "_counted", few_branches_fit),
        patch.object(apriori, "_BYTES_PER_NODE", 2**40),
    ):
        found = core_calls.itemsets(baskets, support, cuts=cuts, host=host, **options)
    assert found == brute_force.itemsets(baskets, support, **options)


@pytest.mark.parametrize("option", strategies.RULE_OPTIONS)
@given(data=st.data(), cuts=cuts, layout=layouts, threads=st.integers(1, 2))
def test_each_option_with_others(option, data, cuts, layout, threads):
    baskets, support, confidence, options = data.draw(strategies.rule_questions([option]))
    cuts = () if options["algorithm"] in IN_MEMORY else cuts
    with layout:
        found = core_calls.rules(
            baskets, support, confidence, budget_with(threads), cuts, **options
        )
    expected = brute_force.rules(baskets, support, confidence, **options)
    assert brute_force.comparable(found, options) == expected


@examples(600)
@given(strategies.itemset_questions(), cuts, layouts, st.integers(1, 2))
def test_itemsets_of_each_kind(question, cuts, layout, threads):
    baskets, support, options = question
    cuts = () if options["algorithm"] in IN_MEMORY else cuts
    with layout:
        found = core_calls.itemsets(baskets, support, budget_with(threads), cuts, **options)
    assert found == brute_force.itemsets(baskets, support, **options)


@given(strategies.rule_questions(), st.randoms(), st.integers(1, 2))
def test_ids_do_not_depend_on_order_algorithm_or_threads(question, random, threads):
    baskets, support, confidence, options = question
    shuffled = random.sample(baskets, len(baskets))
    one_way = core_calls.rules(baskets, support, confidence, **options | {"algorithm": "eclat"})
    another = core_calls.rules(shuffled, support, confidence, budget_with(threads), **options)
    assert list(one_way) == list(another)
