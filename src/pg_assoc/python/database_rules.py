"""Rules between Python and a database's tables."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pg_assoc.api.results import Batch
from pg_assoc.api.source import Options, Pairs
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.fingerprints import Totals
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.client.copying import RuleCopier
from pg_assoc.postgres.client.session import Client
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.stored import recorded_call
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rule_columns import RULE_COLUMNS
from pg_assoc.postgres.stored.rules_reader import read_rules
from pg_assoc.postgres.stored.rules_relation import RulesRelation, rules_relation
from pg_assoc.postgres.stored.summary import Entry, Summary
from pg_assoc.postgres.stored.writer import RulesWriter
from pg_assoc.postgres.types import TEXT, Type
from pg_assoc.python.column_types import ColumnType, Sessions, labelled_groups, sql_column, sql_type
from pg_assoc.python.limits import Limits
from pg_assoc.python.origin import Call, Origin
from pg_assoc.python.rules import Rules

_MEASURES = [column.name for column in RULE_COLUMNS[3:]]


class StoredCall(Call):
    """The database explains these rules, as it holds them now. Pickled, they lose that."""

    def __init__(
        self, origin: Origin, taxonomy: Pairs | None, totals: Totals, table: str, sessions: Sessions
    ) -> None:
        super().__init__(origin, taxonomy, totals)
        self._table, self._sessions = table, sessions

    def explain(
        self, rules: Rules, baskets: Any, options: Options, budget: Budget
    ) -> Iterable[Batch]:
        if not isinstance(baskets, str | None):
            raise BadArgument("stored rules take a query as their baskets", "Pass its text.")
        with self._sessions(budget) as session:
            asked = {**options, "rules_table": self._table, "input_query": baskets}
            return recorded_call.run(asked, session)

    def __reduce__(self) -> tuple[Any, ...]:
        return Call, (self.origin, self.taxonomy, self.totals)


def read(options: Options, sessions: Sessions, limits: Limits) -> Rules:
    budget = limits.budget()
    budget.remedies = "Read fewer rules, through a view"
    with sessions(budget) as session, budget.step("reading rules"):
        relation = rules_relation(options["rules_table"], False, session)
        present = {column.name for column in relation.columns}

        def rules_of(summaries: list[Summary]) -> Rules:
            described = RulesRelation(relation, summaries, options)
            given = read_rules(described, [name for name in _MEASURES if name in present])
            group_values, groups = labelled_groups(described.groups, given.group_values, session)
            record = summaries[0].record if len(summaries) == 1 else None
            arguments, taxonomy = dict(record.arguments if record else {}), None
            if edges := described.taxonomy_relation():
                taxonomy, arguments["taxonomy"] = read_pairs("taxonomy", edges), edges.lasting_name
            item_type = ColumnType(described.item_type() or Type(TEXT), sessions)
            origin = Origin(groups, group_values, item_type, arguments, (), tuple(described.groups))
            # A record of format 1 has fingerprints that today's format would misread.
            totals = Totals(*record[-4:]) if record and record.format_version > 1 else Totals()
            call = StoredCall(origin, taxonomy, totals, relation.sql, sessions)
            call.categories = sorted({*call.categories, *given.taxonomy.categories})
            call.mined_on = summaries[0].mined_on() if record else None
            given = replace(given, group_values=group_values)
            if "count" in present:
                counts = np.nan_to_num(given.measures["count"]).astype(np.int32)
                given = replace(given, measures={**given.measures, "count": counts})
            return Rules(given, call, limits)

        rules = with_summaries(relation, rules_of)
    return rules[np.argsort(rules.given.ids, kind="stable")]  # type: ignore[no-any-return]


def writer_for(
    origin: Origin, table: str, schema: str | None, has_taxonomy: bool, session: Client
) -> RulesWriter:
    groups = origin.group_columns or tuple(map(sql_column, origin.groups.schema))
    return RulesWriter(schema, table, groups, origin.relations, has_taxonomy, session)


def write(rules: Rules, table: str, schema: str | None, session: Client) -> RulesWriter:
    rules.require(_MEASURES)
    call, given = rules.call, rules.given
    writer = writer_for(call.origin, table, schema, call.taxonomy is not None, session)
    is_category = given.rules.are_named(call.categories, session.budget)
    arguments = {**call.arguments, "group_cols": [column.sql for column in writer.groups] or None}
    entry = Entry(arguments, sql_type(call.origin.item_type), call.totals)
    writer.write(RuleCopier(given, writer.groups, is_category, session), len(rules), entry)
    return writer
