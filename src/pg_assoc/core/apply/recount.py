"""This module counts how many baskets hold given itemsets and given rules."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pg_assoc.core.apply.sides import RuleSides, rising
from pg_assoc.core.baskets._baskets import recode
from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets.counting import CountItemsets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.itemsets.tree import Itemsets
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Ints, Lists, number_distinct, starts_of
from pg_assoc.core.runtime.budget import Budget

# The counter recurses once for each item of an itemset.
LONGEST_ITEMSET = 1000
_MOST_ITEMS_AT_ONCE = 2**21
_BYTES_PER_ITEM = 256


class ItemsetCounter:
    """An itemset counter counts how many baskets hold each of some fixed itemsets.

    Each of the `lists` is an itemset, whose entries are indexes into `codes`. A code may lie
    beyond the catalog, for an item that the catalog lacks. The counter works on any baskets with
    the same catalog as `like`, and is fastest on baskets with similar item frequencies.
    """

    def __init__(self, lists: Lists, codes: Ints, like: CodedBaskets, budget: Budget) -> None:
        if (longest := int(lists.lengths.max(initial=0))) > LONGEST_ITEMSET:
            raise LimitExceeded(
                f"a rule has {longest} items, and at most {LONGEST_ITEMSET} can be counted",
                "Leave that rule out.",
            )
        distinct, place_of = np.unique(codes, return_inverse=True)
        order = np.argsort(-np.append(like.counts, 0)[like.numbers_of(distinct)], kind="stable")
        self._code_of, self._budget = distinct[order], budget
        rank_of = Lists.of_singles(np.argsort(order).astype(np.int32)[place_of])
        ranks = rising(lists, rank_of, len(distinct), budget)
        self._itemsets, self._nodes = Itemsets.from_lists(ranks, self._search(like), budget)
        self._wanted = budget.array(len(self._itemsets), np.bool_, zeroed=True)
        self._wanted[self._nodes] = True

    def count(self, baskets: CodedBaskets) -> Ints:
        """Return the number of baskets that hold each itemset."""
        search = self._search(baskets)
        counted = baskets.run(CountItemsets(self._itemsets, self._wanted, search), self._budget)
        # The tree starts with the empty set and the single items, whose counts are already known.
        counted[0] = baskets.total
        counted[1 : search.ranks + 1] = search.counts
        return counted[self._nodes]

    def _search(self, baskets: CodedBaskets) -> Search:
        numbers = baskets.numbers_of(self._code_of)
        # One extra number, with a count of 0, stands for all the items that no basket holds.
        counts = np.append(baskets.counts, 0)
        rank_of = np.full(len(counts), -1, np.int32)
        rank_of[numbers] = np.arange(len(numbers), dtype=np.int32)
        return Search(baskets.total, 1, self._code_of, rank_of, counts[numbers].astype(np.int32))


class _Prepared(NamedTuple):
    """This tuple holds a batch of rules and a counter that is ready to count them.

    The counter's itemsets are the whole `rules`, followed by their distinct sides. The two rows of
    `sides` give the positions of each rule's left side and right side among those itemsets.
    """

    rules: Ints
    counter: ItemsetCounter
    sides: Ints


class RuleCounter:
    """A rule counter counts the baskets that hold given rules, and those that hold their sides.

    `codes` gives the item code of each of the rules' labels. The time to count some chosen rules
    does not depend on how many other rules there are.
    """

    def __init__(self, rules: RuleSides, codes: Ints, budget: Budget) -> None:
        self._rules, self._codes, self._budget = rules, codes, budget
        self._place_of_side = budget.array(len(rules.sides), np.int32)
        self._place_of_label = budget.array(len(rules.labels), np.int32)
        # The last batch is cached, since strata and compared groups recount the same rules.
        self._last: _Prepared | None = None

    def count(self, chosen: Ints, baskets: CodedBaskets) -> Iterator[tuple[Ints, Counts]]:
        """Count the chosen rules in batches, and yield each batch's rule numbers and counts."""
        if self._last and np.array_equal(chosen, self._last.rules):
            yield self._counted(self._last, baskets)
            return
        self._last = None
        for some in _batches(self._rules, chosen, self._budget):
            prepared = self._prepared(some, baskets)
            self._last = prepared if len(some) == len(chosen) else None
            yield self._counted(prepared, baskets)
            del prepared

    def _prepared(self, some: Ints, baskets: CodedBaskets) -> _Prepared:
        """Build a counter for some rules and their distinct sides."""
        rules, budget = self._rules, self._budget
        pairs = np.column_stack([rules.pre[some], rules.post[some]]).reshape(-1)
        sides = rules.sides.take(number_distinct(pairs, self._place_of_side, first=0))
        labels = number_distinct(sides.items, self._place_of_label, first=0)
        sides = Lists(sides.starts, self._place_of_label[sides.items])
        pairs = self._place_of_side[pairs]
        starts = starts_of(np.repeat([2, 1], [len(some), len(sides)]))
        of_sides = Lists(starts, np.append(pairs, np.arange(len(sides), dtype=np.int32)))
        lists = Lists(*recode(of_sides, sides, len(labels), budget))
        counter = ItemsetCounter(lists, self._codes[labels], baskets, budget)
        return _Prepared(some, counter, (len(some) + pairs).reshape(-1, 2).T.copy())

    def _counted(self, prepared: _Prepared, baskets: CodedBaskets) -> tuple[Ints, Counts]:
        counts, rules = prepared.counter.count(baskets), prepared.rules
        pre, post = counts[prepared.sides]
        return rules, Counts.of(counts[: len(rules)], pre, post, baskets.total)


def _batches(rules: RuleSides, chosen: Ints, budget: Budget) -> Iterator[Ints]:
    """Split the chosen rules into batches that are small enough to count in the free memory."""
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
