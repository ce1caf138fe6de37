"""High-utility itemsets, depth first on projected baskets, after d2HUP and EFIM.

Value does not fall as a set grows, so the search goes by two bounds: an item is dropped if no set
with it can pay (the local utility of Zida and others 2015), and a branch if none in it can (their
sub-tree utility). Both count only the best few items that the size limit leaves room for. As in
FHN (Lin and others 2016), a loss is never counted on, so the answer is exact with returns.

For the best k, a first search among the smallest sets gives a floor to start from. The floor is the
k-th best set so far, items included. So a branch that can at best tie with it is dropped unless one
of its sets could come earlier in byte order, which settles an invoice of equally priced lines.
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

# The arrays by row that NumPy makes along the way.
_WORKING_BYTES_PER_ROW = 48
# A search may take this many steps for each rule that is allowed, and for each row.
_EFFORT_PER_RULE, _EFFORT_PER_ROW = 100, 2000


class _Search(NamedTuple):
    """Ranks go by rising weight, except that the first so many are `required`.

    `place_of` has each rank's place in byte order.
    """

    place_of: Ints
    required: int
    least_count: int
    min_size: int
    max_size: int


class _Floor(NamedTuple):
    """The last set that the answer could hold. With a count of 0, any set of that value will do."""

    value: int
    baskets: int = 0
    places: Sequence[int] = ()

    @classmethod
    def of_last(cls, found: Lists, spans: Spans) -> "_Floor":
        record = found.items[spans.firsts[-1] : spans.ends[-1]].tolist()
        (value,) = _values(found, spans.firsts[-1:])
        return cls(value, -record[VALUE_WORDS], record[VALUE_WORDS + 1 :])

    def impose_on(self, miner: BundleMiner) -> None:
        miner.raise_floor(in_128_bits([self.value])[0], self.baskets, self.places)


def bundles(
    details: Details, question: Question, min_size: int, min_value: Fraction | None, budget: Budget
) -> Iterator[tuple[Lists, Ints, list[int]]]:
    """Yields some at a time, best first: their codes, counts and values in the amounts' units."""
    assert details.amounts
    search, baskets, code_at = _prepared(details, question, min_size, budget)
    least = -BEYOND_ANY_SUM if min_value is None else min_value * 10**details.amounts.scale
    floor = _Floor(math.ceil(max(min(least, BEYOND_ANY_SUM), -BEYOND_ANY_SUM)))
    k, rows = question.top_k, len(details.items)
    if k and (smallest := max(min_size, 2)) < search.max_size:
        seeds = _mined(search._replace(max_size=smallest), baskets, floor, k, rows, budget)
        if len(seeds) >= k:
            floor = _Floor.of_last(seeds, in_order(seeds, budget, k)[-1])
    found = _mined(search, baskets, floor, k, rows, budget)
    returned = min(len(found), k or len(found))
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
    """Return the search, its baskets, and the code of each of its places in byte order."""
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
    """Return each item's weight, which is what its baskets are worth."""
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
    """Return the baskets, from each one's `rows` and each row's rank, which is -1 to drop it."""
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
    """The records of the sets that reach the floor. With `k`, at least the best so many."""

    def trim(miner: BundleMiner, out: Records) -> None:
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
    words = found.items[firsts[:, None] + np.arange(VALUE_WORDS)].view(np.uint32)
    words[:, 1:] ^= 2**31
    return [
        -int.from_bytes(row, signed=True) for row in words.astype(">u4").view("V16")[:, 0].tolist()
    ]
