"""assoc_itemsets finds the frequent, closed or maximal itemsets."""

from collections.abc import Iterator

from pg_assoc.core.baskets.baskets import CodedBaskets
from pg_assoc.core.miners.algorithms import frequent_itemsets
from pg_assoc.core.miners.closed import condensed
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT
from pg_assoc.workflows.results import Batch, TextLists
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    ("support", *INPUT),
    (
        "kind",
        "verbose",
        "max_itemset_size",
        "algorithm",
        "include_items",
        "exclude_items",
        "taxonomy",
        "min_count",
        "input_query",
    ),
    "assoc_itemset",
    {"items": "text[]", "count": "int4", "support": "float8"},
    nullable=("support", "tid_col", "item_col"),
)


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    read = source.read()
    baskets = read.baskets()
    for lists, counts in find_itemsets(baskets, read.question(options), budget):
        support = Counts.of(counts, counts, counts, baskets.total).measure("support")
        yield {"items": TextLists(read.catalog.labels, lists), "count": counts, "support": support}


def find_itemsets(
    baskets: CodedBaskets, question: Question, budget: Budget
) -> Iterator[tuple[Lists, Ints]]:
    """Mine the itemsets immediately, and return an iterator over chunks of them.

    A chunk holds each itemset's item codes in ascending order, and each itemset's count.
    """
    search = question.for_itemsets(baskets, question.least_count(baskets.total))
    with budget.step("mining itemsets"):
        if question.kind != "frequent":
            return condensed(
                baskets, search, question.algorithm, question.kind == "maximal", budget
            )
        itemsets = frequent_itemsets(question.algorithm, baskets, search, budget)
        return itemsets.chunks(itemsets.at_least(1, budget), search, budget)
