from collections.abc import Iterator
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Coder, Strings
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.recommending import Recommender
from pg_assoc.server import array_text, labels
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.rule_source import BEST_FIRST, TO_RANK
from pg_assoc.server.scan import Field
from pg_assoc.server.stored_rules import Application
from pg_assoc.server.types import INTEGER

_MERIT = Field(f"pg_catalog.row_number() OVER (ORDER BY {BEST_FIRST})", INTEGER, has_window=True)
_SHOWN = ("confidence::pg_catalog.float8", "lift::pg_catalog.float8", "ruleid::integer")


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    applied = Application(options, _MERIT, _SHOWN, TO_RANK, call, text_ids=True)
    stored, read, tid = applied.stored, applied.input, applied.source.tid
    if stored.source.may_lack_taxonomy:
        applied.warn_of_lacking_items(stored.rules.left_labels(), "the left sides'")
    applied.warn_of_lacking_groups(unless_any_is_met=True)
    recommender = Recommender(stored.rules, applied.codes, len(read.catalog), options["k"], call)
    with call.step("recommending"):
        for part in read.rows.with_keys(read.catalog, read.group_of):
            assert part.keys is not None
            keys = labels.labelled(part.keys, tid.type, call) if tid else part.keys
            if applied.has_groups:
                _require_distinct(keys, call)
            elif keys is not part.keys:
                labels.require_distinct(keys, "tid_col", call)
            key_of = call.array(len(part.position), np.int32)
            key_of[part.position] = np.arange(len(key_of), dtype=np.int32)
            for group, baskets in part.groups():
                rules = applied.rules_of(read.group_values[group])
                for offers in recommender.offers(baskets, rules):
                    basket, rule, label = offers.T
                    columns = [
                        (keys, key_of[basket + part.group_starts[group]]),
                        (stored.rules.labels, label),
                        *(column.at(rule) for column in (stored.pre, *stored.shown)),
                    ]
                    for literals in array_text.chunks(columns, call):
                        yield [literal.decode() for literal in literals]


def _require_distinct(keys: Strings, call: Call) -> None:
    """The result has no group columns, so two such baskets could not be told apart."""
    codes = Coder(call).encode(keys)
    if len(repeated := np.flatnonzero(codes != np.arange(len(codes), dtype=np.int32))):
        raise BadArgument(
            f'tid_col: basket "{keys[repeated[0]]}" is in more than one group',
            "Read a view whose id includes the group, or one group at a time.",
        )
