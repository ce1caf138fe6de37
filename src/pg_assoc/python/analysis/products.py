"""This module finds what goes with each product, what is bought instead, and what follows it."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from pg_assoc.core.partners.families import links_of
from pg_assoc.python.analysis.asking import Asker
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
    """This class fills the lists of the `products`, which are keyed by their labels.

    `name` gives the name that is shown for a label.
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
        """Add each product's most surprising partners, if they are more common with it than usual.

        Links are the pairs with the most surprise, so a product's links are its first partners.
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

    def add_substitutes(self, taxonomy: ItemPairs | None) -> None:
        """Add the products that avoid each product beyond chance, the surest first."""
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
        """Add what is bought after each product more often than before it, the commonest first."""
        chosen, days = self._chosen, self._chosen.within_days
        rows = self._asker.result(
            assoc_next.FUNCTION,
            assoc_next.run,
            confidence=0,
            min_count=chosen.follower_count,
            within=f"{days} days" if days else None,
            max_lhs_size=1,
            max_rhs_size=1,
            significance=chosen.significance,
        )
        for row in rows:
            product = self._products.get(row.earlier[0])
            if product and len(product.followers) < chosen.list_length:
                # Within a limit of time, lift is the count over its mean with the reverse's.
                reverse = round(2 * row.count / row.lift - row.count) if days else None
                later = self._name(row.later[0])
                product.followers.append(ShownFollower(later, row.count, row.confidence, reverse))


def _count_links(least: int, source: Source, asked: Asked) -> Counter[str]:
    """Return how many links each item has, of those that are in at least `least` baskets."""
    read = assoc_families.read_input(source)
    links, pairs = links_of(read.baskets(), read.question(asked.options), asked.budget)
    ranks, counts = np.unique(links["ends"][links["count"] >= least], return_counts=True)
    labels = read.catalog.labels.take(pairs.search.code_of[ranks], asked.budget)
    return Counter(dict(zip(labels.texts(asked.budget), counts.tolist(), strict=True)))
