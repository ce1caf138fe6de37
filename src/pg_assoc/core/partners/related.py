"""This module finds, for every item, the other items that are most strongly related to it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.partners._related import BestPartners
from pg_assoc.core.partners.rows import PairRows, chosen_pairs
from pg_assoc.core.partners.surprise import SurprisingPairs
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.core.runtime.budget import Budget


class Related(NamedTuple):
    """These arrays list each item's partners, which are the items most strongly related to it.

    `place` is a partner's position from 1, and `both` is the number of baskets with both items.
    Items and partners are ranks of `search`. The items come in the byte order of their labels, and
    each item's best partner comes first.
    """

    search: Search
    item: Ints
    place: Ints
    partner: Ints
    both: Ints


def related(baskets: CodedBaskets, question: Question, k: int, budget: Budget) -> Related:
    """Return each item's `k` most related items, by the measure that the question orders by.

    The baskets may include their customers as extra entries only if that measure is "surprise".
    """
    least = question.least_count(baskets.total)
    if question.order_by == "surprise":
        pairs = SurprisingPairs.of(baskets, question, least, budget)
        search, chance, chosen = pairs.search, pairs.chance, pairs.chosen
    else:
        search, chance = Search.of(baskets, least, question.candidates(baskets, least)), None
        chosen = partial(chosen_pairs, baskets, search)
    roles = np.zeros((3, search.ranks), np.bool_)
    roles[:, search.first_required :] = question.roles(search.code_of[search.first_required :])
    in_byte_order = search.rank_of[search.rank_of >= 0]

    def choose(rows: PairRows, out: Buffer) -> None:
        best = BestPartners(search, roles.view(np.uint8), k, question.order_by, chance, budget)
        best.choose(rows, out)

    found = chosen(in_byte_order[roles[0, in_byte_order]], choose, budget)
    return Related(search, *found.reshape(-1, 4).T)
