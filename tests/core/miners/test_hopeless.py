"""A proof that a search is hopeless must come at once, and must never be wrong."""

from contextlib import nullcontext
from itertools import combinations
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import core_calls
import strategies
from fixtures.long_runs import examples
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.miners import hopeless
from pg_assoc.core.miners.algorithms import IN_PASSES
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.options import ALGORITHMS
from testbed import brute_force

NOISE = [{f"n{(n * step) % 97}" for step in range(1, 5)} for n in range(300)]


@pytest.fixture(autouse=True)
def with_no_patience(monkeypatch):
    def at_once(budget, seconds, action):
        return nullcontext(None if hasattr(budget, "lender") else action())

    monkeypatch.setattr(Budget, "after", at_once)


def long_basket(size):
    return {f"i{n}" for n in range(size)}


@pytest.mark.many_cases
@pytest.mark.parametrize("algorithm", sorted(ALGORITHMS))
def test_one_basket_proves_it(algorithm):
    cuts = (150,) * (algorithm in IN_PASSES)
    baskets = [long_basket(25), *NOISE, long_basket(25)]
    with pytest.raises(LimitExceeded, match="more rules than max_rules") as refused:
        core_calls.rules(baskets, 2 / len(baskets), 0.9, cuts=cuts, algorithm=algorithm)
    assert "while mining itemsets" in refused.value.detail


@pytest.mark.parametrize("options", [{}, {"max_itemset_size": 5}, {"include_items": ["i7"]}])
def test_too_many_subsets(options):
    baskets = [long_basket(500), *NOISE, long_basket(500)]
    with pytest.raises(LimitExceeded, match="more memory") as refused:
        core_calls.itemsets(baskets, 2 / len(baskets), cuts=[100], **options)
    assert refused.value.is_certain


def test_a_long_basket_in_one_part_proves_nothing():
    baskets = [long_basket(500), *NOISE]
    found = core_calls.itemsets(baskets, 2 / len(baskets), cuts=[100])
    assert found == brute_force.itemsets(NOISE, 2 / len(NOISE))


@examples(150)
@given(strategies.rule_questions(), st.integers(1, 6))
def test_rules_that_just_fit_are_never_refused(question, cut):
    baskets, support, confidence, options = question
    expected = brute_force.rules(baskets, support, confidence, **options)
    budget, options = Budget(max_rules=len(expected)), options | {"algorithm": "dic"}
    found = core_calls.rules(baskets, support, confidence, budget, [cut], **options)
    assert len(found) == len(expected)


@examples(150)
@given(strategies.rule_questions(), st.integers(1, 6))
def test_itemsets_that_just_fit_are_never_refused(question, cut):
    baskets, support, _, options = question
    own = ("max_itemset_size", "include_items", "exclude_items", "taxonomy")
    options = {name: value for name, value in options.items() if name in own}
    expected, budget = brute_force.itemsets(baskets, support, **options), Budget()
    with patch.object(hopeless, "BYTES_PER_ITEMSET", budget.memory.limit // (len(expected) + 1)):
        assert core_calls.itemsets(baskets, support, budget, [cut], **options) == expected


@pytest.mark.parametrize("algorithm", ["apriori", "dic"])
def test_a_trial_refuses_what_no_one_itemset_proves(algorithm):
    baskets = [set(map(str, each)) for each in combinations(range(26), 22)][::5]
    with pytest.raises(LimitExceeded, match="more memory") as refused:
        core_calls.itemsets(baskets, 0.01, Budget(2**28), algorithm=algorithm)
    assert refused.value.is_certain


def test_an_action_interrupts_once(monkeypatch):
    monkeypatch.undo()
    budget, calls = Budget(), []
    with budget.after(0, lambda: calls.append(budget.check_in())), budget.after(99, calls.clear):
        budget.check_in()
        budget.check_in()
    assert calls == [None]


def test_a_trial_counts_the_rules_at_a_higher_support():
    baskets = [set(each) for each in combinations("abcdefghijkl", 9)]
    with pytest.raises(LimitExceeded, match="more rules") as refused:
        core_calls.rules(
            baskets, 0.01, 0.5, Budget(max_rules=999), algorithm="apriori", min_lift=0.1
        )
    assert refused.value.is_certain
