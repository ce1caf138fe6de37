"""assoc_backtest measures how often rules would have offered an item that was really bought.

Each trial hides one item of a basket, and asks for offers on the rest. The baseline offers the
bestsellers instead.
"""

from collections.abc import Iterable

import numpy as np

from pg_assoc.core.apply.baseline import Bestsellers
from pg_assoc.core.baskets._baskets import add_counts
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.applying import Application
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.merit import by_merit
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.results import Batch, few_rows
from pg_assoc.workflows.reused_baskets import ReuseCheck
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Input, Options, Source

FUNCTION = Function(
    INPUT,
    ("rules_table", "k", "taxonomy", "group_cols", "input_query", "customer_col"),
    "assoc_backtest_result",
    {"trials": "int8", "hits": "int8"}
    | dict.fromkeys(("hit_rate", "coverage", "baseline_hit_rate"), "float8"),
    rows=1,
)


def run(given: RuleSet, source: Source, options: Options, budget: Budget) -> Iterable[Batch]:
    applied = Application(
        given, source, by_merit(given), budget, with_ids=True, with_customers=True
    )
    applied.warn_of_all_lacks()
    applied.warn_of_unused_customers()
    # An ancestor is not a purchase, so no trial hides it. It leaves the basket only when the last
    # item below it is hidden.
    read = applied.input.without_ancestors()
    recommender = applied.best_recommender(options["k"], ())
    items = len(read.catalog)
    ancestors = read.catalog.ancestors or Lists(
        np.zeros(items + 1, np.int32), np.zeros(0, np.int32)
    )
    with budget.step("recommending"):
        counts = budget.array(items, np.int64, zeroed=True)
        total = 0
        for part in read.without_customers().parts():
            add_counts(part.baskets.entries, counts, budget)
            total += len(part.baskets)
            del part  # This frees its memory before the next part is read.
        alike = [call for call in given.record.calls if call.total_baskets == total]
        _warn_if_reused(alike, applied.input.without_customers())
        bestsellers = Bestsellers(counts, options["k"], budget)
        trials = int(counts.sum())
        baseline_hits = 0
        is_item = np.arange(read.catalog.width) < items
        outcomes = np.zeros(2, np.int64)
        for part in read.parts():
            bought = part.baskets.only(is_item) if read.catalog.customers else part.baskets
            trials -= int(np.count_nonzero(bought.lengths == 1))
            baseline_hits += bestsellers.hits(bought)
            for group, baskets in part.groups():
                rules = applied.rules_of(read.group_values[group])
                outcomes += recommender.trials(baskets, ancestors, rules)
    hits, covered = outcomes.tolist()
    shares = (each / trials if trials else None for each in (hits, covered, baseline_hits))
    return few_rows([*FUNCTION.columns], [(trials, hits, *shares)])


def _warn_if_reused(records: list[Record], read: Input) -> None:
    """Warn if the input is the one that any of these records was mined from.

    The check takes a pass of its own, because a fingerprint also covers the ancestors. So pass
    only the records that have as many baskets as the input.
    """
    reuse = ReuseCheck(records, read)
    for part in read.parts() if records else ():
        for group, baskets in part.groups():
            reuse.add_part(group, baskets)
        del part  # This frees its memory before the next part is read.
    reuse.warn_if_reused()
