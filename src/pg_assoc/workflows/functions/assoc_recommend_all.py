"""assoc_recommend_all chooses the items to offer to each basket of an input."""

from collections.abc import Iterator

from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.applying import Application
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions import assoc_recommend
from pg_assoc.workflows.merit import by_merit
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.results import Batch, Texts
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    INPUT,
    ("rules_table", "k", "taxonomy", "group_cols", "input_query", "customer_col", "exclude_items"),
    "assoc_basket_offer",
    {"tid": "text", **assoc_recommend.FUNCTION.columns},
    own=assoc_recommend.FUNCTION.own,
)


def run(given: RuleSet, source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    applied = Application(
        given, source, by_merit(given), budget, with_ids=True, with_customers=True
    )
    applied.warn_of_likely_mistakes()
    recommender = applied.best_recommender(options["k"], options["exclude_items"] or ())
    with budget.step("recommending"):
        for ids, baskets, rules in applied.named_baskets():
            for offers in recommender.offers(baskets, rules):
                tids = Texts(ids.strings, ids.indexes[offers.basket])
                yield {"tid": tids, **assoc_recommend.columns_of(offers, given)}
