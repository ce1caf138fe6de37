"""assoc_rule_list builds a classifier, which is a short list of rules to be tried in order."""

from collections.abc import Iterable

import numpy as np

from pg_assoc.core.errors import listed
from pg_assoc.core.rules.covering import rule_list
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions import assoc_mine
from pg_assoc.workflows.options import INPUT, OPTIONS
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import rule_columns
from pg_assoc.workflows.source import Options, Source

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

    # The list ends with a rule whose left side is empty, so that every basket gets a prediction.
    (of_default,) = baskets.counts[baskets.numbers_of(np.array([default], np.int32))]
    last = of_default, baskets.total, of_default, baskets.total
    counts = Counts.of(*(np.append(*each) for each in zip(rules.counts(), last, strict=True)))
    pre, post = (rules.sides(rules.nodes[:, side], budget) for side in (1, 2))
    pre = Lists.joined([pre, Lists.of([[]])])
    post = Lists.joined([post, Lists.of([[default]])])
    ids = np.arange(1, len(rules) + 2, dtype=np.int32)
    return [rule_columns(ids, read.catalog.labels, pre, post, counts)]
