"""Mines as `assoc_mine` does, and keeps the rules together with a record of their input."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from pg_assoc.api.assoc_mine import FoundRules, mine
from pg_assoc.api.declaration import Function
from pg_assoc.api.options import INPUT, SEARCH, SIZES
from pg_assoc.api.results import Batch, few_rows, total_time
from pg_assoc.api.source import Options, Source
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.rules.question import ITEM_OPTIONS
from pg_assoc.core.runtime.budget import Budget

FUNCTION = Function(
    ("support", "confidence", *INPUT, "output_schema"),
    ("verbose", *SIZES, "output_table", *SEARCH, "group_cols", "min_count", "input_query"),
    "assoc_rules_results",
    {
        "output_schema": "text",
        "output_table": "text",
        "total_rules": "int4",
        "total_time": "interval",
    },
    nullable=("support", "tid_col", "item_col", "output_schema"),
    rows=1,
    writes=True,
)
UNRECORDED = "unrecorded"
_NOT_RECORDED = ("verbose", "output_schema", "output_table")


class Destination(Protocol):
    schema: str
    name: str

    def write(self, found: FoundRules, seen: Fingerprinter) -> None: ...


def run(
    source: Source, destination: Destination, options: Options, budget: Budget
) -> Iterable[Batch]:
    read = source.read()
    seen = Fingerprinter(read.catalog.labels, read.item_values or (), budget)
    found = mine(read, options, budget, seen.add_group)
    with budget.step("writing"):
        budget.poll()
        destination.write(found, seen)
    took = total_time(budget)
    return few_rows([*FUNCTION.columns], [(destination.schema, destination.name, len(found), took)])


def to_record(options: Options, aliases: Mapping[str, str]) -> dict[str, Any]:
    """With items by their labels. Of pairs that are in no relation, only the option is noted."""
    named = {
        option: [aliases.get(name, name) for name in options[option]]
        for option in ITEM_OPTIONS
        if options[option]
    }
    lost = [option for option in ("taxonomy", "item_values") if isinstance(options[option], list)]
    arguments = {**options, **named, **dict.fromkeys(lost), UNRECORDED: lost or None}
    return {k: v for k, v in arguments.items() if v is not None and k not in _NOT_RECORDED}
