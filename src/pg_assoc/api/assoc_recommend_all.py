"""What to offer every basket of an input."""

from collections.abc import Iterator

import numpy as np

from pg_assoc.api import assoc_recommend
from pg_assoc.api.applying import Application, RulesToApply
from pg_assoc.api.declaration import Function
from pg_assoc.api.options import INPUT
from pg_assoc.api.results import Batch, Texts
from pg_assoc.api.source import Options, Source
from pg_assoc.core.apply.offers import Recommender
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Coder, Strings
from pg_assoc.core.runtime.budget import Budget

FUNCTION = Function(
    INPUT,
    (*assoc_recommend.FUNCTION.optional, "input_query"),
    "assoc_basket_offer",
    {"tid": "text", **assoc_recommend.FUNCTION.columns},
)


def run(given: RulesToApply, source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    applied = Application(given, source, given.merits(), budget, with_ids=True)
    read = applied.input
    if given.taxonomy.may_be_missing:
        applied.warn_of_lacking_items(given.rules.left_labels(), "the left sides'")
    applied.warn_of_lacking_groups(unless_any_is_met=True)
    recommender = Recommender(given.rules, applied.codes, len(read.catalog), options["k"], budget)
    with budget.step("recommending"):
        for part in read.with_ids():
            assert part.keys is not None
            if source.group_cols:
                _require_distinct(part.keys, source, budget)
            ids = source.id_labels(part.keys)
            id_of = part.key_places(budget)
            for group, baskets in part.groups():
                for offers in recommender.offers(
                    baskets, applied.rules_of(read.group_values[group])
                ):
                    tids = Texts(ids, id_of[offers.basket + part.group_starts[group]])
                    yield {"tid": tids, **assoc_recommend.columns_of(offers, given)}


def _require_distinct(keys: Strings, source: Source, budget: Budget) -> None:
    """The result has no group columns, so two such baskets could not be told apart."""
    codes = Coder(budget).encode(keys)
    if len(repeated := np.flatnonzero(codes != np.arange(len(codes), dtype=np.int32))):
        tid = source.id_labels(keys.take(repeated[:1].astype(np.int32), budget))[0]
        raise BadArgument(
            f'tid_col: basket "{tid}" is in more than one group',
            "Name the group's columns in tid_col too.",
        )
