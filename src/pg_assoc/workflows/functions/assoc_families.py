"""assoc_families finds the strongest groups of items that sell together. It needs no threshold."""

from collections.abc import Iterator

import numpy as np

from pg_assoc.core.partners.families import families
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT, OPTIONS
from pg_assoc.workflows.results import Batch, TextLists, runs
from pg_assoc.workflows.source import Input, Options, Source

FUNCTION = Function(
    INPUT,
    ("k", "customer_col", "significance", "exclude_items", "input_query"),
    "assoc_family",
    {"rank": "int4", "items": "text[]", "count": "int4", "customers": "int4"}
    | dict.fromkeys(("expected", "lift", "surprise"), "float8"),
    rows=20,
    own=(
        OPTIONS["k"]._replace(help="the most families", default=20),
        OPTIONS["significance"]._replace(default=0.05),
    ),
)


def read_input(source: Source) -> Input:
    """Read the source, with each basket's customer if it has a column for that."""
    return source.read(customers=())


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    read = read_input(source)
    baskets, question = read.baskets(), read.question(options)
    with budget.step("counting pairs", "Lower significance, read fewer items"):
        found = families(baskets, question, options["k"], budget)
    if not baskets.total:
        budget.tell("the input has no baskets")
    elif not found:
        budget.tell(f"no two items sell together beyond chance (baskets: {baskets.total})")
    for run in runs(len(found)):
        items, both, customers, expected, surprise = zip(*found[run], strict=True)
        yield {
            "rank": np.arange(run.start + 1, run.stop + 1, dtype=np.int32),
            "items": TextLists(read.catalog.labels, Lists.of(items)),
            "count": np.array(both, np.int32),
            "customers": list(customers) if read.catalog.customers else [None] * len(items),
            "expected": np.array(expected),
            "lift": np.divide(both, expected),
            "surprise": np.array(surprise),
        }
