"""The measures of rules, from their counts.

Only sql/_assoc_rule_rows.sql has these formulas too, since it would take longer to send the
measures of a million rules than to work them out there. A test holds the two equal.

>>> counts = Counts.of(both=30, pre=40, post=50, total=100)
>>> [counts.measure(name).item() for name in (*STORED_MEASURES, "leverage")]
[0.3, 0.75, 1.5, 2.0, 0.1]
"""

from typing import NamedTuple

import numpy as np

from pg_assoc.core.rules import _measures
from pg_assoc.core.runtime.arrays import Floats, Ints

# Those that a table of rules has.
STORED_MEASURES = ("support", "confidence", "lift", "conviction")


class Counts(NamedTuple):
    """For each rule X -> Y, the baskets with both sides, with X, with Y, and in all."""

    both: Ints
    pre: Ints
    post: Ints
    total: Ints

    @classmethod
    def of(cls, both: Ints | int, pre: Ints | int, post: Ints | int, total: Ints | int) -> "Counts":
        """A single number goes for every rule."""
        arrays = (np.asarray(each, np.int32) for each in (both, pre, post, total))
        return cls(
            *(each if each.ndim else np.broadcast_to(each, np.size(both)) for each in arrays)
        )

    @classmethod
    def behind(cls, count: int, support: float, confidence: float, lift: float) -> "Counts":
        """Of one stored rule. Each measure is one division, so rounding gives them back exactly."""
        total = round(count / support)
        return cls.of(count, round(count / confidence), round(confidence * total / lift), total)

    def measure(self, name: str) -> Floats:
        """NaN where it is undefined."""
        values = np.empty(len(self.both))
        _measures.fill(name, *self, values)
        return values
