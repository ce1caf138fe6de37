from collections.abc import Iterator
from typing import Any

import numpy as np

from pg_assoc.core.fisher import log10_p_values
from pg_assoc.core.given_rules import order_of
from pg_assoc.core.recount import RuleCounter, holm
from pg_assoc.server import array_text, literals
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.rule_source import TO_COUNT
from pg_assoc.server.scan import Field
from pg_assoc.server.stored_rules import Application
from pg_assoc.server.types import INTEGER

_CHUNK = 2**15


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    applied = Application(options, Field("ruleid", INTEGER), (), TO_COUNT, call)
    rules, ids, read = applied.stored.rules, applied.stored.order, applied.input
    applied.warn_of_lacking_items(np.arange(len(rules.labels), dtype=np.int32), "the rules'")
    applied.warn_of_lacking_groups()
    counter = RuleCounter(rules, applied.codes, call)

    # n(X and Y), n(X), n(Y) and N. They stay 0 for the rules of a group that the data lacks.
    counts = call.array(4 * len(rules), np.int32, zeroed=True).reshape(4, len(rules))
    p_values = call.array(len(rules), np.float64)
    p_values[:] = 1
    with call.step("counting"):
        for group, baskets in read.groups():
            for some, found in counter.count(applied.rules_of(group), baskets):
                counts[:3, some], counts[3, some] = found, baskets.total
                both, pre, post = found
                p_values[some] = 10 ** log10_p_values(both, pre, post, baskets.total, call)
        adjusted = holm(p_values, call)

    with call.step("writing"):
        order = order_of(ids.astype(np.int64), call)
        for first in call.each(range(0, len(order), _CHUNK)):
            run = order[first : first + _CHUNK]
            yield [
                *(literals.integers(column[run], call) for column in (ids, *counts)),
                *array_text.floats(p_values[run], call),
                *array_text.floats(adjusted[run], call),
            ]
