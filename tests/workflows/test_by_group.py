"""The functions that Python runs a group at a time: each group's answer, and the shared limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pg_assoc
import strategies
from fixtures.long_runs import examples
from testbed import brute_sequences

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# So many items and times that every other group numbers its own afresh.
CROWD = [(1, 1000 + n, f"{'az'[n % 2]}{n}") for n in range(2000)]


def read(groups, **details):
    rows = [(number, *row) for number, rows in enumerate(groups) for row in rows]
    frame = dict(zip(("group", "id", "detail", "item"), zip(*rows, strict=True), strict=True))
    return pg_assoc.baskets(frame, "id", "item", group_cols="group", **details)


def with_a_crowd(groups):
    return [*groups, [(n, detail, item) for n, (_, detail, item) in enumerate(CROWD)]]


def of_each(groups, oracle, *arguments, **options):
    found = (oracle(rows, *arguments, **options) for rows in groups)
    return [(number, *row) for number, rows in enumerate(found) for row in rows]


def some(rows):
    return st.lists(rows, min_size=1, max_size=3)


@examples(60)
@given(some(strategies.timed_rows), strategies.sequence_supports, strategies.pattern_options)
def test_patterns_equal_brute_force(groups, support, options):
    found = read(with_a_crowd(groups), time_col="detail").sequences(support, **options)
    assert list(found) == of_each(groups, brute_sequences.patterns, support, **options)


@examples(60)
@given(some(strategies.timed_rows), strategies.sequence_supports, strategies.next_options)
def test_rules_equal_brute_force(groups, support, options):
    found = read(with_a_crowd(groups), time_col="detail").next(support, **options)
    assert list(found) == of_each(groups, brute_sequences.rules, support, **options)


@examples(60)
@given(some(strategies.valued_rows), strategies.bundle_options)
def test_bundles_equal_brute_force(groups, options):
    found = read(with_a_crowd(groups), value_col="detail").bundles(**options)
    expected = of_each(groups, brute_sequences.bundles, **options)
    assert [row for row in found if row[0] < len(groups)] == expected


@pytest.mark.parametrize(
    ("ask", "noun"),
    [
        (lambda baskets, **limit: baskets.sequences(1, **limit), "patterns"),
        (lambda baskets, **limit: baskets.next(1, **limit), "rules"),
        (lambda baskets, **limit: baskets.bundles(3, **limit), "bundles"),
        (lambda baskets, **limit: baskets.bundles(min_value=0, **limit), "bundles"),
        (lambda baskets, **limit: baskets.rule_list(None, 1, ["a"], min_count=2, **limit), "rules"),
    ],
)
def test_max_rules_holds_across_groups(ask, noun):
    group = [(1, time, item) for time, item in enumerate("abcd")]
    baskets = read([group, group], time_col="detail", value_col="detail")
    rows = len(ask(baskets))
    assert len(ask(baskets, max_rules=rows)) == rows
    with pytest.raises(pg_assoc.LimitExceeded, match=rf"more {noun} than max_rules \({rows - 1}\)"):
        ask(baskets, max_rules=rows - 1)


def test_a_group_gives_its_working_memory_back():
    """Together the groups' frequent pairs would not fit, though no rule comes of them."""
    group = [(1, time, str(time)) for time in range(200)] + [(2, 0, str(n)) for n in range(200)]
    baskets = read([group] * 40, time_col="detail")
    assert len(baskets.next(0.5, 1, max_lhs_size=1, max_rhs_size=1, memory_limit="32MB")) == 0


def test_each_call_has_its_own_taxonomy():
    group = [(n, 0, item) for n in range(20) for item in ("ab"[n % 2], "cd"[n // 10])]
    baskets = read([group, group])
    for pair in ("ab", "cd"):
        found = baskets.substitutes(taxonomy=[(item, "kind") for item in pair], min_expected=1)
        assert [row[:3] for row in found] == [(0, *pair), (1, *pair)]
