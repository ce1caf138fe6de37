"""A classifier of a few rules, to be tried in order."""

from collections.abc import Iterable

import numpy as np

from pg_assoc.api import assoc_mine
from pg_assoc.api.declaration import Function
from pg_assoc.api.options import INPUT, OPTIONS
from pg_assoc.api.results import Batch, TextLists
from pg_assoc.api.source import Options, Source
from pg_assoc.core.errors import listed
from pg_assoc.core.rules.covering import rule_list
from pg_assoc.core.rules.measures import STORED_MEASURES, Counts
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget

FUNCTION = Function(
    ("support", "confidence", *INPUT, "targets"),
    ("max_length", "max_lhs_size", "exclude_items", "min_count", "input_query"),
    assoc_mine.FUNCTION.row_type,
    assoc_mine.FUNCTION.columns,
    nullable=("support", "tid_col", "item_col"),
    rows=20,
    own=(OPTIONS["max_lhs_size"]._replace(default=4),),
)


def run(source: Source, options: Options, budget: Budget) -> Iterable[Batch]:
    read = source.read()
    baskets, question = read.baskets(), read.question(options)
    if not baskets.total:
        budget.tell("the input has no baskets")
        return []
    is_target, unknown = read.catalog.mask(options["targets"], budget)
    if unknown:
        budget.tell(f"targets: not in the data: {listed(unknown)}")
    budget.remedies = "Raise support, lower max_lhs_size"
    rules, default, _ = rule_list(baskets, question, is_target, options["max_length"], budget)
    if not rules and options["max_length"] > 1:
        budget.tell("no rule at this support and confidence beats always guessing the commonest")

    (of_default,) = baskets.counts[baskets.numbers_of(np.array([default], np.int32))]
    last = of_default, baskets.total, of_default, baskets.total
    counts = Counts.of(*(np.append(*each) for each in zip(rules.counts(), last, strict=True)))
    pre, post = (rules.sides(rules.nodes[:, side], budget) for side in (1, 2))
    return [
        {
            "ruleid": np.arange(1, len(rules) + 2, dtype=np.int32),
            "pre": TextLists(read.catalog.labels, Lists.joined([pre, Lists.of([[]])])),
            "post": TextLists(read.catalog.labels, Lists.joined([post, Lists.of([[default]])])),
            "count": counts.both,
            **{name: counts.measure(name) for name in STORED_MEASURES},
        }
    ]
