"""assoc_recommend chooses the items to offer to one basket."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import numpy as np

from pg_assoc.core.apply.offers import Offers, Recommender
from pg_assoc.core.baskets.taxonomy import Taxonomy
from pg_assoc.core.runtime.arrays import Lists, Strings, order_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.applying import RANKING, by_merit
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.results import Batch, Column, TextLists, Texts
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Pairs

FUNCTION = Function(
    ("basket",),
    ("rules_table", "k", "taxonomy", "group_cols"),
    "assoc_offer",
    {"item": "text", "confidence": "float8", "lift": "float8", "pre": "text[]", "ruleid": "int4"},
    rows=5,
)


def run(
    given: RuleSet, basket: Collection[str], options: Options, budget: Budget
) -> Iterator[Batch]:
    """Yield the best offers for one basket.

    `basket` must come from `whole_basket`. `given` may omit rules that cannot match the basket.
    """
    labels = given.labels
    held = labels.places_of(Strings.of(basket), budget)
    held = held[held < len(labels)]
    codes = np.arange(len(labels), dtype=np.int32)
    recommender = Recommender(given.sides, codes, len(labels), options["k"], budget)
    one_basket = Lists(np.array([0, len(held)], np.int32), held)
    for offers in recommender.offers(one_basket, order_of(by_merit(given), budget)):
        yield columns_of(offers, given)


def whole_basket(
    items: Iterable[str], taxonomy: Pairs, aliases: Mapping[str, str], budget: Budget
) -> list[str]:
    """Return a basket's items and their ancestors, in every spelling known to `aliases`."""
    labels = {aliases.get(item, item) for item in items}
    if taxonomy:
        labels = set(Taxonomy(taxonomy, aliases, labels, budget).ancestors)
    return [*labels, *(name for name, label in budget.each(aliases.items()) if label in labels)]


def columns_of(offers: Offers, given: RuleSet) -> dict[str, Column]:
    """Return the result columns for some offers: the item, and the rule that offers it."""
    rules = given.sides
    return {
        "item": Texts(rules.labels, offers.label),
        **{name: given.measures[name][offers.rule] for name in RANKING},
        "pre": TextLists(rules.labels, rules.sides_as_given.take(rules.pre[offers.rule])),
        "ruleid": given.ids[offers.rule],
    }
