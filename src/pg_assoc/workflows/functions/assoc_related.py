"""assoc_related lists, for each item, the best of the items that are bought together with it."""

from collections.abc import Iterator

from pg_assoc.core.partners._related import MEASURES
from pg_assoc.core.partners.related import related
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import INPUT, OPTIONS, keyword
from pg_assoc.workflows.results import Batch, Texts, runs
from pg_assoc.workflows.source import Input, Options, Source

FUNCTION = Function(
    INPUT,
    ("k", "min_count", "order_by", *ITEM_OPTIONS, "input_query", "customer_col"),
    "assoc_related_item",
    {"item": "text", "rank": "int4", "related": "text", "count": "int4"}
    | {"confidence": "float8", "lift": "float8"},
    own=(
        OPTIONS["k"]._replace(help="the most partners for an item"),
        OPTIONS["min_count"]._replace(default=2),
        keyword("order_by", "what makes a partner the best", *MEASURES),
    ),
)


def read_input(options: Options, source: Source) -> Input:
    """Read the source, with each basket's customer if order_by is "surprise", which uses it."""
    return source.read(customers=() if options["order_by"] == "surprise" else None)


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    if options.get("customer_col") is not None and options["order_by"] != "surprise":
        budget.tell("customer_col plays no part unless order_by is 'surprise'")
    read = read_input(options, source)
    baskets, question = read.baskets(), read.question(options)
    with budget.step("counting pairs", "Lower k, raise min_count"):
        found = related(baskets, question, options["k"], budget)
    labels, search = read.catalog.labels, found.search
    for run in runs(len(found.item)):
        item, partner = found.item[run], found.partner[run]
        pairs = Counts.of(
            found.both[run], search.counts[item], search.counts[partner], baskets.total
        )
        yield {
            "item": Texts(labels, search.code_of[item]),
            "rank": found.place[run],
            "related": Texts(labels, search.code_of[partner]),
            "count": pairs.both,
            **{name: pairs.measure(name) for name in ("confidence", "lift")},
        }
