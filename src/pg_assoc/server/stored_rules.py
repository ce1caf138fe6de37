"""Reads a whole relation of rules, and then the baskets to apply them to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pg_assoc.core.arrays import Coder, Ints, Strings
from pg_assoc.core.given_rules import GivenRules, by_group
from pg_assoc.core.question import listed
from pg_assoc.server import array_text, equality
from pg_assoc.server.call import Call
from pg_assoc.server.coding import GroupCoder
from pg_assoc.server.provenance import with_summaries
from pg_assoc.server.read import Input, Source
from pg_assoc.server.rule_source import POST, PRE, RuleSource, holds_null, rules_relation
from pg_assoc.server.scan import Field, Scan
from pg_assoc.server.summary import Summary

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
    """The rules and the input that the options name. `codes` has the code of each rule label."""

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
        self._call = call
        relation = rules_relation(options["rules_table"], needed)

        def read_rules(summaries: list[Summary]) -> StoredRules:
            return StoredRules(RuleSource(relation, summaries, options, call), order, shown, call)

        with call.step("reading rules"):
            self.stored = stored = with_summaries(relation, read_rules)
        group_cols = [column.sql for column in stored.source.groups]
        self.source = source = Source(
            {**options, "taxonomy": stored.source.taxonomy, "group_cols": group_cols}
        )
        # Rules mined from citext, say, are as blind to case on an input of plain text.
        mined_as = stored.source.item_type() if source.item_type.has_one_spelling else None
        matched_as = mined_as if mined_as and not mined_as.has_one_spelling else source.item_type
        labels, named = stored.rules.labels, []
        if not matched_as.is_plain_text:
            call.charge(4 * len(labels.data) + 200 * len(labels))
            named = labels.texts(call)
        self.input = Input(source, call, named, text_ids, matched_as)
        stored.source.check_taxonomy(self.input.taxonomy, self.input.catalog.aliases)
        self.codes = stored.rules.codes(self.input.catalog, call)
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

    def warn_of_lacking_items(self, labels: Ints, whose: str) -> None:
        lacking = labels[self.codes[labels] >= len(self.input.catalog)].tolist()
        if not lacking:
            return
        examples = listed([self.stored.rules.labels[label] for label in lacking[:5]])
        hint = "Rules with those items hold in no basket."
        if self.stored.source.may_lack_taxonomy:
            hint += " If they are categories, pass the taxonomy that the rules were mined with."
        self._call.warn(
            f"the data lacks {len(lacking)} of {whose} {len(labels)} items:"
            f" {examples}{' ...' * (len(lacking) > 5)}",
            hint,
        )

    def warn_of_lacking_groups(self, unless_any_is_met: bool = False) -> None:
        met = {self._ranks[group] for group in self.input.group_values}
        lacking = [group for group in self.stored.group_values if self._ranks[group] not in met]
        if not lacking or (unless_any_is_met and len(lacking) < len(self.stored.group_values)):
            return
        columns = ", ".join(column.sql for column in self.source.groups)
        self._call.warn(
            f"the data has no basket in {len(lacking)} of the rules'"
            f" {len(self.stored.group_values)} groups, such as {columns} ="
            f" {equality.shown(lacking[0])}, and a rule meets only the baskets of its own group",
            "To try one group's rules on other baskets, name a view of those rules"
            f" without {columns}.",
        )
