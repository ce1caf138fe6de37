"""assoc_sequences finds frequent sequential patterns: items that are bought one after another."""

from collections.abc import Iterator

from pg_assoc.core.baskets.details import MUST_FIT
from pg_assoc.core.itemsets.search import NO_LIMIT
from pg_assoc.core.runtime.arrays import Ints, Lists
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.sequences._prefixspan import SAME_EVENT
from pg_assoc.core.sequences.events import Sequences
from pg_assoc.core.sequences.patterns import patterns
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.options import OPTIONS
from pg_assoc.workflows.results import Batch, EventLists
from pg_assoc.workflows.source import Input, Options, Source

SEQUENCES = ("sid_col", "time_col", "item_col", "input_table")
SHARED = ("min_count", "include_items", "exclude_items", "input_query")
THRESHOLDS = (
    OPTIONS["support"]._replace(help="the least share of sequences (customers), such as 0.01"),
    OPTIONS["min_count"]._replace(help="the least number of sequences (customers)"),
)
FUNCTION = Function(
    ("support", *SEQUENCES),
    ("max_length", "max_gap", *SHARED),
    "assoc_sequence",
    {"events": "jsonb", "count": "int4", "support": "float8"},
    nullable=("support",),
    own=(
        *THRESHOLDS,
        OPTIONS["max_length"]._replace(help="the most items in a pattern", default=None),
    ),
)


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    read, sequences, reach = read_sequences(source, "max_gap", options, budget)
    with budget.step("mining patterns", "Raise support, lower max_length"):
        events = sequences.events(read.question(options), reach, budget)
        found = patterns(events, options["max_length"] or NO_LIMIT, reach is not None, budget)
    for marked, counts in found:
        items = Lists(marked.starts, events.code_of[marked.items % SAME_EVENT])
        yield {
            "events": EventLists(read.catalog.labels, items, marked.items < SAME_EVENT),
            "count": counts,
            "support": counts / sequences.baskets.total,
        }


def read_sequences(
    source: Source, span: str, options: Options, budget: Budget
) -> tuple[Input, Sequences, Ints | None]:
    """Read the source, and return the input, its sequences, and the reach of each time.

    `span` names the option that limits a time span. The reach of a time is the rank of the last
    time that is at most that span later. The reaches are None if the option is not given.
    """
    read = source.read()
    reach = None
    details = read.details_with("time_col")
    assert details.timeline
    with budget.step("reading", MUST_FIT):
        if options[span] is not None:
            reach = details.timeline.reach(options[span], span, source.seconds_of, budget)
        sequences = Sequences(details, read.catalog, budget)
    if not sequences.baskets.total:
        budget.tell("the input has no sequences")
    elif sequences.have_one_event_each:
        option = budget.term("sid_col")
        budget.tell(f"no sequence has two events: is {option} the customer, and not the order?")
    return read, sequences, reach
