"""This module tells whether the calendar alone explains why one product follows another.

If one product sells in spring and another in summer, most customers buy them in that order, though
neither leads to the other. The same holds for a product that is launched later. The calendar puts
everyone's purchases in that order, even two that were made by different customers. So one product
leads to another only if the order holds more often within a customer than across all customers.

Each customer with both products counts once, by the share of their pairs of purchases that are in
the order. Hoeffding's bound gives the chance of a mean share that far above the calendar's.
"""

import math
from functools import cache

import numpy as np

from pg_assoc.core.baskets.details import NULL
from pg_assoc.core.baskets.loading import NO_ITEM
from pg_assoc.core.runtime.arrays import Lists, Longs
from pg_assoc.python.base_baskets import Asked
from pg_assoc.workflows.source import Source


class Seasons:
    """This class holds who bought each product and when, for a question of assoc_next.

    A purchase is one number: its customer times the number of times, plus the rank of its time.
    """

    def __init__(self, source: Source, asked: Asked) -> None:
        read, budget, within = source.read(), asked.budget, asked.options["within"]
        details = read.details_with("time_col")
        assert details.timeline
        items, code_of = details.numbered_items(read.catalog, budget)
        times, rank_of = details.codes["time_col"], details.timeline.rank_of
        is_kept = (items != NO_ITEM) & (times != NULL)
        self._times = int(rank_of.max()) + 1
        # For each time, these hold the ranks of the last and the first time in its window.
        self._last = np.full(self._times, self._times - 1, np.int32)
        if within:
            self._last = details.timeline.reach(within, "within", source.seconds_of, budget)
        self._first = np.searchsorted(self._last, np.arange(self._times))
        purchases = details.owners[is_kept] * np.int64(self._times) + rank_of[times[is_kept]]
        rows_of = Lists.by_key(items[is_kept], len(code_of), budget)
        labels = read.catalog.labels.take(code_of, budget).texts(budget)
        number_of = {label: number for number, label in enumerate(labels)}

        @cache
        def purchases_of(label: str) -> tuple[Longs, Longs]:
            """Return two sorted arrays: a product's distinct purchases, and their time ranks alone.

            A purchase is a number that encodes a customer and a time. The second array drops the
            customer, so that times can be compared across all customers.
            """
            own = np.unique(purchases[rows_of[number_of[label]]])
            return own, np.sort(own % self._times)

        self._purchases_of = purchases_of

    def can_explain(self, earlier: str, later: str, level: float) -> bool:
        """Return whether seasons or launch dates can explain why `later` is bought after `earlier`.

        They can unless that order is significantly more common, at `level`, within one customer's
        purchases than across all customers.
        """
        (own, pooled), (own_later, pooled_later) = map(self._purchases_of, (earlier, later))
        after, near = self._neighbours(pooled, pooled_later)
        usual = after.sum() / near.sum()
        _, customer_of = np.unique(own // self._times, return_inverse=True)
        after, near = (np.bincount(customer_of, each) for each in self._neighbours(own, own_later))
        shares = after[near > 0] / near[near > 0]
        seen = shares.mean()
        return bool(seen <= usual or len(shares) * _divergence(seen, usual) < -math.log(level))

    def _neighbours(self, purchases: Longs, others: Longs) -> tuple[Longs, Longs]:
        """For each purchase, count the same customer's purchases in `others` within the time limit.

        Return two arrays: the counts of those made after it, and of those made before or after it.
        """
        times = purchases % self._times
        first, last = (purchases - times + ends[times] for ends in (self._first, self._last))
        after = others.searchsorted(last, "right") - others.searchsorted(purchases, "right")
        return after, after + others.searchsorted(purchases) - others.searchsorted(first)


def _divergence(seen: float, usual: float) -> float:
    """Return the Kullback-Leibler divergence of one share from another."""
    return sum(a * math.log(a / b) for a, b in ((seen, usual), (1 - seen, 1 - usual)) if a)
