"""The rules of some baskets, or of each group of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pg_assoc.api.declaration import Function
from pg_assoc.api.options import INPUT, SEARCH, SIZES
from pg_assoc.api.results import Batch, TextLists, runs
from pg_assoc.api.source import Group, Input, Options, Source, shown
from pg_assoc.core.baskets.baskets import Baskets
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.rules.generation import Rules, RuleSpace
from pg_assoc.core.rules.measures import STORED_MEASURES
from pg_assoc.core.rules.question import Question
from pg_assoc.core.rules.top_k import best_rules
from pg_assoc.core.runtime.budget import UNLIMITED, Budget

FUNCTION = Function(
    ("support", "confidence", *INPUT),
    ("verbose", *SIZES, *SEARCH, "min_count", "input_query"),
    "assoc_rule",
    {"ruleid": "int4", "pre": "text[]", "post": "text[]", "count": "int4"}
    | dict.fromkeys(STORED_MEASURES, "float8"),
    nullable=("support", "tid_col", "item_col"),
)
_SMALL_GROUPS = "In a group of few baskets, anything is frequent: give a min_count."


@dataclass(frozen=True, eq=False)
class FoundRules:
    """The rules of each group that has any, still as nodes of their trees. Ids run across them."""

    by_group: list[tuple[Group, Rules]]
    catalog: Catalog

    def __len__(self) -> int:
        return sum(len(rules) for _, rules in self.by_group)

    def measures(self, budget: Budget) -> dict[str, NDArray[Any]]:
        """`count` and the stored measures, of all the rules."""
        both, first = budget.array(len(self), np.int32), 0
        measures = budget.array(len(STORED_MEASURES) * len(both), np.float64)
        measures = measures.reshape(len(STORED_MEASURES), len(both))
        for _, rules in self.by_group:
            run = slice(first, first := first + len(rules))
            rules.fill_measures(both[run], measures[:, run], budget)
        return {"count": both, **dict(zip(STORED_MEASURES, measures, strict=True))}

    def __iter__(self) -> Iterator[Batch]:
        return (batch for _, batch in self.batches())

    def batches(self) -> Iterator[tuple[Group, Batch]]:
        """Yield the rules in order, some of one group at a time, after that group."""
        budget, labels, first_id = Budget(UNLIMITED), self.catalog.labels, 1
        for group, rules in self.by_group:
            for run in runs(len(rules)):
                counts, (_, pre, post) = rules.counts(run), rules.nodes[run].T
                yield (
                    group,
                    {
                        "ruleid": np.arange(
                            first_id + run.start, first_id + run.stop, dtype=np.int32
                        ),
                        "pre": TextLists(labels, rules.sides(pre, budget)),
                        "post": TextLists(labels, rules.sides(post, budget)),
                        "count": counts.both,
                        **{name: counts.measure(name) for name in STORED_MEASURES},
                    },
                )
            first_id += len(rules)


def run(source: Source, options: Options, budget: Budget) -> FoundRules:
    return mine(source.read(), options, budget)


def mine(
    read: Input, options: Options, budget: Budget, see: Callable[[Baskets], None] | None = None
) -> FoundRules:
    """`see` is shown each group's baskets, which are gone afterwards."""
    question, by_group = read.question(options), []
    largest: tuple[Group, Baskets] | None = None
    for group, baskets in read.groups():
        if see:
            see(baskets)
        with _naming(group):
            if rules := find_rules(baskets, question, budget):
                by_group.append((group, rules))
        if by_group:
            largest = None
        elif largest is None or baskets.total > largest[1].total:
            largest = group, baskets
    found = FoundRules(by_group, read.catalog)
    budget.note(f"rules: {len(found)}")
    if not found:
        from pg_assoc.api.no_rules import why_none

        budget.tell(why_none(largest, question, budget))
    return found


def find_rules(baskets: Baskets, question: Question, budget: Budget) -> Rules:
    least = question.least_count(baskets.total)
    if question.top_k:
        return best_rules(baskets, question, least, budget)
    return RuleSpace(baskets, question, least, budget).all_rules()


@contextmanager
def _naming(group: Group) -> Iterator[None]:
    try:
        yield
    except LimitExceeded as refusal:
        if group:
            refusal.message += f", in the group {shown(group)}"
            refusal.hint = f"{refusal.hint} {_SMALL_GROUPS}"
        raise
