"""This module reads rules from a database's tables, and writes rules to them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.client.copying import RuleCopier
from pg_assoc.postgres.client.session import Client
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.stored import recorded_call
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rules_reader import read_rules
from pg_assoc.postgres.stored.rules_relation import RulesRelation, all_categories, rules_relation
from pg_assoc.postgres.stored.summary import Summary
from pg_assoc.postgres.stored.writer import RulesWriter
from pg_assoc.postgres.types import TEXT, Type
from pg_assoc.python.column_types import (
    ColumnType,
    Sessions,
    are_integers,
    labelled_groups,
    sql_column,
    sql_type,
)
from pg_assoc.python.group_table import GroupTable
from pg_assoc.python.limits import Limits
from pg_assoc.python.rules import Rules
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import COUNTED, MEASURES, RuleSet
from pg_assoc.workflows.source import Options


def read(options: Options, sessions: Sessions, limits: Limits) -> Rules:
    """Read the table or view of rules that the options name, in order of id."""
    budget = limits.budget()
    budget.remedies = "Read fewer rules, through a view"
    with sessions(budget) as session, budget.step("reading rules"):
        relation = rules_relation(options["rules_table"], (), session)
        present = {column.name for column in relation.columns}

        def rules_of(summaries: list[Summary]) -> tuple[RuleSet, GroupTable]:
            described = RulesRelation(relation, summaries, options, with_item_values=True)
            rules = read_rules(described, [name for name in MEASURES if name in present])
            group_values, groups = labelled_groups(described.groups, rules.group_values, session)
            record = _full_record(described, rules, sessions)
            if len(summaries) == 1:
                record = replace(record, is_intact=_is_intact(described, summaries[0], rules))
            rules = replace(rules, record=record, group_values=group_values)
            return rules, GroupTable(groups, tuple(described.groups))

        rules, groups = with_summaries(relation, rules_of)
    in_order = rules.take(np.argsort(rules.ids, kind="stable").astype(np.int32), limits.unbounded())
    return Rules(in_order, groups, limits, partial(_explained, relation.sql, sessions))


def _full_record(described: RulesRelation, rules: RuleSet, sessions: Sessions) -> Record:
    """Return the record of how stored rules were mined, with their taxonomy and item type.

    The SQL functions look these up when they need them. A Python caller reads them at once.
    """
    record = described.record
    type = described.item_type()
    taxonomy = None
    if edges := described.taxonomy_relation():
        taxonomy = read_pairs("taxonomy", edges)
        record = replace(record, arguments={**record.arguments, "taxonomy": edges.lasting_name})
    if record.categories is not None:
        record = replace(record, categories=all_categories(described.relation, taxonomy))
    # Without a summary, the type of the sides tells whether the items are integers.
    shown_as = type or described.relation.column("pre", "rules_table").element
    labels = rules.labels, Strings.of(categories_of(taxonomy or ()))
    return replace(
        record,
        taxonomy=taxonomy,
        item_type=ColumnType(type or Type(TEXT), sessions),
        customer_type=ColumnType(described.customer_type() or Type(TEXT), sessions),
        has_integer_items=all(are_integers(shown_as, each) for each in labels),
    )


def _is_intact(described: RulesRelation, summary: Summary, rules: RuleSet) -> bool:
    """Return whether the rules match their summary, with no sign that they were edited.

    A view may show only some of a table's rules, so the fingerprint is compared only when the table
    itself was read.
    """
    if not (summary.rules_fingerprint and described.record.counts_empty_baskets):
        return False
    was_edited = (
        summary.rules.oid == described.relation.oid
        and set(COUNTED) <= set(rules.measure_names)
        and rules.fingerprint(described.relation.session.budget) != summary.rules_fingerprint
    )
    groups = [column.sql for column in described.groups]
    return not was_edited and groups == (summary.argument("group_cols") or [])


def _explained(
    table: str,
    sessions: Sessions,
    shown: RuleSet,
    groups: GroupTable,
    baskets: Any,
    options: Options,
    budget: Budget,
) -> Iterable[Batch]:
    """Explain why a rule is or is not in a rules table, from the database's current contents."""
    if not isinstance(baskets, str | None):
        raise BadArgument("stored rules take a query as their baskets", "Pass its text.")
    with sessions(budget) as session:
        return recorded_call.run({**options, "rules_table": table, "input_query": baskets}, session)


def writer_for(
    record: Record,
    groups: GroupTable,
    table: str,
    schema: str | None,
    session: Client,
    is_fitted: bool = False,
) -> RulesWriter:
    """Return a writer for a rules table. Raise if the rules could not be written there."""
    return RulesWriter(
        schema=schema,
        table=table,
        groups=groups.declared or tuple(map(sql_column, groups.values.schema)),
        inputs=record.relations,
        has_taxonomy=record.taxonomy is not None,
        is_fitted=is_fitted,
        session=session,
    )


def write(
    rules: RuleSet, groups: GroupTable, table: str, schema: str | None, session: Client
) -> RulesWriter:
    """Write the rules and their summary. Return the writer, which has the table's name."""
    rules.require(MEASURES)
    writer = writer_for(rules.record, groups, table, schema, session, rules.is_fitted)
    is_category = rules.labels.are_among(rules.record.categories or (), session.budget)
    copier = RuleCopier(rules, writer.groups, is_category, session)
    customer_type = rules.record.customer_type if rules.is_fitted else None
    writer.write(rules, sql_type(rules.record.item_type), sql_type(customer_type), copier)
    return writer
