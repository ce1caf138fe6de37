"""assoc_evaluate recounts rules on other baskets, and tests each rule against chance."""

from collections.abc import Iterator

import numpy as np

from pg_assoc.core.apply.recount import RuleCounter
from pg_assoc.core.apply.significance import Strata, holm, log10_p_values
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import order_of
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.applying import Application
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.results import Batch, runs
from pg_assoc.workflows.reused_baskets import ReuseCheck
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Source

_MEASURES = ("support", "confidence", "lift")
FUNCTION = Function(
    INPUT,
    ("rules_table", "taxonomy", "group_cols", "input_query", "strata_cols"),
    "assoc_evaluation",
    {"ruleid": "int4", "count": "int4"}
    | dict.fromkeys((*_MEASURES, "p_value", "p_adjusted"), "float8"),
)


def run(given: RuleSet, source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    rules = given.sides
    strata_cols = options["strata_cols"] or ()
    applied = Application(given, source, [given.ids], budget, strata=len(strata_cols))
    applied.warn_of_all_lacks()

    # Each field of `Counts` has a row. The counts stay 0 for rules whose group the data lacks.
    counts = budget.array(4 * len(rules), np.int32, zeroed=True).reshape(4, len(rules))
    strata = Strata(len(rules), budget) if strata_cols else None
    # A test within strata asks a new question, so it may fairly reuse the baskets that were mined.
    reuse = ReuseCheck(() if strata else given.record.calls, applied.input)
    with budget.step("counting"):
        counter = RuleCounter(rules, applied.codes, budget)
        for group, baskets in applied.input.groups():
            reuse.add_group(baskets)
            for some, found in counter.count(applied.rules_of(group), baskets):
                for sums, values in zip(counts, found, strict=True):
                    np.add.at(sums, some, values)
                if strata:
                    strata.add(some, found)
        p_values = budget.array(len(rules), np.float64)
        for run in budget.each(runs(len(rules))):
            found = Counts(*counts[:, run])
            p_values[run] = strata.p_values(run) if strata else 10 ** log10_p_values(found, budget)
        adjusted = holm(p_values, budget)

    reuse.warn_if_reused()
    order = order_of([given.ids], budget)
    for some in (order[run] for run in runs(len(order))):
        found = Counts(*counts[:, some])
        yield {
            "ruleid": given.ids[some],
            "count": found.both,
            **{name: found.measure(name) for name in _MEASURES},
            **({"lift": strata.lifts(some)} if strata else {}),
            "p_value": p_values[some],
            "p_adjusted": adjusted[some],
        }
