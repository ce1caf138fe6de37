"""assoc_mine finds the association rules of some baskets, and returns them as rows."""

from collections.abc import Callable, Iterator

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.rules.generation import RuleNodes, RuleSpace
from pg_assoc.core.rules.levels import least_count_for_fisher_test
from pg_assoc.core.rules.measures import STORED_MEASURES
from pg_assoc.core.rules.question import Question
from pg_assoc.core.rules.top_k import best_rules
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.groups import for_each_group
from pg_assoc.workflows.options import INPUT, SEARCH, SIZES
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Group, Input, Options, Source

FUNCTION = Function(
    ("support", "confidence", *INPUT),
    ("verbose", *SIZES, *SEARCH, "min_count", "input_query", "significance"),
    "assoc_rule",
    {"ruleid": "int4", "pre": "text[]", "post": "text[]", "count": "int4"}
    | dict.fromkeys(STORED_MEASURES, "float8"),
    nullable=("support", "tid_col", "item_col"),
)


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    return (batch for _, batch in mine(source.read(), options, budget).batches())


def mine(
    read: Input, options: Options, budget: Budget, see: Callable[[CodedBaskets], None] | None = None
) -> RuleSet:
    """Mine each group of the input, and return all the rules as one rule set.

    The callback `see` receives each group's baskets, which cannot be read again afterwards.
    """
    question = read.question(options)
    total = 0
    # Until a rule is found, the largest group is kept in order to explain an empty result.
    largest: tuple[Group, CodedBaskets] | None = None

    def rules_of(number: int, group: Input) -> RuleNodes | None:
        nonlocal largest, total
        baskets = group.baskets()
        if see:
            see(baskets)
        rules = find_rules(baskets, question, budget)
        total += len(rules)
        if total:
            largest = None
        elif largest is None or baskets.total > largest[1].total:
            largest = read.group_values[number], baskets
        return rules or None

    by_group = [(number, rules) for number, rules in for_each_group(read, rules_of) if rules]
    budget.note(f"rules: {total}")
    if not total:
        from pg_assoc.workflows.no_rules import why_none

        budget.tell(why_none(largest, question, budget))
    return RuleSet.of_nodes(by_group, read.catalog.labels, read.group_values, budget.threads)


def find_rules(baskets: CodedBaskets, question: Question, budget: Budget) -> RuleNodes:
    least = question.least_count(baskets.total)
    if (levels := question.rule_levels(baskets)) is not None:
        least = max(least, least_count_for_fisher_test(levels, baskets.total))
    if question.top_k:
        return best_rules(baskets, question, least, budget)
    return RuleSpace(baskets, question, least, budget).all_rules()
