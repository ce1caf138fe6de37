from collections.abc import Iterator
from typing import Any

from pg_assoc.core.mining import find_rules
from pg_assoc.core.question import check_combination
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.read import Input, Source
from pg_assoc.server.rule_chunks import rule_chunks


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    check_combination(options)
    read = Input(Source(options), call)
    rules = find_rules(read.baskets(), read.question(), call)
    call.note(f"rules: {len(rules)}")
    with call.step("writing"):
        yield from rule_chunks([((), rules)], read.catalog.labels, call)
