"""This module finds what each customer usually buys.

A habit's weight is the share of the customer's baskets that hold the item, after adding some
imaginary baskets without it. Few are added in a shop whose customers buy the same things again, and
many in one whose customers do not. So naming the customers does little harm where they have no
habits.
"""

from bisect import bisect_right

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.fitting.strongest import strongest_partners
from pg_assoc.core.fitting.weighted import (
    BYTES_PER_RULE,
    MOST_RULES,
    NONE,
    WeightedRules,
    count_rules,
)
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.partners.rows import PairRows, chosen_pairs
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Ints, Lists, Longs, starts_of, taken
from pg_assoc.core.runtime.budget import Budget

_LEAST_DOUBT, _DOUBT_TIMES_LOYALTY, _LEAST_LOYALTY = 5.0, 0.3, 0.001


def usually_buys(baskets: CodedBaskets, search: Search, budget: Budget) -> WeightedRules:
    """Return rules that offer each customer the items that they buy most often.

    `search` must rank the customers after the items, and `search.branches` must be their ranks.
    """
    with budget.step("counting habits"):
        distinct, repeats = _purchases(baskets, search, budget)
        quotas = np.full(len(search.branches), _rules_each(distinct, budget), np.int32)
        habits = strongest_partners(
            baskets, search, search.branches, quotas, lambda _, times: times.astype(float), budget
        )
    count_rules(len(habits.counts), budget)
    budget.charge(BYTES_PER_RULE * len(habits.counts))
    customer_codes = search.code_of[search.first_required :]
    customers = np.argsort(customer_codes).astype(np.int32)
    places = Lists(habits.ranks.starts, np.arange(len(habits.counts), dtype=np.int32))
    places.arrange(-habits.counts.astype(np.int64), budget)
    places = places.take(customers)
    times = taken(habits.counts, places.items, budget)
    visits = search.counts[search.first_required :][customers].repeat(places.lengths)
    return WeightedRules(
        pre=np.full(len(times), NONE, np.int32),
        post=taken(search.code_of, taken(habits.ranks.items, places.items, budget), budget),
        customer=customer_codes[customers].repeat(places.lengths),
        weight=times / (visits + _doubt(int(repeats.sum()), search)),
        counts=Counts.of(both=times, pre=visits, post=times, total=visits),
    )


def _purchases(baskets: CodedBaskets, search: Search, budget: Budget) -> tuple[Longs, Longs]:
    """Return two numbers for each customer: their distinct items, and their repeats.

    A repeat is an item that two of the customer's baskets share. Each pair counts in both orders.
    """

    def count(rows: PairRows, out: Buffer) -> None:
        for _, times in Lists(rows.starts, rows.cells[:, 1]).blocks(budget):
            is_item = rows.cells[times.starts[0] : times.starts[-1], 0] < search.first_required
            columns = is_item, np.where(is_item, _ordered_pairs(times.entries), 0)
            starts = times.starts - times.starts[0]
            sums = [np.diff(starts_of(column, np.int64)[starts]) for column in columns]
            out.append(np.column_stack(sums).tobytes())

    customers = np.arange(search.first_required, search.ranks, dtype=np.int32)
    found = chosen_pairs(baskets, search, customers, count, budget).view(np.int64)
    return found[::2], found[1::2]


def _doubt(repeats: int, search: Search) -> float:
    """Return how many imaginary baskets without an item to add to each customer's baskets.

    They lower the share of a customer's baskets that hold the item. Their number falls as the
    customers' loyalty rises. Loyalty is 0 if two baskets of one customer share no more items than
    any two baskets, and 1 if they share all their items.
    """
    sold, visits = np.split(search.counts, [search.first_required])
    pairs = int(_ordered_pairs(visits).sum())
    if not pairs:
        return _LEAST_DOUBT
    by_chance = int(_ordered_pairs(sold).sum()) / (search.baskets * (search.baskets - 1))
    at_most = int(sold.sum()) / search.baskets
    loyalty = (repeats / pairs - by_chance) / (at_most - by_chance) if at_most > by_chance else 1
    return max(_DOUBT_TIMES_LOYALTY / max(loyalty, _LEAST_LOYALTY), _LEAST_DOUBT)


def _ordered_pairs(counts: Ints) -> Longs:
    return counts.astype(np.int64) * (counts - 1)


def _rules_each(distinct: Longs, budget: Budget) -> int:
    """Return the most rules that a customer may have. Tell the caller if max_rules lowers that."""
    if distinct.clip(max=MOST_RULES).sum() <= budget.rules_left:
        return MOST_RULES
    most = bisect_right(
        range(1, MOST_RULES), budget.rules_left, key=lambda each: distinct.clip(max=each).sum()
    )
    budget.tell(
        f"each customer gets at most {most} rules instead of {MOST_RULES}, to stay within"
        f" {budget.option('max_rules')} ({budget.rules.limit})"
    )
    return most
