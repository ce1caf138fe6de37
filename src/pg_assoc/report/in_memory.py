"""Chooses among rules that are in memory. selection.py does the same in SQL, for a table."""

from typing import Any

import numpy as np

from pg_assoc.api.applying import RulesToApply
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, Longs, Mask, in_number_order, order_of, starts_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.report.chosen import FULL_GROUPS, Group, Rule, Subject, agreed_baskets, checked
from pg_assoc.report.wording import RANKINGS


def best_first(
    given: RulesToApply, order_by: str, limit: int, budget: Budget, kinds: Mask | None = None
) -> Ints:
    """Up to `limit` of each group: every group's best, then every group's second, and so on.

    Within a group, the two `kinds` of rule take turns.
    """
    if order_by not in RANKINGS:
        raise BadArgument(f"cannot order by {order_by!r}", f"Choose from {', '.join(RANKINGS)}.")
    measures, rules, group = given.measures, given.rules, given.group_of_rule
    count = measures["count"]
    merit = count - count / measures["lift"] if order_by == "leverage" else measures[order_by]
    merit = in_number_order(merit)
    some = np.arange(len(given), dtype=np.int32)
    if len(given.group_values) == 1 and len(given) > limit and kinds is None:
        some = some[merit >= np.partition(merit, -limit)[-limit]]
    size = rules.sides.lengths[rules.pre[some]] + rules.sides.lengths[rules.post[some]]
    keys: list[Any] = [
        group[some],
        -merit[some],
        -count[some],
        -in_number_order(measures["confidence"][some]),
    ]
    some = some[order_of([*keys, size, given.ids[some]], budget)]
    if kinds is not None:
        turn = np.empty(len(some), np.int64)
        for own in (kinds[some], ~kinds[some]):
            turn[own] = _places(group[some[own]])
        some = some[order_of([group[some], turn], budget)]
    place = _places(group[some])
    some, place = some[place < limit], place[place < limit]
    by_text = sorted(set(given.group_values), key=lambda g: [(v is None, v or "") for v in g])
    rank_of = {values: rank for rank, values in enumerate(by_text)}
    ranks = np.array([rank_of[values] for values in given.group_values], np.int32)
    best: Ints = some[order_of([place, -count[some], ranks[group[some]]], budget)]
    return best


def _places(groups: Ints) -> Longs:
    """Within their groups, which rise."""
    places: Longs = np.arange(len(groups)) - starts_of(np.bincount(groups))[groups]
    return places


def best_rules(
    given: RulesToApply, subject: Subject, order_by: str, limit: int, budget: Budget
) -> list[Group]:
    group, totals = given.group_of_rule, np.bincount(given.group_of_rule)
    baskets = given.measures["count"] / given.measures["support"]
    fewest, most = np.full(len(totals), np.inf), np.zeros(len(totals))
    np.minimum.at(fewest, group, baskets)
    np.maximum.at(most, group, baskets)
    groups = {
        n: Group(given.group_values[n], int(totals[n]), agreed_baskets(fewest[n], most[n]), [])
        for n in np.flatnonzero(totals).tolist()
    }
    kinds, rule_set = None, given.rules
    if subject.categories:
        has_one = rule_set.sides.only(rule_set.are_named(subject.categories, budget)).lengths > 0
        kinds = has_one[rule_set.pre] | has_one[rule_set.post]
    chosen = best_first(given, order_by, limit, budget, kinds)[: limit * FULL_GROUPS]
    best = given.take(chosen, budget)
    labels, sides = best.rules.labels.texts(budget), best.rules.sides_as_given
    pre, post = (
        [[labels[label] for label in sides[side]] for side in each]
        for each in (best.rules.pre, best.rules.post)
    )
    names = "count", "support", "confidence", "lift", "conviction"
    rules = map(Rule, best.ids.tolist(), pre, post, *(best.measures[n].tolist() for n in names))
    for number, rule in zip(best.group_of_rule.tolist(), rules, strict=True):
        groups[number].rules.append(checked(rule, subject))
    return list(groups.values())
