"""This module gathers all the answers on the page of `analyze`, each from its own workflow."""

from collections.abc import Callable, Mapping
from typing import Any

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.python.analysis.asking import Asker
from pg_assoc.python.analysis.overview import default_title, missing_options, overview_of
from pg_assoc.python.analysis.products import ProductLists
from pg_assoc.python.analysis.thresholds import choose_thresholds
from pg_assoc.python.base_baskets import Asked, BaseBaskets
from pg_assoc.python.keywords import ItemList, ItemPairs
from pg_assoc.report.answers import (
    Answers,
    ShownBundle,
    ShownFamily,
    ShownProduct,
    Thresholds,
)
from pg_assoc.report.content import Content
from pg_assoc.workflows import ranking
from pg_assoc.workflows.functions import (
    assoc_bundles,
    assoc_families,
    assoc_mine,
    assoc_rules,
    assoc_substitutes,
)
from pg_assoc.workflows.kept import KeptSource
from pg_assoc.workflows.source import Source

_MOST_BUNDLES = 15
_BUNDLES_PER_SEARCH = 1000


def gather(
    baskets: BaseBaskets,
    names: Any,
    title: str | None,
    taxonomy: ItemPairs | None,
    exclude_items: ItemList | None,
) -> Answers:
    """Run each analysis that the baskets' columns allow, and return the answers for one page.

    The arguments are those of `Baskets.analyze`.
    """
    if baskets._groups.names:
        raise BadArgument(
            "analyze takes no groups, and these baskets were read with group_cols",
            "Read them without it, or read one group's rows.",
        )
    named = baskets if names is None else baskets._named(names)
    asked = named._asked(assoc_families.FUNCTION, {"exclude_items": exclude_items})
    shown, budget, kept = asked.names or {}, asked.budget, baskets._kept
    # Two questions take the taxonomy, which may be a table or an iterator, so it is read here once.
    checked = baskets._asked(assoc_substitutes.FUNCTION, {"taxonomy": taxonomy})
    taxonomy = checked.options["taxonomy"]

    def name(label: str) -> str:
        return shown.get(label, label)

    read = KeptSource(kept, asked.options, budget).read()
    coded, labels = read.baskets(), read.catalog.labels.texts(budget)
    counts = {label: n for label, n in zip(labels, coded.counts.tolist(), strict=True) if n}
    is_excluded, unknown = read.catalog.mask(asked.options["exclude_items"] or [], budget)
    if unknown:
        budget.tell(f"{budget.option('exclude_items')}: no basket has {listed(unknown)}")
    excluded = [label for label, is_out in zip(labels, is_excluded, strict=True) if is_out]
    overview = overview_of(baskets, coded.total, len(counts), list(map(name, excluded)), budget)
    missing = missing_options(baskets, taxonomy, excluded, budget)
    timeline = kept.details.timeline if kept.details else None
    chosen = choose_thresholds(coded, overview.customers or 0, timeline, budget)

    plain = baskets._named(None)
    plain._taxonomy = None
    asker = Asker(plain, excluded)
    products = {
        label: ShownProduct(label)
        for label in sorted(counts, key=lambda label: -counts[label])
        if counts[label] >= chosen.product_count and label not in excluded
    }
    lists = ProductLists(products, asker, chosen, name)
    if products:
        lists.add_partners()
        lists.add_substitutes(taxonomy)
    if taxonomy:
        lists.add_categories(taxonomy)
    if products and missing.keys().isdisjoint(("time_col", "customer_col")):
        lists.add_followers()
    # No item is in two families, so there are fewer families than items.
    families = asker.result(
        assoc_families.FUNCTION,
        assoc_families.run,
        k=len(counts) or 1,
        significance=chosen.significance,
    )
    return Answers(
        title=title or default_title(baskets),
        overview=overview,
        thresholds=chosen,
        families=[
            ShownFamily(
                list(map(name, row.items)), row.count, row.customers, row.expected, row.lift
            )
            for row in families
        ],
        products={name(label): product for label, product in products.items()},
        basket_counts={name(label): count for label, count in counts.items()},
        bundles=[] if "value_col" in missing else _bundles(asker, chosen, name),
        rules=_rules(asker, chosen, shown),
        missing=missing,
    )


def _bundles(asker: Asker, chosen: Thresholds, name: Callable[[str], str]) -> list[ShownBundle]:
    """Return the product bundles that earn the most, best first, with no product in two of them.

    If bundles could overlap, one expensive product would be in all of them.
    """
    bundles: list[ShownBundle] = []
    taken: set[str] = set()
    while len(bundles) < _MOST_BUNDLES:
        rows = asker.result(
            assoc_bundles.FUNCTION,
            assoc_bundles.run,
            top_k=_BUNDLES_PER_SEARCH,
            min_count=chosen.bundle_count,
            max_itemset_size=chosen.bundle_size,
            exclude_items=taken,
        )
        earning = [row for row in rows if row.value > 0]
        for row in earning:
            if taken.isdisjoint(row.items):
                taken.update(row.items)
                bundles.append(ShownBundle(list(map(name, row.items)), row.count, row.value))
        if len(earning) < _BUNDLES_PER_SEARCH:
            break
    return bundles[:_MOST_BUNDLES]


def _rules(asker: Asker, chosen: Thresholds, shown: Mapping[str, str]) -> Content:
    """Mine the significant rules, and return those of highest leverage for the rule explorer."""

    def mine(source: Source, asked: Asked) -> Content:
        budget = asked.budget
        rules = assoc_rules.mine(source, asked.options, asked.record, budget).renamed(shown, budget)
        best = ranking.shortlists(rules, "leverage", chosen.most_rules, budget)
        return Content(rules.record, (), best, "leverage")

    return asker.outcome(
        assoc_mine.FUNCTION,
        mine,
        confidence=chosen.rule_confidence,
        min_count=chosen.rule_count,
        max_itemset_size=chosen.rule_size,
        max_rhs_size=1,
        top_k=chosen.most_rules,
        significance=chosen.significance,
    )
