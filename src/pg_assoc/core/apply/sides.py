"""This module holds the sides of given rules, and matches their items with those of an input.

The rules may come from any miner, or be written by hand.
"""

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
    """This class holds the left and right sides of some rules, as lists of item labels.

    `pre` and `post` give each rule's left and right side as an index into `sides`. Each side
    lists indexes into `labels`, which are in byte order. In `sides` those indexes ascend and do
    not repeat. `sides_as_given` has the same sides as their author wrote them.
    """

    labels: Strings
    sides: Lists
    sides_as_given: Lists
    pre: Ints
    post: Ints

    @classmethod
    def of(cls, starts: Ints, items: Strings, pre: Ints, post: Ints, budget: Budget) -> "RuleSides":
        """Build rules from item texts, where side i is items[starts[i] : starts[i + 1]]."""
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
        """Collect the sides of mined rules, one group's result after another.

        The result may include labels and sides that no rule uses.
        """
        sides: list[Lists] = []
        pre: list[Ints] = []
        post: list[Ints] = []
        known = 0
        for rules in budget.each(results):
            _, lefts, rights = rules.nodes.T
            distinct = np.arange(len(rules.itemsets), dtype=np.int32)
            # With many rules, it is cheaper to list every itemset than to find the ones in use.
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
        """Return the chosen rules, keeping only the sides and labels that they use."""
        used, place_of = used_numbers([self.pre[rules], self.post[rules]], len(self.sides))
        sides, as_given = self.sides.take(used), self.sides_as_given.take(used)
        labels, label_of = used_numbers([sides.items], len(self.labels))
        sides, as_given = (Lists(each.starts, label_of[each.items]) for each in (sides, as_given))
        pre, post = place_of[self.pre[rules]], place_of[self.post[rules]]
        return RuleSides(self.labels.take(labels, budget), sides, as_given, pre, post)

    def sides_within(self, names: Collection[str], budget: Budget) -> Mask:
        """Return a mask of the sides whose items are all among `names`."""
        within: Mask = self.sides.only(~self.labels.are_among(names, budget)).lengths == 0
        return within

    def left_labels(self) -> Ints:
        """Return the indexes of the labels that occur on the left side of some rule."""
        is_left = np.zeros(len(self.sides), np.bool_)
        is_left[self.pre] = True
        held = np.bincount(self.sides.items[np.repeat(is_left, self.sides.lengths)])
        return np.flatnonzero(held).astype(np.int32)

    def codes(self, catalog: Catalog, budget: Budget) -> Ints:
        """Return each label's code in the catalog. Unknown labels get new codes beyond its end."""
        return catalog.labels.places_of(self.labels.respelled(catalog.aliases, budget), budget)


def rising(lists: Lists, swaps: Lists, below: int, budget: Budget) -> Lists:
    """Return the lists with each entry replaced by the numbers that `swaps` lists for that entry.

    Each new list is sorted and has no repeats. All the numbers must be less than `below`.
    """
    distinct = Lists(*recode(lists, swaps, below, budget))
    ended = rank(distinct, np.arange(below, dtype=np.int32), below, 0, -1, budget)
    done = 0
    for first in budget.each(range(0, len(ended), 2**20)):
        piece = ended[first : first + 2**20]
        piece = piece[piece != below]
        distinct.items[done : done + len(piece)] = piece
        done += len(piece)
    return distinct
