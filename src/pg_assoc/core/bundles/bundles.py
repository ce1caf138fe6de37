"""High-utility itemsets, depth first on projected baskets, after d2HUP and EFIM.

Value does not fall as a set grows, so the search goes by two bounds: an item is dropped if no set
with it can pay (the local utility of Zida and others 2015), and a branch if none in it can (their
sub-tree utility). Both count only the best few items that the size limit leaves room for. As in
FHN (Lin and others 2016), a loss is never counted on, so the answer is exact with returns.

For the best k, a first search among the smallest sets gives a floor to start from.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets._baskets import recode
from pg_assoc.core.baskets.amounts import MOST_DIGITS, in_128_bits, too_many_digits
from pg_assoc.core.baskets.baskets import LocalBaskets
from pg_assoc.core.baskets.details import Details
from pg_assoc.core.bundles._search import VALUE_WORDS, BundleMiner, ValuedBaskets
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime._records import Records
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import UNLIMITED, Budget
from pg_assoc.core.runtime.records import gathered, in_order, records_for_threads

# The arrays by row that NumPy makes along the way.
_WORKING_BYTES_PER_ROW = 48
# A search may take this many steps for each rule that is allowed, and for each row.
_EFFORT_PER_RULE, _EFFORT_PER_ROW = 100, 2000
_BEYOND_ANY_SUM = 10**MOST_DIGITS


class _Search(NamedTuple):
    """Ranks go by rising weight, except that the first so many are `required`."""

    code_of: Ints
    required: int
    least_count: int
    min_size: int
    max_size: int


def bundles(
    details: Details, question: Question, min_size: int, min_value: Fraction | None, budget: Budget
) -> Iterator[tuple[Lists, Ints, list[int]]]:
    """Yields some at a time, best first: their codes, counts and values in the amounts' units."""
    assert details.amounts
    search, baskets = _prepared(details, question, min_size, budget)
    least = -_BEYOND_ANY_SUM if min_value is None else min_value * 10**details.amounts.scale
    floor = math.ceil(max(min(least, _BEYOND_ANY_SUM), -_BEYOND_ANY_SUM)), 0
    k, rows = question.top_k, len(details.items)
    if k and (smallest := max(min_size, 2)) < search.max_size:
        seeds = _mined(search._replace(max_size=smallest), baskets, floor, k, rows, budget)
        floor = _floor_of(seeds, k, budget) or floor
    found = _mined(search, baskets, floor, k, rows, budget)
    if min(len(found), k or len(found)) > budget.rules.limit:
        raise budget.too_many_rules()
    for firsts, ends in in_order(found, budget, k):
        items = found.spans(firsts + VALUE_WORDS + 1, ends)
        yield items, -found.items[firsts + VALUE_WORDS], _values(found, firsts)


def _prepared(
    details: Details, question: Question, min_size: int, budget: Budget
) -> tuple[_Search, ValuedBaskets]:
    assert details.amounts
    budget.charge(_WORKING_BYTES_PER_ROW * len(details.items))
    # The last is for NULL.
    units, codes = [*details.amounts.units, 0], details.codes["value_col"]
    codes, items = np.where(codes < 0, len(units) - 1, codes), details.item_codes(question.catalog)
    sizes = np.abs(np.array(units, np.float64))[codes]
    if sizes.sum() >= 0.99 * _BEYOND_ANY_SUM:
        raise too_many_digits("the sum of value_col")
    rows = Lists.by_key(details.owners, int(details.owners.max(initial=0)) + 1, budget)
    known = len(question.catalog)
    same = Lists.of_singles(np.arange(known, dtype=np.int32))
    held = Lists(*recode(Lists(rows.starts, items[rows.items]), same, known, budget))
    least = question.least_count(len(held))
    code_of = question.candidates(LocalBaskets.of([held], known, budget), least)

    # An item weighs what its baskets are worth.
    worth = np.bincount(details.owners, sizes, len(held))
    weights = np.bincount(held.items, np.repeat(worth, held.lengths), known)[code_of]
    is_required = question.roles(code_of)[2]
    code_of = code_of[np.lexsort([weights, ~is_required])]
    rank_of = np.full(known, -1, np.int32)
    rank_of[code_of] = np.arange(len(code_of), dtype=np.int32)
    ranks = rank_of[items]
    budget.check()
    rows = rows.only(ranks >= 0)
    rows.arrange(ranks.astype(np.int64), budget)
    ranked = Lists(rows.starts, ranks[rows.items])
    baskets = ValuedBaskets(ranked, codes[rows.items], in_128_bits(units), budget)
    search = _Search(code_of, int(is_required.sum()), least, min_size, question.max_itemset_size)
    return search, baskets


def _mined(
    search: _Search,
    baskets: ValuedBaskets,
    floor: tuple[int, int],
    k: int | None,
    rows: int,
    budget: Budget,
) -> Lists:
    """The records of the sets that reach the floor. With `k`, at least the best so many."""

    def trim(miner: BundleMiner, out: Records) -> None:
        assert k
        found = gathered([out], budget)
        for firsts, ends in in_order(found, budget, k):
            out.put_back(found.spans(firsts, ends))
        _set_floor(miner, _last_of(found, firsts))

    steps = _EFFORT_PER_RULE * max(budget.rules.limit, 10**6) + _EFFORT_PER_ROW * rows
    most = UNLIMITED if k else budget.rules.limit
    outs = records_for_threads("bundles", budget.threads_for(rows), budget, most, steps)
    miners = [BundleMiner(search, out, trim, 2 * k + 32 if k else 0) for out in outs]
    for miner in miners:
        _set_floor(miner, floor)
    branches = range(miners[0].start(baskets))
    budget.share([partial(miner.mine, miners[0]) for miner in miners], branches)
    return gathered(outs, budget)


def _set_floor(miner: BundleMiner, floor: tuple[int, int]) -> None:
    miner.raise_floor(in_128_bits(floor[:1])[0], floor[1])


def _floor_of(found: Lists, k: int, budget: Budget) -> tuple[int, int] | None:
    """The value and count of the k-th best, if there are so many."""
    if len(found) < k:
        return None
    return _last_of(found, in_order(found, budget, k)[-1].firsts)


def _last_of(found: Lists, firsts: Ints) -> tuple[int, int]:
    return _values(found, firsts[-1:])[0], -int(found.items[firsts[-1] + VALUE_WORDS])


def _values(found: Lists, firsts: Ints) -> list[int]:
    words = found.items[firsts[:, None] + np.arange(VALUE_WORDS)].view(np.uint32)
    words[:, 1:] ^= 2**31
    return [
        -int.from_bytes(row, signed=True) for row in words.astype(">u4").view("V16")[:, 0].tolist()
    ]
