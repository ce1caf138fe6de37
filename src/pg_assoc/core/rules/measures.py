"""This module computes the measures of rules, such as confidence and lift, from their counts.

>>> counts = Counts.of(both=30, pre=40, post=50, total=100)
>>> [counts.measure(name).item() for name in (*STORED_MEASURES, "leverage")]
[0.3, 0.75, 1.5, 2.0, 0.1]
"""

from typing import Any, NamedTuple

import numpy as np

from pg_assoc.core.rules import _measures
from pg_assoc.core.runtime.arrays import Floats, Ints

# A table of rules has a column for each of these measures.
STORED_MEASURES = ("support", "confidence", "lift", "conviction")


class Counts(NamedTuple):
    """This tuple holds the four basket counts from which the measures of rules are computed.

    Each array has an entry for each rule X -> Y. `both` counts the baskets that hold both sides,
    `pre` those that hold X, `post` those that hold Y, and `total` all the baskets.
    """

    both: Ints
    pre: Ints
    post: Ints
    total: Ints

    @classmethod
    def of(cls, both: Ints | int, pre: Ints | int, post: Ints | int, total: Ints | int) -> "Counts":
        """Build the counts from arrays or from single numbers. A number applies to every rule."""
        arrays = (np.asarray(each, np.int32) for each in (both, pre, post, total))
        return cls(
            *(each if each.ndim else np.broadcast_to(each, np.size(both)) for each in arrays)
        )

    @classmethod
    def behind(cls, count: Any, support: Any, confidence: Any, lift: Any) -> "Counts":
        """Recover the basket counts of stored rules from their count, support, confidence and lift.

        Each measure was computed by one division, so rounding gives the counts back.
        """
        total = np.rint(count / support)
        return cls.of(count, np.rint(count / confidence), np.rint(confidence * total / lift), total)

    def measure(self, name: str) -> Floats:
        """Return the named measure for each rule, with NaN where the measure is undefined."""
        values = np.empty(len(self.both))
        _measures.fill(name, *self, values)
        return values

    def expected(self) -> Floats:
        """Return each rule's expected count if its two sides were independent."""
        return self.pre.astype(np.int64) * self.post / self.total

    def correlations(self) -> dict[str, Any]:
        """Return the columns of assoc_measures, such as leverage and Jaccard, by name.

        The SQL of assoc_measures repeats these formulas, so that a query can inline the function.
        """
        a, x, y, n = (each.astype(np.int64) for each in self)
        # With `a`, these are the cells of the contingency table: X alone, Y alone, and neither.
        b = x - a
        c = y - a
        d = n + a - x - y
        excess = (a * d - b * c).astype(np.float64)
        with np.errstate(divide="ignore", invalid="ignore"):
            return {
                "baskets": n,
                "pre_count": x,
                "post_count": y,
                "leverage": self.measure("leverage"),
                "jaccard": a / (x + c),
                "cosine": a / np.sqrt(x * y),
                "kulczynski": (a / x + a / y) / 2,
                "imbalance": abs(x - y) / (x + c),
                "odds_ratio": a * d / (b * c),
                "zhang": excess / np.maximum(a * (n - x), x * c),
                "chi_squared": n * excess**2 / (1.0 * (x * (n - x)) * (y * (n - y))),
            }
