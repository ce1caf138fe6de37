"""This module defines what a report shows: each group's best rules, and how they were mined."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pg_assoc.core.errors import BadArgument
from pg_assoc.workflows.ranking import ListedRule, Shortlist
from pg_assoc.workflows.record import Record

DEFAULT_LIMIT = 5000
_HINT = "Report on a view that leaves such rows out."


@dataclass(frozen=True)
class Content:
    """This class holds what a report shows: each group's best rules, and how they were mined.

    `order_by` is the measure by which those rules were chosen. The constructor refuses a rule that
    the charts cannot place.
    """

    record: Record
    group_columns: Sequence[str]
    groups: Sequence[Shortlist]
    order_by: str
    title: str | None = None

    def __post_init__(self) -> None:
        for group in self.groups:
            for rule in group.rules:
                _check(rule, f"rule {rule.ruleid} of {self.record.name}")


def _check(rule: ListedRule, where: str) -> None:
    """Raise BadArgument unless a rule has valid sides and positive, finite measures."""
    for name, side in (("pre", rule.pre), ("post", rule.post)):
        # The last rule of a rule list has an empty left side, and so fits every basket.
        is_missing = side is None or (name == "post" and not side)
        if is_missing or not all(isinstance(item, str) for item in side):
            raise BadArgument(f"expected items in {name} of {where}, got {side}", _HINT)
    measures = {
        "count": rule.baskets,
        "support": rule.support,
        "confidence": rule.confidence,
        "lift": rule.lift,
    }
    for name, value in measures.items():
        if value is None or not 0 < value < math.inf:
            shown = "NULL" if value is None else value
            raise BadArgument(f"expected a positive {name} in {where}, got {shown}", _HINT)
