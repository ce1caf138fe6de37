"""assoc_bundles finds the sets of items that earn the most when bought together."""

from collections.abc import Iterator
from fractions import Fraction

from pg_assoc.core.bundles.bundles import bundles
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT, OPTIONS
from pg_assoc.workflows.results import Batch, TextLists, Texts
from pg_assoc.workflows.source import Options, Source

_USUAL_K = 10
FUNCTION = Function(
    (*INPUT, "value_col"),
    (
        "top_k",
        "min_value",
        "min_itemset_size",
        "max_itemset_size",
        "min_count",
        "include_items",
        "exclude_items",
        "input_query",
    ),
    "assoc_bundle",
    {"items": "text[]", "count": "int4", "value": "numeric"},
    nullable=(),
    rows=_USUAL_K,
    own=(
        OPTIONS["tid_col"]._replace(help="the column or columns that name the basket"),
        OPTIONS["item_col"]._replace(help="the column of items"),
        OPTIONS["top_k"]._replace(help="keep only this many of the best bundles"),
        OPTIONS["max_itemset_size"]._replace(default=4),
        OPTIONS["min_count"]._replace(default=1),
    ),
)


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    read = source.read()
    least = options["min_value"]
    details = read.details_with("value_col")
    assert details.amounts
    top_k = options["top_k"]
    if top_k is None and least is None:
        top_k = _USUAL_K
    question = read.question({**options, "top_k": top_k})
    least = None if least is None else Fraction(least)
    with budget.step("mining bundles", "Raise min_count or min_value, lower max_itemset_size"):
        found = bundles(details, question, options["min_itemset_size"], least, budget)
        for items, counts, values in found:
            yield {
                "items": TextLists(read.catalog.labels, items),
                "count": counts,
                "value": Texts.of(*map(details.amounts.text, values)),
            }
