from collections.abc import Iterator
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Coder, Strings
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.recommending import Recommender
from pg_assoc.server import array_text
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.rule_source import BEST_FIRST, TO_RANK
from pg_assoc.server.scan import Field
from pg_assoc.server.stored_rules import INTEGER, Application

_MERIT = Field(f"pg_catalog.row_number() OVER (ORDER BY {BEST_FIRST})", INTEGER, row_by_row=False)
_SHOWN = ("confidence::pg_catalog.float8", "lift::pg_catalog.float8", "ruleid::integer")


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    applied = Application(options, _MERIT, _SHOWN, TO_RANK, call, text_ids=True)
    stored, read = applied.stored, applied.input
    recommender = Recommender(stored.rules, read.catalog, options["k"], call)
    with call.step("recommending"):
        for part in read.rows.with_keys(read.catalog, read.group_of):
            assert part.keys is not None
            if applied.has_groups:
                _require_distinct(part.keys, call)
            key_of = call.array(len(part.position), np.int32)
            key_of[part.position] = np.arange(len(key_of), dtype=np.int32)
            for group, baskets in part.groups():
                rules = applied.rules_of(read.group_values[group])
                for offers in recommender.offers(baskets, rules):
                    basket, rule, label = offers.T
                    columns = [
                        (part.keys, key_of[basket + part.group_starts[group]]),
                        (stored.rules.labels, label),
                        *(column.at(rule) for column in (stored.pre, *stored.shown)),
                    ]
                    yield from array_text.chunks(columns, call)


def _require_distinct(keys: Strings, call: Call) -> None:
    """The result has no group columns, so two such baskets could not be told apart."""
    codes = Coder(call).encode(keys)
    if len(repeated := np.flatnonzero(codes != np.arange(len(codes), dtype=np.int32))):
        raise BadArgument(
            f'tid_col: basket "{keys[repeated[0]]}" is in more than one group',
            "Read a view whose id includes the group, or one group at a time.",
        )
