"""This module chooses the best of some existing rules, in the same order as top_k.

postgres/stored/ranking.py does the same in SQL, so that only the best rules leave a large table.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pg_assoc.core.runtime.arrays import (
    Coder,
    Floats,
    Ints,
    Longs,
    Mask,
    Strings,
    in_number_order,
    order_of,
    starts_of,
)
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.rules import MEASURES, RuleSet
from pg_assoc.workflows.source import Group

# All the shortlists together hold at most this many times the limit for one group.
FULL_GROUPS = 10


class ListedRule(NamedTuple):
    """A listed rule is one of a group's best rules. Its field `baskets` is the rule's count."""

    ruleid: int
    pre: list[str]
    post: list[str]
    baskets: int
    support: float
    confidence: float
    lift: float
    conviction: float | None


@dataclass(frozen=True)
class Shortlist:
    """A shortlist holds the best rules of one group.

    `values` are the values of the group's columns. `total` counts all the rules of the group.
    """

    values: Group
    total: int
    # The number of baskets is None if the rules disagree on it, as rules of different groups do.
    baskets: int | None
    rules: list[ListedRule]


def agreed_baskets(fewest: float | None, most: float | None) -> int | None:
    """Return the number of baskets that some rules were mined from, or None if they disagree.

    Each rule implies that number as count / support. `fewest` and `most` are the extremes of that
    ratio over the rules.
    """
    return round(most) if fewest and most and most - fewest < 0.5 else None


def best_first(
    rules: RuleSet, order_by: str, limit: int, budget: Budget, kinds: Mask | None = None
) -> Ints:
    """Return the positions of the best rules, at most `limit` for each group.

    The best rule of every group comes first, then the second best of every group, and so on.
    Ties go to the larger count, and are then ordered by the left side and by the right side.
    The mask `kinds` divides the rules into two kinds, which take turns within a group.
    """
    count, group = rules.measures["count"], rules.group_of_rule
    merit = in_number_order(_merit(rules, order_by))
    some = np.arange(len(rules), dtype=np.int32)
    if len(rules.group_values) == 1 and len(rules) > limit and kinds is None:
        some = some[merit >= np.partition(merit, -limit)[-limit]]
    pre, post = _side_ranks(rules, some, budget)
    some = some[
        order_of([group[some], -merit[some], -count[some], pre, post, rules.ids[some]], budget)
    ]
    if kinds is not None:
        turn = np.empty(len(some), np.int64)
        for own in (kinds[some], ~kinds[some]):
            turn[own] = _places(group[some[own]])
        some = some[order_of([group[some], turn], budget)]
    place = _places(group[some])
    some, place = some[place < limit], place[place < limit]
    by_text = sorted(set(rules.group_values), key=lambda g: [(v is None, v or "") for v in g])
    rank_of = {values: rank for rank, values in enumerate(by_text)}
    ranks = np.array([rank_of[values] for values in rules.group_values], np.int32)
    best: Ints = some[order_of([place, -count[some], ranks[group[some]]], budget)]
    return best


def shortlists(rules: RuleSet, order_by: str, limit: int, budget: Budget) -> list[Shortlist]:
    """Return a shortlist of the best rules for each group that has a rule.

    Rules about categories would crowd out those about products, so the two kinds take turns.
    """
    group, totals = rules.group_of_rule, np.bincount(rules.group_of_rule)
    baskets = rules.measures["count"] / rules.measures["support"]
    fewest, most = np.full(len(totals), np.inf), np.zeros(len(totals))
    np.minimum.at(fewest, group, baskets)
    np.maximum.at(most, group, baskets)
    lists = {
        n: Shortlist(rules.group_values[n], int(totals[n]), agreed_baskets(fewest[n], most[n]), [])
        for n in rules.groups_present()
    }
    kinds = None
    sides = rules.sides
    if categories := rules.record.categories:
        has_one = sides.sides.only(rules.labels.are_among(categories, budget)).lengths > 0
        kinds = has_one[sides.pre] | has_one[sides.post]
    chosen = best_first(rules, order_by, limit, budget, kinds)[: limit * FULL_GROUPS]
    best = rules.take(chosen, budget)
    labels, items = best.labels.texts(budget), best.sides.sides_as_given
    pre, post = (
        [[labels[label] for label in items[side]] for side in each]
        for each in (best.sides.pre, best.sides.post)
    )
    figures = (best.measures[name].tolist() for name in MEASURES)
    listed = map(ListedRule, best.ids.tolist(), pre, post, *figures)
    for number, rule in zip(best.group_of_rule.tolist(), listed, strict=True):
        lists[number].rules.append(rule)
    return list(lists.values())


def _merit(rules: RuleSet, order_by: str) -> Floats:
    """Return each rule's score by the measure `order_by`. A higher score is better."""
    if order_by != "leverage":
        return rules.measures[order_by]
    # Leverage is computed from whole counts, so that rounding does not break a tie.
    counts = rules.counts()
    return counts.measure("leverage") * counts.total


def _side_ranks(rules: RuleSet, some: Ints, budget: Budget) -> tuple[Ints, Ints]:
    """Return sort keys for the left sides and for the right sides of the rules in `some`.

    The keys order the sides as lists of labels.
    """
    sides = rules.sides.take(some, budget)
    # Labels are numbered in byte order, and big-endian numbers compare as their bytes do.
    as_bytes = sides.sides.entries.astype(">i4").view(np.uint8)
    keys = Coder(budget)
    codes = keys.encode(Strings(as_bytes, 4 * sides.sides.starts.astype(np.int64)))
    ranks = np.argsort(keys.finish().byte_order(budget)).astype(np.int32)[codes]
    return ranks[sides.pre], ranks[sides.post]


def _places(groups: Ints) -> Longs:
    """Return each rule's position within its group, given the rules' sorted group numbers."""
    places: Longs = np.arange(len(groups)) - starts_of(np.bincount(groups))[groups]
    return places
