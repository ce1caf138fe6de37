"""Rules that come from outside, from any miner or by hand, and their items in terms of an input."""

from dataclasses import dataclass

import numpy as np

from pg_assoc.core.baskets._baskets import rank, recode
from pg_assoc.core.baskets.catalog import Catalog, Items
from pg_assoc.core.runtime.arrays import Coder, Ints, Lists, Strings
from pg_assoc.core.runtime.budget import Budget


@dataclass(frozen=True, eq=False)
class RuleSet:
    """`pre` and `post` name each rule's sides, which list places among the `labels`.

    The labels are in byte order. In `sides` they rise and do not repeat, and in `sides_as_given`
    they stand as their author wrote them.
    """

    labels: Strings
    sides: Lists
    sides_as_given: Lists
    pre: Ints
    post: Ints

    @classmethod
    def of(cls, starts: Ints, items: Strings, pre: Ints, post: Ints, budget: Budget) -> "RuleSet":
        """Side i is items[starts[i] : starts[i + 1]]."""
        coder = Coder(budget)
        as_seen = Lists(starts, coder.encode(items))
        catalog = Catalog.of(Items(coder.finish()), budget)
        sides = rising(as_seen, catalog.codes, len(catalog), budget)
        np.take(catalog.codes.items, as_seen.items, out=as_seen.items, mode="clip")
        return cls(catalog.labels, sides, as_seen, pre, post)

    def __len__(self) -> int:
        return len(self.pre)

    def left_labels(self) -> Ints:
        is_left = np.zeros(len(self.sides), np.bool_)
        is_left[self.pre] = True
        held = np.bincount(self.sides.items[np.repeat(is_left, self.sides.lengths)])
        return np.flatnonzero(held).astype(np.int32)

    def codes(self, catalog: Catalog, budget: Budget) -> Ints:
        """Each label's code. Items that the catalog lacks get new codes, past its own."""
        labels = self.labels
        if catalog.aliases:
            labels = Strings.of(catalog.aliases.get(text, text) for text in labels.texts(budget))
        return catalog.labels.places_of(labels, budget)


def rising(lists: Lists, swaps: Lists, below: int, budget: Budget) -> Lists:
    """Swaps each entry for its list of numbers, and sorts the result, without repeats."""
    distinct = Lists(*recode(lists, swaps, below, budget))
    ended = rank(distinct, np.arange(below, dtype=np.int32), below, 0, -1, budget)
    done = 0
    for first in budget.each(range(0, len(ended), 2**20)):
        piece = ended[first : first + 2**20]
        piece = piece[piece != below]
        distinct.items[done : done + len(piece)] = piece
        done += len(piece)
    return distinct
