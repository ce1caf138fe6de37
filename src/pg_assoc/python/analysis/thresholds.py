"""This module chooses the thresholds of `analyze` from the data.

Tests of significance decide what is worth showing. These thresholds only keep the work and the
page small, so each is as low as that allows.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.baskets.time_texts import SECONDS_PER_DAY
from pg_assoc.core.baskets.timeline import Timeline
from pg_assoc.core.runtime.arrays import Lists, Longs
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.report.answers import Thresholds
from pg_assoc.report.content import DEFAULT_LIMIT

MOST_PRODUCTS = 20_000
_MOST_PAIRS_TESTED = 1_000_000
_MOST_TRIPLES = 20_000_000
_USUAL_MIN_EXPECTED = 5
_WINDOWS_IN_DAYS = (30, 7)
# The input must span this many windows. With fewer, most purchases would be near one of its ends.
_LEAST_WINDOWS = 4


def choose_thresholds(
    baskets: CodedBaskets, customers: int, timeline: Timeline | None, budget: Budget
) -> Thresholds:
    """Choose the thresholds of `analyze` for these baskets, given the number of known customers."""
    counts = np.sort(baskets.counts[baskets.counts > 0])
    # A set that was bought once is an accident, and in a large input so is one bought a few times.
    repeated = max(baskets.total // 1000, 2)
    return Thresholds(
        significance=0.05,
        product_count=int(counts[-MOST_PRODUCTS - 1]) + 1 if len(counts) > MOST_PRODUCTS else 1,
        list_length=8,
        partner_count=min(repeated, 3),
        min_expected=_min_expected(counts, baskets.total),
        follower_count=max(customers // 1000, 2),
        within_days=_within_days(timeline),
        bundle_count=min(repeated, 20),
        bundle_size=3,
        rule_count=_rule_count(counts, baskets.run(_CountTriples(), budget), baskets.total),
        rule_size=3,
        rule_confidence=0.1,
        most_rules=DEFAULT_LIMIT,
    )


def _min_expected(counts: Longs, baskets: int) -> int:
    """Return a min_expected for assoc_substitutes that limits how many item pairs it must test.

    The usual value is doubled until at most _MOST_PAIRS_TESTED pairs would share that many baskets
    by chance. `counts` holds the number of baskets with each item, and must be in rising order.
    """

    def pairs_reaching(expected: int) -> int:
        partners = len(counts) - np.searchsorted(counts, expected * baskets / counts)
        return int(partners.sum()) // 2

    expected = _USUAL_MIN_EXPECTED
    while pairs_reaching(expected) > _MOST_PAIRS_TESTED:
        expected *= 2
    return expected


def _rule_count(counts: Longs, triples: float, baskets: int) -> int:
    """Return the least min_count, from 2 up, that at most _MOST_TRIPLES three-item sets can reach.

    Two things limit those sets. Each item must reach the count by itself, and each set uses up that
    many of the `triples`, the ways to take three items from one basket. `counts` holds the number
    of baskets with each item, and must be in rising order.
    """

    def is_enough(count: int) -> bool:
        items = len(counts) - int(np.searchsorted(counts, count))
        return min(math.comb(items, 3), triples / count) <= _MOST_TRIPLES

    return bisect_left(range(baskets + 2), True, lo=2, key=is_enough)


def _within_days(timeline: Timeline | None) -> int | None:
    """Return the most days by which a purchase may come after another and count as following it.

    Return None, for no limit, if the input's times are not dates or span too few days.
    """
    if timeline is None or timeline.ticks is None or timeline.is_numbers or not len(timeline.ticks):
        return None
    days = (int(timeline.ticks[-1]) - int(timeline.ticks[0])) * timeline.tick / SECONDS_PER_DAY
    return next((each for each in _WINDOWS_IN_DAYS if each * _LEAST_WINDOWS <= days), None)


class _CountTriples:
    """This pass adds up, over the baskets, the number of ways to take three items from a basket."""

    def over(self, parts: Sequence[Lists], budget: Budget) -> float:
        tallies = (np.bincount(part.lengths).tolist() for part in budget.each(parts))
        return sum(n * math.comb(size, 3) for tally in tallies for size, n in enumerate(tally))

    def combine(self, some: float, others: float, budget: Budget) -> float:
        return some + others
