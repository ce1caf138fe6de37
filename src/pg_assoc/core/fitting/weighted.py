"""This module holds what all kinds of fitted rules share: their columns and their limits."""

from typing import NamedTuple

from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Floats, Ints
from pg_assoc.core.runtime.budget import Budget

# No item on the left, no customer and no list of bestsellers has more rules than this.
MOST_RULES = 100
NONE = -1
# This allows for a rule's columns, and for NumPy's temporary arrays.
BYTES_PER_RULE = 100


class WeightedRules(NamedTuple):
    """These arrays have an entry for each fitted rule. Items and customers are codes, or NONE."""

    pre: Ints
    post: Ints
    customer: Ints
    weight: Floats
    counts: Counts


def count_rules(rules: int, budget: Budget) -> None:
    """Count `rules` more rules against max_rules, or raise if that would exceed the limit."""
    if rules > budget.rules_left:
        raise budget.too_many("rules")
    budget.rules.spend(rules)
