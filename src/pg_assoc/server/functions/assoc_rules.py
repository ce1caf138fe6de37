import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pg_assoc.core.errors import LimitExceeded
from pg_assoc.core.fingerprints import Fingerprinter
from pg_assoc.core.mining import find_rules
from pg_assoc.core.question import check_combination
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.equality import Spellings, shown
from pg_assoc.server.output import output_name
from pg_assoc.server.read import Input, Source
from pg_assoc.server.rule_chunks import rule_chunks
from pg_assoc.server.summary import SummaryTable
from pg_assoc.server.write import RulesTable

_SMALL_GROUPS = "In a group of few baskets, anything is frequent: leave those out with a view."


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    check_combination(options)
    source = Source(options)
    schema, name = output_name(options["output_schema"], options["output_table"])
    table = RulesTable(schema, name, source.groups, "taxonomy" in source.sides, source.relations)
    summary = SummaryTable(schema, name, source.relations)

    read = Input(source, call)
    question, results = read.question(), []
    seen = Fingerprinter(read.catalog.labels, read.item_values, call)
    for group, baskets in read.groups():
        seen.add_group(baskets)
        with _naming(group):
            if rules := find_rules(baskets, question, call):
                results.append((group, rules))
    total = sum(len(rules) for _, rules in results)
    call.note(f"rules: {total}")

    with call.step("writing"):
        call.poll()
        table.write(
            rule_chunks(results, read.catalog.labels, call, read.catalog.categories), total, call
        )
        summary.record(source, read.catalog.aliases, seen, [rules for _, rules in results])
    yield [schema, name, str(total), f"{time.perf_counter() - call.started:.6f} seconds"]


@contextmanager
def _naming(group: Spellings) -> Iterator[None]:
    try:
        yield
    except LimitExceeded as refusal:
        if group:
            refusal.message += f", in the group {shown(group)}"
            refusal.hint = f"{refusal.hint} {_SMALL_GROUPS}"
        raise
