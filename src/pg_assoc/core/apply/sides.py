"""Rules that come from outside, from any miner or by hand, and their items in terms of an input."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pg_assoc.core.baskets._baskets import rank, recode
from pg_assoc.core.baskets.catalog import Catalog, Items
from pg_assoc.core.runtime.arrays import Coder, Ints, Lists, Mask, Strings, used_numbers
from pg_assoc.core.runtime.budget import Budget

if TYPE_CHECKING:
    from pg_assoc.core.rules.generation import RuleNodes


@dataclass(frozen=True, eq=False)
class RuleSides:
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
    def of(cls, starts: Ints, items: Strings, pre: Ints, post: Ints, budget: Budget) -> "RuleSides":
        """Side i is items[starts[i] : starts[i + 1]]."""
        coder = Coder(budget)
        as_seen = Lists(starts, coder.encode(items))
        catalog = Catalog.of(Items(coder.finish()), budget)
        sides = rising(as_seen, catalog.codes, len(catalog), budget)
        np.take(catalog.codes.items, as_seen.items, out=as_seen.items, mode="clip")
        return cls(catalog.labels, sides, as_seen, pre, post)

    @classmethod
    def of_mined(
        cls, results: Iterable["RuleNodes"], labels: Strings, budget: Budget
    ) -> "RuleSides":
        """Of each group in turn. Some of the labels and sides may be of no rule."""
        sides, pre, post, known = [], list[Ints](), list[Ints](), 0
        for rules in budget.each(results):
            _, lefts, rights = rules.nodes.T
            distinct = np.arange(len(rules.itemsets), dtype=np.int32)
            # Among many rules, finding the sides in use costs more than spelling out all.
            if len(rules) < 4 * len(distinct):
                distinct, place_of = used_numbers([lefts, rights], len(distinct))
                lefts, rights = place_of[lefts], place_of[rights]
            sides.append(rules.sides(distinct, budget))
            pre.append(np.add(lefts, known, out=budget.array(len(rules), np.int32)))
            post.append(np.add(rights, known, out=budget.array(len(rules), np.int32)))
            known += len(distinct)
        lists = Lists.joined(sides)
        return cls(
            labels, lists, lists, budget.joined(pre, np.int32), budget.joined(post, np.int32)
        )

    def __len__(self) -> int:
        return len(self.pre)

    def take(self, rules: Ints, budget: Budget) -> "RuleSides":
        """These rules, with only the sides and labels that they use."""
        used, place_of = used_numbers([self.pre[rules], self.post[rules]], len(self.sides))
        sides, as_given = self.sides.take(used), self.sides_as_given.take(used)
        labels, label_of = used_numbers([sides.items], len(self.labels))
        sides, as_given = (Lists(each.starts, label_of[each.items]) for each in (sides, as_given))
        pre, post = place_of[self.pre[rules]], place_of[self.post[rules]]
        return RuleSides(self.labels.take(labels, budget), sides, as_given, pre, post)

    def sides_within(self, names: Collection[str], budget: Budget) -> Mask:
        """Which sides hold nothing but these items."""
        within: Mask = self.sides.only(~self.labels.are_among(names, budget)).lengths == 0
        return within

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
