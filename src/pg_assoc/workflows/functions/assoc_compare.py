"""assoc_compare tests whether each rule holds differently in a group than in the rest."""

from collections.abc import Iterable, Iterator

import numpy as np

from pg_assoc.core.apply.recount import RuleCounter
from pg_assoc.core.apply.significance import holm, log10_p_values, woolf_p_values
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Floats, Ints
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.applying import Application
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.results import Batch, Texts, runs
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    (*INPUT, "group_col"),
    ("rules_table", "taxonomy", "input_query", "test"),
    "assoc_comparison",
    {"ruleid": "int4", "group_value": "text", "pre_count": "int4", "count": "int4"}
    | dict.fromkeys(("confidence", "others_confidence", "p_value", "p_adjusted"), "float8"),
)
_MOST_ROWS = 2**31 - 1


def run(given: RuleSet, source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    applied = Application(given.without_groups(), source, [given.ids], budget, strata=1)
    applied.warn_of_all_lacks()
    with budget.step("counting", "Compare fewer rules or fewer groups"):
        by_id = applied.rules_of(())
        values: list[str | None] = []
        tables = _Tables(len(given), len(applied.input.group_values), budget)
        counter = RuleCounter(given.sides, applied.codes, budget)
        for (value,), baskets in applied.input.groups():
            tables.add_group((found for _, found in counter.count(by_id, baskets)), baskets.total)
            values.append(value)
        p_values = budget.array(len(tables), np.float64)
        for run in budget.each(runs(len(tables))):
            p_values[run] = _p_values(options["test"], *tables.of(run), budget)
        adjusted = holm(p_values, budget)

    if len(values) == 1:
        budget.tell("group_col has only one value, so there is nothing to compare it with")
    labels = Texts.of(*source.group_labels(values))
    for run in runs(len(tables)):
        rules, groups = tables.places(run)
        own, others = tables.of(run)
        yield {
            "ruleid": given.ids[by_id[rules]],
            "group_value": Texts(labels.strings, labels.indexes[groups]),
            "pre_count": own.pre,
            "count": own.both,
            "confidence": own.measure("confidence"),
            "others_confidence": others.measure("confidence"),
            "p_value": p_values[run],
            "p_adjusted": adjusted[run],
        }


def _p_values(test: str, own: Counts, others: Counts, budget: Budget) -> Floats:
    """Return the two-sided p-value of each rule's difference between a group and the others."""
    if test == "association":
        return woolf_p_values(own, others)
    # Of the baskets with the left side, this table crosses the group with the right side.
    table = Counts(own.both, own.pre, own.both + others.both, own.pre + others.pre)
    return 10 ** log10_p_values(table, budget, "two-sided")


class _Tables:
    """This class holds the counts of each rule in each group, ordered by rule and then by group."""

    def __init__(self, rules: int, most_groups: int, budget: Budget) -> None:
        if rules * most_groups > _MOST_ROWS:
            raise LimitExceeded(
                f"{rules} rules in {most_groups} groups are more than {_MOST_ROWS} rows",
                f"{budget.remedies}.",
            )
        self._cells = budget.array(3 * most_groups * rules, np.int32).reshape(3, most_groups, rules)
        self._sums = budget.array(3 * rules, np.int32, zeroed=True).reshape(3, rules)
        self._baskets = budget.array(most_groups, np.int32)
        self._all_baskets = 0
        self._rules, self._groups = rules, 0

    def __len__(self) -> int:
        return self._rules * self._groups

    def add_group(self, batches: Iterable[Counts], baskets: int) -> None:
        """Add the next group, given the counts of all the rules in that group, in order."""
        cells = self._cells[:, self._groups]
        first = 0
        for counts in batches:
            run = slice(first, first + len(counts.both))
            first = run.stop
            cells[:, run] = counts.both, counts.pre, counts.post
        self._sums += cells
        self._baskets[self._groups] = baskets
        self._all_baskets += baskets
        self._groups += 1

    def places(self, run: slice) -> tuple[Ints, Ints]:
        """Return the rule number and the group number of each (rule, group) pair in a slice."""
        return np.divmod(np.arange(run.start, run.stop, dtype=np.int32), self._groups)

    def of(self, run: slice) -> tuple[Counts, Counts]:
        """Return the basket counts for a slice of the (rule, group) pairs.

        The first counts are each rule's in that group, and the second its sums over all the others.
        """
        rules, groups = self.places(run)
        own, baskets = self._cells[:, groups, rules], self._baskets[groups]
        others = self._sums[:, rules] - own
        return Counts._make([*own, baskets]), Counts._make([*others, self._all_baskets - baskets])
