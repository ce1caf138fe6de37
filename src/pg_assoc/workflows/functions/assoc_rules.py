"""assoc_rules finds association rules, and stores them with a record of how they were mined.

The mining is that of assoc_mine. Each host then stores the rules in its own way.
"""

from dataclasses import replace
from datetime import date

import numpy as np

from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.options import INPUT, SEARCH, SIZES
from pg_assoc.workflows.record import Record, recorded_arguments
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    ("support", "confidence", *INPUT, "output_schema"),
    (
        "verbose",
        *SIZES,
        "output_table",
        *SEARCH,
        "group_cols",
        "min_count",
        "input_query",
        "significance",
    ),
    "assoc_rules_results",
    {
        "output_schema": "text",
        "output_table": "text",
        "total_rules": "int4",
        "total_time": "interval",
    },
    nullable=("support", "tid_col", "item_col", "output_schema"),
    rows=1,
    writes=True,
)


def mine(source: Source, options: Options, known: Record, budget: Budget) -> RuleSet:
    """Mine the source, and return the rules with their record.

    The record extends `known`, which holds what the host already knows of the input.
    """
    read = source.read()
    catalog = read.catalog
    seen = Fingerprinter(catalog.labels, read.item_values or (), budget)
    rules = assoc_mine.mine(read, options, budget, seen.add_group)
    categories = [] if catalog.categories is None else np.flatnonzero(catalog.categories).tolist()
    record = replace(
        known,
        arguments=recorded_arguments({**options, **known.arguments}, catalog.aliases),
        mined_on=date.today(),
        total_baskets=seen.baskets,
        total_rules=len(rules),
        input_fingerprint=seen.of_input(),
        is_intact=True,
        taxonomy=read.taxonomy,
        categories=[catalog.labels[code] for code in budget.each(categories)],
        item_values=read.item_values,
    )
    return replace(rules, record=record)
