"""This module creates, gathers and sorts the records in which a search stores its results.

A record is a list of integers, laid out so that sorting the records gives the order of the answer.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.runtime._memory import Quota
from pg_assoc.core.runtime._ordering import ListOrder
from pg_assoc.core.runtime._records import MOST_ITEMS, Records
from pg_assoc.core.runtime.arrays import Ints, Lists, starts_of, steps_of
from pg_assoc.core.runtime.budget import UNLIMITED, Budget

_MOST_WORDS = 2**31 - 1
_WORDS_PER_RUN = 2**18


class Spans(NamedTuple):
    """The start and end offsets of some search results, in the array that holds them all."""

    firsts: Ints
    ends: Ints


def records_for_threads(
    noun: str, threads: int, budget: Budget, most: int = UNLIMITED, steps: int = UNLIMITED
) -> list[Records]:
    """Return one store of results for each thread of a search, all under the same limits.

    Together the stores may keep `most` results, and the search may take `steps` steps. `noun` names
    the results in error messages.
    """
    kept = Quota(most, partial(budget.too_many, noun))
    endless = f"the search for {noun} does not end within {steps} steps"
    effort = Quota(min(steps, UNLIMITED), lambda: budget.refusal(endless, "max_rules"))

    def too_long() -> LimitExceeded:
        return LimitExceeded(
            f"some {noun} have more than {MOST_ITEMS} items", f"{budget.remedies}."
        )

    return [Records(kept, effort, too_long, budget) for _ in range(threads)]


def gathered(records: Sequence[Records], budget: Budget) -> Lists:
    """Move the search results of all the threads into one `Lists`, and leave their stores empty."""
    lengths, words = map(list, zip(*(each.taken() for each in records), strict=True))
    if sum(map(len, words)) > _MOST_WORDS:
        raise LimitExceeded("the result takes more than 8 GB", f"{budget.remedies}.")
    return Lists(starts_of(budget.joined(lengths, np.int32)), budget.joined(words, np.int32))


def in_order(records: Lists, budget: Budget, most: int | None = None) -> list[Spans]:
    """Sort search results as Python sorts lists, and return their start and end offsets.

    The offsets come in batches of a modest size. If `most` is given, only the first `most` results
    are returned.
    """
    order = ListOrder(budget).of(records)[:most]
    firsts, ends = (budget.array(len(order), np.int32) for _ in range(2))
    longest = 8
    for some in steps_of(len(order), budget):
        firsts[some], ends[some] = records.starts[order[some]], records.starts[order[some] + 1]
        longest = max(longest, int((ends[some] - firsts[some]).max()))
    step = max(_WORDS_PER_RUN // longest, 1)
    return [Spans(firsts[n : n + step], ends[n : n + step]) for n in range(0, len(order), step)]
