"""Rules that come from outside, from any miner or by hand, and their items in terms of an input."""

from dataclasses import dataclass

import numpy as np

from pg_assoc.core.arrays import Coder, Ints, Lists, Longs, Strings, starts_of
from pg_assoc.core.budget import Budget
from pg_assoc.core.catalog import Catalog, Items
from pg_assoc.core.kernels.baskets import rank, recode
from pg_assoc.core.kernels.ordering import KeyOrder


@dataclass(frozen=True)
class GivenRules:
    """`labels` are in byte order, each side lists them rising, and `pre` and `post` name sides."""

    labels: Strings
    sides: Lists
    pre: Ints
    post: Ints

    @classmethod
    def of(
        cls, starts: Ints, items: Strings, pre: Ints, post: Ints, budget: Budget
    ) -> "GivenRules":
        """From sides whose items come in any order, and may repeat."""
        coder = Coder(budget)
        as_seen = Lists(starts, coder.encode(items))
        catalog = Catalog.of(Items(coder.finish()), budget)
        sides = rising(as_seen, catalog.codes, len(catalog), budget)
        return cls(catalog.labels, sides, pre, post)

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


def order_of(keys: Longs, budget: Budget) -> Ints:
    order: Ints = KeyOrder(budget).of(keys)
    return order


def by_group(group_of_rule: Ints, groups: int, keys: Longs, budget: Budget) -> Lists:
    """Each group's rules, by rising key. A key is below 2**32."""
    order = order_of(group_of_rule.astype(np.int64) << 32 | keys, budget)
    return Lists(starts_of(np.bincount(group_of_rule, minlength=groups)), order)
