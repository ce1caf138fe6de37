"""This module finds, for every item, the other items that are most strongly related to it."""

from typing import NamedTuple

import numpy as np

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.itemsets.search import Search
from pg_assoc.core.partners._related import BestPartners
from pg_assoc.core.partners.rows import PairRows, chosen_pairs
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime._memory import Buffer
from pg_assoc.core.runtime.arrays import Ints
from pg_assoc.core.runtime.budget import Budget


class Related(NamedTuple):
    """These arrays give each item's best partners, their places from 1, and each pair's count.

    Items and partners are ranks of `search`. The items come in the byte order of their labels, and
    each item's best partner comes first.
    """

    search: Search
    item: Ints
    place: Ints
    partner: Ints
    both: Ints


def related(baskets: CodedBaskets, question: Question, k: int, budget: Budget) -> Related:
    """Return each item's best `k` partners, by the measure that the question orders by."""
    least = question.least_count(baskets.total)
    search = Search.of(baskets, least, question.candidates(baskets, least))
    roles = question.roles(search.code_of)
    in_byte_order = search.rank_of[search.rank_of >= 0]

    def choose(rows: PairRows, out: Buffer) -> None:
        BestPartners(search, roles.view(np.uint8), k, question.order_by, budget).choose(rows, out)

    found = chosen_pairs(baskets, search, in_byte_order[roles[0, in_byte_order]], choose, budget)
    return Related(search, *found.reshape(-1, 4).T)
