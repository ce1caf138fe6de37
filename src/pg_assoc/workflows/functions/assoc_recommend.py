"""assoc_recommend chooses the items to offer to one basket."""

import numpy as np

from pg_assoc.core.apply._scores import Scorer
from pg_assoc.core.apply.offers import Offers
from pg_assoc.core.apply.scores import RuleIndex
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.merit import RANKING, for_one_basket
from pg_assoc.workflows.options import OPTIONS
from pg_assoc.workflows.results import Column, TextLists, Texts
from pg_assoc.workflows.rules import RuleSet

FUNCTION = Function(
    ("basket",),
    ("rules_table", "k", "taxonomy", "group_cols", "customer", "exclude_items"),
    "assoc_offer",
    {"item": "text", "confidence": "float8", "lift": "float8", "pre": "text[]", "ruleid": "int4"},
    rows=5,
    own=(OPTIONS["exclude_items"]._replace(help="never offer these items"),),
)


class OfferFinder:
    """An offer finder indexes one group's rules, and recommends items for basket after basket.

    A basket is given as numbers called slots. An item's slot is its place among the rules' labels.
    The slots of the rules' customers follow those.
    """

    def __init__(self, given: RuleSet, budget: Budget) -> None:
        slots = len(given.labels) + (len(given.customers.strings) if given.customers else 0)
        self._slots = np.arange(slots, dtype=np.int32)
        self._index = RuleIndex.of(for_one_basket(given, budget), self._slots, budget)
        self._budget = budget
        # Each thread that asks at the same time needs a scorer of its own.
        self._idle = list[Scorer]()

    def offers(self, held: Ints, k: int, excluded: Ints) -> Offers:
        """Return the best `k` items to offer a basket, leaving out the `excluded` items.

        `held` has the basket's items and customer. Both arrays use this finder's numbers for them.
        """
        try:
            scorer = self._idle.pop()
        except IndexError:
            scorer = Scorer(self._index, self._slots, self._budget)
        basket = Lists(np.array([0, len(held)], np.int32), held)
        found = scorer.offers(basket, 0, len(self._index.left_sides), k, excluded)
        self._idle.append(scorer)
        return Offers(*np.ascontiguousarray(found.T))


def columns_of(offers: Offers, given: RuleSet) -> dict[str, Column]:
    """Return the result columns for some offers: the item, and the rule that offers it."""
    rules = given.sides
    return {
        "item": Texts(rules.labels, offers.label),
        **{name: given.measures[name][offers.rule] for name in RANKING},
        "pre": TextLists(rules.labels, rules.sides_as_given.take(rules.pre[offers.rule])),
        "ruleid": given.ids[offers.rule],
    }
