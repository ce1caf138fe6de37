from itertools import chain

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import core_calls
import given_rules
import strategies
from pg_assoc.core.apply.recount import RuleCounter
from pg_assoc.core.apply.sides import RuleSides
from pg_assoc.core.baskets.baskets import LocalBaskets
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.arrays import Lists, Strings
from pg_assoc.core.runtime.budget import Budget

HOSTS = [LocalBaskets, core_calls.BasketsElsewhere]


@given(
    given_rules.hand_made, strategies.baskets, st.lists(st.integers(1, 40)), st.sampled_from(HOSTS)
)
def test_counts_and_fingerprints_wherever_the_parts_are(rules, baskets, cuts, host):
    budget = Budget()
    in_parts, question = core_calls.prepare(baskets, {}, budget, cuts, host)
    sides = [side for _, pre, post, *_ in rules for side in (pre, post)]
    starts = Lists.of([range(len(side)) for side in sides]).starts
    pre, post = np.arange(len(sides), dtype=np.int32).reshape(-1, 2).T.copy()
    rule_set = RuleSides.of(starts, Strings.of(chain(*sides)), pre, post, budget)
    counter = RuleCounter(rule_set, rule_set.codes(question.catalog, budget), budget)
    chosen = np.arange(len(rules), dtype=np.int32)
    found = [
        row for _, counts in counter.count(chosen, in_parts) for row in np.array(counts).T.tolist()
    ]
    assert found == [
        [sum(basket >= set(items) for basket in baskets) for items in (pre + post, pre, post, ())]
        for _, pre, post, *_ in rules
    ]

    fingerprints = set()
    for each in (in_parts, core_calls.prepare(baskets, {}, budget)[0]):
        seen = Fingerprinter(question.catalog.labels, (), budget)
        seen.add_group(each)
        fingerprints.add((seen.of_input(), seen.baskets))
    assert [total for _, total in fingerprints] == [len(baskets)]
