"""assoc_predict gives each basket the right side of the first rule that matches it."""

from collections.abc import Iterator

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.applying import Application
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.merit import by_id
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.results import Batch, Texts, runs
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    (*INPUT, "rules_table"),
    ("taxonomy", "group_cols", "input_query"),
    "assoc_prediction",
    {"tid": "text", "prediction": "text", "ruleid": "int4"},
)


def run(given: RuleSet, source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    sizes = given.sides.sides.lengths[given.sides.post]
    if len(wrong := np.flatnonzero(sizes != 1)):
        raise BadArgument(
            f"rule {given.ids[wrong[0]]} has {sizes[wrong[0]]} items in post, not one",
            "Apply what assoc_rule_list gives, or rules mined with max_rhs_size 1.",
        )
    applied = Application(given, source, by_id(given), budget, with_ids=True)
    applied.warn_of_likely_mistakes()
    recommender = applied.recommender(1)
    rule_ids = Strings.decimals(given.ids, budget)
    with budget.step("predicting"):
        for ids, baskets, rules in applied.named_baskets():
            for run in runs(len(baskets)):
                some = baskets.slice(run.start, run.stop)
                label, rule = np.full((2, len(some)), -1, np.int32)
                for offers in recommender.offers(some, rules, repeats_held=True):
                    label[offers.basket], rule[offers.basket] = offers.label, offers.rule
                yield {
                    "tid": Texts(ids.strings, ids.indexes[run]),
                    "prediction": Texts(given.labels, label),
                    "ruleid": Texts(rule_ids, rule),
                }
