"""assoc_preview counts itemsets and rules at ever lower supports, to help in choosing one.

It stops when its time runs out or it reaches a limit.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import count

from pg_assoc.core.baskets.baskets import CodedBaskets, min_count
from pg_assoc.core.errors import AssocError, LimitExceeded, OutOfTime
from pg_assoc.core.rules.generation import RuleSpace
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import FILTERS, INPUT, SIZES
from pg_assoc.workflows.results import Batch, few_rows
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    INPUT,
    ("confidence", "time_budget", *SIZES, "algorithm", *FILTERS, "input_query", "significance"),
    "assoc_preview_row",
    {"support": "float8", "min_count": "int4", "itemsets": "int8", "rules": "int8"},
    rows=20,
)
# Dense data goes from few rules to far too many within a few points of support.
_HIGH_PERCENTS = (100, 99, 98, *range(95, 20, -5))
_TENTHS_OF_A_DECADE = (20, 15, 10, 7, 5, 3)


def run(source: Source, options: Options, budget: Budget) -> Iterable[Batch]:
    read = source.read()
    baskets, question = read.baskets(), read.question(options)
    if not baskets.total:
        budget.tell("the input has no baskets")
        return []
    rows: list[tuple[float, ...]] = []
    deadline = time.perf_counter() + options["time_budget"]
    for support, least in _falling_supports(baskets):
        try:
            with budget.until(deadline):
                rows.append((support, least, *_counts_at(baskets, question, least, budget)))
        except OutOfTime:
            used_up = f"time_budget ({options['time_budget']:g} s) is used up"
            budget.tell(f"stopped at support {support}: {used_up}")
            break
        except AssocError as error:
            # An error may appear only at a low support, as when an item with no value becomes
            # frequent. The rows so far are then still worth returning.
            if not rows and not isinstance(error, LimitExceeded):
                raise
            budget.tell(f"stopped at support {support}: {error.message}")
            break
    return few_rows([*FUNCTION.columns], rows)


def _counts_at(
    baskets: CodedBaskets, question: Question, least: int, budget: Budget
) -> tuple[int, int]:
    """Return the number of itemsets and the number of rules at the minimum count `least`.

    Raise if there are more rules than the budget allows, as mining would.
    """
    space = RuleSpace(baskets, question, least, budget)
    budget.rules.used = 0
    return len(space.itemsets) - 1, space.count_rules(budget.rules)


def _falling_supports(baskets: CodedBaskets) -> Iterator[tuple[float, int]]:
    """Yield falling round supports, each with its minimum count of baskets.

    The series starts where two items are frequent, and ends at a count of 1. No count repeats.
    """
    above = baskets.highest_pair_count + 1
    for support in _round_supports():
        least = min_count(support, baskets.total)
        if least < above or least == 1:
            yield support, least
            above = least
        if least == 1:
            return


def _round_supports() -> Iterator[float]:
    yield from (percent / 100 for percent in _HIGH_PERCENTS)
    for places in count(2):
        yield from (digits / 10**places for digits in _TENTHS_OF_A_DECADE)
