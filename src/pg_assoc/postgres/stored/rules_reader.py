"""This module reads the rules of a table or view into memory."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from pg_assoc.core.apply.sides import RuleSides
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Coder, Floats, Ints, Strings
from pg_assoc.postgres import array_text
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import labelling
from pg_assoc.postgres.reading.coding import GroupCoder, NullableCoder
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.scan import Scan
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rule_columns import FOR_EVERYONE, POST, PRE, has_fitted_columns
from pg_assoc.postgres.stored.rules_relation import RulesRelation, rules_relation
from pg_assoc.postgres.stored.summary import Summary
from pg_assoc.postgres.types import FLOAT, INTEGER, TEXT, Type
from pg_assoc.workflows.merit import RANKING
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.results import Texts
from pg_assoc.workflows.rules import CUSTOMER, WEIGHT, RuleSet
from pg_assoc.workflows.source import Options, Source

# This allows for NumPy's temporary arrays, which have an entry for each rule.
_WORKING_BYTES_PER_RULE = 96


class Described(Protocol):
    """This protocol holds what must be known of a relation to read its rules."""

    relation: Relation
    record: Record
    groups: list[Column]
    is_fitted: bool


def rules_and_source(
    options: Options, is_ranked: bool, is_tested: bool, session: Session
) -> tuple[RuleSet, Source]:
    """Return the rules in rules_table, and a source of the baskets to apply them to.

    The source uses the rules' taxonomy, their group columns, and their way of comparing items.
    If `is_ranked` is true, the rules' confidence and lift are read too. If `is_tested` is true,
    the rules come with all that is known of the baskets that they were mined from.
    """
    session.budget.remedies = "Apply fewer rules at a time, through a view"
    measures = RANKING if is_ranked else ()
    relation = rules_relation(options["rules_table"], measures, session)

    def read(summaries: list[Summary]) -> tuple[RulesRelation, RuleSet]:
        described = RulesRelation(relation, summaries, options, with_item_values=is_tested)
        is_personal = options.get("customer_col") is not None
        condition = FOR_EVERYONE if described.is_fitted and not is_personal else ""
        return described, read_rules(
            described, measures_to_recommend(relation) if is_ranked else (), condition
        )

    with session.budget.step("reading rules"):
        described, rules = with_summaries(relation, read)
    if options.get("customer_col") is not None and not described.is_fitted:
        session.budget.tell(f"customer_col plays no part, since {relation.sql} is not fitted")
    group_cols = [column.sql for column in described.groups]
    source = RelationSource(
        {**options, "taxonomy": described.taxonomy, "group_cols": group_cols}, session
    )
    # Rules that were mined from citext, for example, also ignore letter case on plain text.
    mined_as = described.item_type() if source.item_type.has_one_spelling else None
    if mined_as and not mined_as.has_one_spelling:
        source.matched_as = mined_as
    return rules, source


def measures_to_recommend(relation: Relation) -> Sequence[str]:
    """Return the names of the measure columns that are read to make recommendations from rules.

    Fitted rules include `count` if they have it, because it breaks ties between equal scores.
    """
    has_count = any(column.name == "count" for column in relation.columns)
    return ("count", *RANKING) if has_count and has_fitted_columns(relation) else RANKING


def read_rules(
    described: Described,
    measured: Sequence[str],
    condition: str = "",
    parameters: Sequence[Sequence[str]] = (),
) -> RuleSet:
    """Read the rules that meet an SQL `condition`, with the measures named in `measured`.

    A NULL confidence or lift is an error, because recommending needs both. A NULL count becomes 0,
    and a NULL in any other measure becomes NaN. Fitted rules come with their weights and
    customers. In a backend, the condition may have `parameters`, each a list of text.
    """
    relation = described.relation
    budget = relation.session.budget
    sides = Coder(budget)
    groups = GroupCoder(described.groups, relation.session)
    customers = None
    if described.is_fitted:
        measured = [*measured, WEIGHT]
        customers = NullableCoder(Column(CUSTOMER, "text", Type(TEXT)), relation.session)
    measures = [
        Field(n if n in RANKING else f"COALESCE({n}::{FLOAT}, 'NaN')", FLOAT) for n in measured
    ]
    arrays = [Field(side, is_costly=True) for side in (PRE, POST)]
    fields = [Field("ruleid", INTEGER), *arrays, *measures, *groups.fields]
    scan = Scan(relation, [*fields, *customers.fields] if customers else fields, condition)
    ids, pre, post, group_codes, customer_codes = (list[Ints]() for _ in range(5))
    values = {name: list[Floats]() for name in measured}

    def take(batch: list[Strings]) -> None:
        some_ids, lefts, rights, *rest = batch[: len(fields)]
        if customers:
            customer_codes.append(customers.encode(*batch[len(fields) :]) - 1)
        budget.charge(_WORKING_BYTES_PER_RULE * len(some_ids))
        ids.append(some_ids.data.view(np.int32).copy())
        pre.append(sides.encode(lefts))
        post.append(sides.encode(rights))
        for so_far in values.values():
            so_far.append(rest.pop(0).data.view(np.float64).copy())
        group_codes.append(groups.encode(rest) if rest else np.zeros(len(some_ids), np.int32))

    if parameters:
        scan.open_with(parameters)
    scan.read(take)
    lists, items, nulls = array_text.split(sides.finish(), budget)
    if nulls or scan.rows_kept < scan.rows_read:
        raise BadArgument(
            f"rules_table: a rule in {relation.sql} has a NULL id, side, item or measure",
            "Leave such rules out in a view.",
        )
    group_of, group_values = groups.finish()
    measures_read: dict[str, Any] = {n: budget.joined(values[n], np.float64) for n in measured}
    if "count" in measured:
        measures_read["count"] = np.nan_to_num(measures_read["count"]).astype(np.int32)
    all_pre, all_post = budget.joined(pre, np.int32), budget.joined(post, np.int32)
    named = None
    if customers:
        labels = labelling.in_utf8(customers.spellings(), relation.session)
        named = Texts(labels, budget.joined(customer_codes, np.int32))
    return RuleSet.of_columns(
        described.record,
        group_values,
        sides=RuleSides.of(lists.starts, items, all_pre, all_post, budget),
        ids=budget.joined(ids, np.int32),
        measures=measures_read,
        group_of_rule=group_of[budget.joined(group_codes, np.int32)],
        customers=named,
    )


def stored_items(relation: Relation) -> list[str]:
    """Return the distinct items that occur in a relation's rules."""
    budget = relation.session.budget
    coder = Coder(budget)
    items = Field(f"pg_catalog.array_cat({PRE}, {POST})", is_array=True)
    Scan(relation, [items]).read(lambda batch: coder.encode(batch[0]))
    distinct = coder.finish()
    budget.charge(4 * len(distinct.data) + 250 * len(distinct))
    return distinct.texts(budget)
