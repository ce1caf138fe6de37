"""This module ranks or weights the rules that match a basket, to decide which items to offer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.apply.scores import RankedRules
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Floats, Ints, Lists, in_number_order, order_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.rules import WEIGHT, RuleSet

RANKING = ("confidence", "lift")


def by_merit(rules: RuleSet) -> list[NDArray[Any]]:
    """Return sort keys for the order in which rules are applied to make offers.

    Mined rules go best first: by confidence, then by lift, then by id. Fitted rules go by id.
    """
    if rules.is_fitted:
        return by_id(rules)
    return [*(-in_number_order(rules.measures[name]) for name in RANKING), *by_id(rules)]


def by_id(rules: RuleSet) -> list[NDArray[Any]]:
    """Return sort keys that order rules by id.

    Rules that share an id are ordered by the first label on the right, and then on the left.
    """
    rising = np.sort(rules.ids)
    if (rising[1:] > rising[:-1]).all():
        return [rules.ids]
    lists = rules.sides.sides
    first_label = np.where(lists.lengths > 0, np.append(lists.items, 0)[lists.starts[:-1]], -1)
    return [rules.ids, first_label[rules.sides.post], first_label[rules.sides.pre]]


def as_summed(rules: RuleSet, order: Ints, groups: Ints) -> RankedRules:
    """Prepare fitted rules for scoring, in which an item's score is a sum of rules' weights.

    The weights are added in this `order`. Ties go to the larger count.
    """
    assert rules.customers
    weights = rules.measures[WEIGHT]
    if not np.isfinite(weights).all():
        first = rules.ids[~np.isfinite(weights)][0]
        raise BadArgument(
            f"rule {first} of {rules.record.name} has no finite weight",
            "Give it one, or leave it out.",
        )
    counts = rules.measures["count"] if "count" in rules.measure_names else np.zeros(len(rules))
    return RankedRules(
        sides=rules.sides,
        order=order,
        groups=groups,
        customers=rules.customers.indexes,
        weights=weights,
        tiebreaks=counts.astype(np.float64),
        id_places=_places_in(order),
        is_summed=True,
    )


def for_one_basket(rules: RuleSet, budget: Budget) -> RankedRules:
    """Prepare one group's rules, fitted or mined, to be scored for a basket at a time."""
    id_order, one_group = order_of(by_id(rules), budget), np.zeros(len(rules), np.int32)
    if rules.is_fitted:
        return as_summed(rules, id_order, one_group)
    sides = rules.sides
    return RankedRules(
        sides=sides,
        # Any order finds the best rule. This one lets the rules share their left sides' tests.
        order=Lists.by_key(sides.pre, len(sides.sides), budget).items,
        groups=one_group,
        customers=one_group - 1,
        weights=_as_sql_orders(rules.measures["confidence"]),
        tiebreaks=_as_sql_orders(rules.measures["lift"]),
        id_places=_places_in(id_order),
        is_summed=False,
    )


def _places_in(order: Ints) -> Ints:
    places = np.empty_like(order)
    places[order] = np.arange(len(order), dtype=np.int32)
    return places


def _as_sql_orders(numbers: Floats) -> Floats:
    """Return numbers with no NaN that compare as these do in SQL, where NaN is the greatest."""
    return numbers if np.isfinite(numbers).all() else np.nan_to_num(numbers, nan=np.inf)
