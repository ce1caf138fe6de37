"""Three exact strategies for baskets that come in parts.

Each saves passes by holding more candidates than turn out to be frequent. Where those do not fit,
`in_passes` goes on with Apriori, which takes more passes and holds little but the answer.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from pg_assoc.core.apriori import size_by_size, with_border
from pg_assoc.core.arrays import Ints, Lists
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.budget import Budget
from pg_assoc.core.counting import count, count_uncounted
from pg_assoc.core.depth_first import eclat
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.itemsets import Itemsets, single_items
from pg_assoc.core.pairs import frequent_pairs
from pg_assoc.core.search import Search

# Below this count in a part, chance alone makes long itemsets look frequent.
_LEAST_EVIDENCE = 5
# From this count in a part up, what is frequent there is close to what is frequent overall.
TELLING_COUNT = 50

Strategy = Callable[[Baskets, Search, Budget], Itemsets]


def are_telling(baskets: Baskets, search: Search) -> bool:
    """Whether the parts are large enough for partition not to drown in chance itemsets."""
    return search.min_count >= TELLING_COUNT * baskets.part_count


def in_passes(strategy: Strategy, baskets: Baskets, search: Search, budget: Budget) -> Itemsets:
    try:
        return strategy(baskets, search, budget)
    except LimitExceeded:
        if strategy is partition and baskets.part_count == 1:
            raise
    if are_telling(baskets, search):
        baskets.apply(partial(_refuse_if_hopeless, search), lambda *_: None, budget)
    budget.note(f"{strategy.__name__}: the candidates do not fit, so it goes size by size")
    if baskets.parts:
        pairs = frequent_pairs(baskets.parts, search, budget)
    else:  # Parts on other machines cannot share a table of pairs.
        pairs = partition(baskets, replace(search, max_size=2), budget)
    return size_by_size(pairs, baskets, search, budget)


def _refuse_if_hopeless(search: Search, parts: Sequence[Lists], budget: Budget) -> None:
    """What a part holds four standard deviations above its share is all but surely frequent."""
    part = parts[0]
    share = local_min_count(len(part), search)
    eclat(part, replace(search, min_count=int(share + 4 * share**0.5)), budget)


def local_min_count(part: int, search: Search) -> int:
    """An itemset that falls short of this in every part falls short overall."""
    return (search.min_count - 1) * part // search.baskets + 1


def local_itemsets(part: Lists, search: Search, budget: Budget) -> Itemsets:
    return eclat(part, replace(search, min_count=local_min_count(len(part), search)), budget)


def partition(baskets: Baskets, search: Search, budget: Budget) -> Itemsets:
    """Savasere, Omiecinski and Navathe 1995: what is frequent is frequent in some part."""
    candidates: Itemsets = baskets.apply(
        partial(_candidates, search), partial(united, search), budget
    )
    counted = count_uncounted(candidates, baskets, search, budget)
    budget.note(f"partition: {counted} candidates from {baskets.part_count} parts")
    return candidates.frequent(search, budget)


def _candidates(search: Search, parts: Iterable[Lists], budget: Budget) -> Itemsets:
    candidates = single_items(search, budget)
    for part in parts:
        candidates = united(search, candidates, local_itemsets(part, search, budget), budget)
        del part
    return candidates


def united(search: Search, some: Itemsets, others: Itemsets, budget: Budget) -> Itemsets:
    return some.with_candidates(others, search, budget)


def sampling(baskets: Baskets, search: Search, budget: Budget) -> Itemsets:
    """Toivonen 1996: nothing is missed once nothing on the negative border is frequent."""
    known = frequent_pairs(baskets.parts, search, budget)
    sample = baskets.parts[0]
    expected = local_min_count(len(sample), search)
    lowered = max(int(expected - 2 * expected**0.5), min(_LEAST_EVIDENCE, search.min_count))
    guessed = eclat(sample, replace(search, min_count=lowered), budget)
    known = known.with_candidates(guessed, search, budget)
    del sample, guessed
    large = budget.array(len(known), np.bool_)
    large[:] = True
    # Every frequent pair has been counted, so a guess at any other is wrong.
    pairs_end = known.levels[min(3, len(known.levels) - 1)]
    large[:pairs_end] = known.count[:pairs_end] >= search.min_count
    known = known.only(large, search, budget)
    large = known.at_least(-1, budget)
    while True:
        known = with_border(known, large, search, budget).itemsets
        counted = count_uncounted(known, baskets, search, budget)
        if not counted:
            return known.frequent(search, budget)
        budget.note(f"sampling: a pass verified {counted} candidates")
        large = known.at_least(search.min_count, budget)


def dic(baskets: Baskets, search: Search, budget: Budget) -> Itemsets:
    """Brin, Motwani, Ullman and Tsur 1997: a candidate starts at any part and goes once round."""
    known = frequent_pairs(baskets.parts, search, budget)
    seen = budget.array(len(known), np.int32)
    seen[:] = baskets.total
    for parts_read, index in enumerate(cycle(range(len(baskets.parts)))):
        with budget.holding(32 * len(known)):
            on_course = known.count.astype(np.int64) * baskets.total >= seen * np.int64(
                search.min_count
            )
            large = on_course & (known.count >= min(_LEAST_EVIDENCE, search.min_count))
        known, went_to, *_ = with_border(known, large, search, budget)
        seen = _moved(seen, went_to, len(known), budget)
        np.maximum(known.count, 0, out=known.count)
        active = seen < baskets.total
        if not active.any():
            budget.note(f"dic: {parts_read / len(baskets.parts):.2f} passes after the pairs")
            break
        part = baskets.parts[index]
        counts = count(known, active, search, [part], budget)
        np.add(known.count, counts, out=known.count, where=active)
        np.add(seen, len(part), out=seen, where=active)
        del part
    return known.frequent(search, budget)


def _moved(values: Ints, went_to: Ints, length: int, budget: Budget) -> Ints:
    moved = budget.array(length, np.int32, zeroed=True)
    for first in budget.each(range(0, len(values), 2**20)):
        moved[went_to[first : first + 2**20]] = values[first : first + 2**20]
    return moved
