"""Counts given rules on some baskets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pg_assoc.core.apply.rule_set import RuleSet, rising
from pg_assoc.core.baskets._baskets import recode
from pg_assoc.core.baskets.baskets import Baskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets.counting import CountItemsets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Ints, Lists, number_distinct, starts_of
from pg_assoc.core.runtime.budget import Budget

# The counter recurses once for each item of an itemset.
LONGEST_ITEMSET = 1000
_MOST_ITEMS_AT_ONCE, _BYTES_PER_ITEM = 2**21, 256


def count_itemsets(lists: Lists, codes: Ints, baskets: Baskets, budget: Budget) -> Ints:
    """How many baskets hold each list. Its entries index `codes`, which may be past the catalog."""
    if (longest := int(lists.lengths.max(initial=0))) > LONGEST_ITEMSET:
        raise LimitExceeded(
            f"a rule has {longest} items, and at most {LONGEST_ITEMSET} can be counted",
            "Leave that rule out.",
        )
    # One number more stands for every item that no basket holds.
    counts, numbers = np.append(baskets.counts, 0), baskets.numbers_of(codes)
    used = np.zeros(len(counts), np.bool_)
    used[numbers[lists.entries]] = True
    numbered = replace(baskets, counts=counts, codes=None)
    search = Search.of(numbered, 1, np.flatnonzero(used).astype(np.int32))
    ranks = rising(lists, Lists.of_singles(search.rank_of[numbers]), search.ranks, budget)
    itemsets, nodes = Itemsets.from_lists(ranks, search, budget)
    wanted = budget.array(len(itemsets), np.bool_, zeroed=True)
    wanted[nodes] = True
    counted = baskets.run(CountItemsets(itemsets, wanted, search), budget)
    counted[: search.ranks + 1] = itemsets.count[: search.ranks + 1]
    return counted[nodes]


class RuleCounter:
    """`codes` has each label's code. The work on some rules does not grow with the others."""

    def __init__(self, rules: RuleSet, codes: Ints, budget: Budget) -> None:
        self._rules, self._codes, self._budget = rules, codes, budget
        self._place_of_side = budget.array(len(rules.sides), np.int32)
        self._place_of_label = budget.array(len(rules.labels), np.int32)

    def count(self, chosen: Ints, baskets: Baskets) -> Iterator[tuple[Ints, Counts]]:
        """For some of the chosen rules at a time: those, and their counts."""
        rules, budget = self._rules, self._budget
        for some in _batches(rules, chosen, budget):
            pairs = np.column_stack([rules.pre[some], rules.post[some]]).reshape(-1)
            sides = rules.sides.take(number_distinct(pairs, self._place_of_side, first=0))
            labels = number_distinct(sides.items, self._place_of_label, first=0)
            sides, pairs = (
                Lists(sides.starts, self._place_of_label[sides.items]),
                self._place_of_side[pairs],
            )
            # Each rule as its two sides, and then each side alone.
            starts = starts_of(np.repeat([2, 1], [len(some), len(sides)]))
            of_sides = Lists(starts, np.append(pairs, np.arange(len(sides), dtype=np.int32)))
            lists = Lists(*recode(of_sides, sides, len(labels), budget))
            counts = count_itemsets(lists, self._codes[labels], baskets, budget)
            pre, post = counts[len(some) + pairs].reshape(-1, 2).T
            yield some, Counts.of(counts[: len(some)], pre, post, baskets.total)


def _batches(rules: RuleSet, chosen: Ints, budget: Budget) -> Iterator[Ints]:
    starts, pending = rules.sides.starts, chosen
    room = min(budget.free_memory // _BYTES_PER_ITEM, _MOST_ITEMS_AT_ONCE)
    while len(pending):
        budget.check()
        some = pending[: room // 2 + 1]
        pre, post = rules.pre[some], rules.post[some]
        sizes = np.cumsum(starts[pre + 1] - starts[pre] + starts[post + 1] - starts[post])
        taken = max(int(np.searchsorted(sizes, room)), 1)
        yield pending[:taken]
        pending = pending[taken:]
