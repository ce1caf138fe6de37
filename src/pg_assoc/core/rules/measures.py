"""The measures of rules, from their counts.

>>> counts = Counts.of(both=30, pre=40, post=50, total=100)
>>> [counts.measure(name).item() for name in (*STORED_MEASURES, "leverage")]
[0.3, 0.75, 1.5, 2.0, 0.1]
"""

from typing import Any, NamedTuple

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
    def behind(cls, count: Any, support: Any, confidence: Any, lift: Any) -> "Counts":
        """Of stored rules. Each measure is one division, so rounding gives the counts back."""
        total = np.rint(count / support)
        return cls.of(count, np.rint(count / confidence), np.rint(confidence * total / lift), total)

    def measure(self, name: str) -> Floats:
        """NaN where it is undefined."""
        values = np.empty(len(self.both))
        _measures.fill(name, *self, values)
        return values

    def expected(self) -> Floats:
        """The count if the sides were independent."""
        return self.pre.astype(np.int64) * self.post / self.total

    def correlations(self) -> dict[str, Any]:
        """The columns of assoc_measures. Its SQL has them too, so that a query can inline it."""
        a, x, y, n = (each.astype(np.int64) for each in self)
        b, c, d = x - a, y - a, n + a - x - y
        excess = (a * d - b * c).astype(np.float64)
        with np.errstate(divide="ignore", invalid="ignore"):
            return {
                **{"baskets": n, "pre_count": x, "post_count": y},
                "leverage": self.measure("leverage"),
                "jaccard": a / (x + c),
                "cosine": a / np.sqrt(x * y),
                "kulczynski": (a / x + a / y) / 2,
                "imbalance": abs(x - y) / (x + c),
                "odds_ratio": a * d / (b * c),
                "zhang": excess / np.maximum(a * (n - x), x * c),
                "chi_squared": n * excess**2 / (1.0 * (x * (n - x)) * (y * (n - y))),
            }
