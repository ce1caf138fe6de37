"""Rules between Python and a database's tables."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pg_assoc.api.applying import RulesToApply
from pg_assoc.api.results import Batch
from pg_assoc.api.source import Options, Pairs
from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.fingerprints import Totals, as_hex, hash_of_held_rules
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.client.copying import RuleCopier
from pg_assoc.postgres.client.session import Client
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.stored import recorded_call
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rule_columns import CATEGORIES, RULE_COLUMNS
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
_HASHED = ("count", "support", "confidence", "lift")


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
        return Call, (self.origin, self.taxonomy, self.totals, self.categories)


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
            totals = _totals(described, summaries[0], given, budget) if record else Totals()
            call = StoredCall(origin, taxonomy, totals, relation.sql, sessions)
            call.categories = _categories(relation, taxonomy)
            call.mined_on = summaries[0].mined_on() if record else None
            given = replace(given, group_values=group_values, mined_from=described.mined_from())
            if "count" in present:
                counts = np.nan_to_num(given.measures["count"]).astype(np.int32)
                given = replace(given, measures={**given.measures, "count": counts})
            return Rules(given, call, limits)

        rules = with_summaries(relation, rules_of)
    return rules[np.argsort(rules.given.ids, kind="stable")]  # type: ignore[no-any-return]


def _categories(relation: Relation, taxonomy: Pairs | None) -> list[str]:
    """Return the categories that the rules' own column lists, or else those of the taxonomy."""
    names = [column.name for column in relation.columns]
    trailing = relation.columns[names.index("ruleid") :]
    if not any(column.name == CATEGORIES.name and column.element for column in trailing):
        return sorted(categories_of(taxonomy or ()))
    rows = relation.session.query(f"""
        SELECT DISTINCT pg_catalog.unnest(categories)::pg_catalog.text AS name
        FROM (SELECT DISTINCT categories FROM {relation.sql}) AS lists""")
    return sorted(row["name"] for row in rows if row["name"] is not None)


def _totals(
    described: RulesRelation, summary: Summary, given: RulesToApply, budget: Budget
) -> Totals:
    """Return the summary's totals, with no fingerprint of the rules if it cannot vouch for them."""
    record = summary.record
    # A record of format 1 has fingerprints that today's format would misread.
    if record is None or record.format_version == 1:
        return Totals()
    totals = Totals(*record[-4:])
    was_edited = (
        summary.rules.oid == described.relation.oid
        and given.measures.keys() >= set(_HASHED)
        and _fingerprint(given, budget) != totals.rules_fingerprint
    )
    groups = [column.sql for column in described.groups]
    if was_edited or groups != (summary.argument("group_cols") or []):
        return totals._replace(rules_fingerprint=None)
    return totals


def _fingerprint(given: RulesToApply, budget: Budget) -> str:
    rules, numbers = given.rules, (given.measures[name] for name in _HASHED)
    total = hash_of_held_rules(
        given.ids, rules.labels, rules.sides_as_given, rules.pre, rules.post, numbers, budget
    )
    return as_hex(total)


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
    entry = _entry(rules, [column.sql for column in writer.groups], session.budget)
    writer.write(RuleCopier(given, writer.groups, is_category, session), len(rules), entry)
    return writer


def _entry(rules: Rules, group_cols: list[str], budget: Budget) -> Entry:
    """Return the summary of just these rules, which may be only some of those that were mined."""
    call = rules.call
    arguments = {**call.arguments, "group_cols": group_cols or None}
    totals = call.totals._replace(rules=len(rules))
    if call.totals.rules_fingerprint is not None:
        totals = totals._replace(rules_fingerprint=_fingerprint(rules.given, budget))
    if arguments.get("top_k") and totals != call.totals:
        # What is left is no longer the top k, and a missing rule need not rank below it.
        arguments |= {"top_k": None, "order_by": None}
        if arguments.get("support") is None and arguments.get("min_count") is None:
            arguments["min_count"] = 1
    return Entry(arguments, sql_type(call.origin.item_type), totals)
