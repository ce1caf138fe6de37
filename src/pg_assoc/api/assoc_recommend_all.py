"""What to offer every basket of an input."""

from collections.abc import Iterator

from pg_assoc.api import assoc_recommend
from pg_assoc.api.applying import Application, RulesToApply
from pg_assoc.api.declaration import Function
from pg_assoc.api.options import INPUT
from pg_assoc.api.results import Batch, Texts
from pg_assoc.api.source import Options, Source
from pg_assoc.core.runtime.budget import Budget

FUNCTION = Function(
    INPUT,
    (*assoc_recommend.FUNCTION.optional, "input_query"),
    "assoc_basket_offer",
    {"tid": "text", **assoc_recommend.FUNCTION.columns},
)


def run(given: RulesToApply, source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    applied = Application(given, source, given.merits(), budget, with_ids=True)
    applied.warn_of_likely_mistakes()
    recommender = applied.recommender(options["k"])
    with budget.step("recommending"):
        for ids, baskets, rules in applied.named_baskets():
            for offers in recommender.offers(baskets, rules):
                tids = Texts(ids.strings, ids.indexes[offers.basket])
                yield {"tid": tids, **assoc_recommend.columns_of(offers, given)}
