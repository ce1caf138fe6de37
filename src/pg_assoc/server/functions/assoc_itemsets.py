from collections.abc import Iterator
from typing import Any

from pg_assoc.core.baskets import min_count
from pg_assoc.core.mining import find_itemsets
from pg_assoc.server import literals
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.read import Input, Source


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    read = Input(Source(options), call)
    baskets, question = read.baskets(), read.question()
    found = find_itemsets(baskets, question, call)
    frequent = question.candidates(baskets, min_count(options["support"], baskets.total))
    writer = literals.ListWriter(read.catalog.labels, [baskets.codes_of(frequent)], call)
    with call.step("writing"):
        for lists, counts in found:
            for run in writer.slices(lists):
                items = writer.literal(lists.slice(run.start, run.stop))
                yield [str(baskets.total), items, literals.integers(counts[run], call)]
