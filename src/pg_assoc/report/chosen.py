"""The rules that a page shows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from pg_assoc.core.errors import BadArgument

DEFAULT_LIMIT = 5000
# The page draws one group at a time, so it can hold more rules than it can draw.
FULL_GROUPS = 10


class Subject(NamedTuple):
    """What the page is about. `arguments` are as a summary has them."""

    name: str
    group_columns: list[str]
    title: str | None = None
    categories: frozenset[str] = frozenset()
    mined_on: date | None = None
    arguments: Mapping[str, Any] = {}


class Rule(NamedTuple):
    ruleid: int
    pre: list[str]
    post: list[str]
    baskets: int
    support: float
    confidence: float
    lift: float
    conviction: float | None


@dataclass(frozen=True)
class Group:
    values: tuple[str | None, ...]
    total: int
    baskets: int | None  # None when its rules disagree, as rules of different groups do.
    rules: list[Rule]


def agreed_baskets(fewest: float | None, most: float | None) -> int | None:
    """From the least and the greatest of count / support."""
    return round(most) if fewest and most and most - fewest < 0.5 else None


def checked(rule: Rule, subject: Subject) -> Rule:
    """A table edited by hand may hold rows that no chart can place."""
    hint = "Report on a view that leaves such rows out."
    for name, side in (("pre", rule.pre), ("post", rule.post)):
        # The last rule of a rule list has an empty left side, and so fits every basket.
        is_missing = side is None or (name == "post" and not side)
        if is_missing or not all(isinstance(item, str) for item in side):
            raise BadArgument(
                f"expected items in {name} of rule {rule.ruleid} of {subject.name}, got {side}",
                hint,
            )
    measures = {
        "count": rule.baskets,
        "support": rule.support,
        "confidence": rule.confidence,
        "lift": rule.lift,
    }
    for name, value in measures.items():
        if value is None or not 0 < value < math.inf:
            raise BadArgument(
                f"expected a positive {name} in rule {rule.ruleid} of {subject.name}, "
                f"got {'NULL' if value is None else value}",
                hint,
            )
    return rule
