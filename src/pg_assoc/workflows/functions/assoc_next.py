"""assoc_next finds sequential rules, which say what customers buy after certain items."""

from collections.abc import Iterator

import numpy as np

from pg_assoc.core.runtime.budget import Budget
from pg_assoc.core.sequences.next_rules import next_rules
from pg_assoc.workflows.declaration import Function
from pg_assoc.workflows.functions.assoc_sequences import (
    SEQUENCES,
    SHARED,
    THRESHOLDS,
    read_sequences,
)
from pg_assoc.workflows.results import Batch, TextLists
from pg_assoc.workflows.source import Options, Source

FUNCTION = Function(
    ("support", "confidence", *SEQUENCES),
    ("within", "max_lhs_size", "max_rhs_size", *SHARED, "significance"),
    "assoc_next_rule",
    {"ruleid": "int4", "earlier": "text[]", "later": "text[]", "count": "int4"}
    | dict.fromkeys(("support", "confidence", "lift"), "float8"),
    nullable=("support",),
    own=THRESHOLDS,
)


def run(source: Source, options: Options, budget: Budget) -> Iterator[Batch]:
    read, sequences, reach = read_sequences(source, "within", options, budget)
    first_id = 1
    with budget.step("making rules", "Raise support, lower max_lhs_size and max_rhs_size"):
        found = next_rules(sequences, read.question(options), reach, budget)
        for earlier, later, counts, lift in found:
            ids = np.arange(first_id, first_id + len(later), dtype=np.int32)
            first_id += len(later)
            yield {
                "ruleid": ids,
                "earlier": TextLists(read.catalog.labels, earlier),
                "later": TextLists(read.catalog.labels, later),
                "count": counts.both,
                "support": counts.measure("support"),
                "confidence": counts.measure("confidence"),
                "lift": lift,
            }
    if first_id == 1 and options["significance"]:
        budget.tell("no rule at these thresholds is more common than its reverse beyond chance")
