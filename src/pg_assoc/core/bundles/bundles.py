"""This module mines high-utility itemsets, depth first on projected baskets, after d2HUP and EFIM.

A set's value can rise as the set grows, so the search prunes by two upper bounds. It drops an item
if no set with that item can be worth enough (the local utility of Zida and others 2015). It drops
a branch if no set in that branch can be (their sub-tree utility). Both bounds count only the best
few items that the size limit leaves room for. As in FHN (Lin and others 2016), the bounds ignore
losses, so the answer is exact even with negative values such as returns.

To find the best k sets, a first search among the smallest sets gives a floor to start from. The
floor is the k-th best set so far, including its items, which break ties. A branch that can at best
tie with the floor is thus dropped, unless one of its sets could come earlier in byte order. This
keeps the search short on an invoice of many equally priced lines.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.amounts import in_128_bits
from pg_assoc.core.baskets.details import NULL, Details, held_items
from pg_assoc.core.baskets.summands import BEYOND_ANY_SUM
from pg_assoc.core.bundles._search import VALUE_WORDS, BundleMiner, ValuedBaskets
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime._records import Records
from pg_assoc.core.runtime.arrays import (
    Floats,
    Ints,
    Lists,
    counts_before,
    in_number_order,
    order_of,
    selected,
    steps_of,
    taken,
)
from pg_assoc.core.runtime.budget import UNLIMITED, Budget
from pg_assoc.core.runtime.records import Spans, gathered, in_order, records_for_threads

# This allows for NumPy's temporary arrays, which have an entry for each row.
_WORKING_BYTES_PER_ROW = 48
# A search may take this many steps for each rule that the budget allows, and for each input row.
_EFFORT_PER_RULE = 100
_EFFORT_PER_ROW = 2000


class _Search(NamedTuple):
    """This tuple holds the order of the items and the limits of one search for bundles.

    An item's rank is its position in that order. A bundle must hold at least one of the first
    `required` items. Those items ascend by the total absolute value of the baskets that hold them,
    and so do the rest. `place_of` gives each rank's position in byte order.
    """

    place_of: Ints
    required: int
    least_count: int
    min_size: int
    max_size: int


class _Floor(NamedTuple):
    """The floor is the worst set that could still be in the answer.

    If its count, `baskets`, is 0, then every set with at least its value reaches the floor.
    """

    value: int
    baskets: int = 0
    places: Sequence[int] = ()

    @classmethod
    def of_last(cls, found: Lists, spans: Spans) -> "_Floor":
        """Return the last itemset in `spans` as the cutoff that other itemsets must reach."""
        record = found.items[spans.firsts[-1] : spans.ends[-1]].tolist()
        (value,) = _values(found, spans.firsts[-1:])
        return cls(value, -record[VALUE_WORDS], record[VALUE_WORDS + 1 :])

    def impose_on(self, miner: BundleMiner) -> None:
        miner.raise_floor(in_128_bits([self.value])[0], self.baskets, self.places)


def bundles(
    details: Details, question: Question, min_size: int, min_value: Fraction | None, budget: Budget
) -> Iterator[tuple[Lists, Ints, list[int]]]:
    """Yield the itemsets of highest value in batches, best first.

    A batch holds the sets' item codes, their counts and their values. The values are integers in
    the units of `details.amounts`.
    """
    assert details.amounts
    search, baskets, code_at = _prepared(details, question, min_size, budget)
    least = -BEYOND_ANY_SUM if min_value is None else min_value * 10**details.amounts.scale
    floor = _Floor(math.ceil(max(min(least, BEYOND_ANY_SUM), -BEYOND_ANY_SUM)))
    k = question.top_k
    rows = len(details.items)
    if k and (smallest := max(min_size, 2)) < search.max_size:
        seeds = _mined(search._replace(max_size=smallest), baskets, floor, k, rows, budget)
        if len(seeds) >= k:
            floor = _Floor.of_last(seeds, in_order(seeds, budget, k)[-1])
    found = _mined(search, baskets, floor, k, rows, budget)
    returned = min(len(found), k) if k else len(found)
    if returned > budget.rules_left:
        raise budget.too_many("bundles")
    budget.rules.spend(returned)
    for firsts, ends in budget.each(in_order(found, budget, k)):
        places = found.spans(firsts + VALUE_WORDS + 1, ends)
        items = Lists(places.starts, code_at[places.items])
        yield items, -found.items[firsts + VALUE_WORDS], _values(found, firsts)


def _prepared(
    details: Details, question: Question, min_size: int, budget: Budget
) -> tuple[_Search, ValuedBaskets, Ints]:
    """Prepare a search for the itemsets of highest value.

    Return its settings, the baskets with their items' values, and the items' codes in byte order.
    """
    assert details.amounts
    budget.charge(_WORKING_BYTES_PER_ROW * len(details.items))
    items, code_of = details.numbered_items(question.catalog, budget)
    rows = Lists.by_key(details.owners, int(details.owners.max(initial=0)) + 1, budget)
    held, baskets = held_items(
        Lists(rows.starts, taken(items, rows.items, budget)), code_of, budget
    )
    least = question.least_count(len(held))
    numbers = question.candidates(baskets, least)
    weights = _weights(details, held, len(code_of), budget)[numbers]
    is_required = question.roles(code_of[numbers])[2]
    place_of = order_of([~is_required, in_number_order(weights)], budget)
    rank_of = np.full(len(code_of), -1, np.int32)
    rank_of[numbers[place_of]] = np.arange(len(numbers), dtype=np.int32)
    search = _Search(place_of, int(is_required.sum()), least, min_size, question.max_itemset_size)
    ranks = taken(rank_of, items, budget)
    return search, _valued(details, rows, ranks, budget), code_of[numbers]


def _weights(details: Details, held: Lists, items: int, budget: Budget) -> Floats:
    """Return each item's weight, the sum of the absolute values in the baskets that hold it."""
    assert details.amounts
    worth, weights = np.zeros(len(held)), np.zeros(items)
    for step in steps_of(len(details.owners), budget):
        sizes = details.amounts.sizes[details.codes["value_col"][step]]
        np.add.at(worth, details.owners[step], sizes)
    owners = held.owners()
    for step in steps_of(len(owners), budget):
        np.add.at(weights, held.items[step], worth[owners[step]])
    return weights


def _valued(details: Details, rows: Lists, ranks: Ints, budget: Budget) -> ValuedBaskets:
    """Return the baskets with their items' values, in the layout that the search reads.

    `rows` lists each basket's rows. `ranks` gives each row's item rank, or -1 to drop the row.
    """
    assert details.amounts
    is_kept = taken(ranks >= 0, rows.items, budget)
    rows = Lists(counts_before(is_kept, budget)[rows.starts], selected(rows.items, is_kept, budget))
    rows.arrange(ranks.astype(np.int64), budget)
    ranked = Lists(rows.starts, taken(ranks, rows.items, budget))
    codes = taken(details.codes["value_col"], rows.items, budget)
    codes[codes == NULL] = len(details.amounts.words) - 1
    return ValuedBaskets(ranked, codes, details.amounts.words, budget)


def _mined(
    search: _Search,
    baskets: ValuedBaskets,
    floor: _Floor,
    k: int | None,
    rows: int,
    budget: Budget,
) -> Lists:
    """Search for the itemsets that are no worse than the cutoff `floor`, and return their records.

    If `k` is given, records may be dropped, but the best `k` are always kept.
    """

    def trim(miner: BundleMiner, out: Records) -> None:
        """Keep only a miner's best k itemsets, and make the worst of them its new cutoff."""
        found = gathered([out], budget)
        best = in_order(found, budget, k)
        for firsts, ends in budget.each(best):
            out.put_back(found.spans(firsts, ends))
        _Floor.of_last(found, best[-1]).impose_on(miner)

    steps = _EFFORT_PER_RULE * max(budget.rules.limit, 10**6) + _EFFORT_PER_ROW * rows
    most = UNLIMITED if k else budget.rules_left
    outs = records_for_threads("bundles", budget.threads_for(rows), budget, most, steps)
    miners = [BundleMiner(search, out, trim, 2 * k + 32 if k else 0) for out in outs]
    for miner in miners:
        floor.impose_on(miner)
    branches = range(miners[0].start(baskets))
    budget.share([partial(miner.mine, miners[0]) for miner in miners], branches)
    return gathered(outs, budget)


def _values(found: Lists, firsts: Ints) -> list[int]:
    """Decode the 128-bit value of each record that starts at one of the positions `firsts`."""
    words = found.items[firsts[:, None] + np.arange(VALUE_WORDS)].view(np.uint32)
    words[:, 1:] ^= 2**31
    return [
        -int.from_bytes(row, signed=True) for row in words.astype(">u4").view("V16")[:, 0].tolist()
    ]
