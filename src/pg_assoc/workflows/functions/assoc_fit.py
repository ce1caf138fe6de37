"""assoc_fit fits a recommender, which is a table of rules with weights. It needs no threshold."""

from dataclasses import replace
from datetime import date

import numpy as np

from pg_assoc.core.apply.sides import RuleSides
from pg_assoc.core.fitting import recommender
from pg_assoc.core.fitting.weighted import NONE
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.rules.measures import STORED_MEASURES
from pg_assoc.core.runtime.arrays import Lists, Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions import assoc_rules
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.record import Record, recorded_arguments
from pg_assoc.workflows.results import Texts
from pg_assoc.workflows.rules import WEIGHT, RuleSet
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    (*INPUT, "output_table"),
    ("output_schema", "customer_col", "exclude_items", "input_query"),
    assoc_rules.FUNCTION.row_type,
    assoc_rules.FUNCTION.columns,
    rows=1,
    writes=True,
)
REMEDIES = "Fit fewer items, customers or weeks"


def fit(source: Source, options: Options, known: Record, budget: Budget) -> RuleSet:
    """Return the fitted rules with their record, which extends what is `known` of the input."""
    budget.remedies = REMEDIES
    read = source.read(customers=())
    catalog, baskets = read.catalog, read.baskets()
    seen = Fingerprinter(catalog.labels, (), budget, customers=catalog.width - len(catalog))
    seen.add_group(baskets)
    excluded = read.question(options).named.get("exclude_items", np.zeros(len(catalog), np.bool_))
    found = recommender.fit(baskets, ~excluded, budget)
    if not baskets.total:
        budget.tell("the input has no baskets")
    elif not (found.pre != NONE).any():
        budget.tell("no basket ties a common item to another, so no rule has a left side")

    # Side i is item i alone, and the last side is empty.
    items = np.arange(len(catalog), dtype=np.int32)
    sides = Lists.joined([Lists.of_singles(items), Lists.of([[]])])
    pre = np.where(found.pre == NONE, np.int32(len(catalog)), found.pre)
    measures = {name: found.counts.measure(name) for name in budget.each(STORED_MEASURES)}
    record = replace(
        known,
        is_fitted=True,
        arguments=recorded_arguments({**options, **known.arguments}, catalog.aliases),
        mined_on=date.today(),
        total_baskets=baskets.total,
        total_rules=len(pre),
        input_fingerprint=seen.of_input(),
    )
    customers = catalog.customers.labels if catalog.customers else Strings.of([])
    return RuleSet.of_columns(
        record,
        [()],
        sides=RuleSides(catalog.labels, sides, sides, pre, found.post),
        ids=np.arange(1, len(pre) + 1, dtype=np.int32),
        measures={"count": found.counts.both, **measures, WEIGHT: found.weight},
        group_of_rule=np.zeros(len(pre), np.int32),
        customers=Texts(customers, found.customer),
    )
