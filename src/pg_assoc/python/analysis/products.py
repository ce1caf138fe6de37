"""This module finds what goes with each product, what is bought instead, and what follows it."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from pg_assoc.core.partners.families import links_of
from pg_assoc.python.analysis.asking import Asker
from pg_assoc.python.analysis.seasons import Seasons
from pg_assoc.python.base_baskets import Asked
from pg_assoc.python.keywords import ItemPairs
from pg_assoc.report.answers import (
    ShownFollower,
    ShownPartner,
    ShownProduct,
    ShownSubstitute,
    Thresholds,
)
from pg_assoc.workflows.functions import (
    assoc_families,
    assoc_next,
    assoc_related,
    assoc_substitutes,
)
from pg_assoc.workflows.source import Source


class ProductLists:
    """This class fills in each product's partners, categories, substitutes and later purchases.

    `products` maps labels to the entries that the page of `analyze` shows. `name` gives the name
    that is shown for a label.
    """

    def __init__(
        self,
        products: Mapping[str, ShownProduct],
        asker: Asker,
        chosen: Thresholds,
        name: Callable[[str], str],
    ) -> None:
        self._products, self._asker, self._chosen, self._name = products, asker, chosen, name

    def add_partners(self) -> None:
        """List under each product the products that are most surprisingly often bought with it.

        A partner is listed if its lift is above 1, or if it is linked, which means that the pair's
        surprise is beyond chance. Links have the most surprise, so they are the first partners.
        """
        chosen = self._chosen
        links = self._asker.outcome(
            assoc_families.FUNCTION,
            partial(_count_links, chosen.partner_count),
            significance=chosen.significance,
        )
        rows = self._asker.result(
            assoc_related.FUNCTION,
            assoc_related.run,
            k=chosen.list_length,
            min_count=chosen.partner_count,
            order_by="surprise",
            lhs_items=list(self._products),
        )
        for row in rows:
            is_linked = row.rank <= links[row.item]
            if is_linked or row.lift > 1:
                partner = ShownPartner(self._name(row.related), row.count, is_linked)
                self._products[row.item].partners.append(partner)

    def add_categories(self, taxonomy: ItemPairs) -> None:
        """List under each product its parents in the taxonomy, which decide what can replace it."""
        pairs = self._asker.outcome(assoc_substitutes.FUNCTION, _categories, taxonomy=taxonomy)
        for label, parent in pairs:
            if product := self._products.get(label):
                product.categories.append(parent)

    def add_substitutes(self, taxonomy: ItemPairs | None) -> None:
        """List under each product those that share its baskets significantly less than by chance.

        The product with the lowest p-value comes first.
        """
        chosen, excluded = self._chosen, set(self._asker.excluded)
        found = self._asker.result(
            assoc_substitutes.FUNCTION,
            assoc_substitutes.run,
            taxonomy=taxonomy,
            min_expected=chosen.min_expected,
        )
        sure = found[found.p_adjusted <= chosen.significance]
        for row in sorted(sure, key=lambda row: (row.p_value, -row.expected)):
            for item, other in ((row.item, row.other), (row.other, row.item)):
                product = self._products.get(item)
                has_room = product and len(product.substitutes) < chosen.list_length
                if product and has_room and other not in excluded:
                    substitute = ShownSubstitute(self._name(other), row.count, row.expected)
                    product.substitutes.append(substitute)

    def add_followers(self) -> None:
        """List under each product those that are bought more often after it than before it.

        The commonest comes first. Those that seasons or launch dates can explain go in a separate
        list, so that they crowd out no others.
        """
        chosen, days = self._chosen, self._chosen.within_days
        within = f"{days} days" if days else None
        question = {"confidence": 0, "min_count": chosen.follower_count, "within": within}
        rows = self._asker.result(
            assoc_next.FUNCTION,
            assoc_next.run,
            max_lhs_size=1,
            max_rhs_size=1,
            significance=chosen.significance,
            **question,
        )
        if not len(rows):
            return
        seasons = self._asker.outcome(assoc_next.FUNCTION, Seasons, **question)
        for row in sorted(rows, key=lambda row: -row.count):
            [earlier], [later] = row.earlier, row.later
            if (product := self._products.get(earlier)) is None:
                continue
            is_seasonal = seasons.can_explain(earlier, later, chosen.significance / len(rows))
            followers = product.seasonal_followers if is_seasonal else product.followers
            if len(followers) < chosen.list_length:
                # Within a limit of time, lift is the count over its mean with the reverse's.
                reverse = round(2 * row.count / row.lift - row.count) if days else None
                name = self._name(later)
                followers.append(ShownFollower(name, row.count, row.confidence, reverse))


def _categories(source: Source, asked: Asked) -> list[tuple[str, str]]:
    """Return the label of each item that has a parent in the taxonomy, paired with that parent."""
    read, budget = assoc_substitutes.read_input(source), asked.budget
    edges = sorted({(item, parent) for item, parent in read.taxonomy or () if parent is not None})
    labels = read.catalog.labels.texts(budget)
    found = zip(read.catalog.find([item for item, _ in edges], budget).tolist(), edges, strict=True)
    return [(labels[code], parent) for code, (_, parent) in found if code >= 0]


def _count_links(least: int, source: Source, asked: Asked) -> Counter[str]:
    """Return, for each item, the number of items that sell with it more than chance explains.

    Only the pairs that are in at least `least` baskets are counted.
    """
    read = assoc_families.read_input(source)
    links, pairs = links_of(read.baskets(), read.question(asked.options), asked.budget)
    ranks, counts = np.unique(links["ends"][links["count"] >= least], return_counts=True)
    labels = read.catalog.labels.take(pairs.search.code_of[ranks], asked.budget)
    return Counter(dict(zip(labels.texts(asked.budget), counts.tolist(), strict=True)))
