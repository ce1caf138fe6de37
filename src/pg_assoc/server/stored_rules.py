"""Reads a whole relation of rules, and then the baskets to apply them to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Coder, Ints, Strings
from pg_assoc.core.given_rules import GivenRules, by_group
from pg_assoc.server import array_text, equality
from pg_assoc.server.call import Call
from pg_assoc.server.coding import GroupCoder
from pg_assoc.server.provenance import Claim, with_claims
from pg_assoc.server.read import Input, Source
from pg_assoc.server.rule_source import POST, PRE, RuleSource, holds_null, rules_relation
from pg_assoc.server.scan import Field, Scan

INTEGER = "pg_catalog.int4"
# The arrays by rule that NumPy makes along the way.
_WORKING_BYTES_PER_RULE = 64


@dataclass(frozen=True)
class TextColumn:
    distinct: Strings
    codes: Ints

    def at(self, rules: Ints) -> tuple[Strings, Ints]:
        return self.distinct, self.codes[rules]


class StoredRules:
    """`order` is an integer for each rule to sort by, and `shown` are columns to keep as text."""

    def __init__(self, source: RuleSource, order: Field, shown: Sequence[str], call: Call) -> None:
        self.source, groups = source, GroupCoder(source.groups, call)
        sides, coders = Coder(call), [Coder(call) for _ in shown]
        fields = [order, *(Field(side, is_costly=True) for side in (PRE, POST)), *map(Field, shown)]
        scan = Scan(source.relation, fields + groups.fields, call)
        pieces: list[list[Ints]] = [[] for _ in range(len(fields) + 1)]
        for keys, *texts in scan.batches():
            call.charge(_WORKING_BYTES_PER_RULE * len(keys))
            rest = texts[len(fields) - 1 :]
            columns = [
                keys.data.view(np.int32).copy(),
                groups.encode(rest) if rest else np.zeros(len(keys), np.int32),
                *map(Coder.encode, [sides, sides, *coders], texts),
            ]
            for so_far, column in zip(pieces, columns, strict=True):
                so_far.append(column)
        self.order, group_codes, pre, post, *codes = (call.joined(p, np.int32) for p in pieces)
        literals = sides.finish()
        lists, items, nulls = array_text.split(literals, call)
        if nulls or scan.rows_kept < scan.rows_read:
            raise holds_null(source.relation)
        self.rules = GivenRules.of(lists.starts, items, pre, post, call)
        self.pre = TextColumn(literals, pre)
        self.shown = [TextColumn(c.finish(), each) for c, each in zip(coders, codes, strict=True)]
        group_of, self.group_values = groups.finish()
        self.group_of_rule = group_of[group_codes]


class Application:
    """The rules and the input that the options name. `rules_of` lists each input group's rules."""

    def __init__(
        self,
        options: Mapping[str, Any],
        order: Field,
        shown: Sequence[str],
        needed: Sequence[str],
        call: Call,
        text_ids: bool = False,
    ) -> None:
        call.remedies = "Apply fewer rules at a time, through a view"
        own_type = Source({**options, "taxonomy": None, "group_cols": None}).item_type
        relation = rules_relation(options["rules_table"], needed)

        def read_rules(claims: list[Claim]) -> StoredRules:
            found = RuleSource(relation, claims, options, equality.has_one_spelling(own_type))
            return StoredRules(found, order, shown, call)

        with call.step("reading rules"):
            self.stored = stored = with_claims(relation, call, read_rules)
        group_cols = [column.sql for column in stored.source.groups]
        source = Source({**options, "taxonomy": stored.source.taxonomy, "group_cols": group_cols})
        source.item_type = stored.source.item_type or own_type
        labels, named = stored.rules.labels, []
        if not equality.has_one_spelling(source.item_type):
            call.charge(4 * len(labels.data) + 200 * len(labels))
            named = labels.texts(call)
        self.input = Input(source, call, named, text_ids)
        self.has_groups = bool(group_cols)

        groups = [*self.input.group_values, *stored.group_values]
        ranks = equality.ranks(source.groups, groups)
        self._ranks = dict(zip(groups, ranks, strict=True))
        stored_ranks = np.array(ranks[len(self.input.group_values) :], np.int32)
        keys = stored.order.astype(np.int64) + 2**31
        self._by_rank = by_group(stored_ranks[stored.group_of_rule], len(groups), keys, call)

    def rules_of(self, group: equality.Spellings) -> Ints:
        """In their order."""
        return self._by_rank[self._ranks[group]]
