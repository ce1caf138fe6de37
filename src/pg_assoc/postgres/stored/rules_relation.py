"""This module finds a table or view of rules, and works out what is needed to apply them.

Applying rules needs their group columns, their taxonomy and the type of their items.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from pg_assoc.core.baskets.taxonomy import categories_of
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import equality, labelling
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.session import QueryFailed, Session, quoted
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.stored.rule_columns import (
    CATEGORIES,
    PRE,
    RULE_COLUMNS,
    has_fitted_columns,
)
from pg_assoc.postgres.stored.summary import Summary
from pg_assoc.postgres.types import Type
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.rules import CUSTOMER, WEIGHT
from pg_assoc.workflows.source import Group, Options, Pairs

# This sample is enough to tell taxonomies apart, and its cost does not grow with the table.
_RULES_SAMPLED = 1000
KEEP_THE_SHAPE = (
    "Keep weight and customer directly after conviction. To hide the customers, use a view such as"
    " SELECT * FROM fitted WHERE customer IS NULL."
)

Fact = TypeVar("Fact")


def rules_relation(given: str | int, measures: Sequence[str], session: Session) -> Relation:
    """Find and lock a table or view of rules to apply, which must have these `measures`."""
    relation = with_rule_columns(given, measures, "rules_table", session)
    for column in relation.columns:
        if column.name in ("pre", "post") and not column.element:
            raise BadArgument(
                f'rules_table: column "{column.name}" has type {column.declared},'
                " which is no array",
                "Cast it to text[] in a view.",
            )
    return relation


def with_rule_columns(
    given: str | int, measures: Sequence[str], argument: str, session: Session
) -> Relation:
    """Find and lock a table or view with the columns ruleid, pre, post and these `measures`.

    The columns may have any type.
    """
    needed = ("ruleid", "pre", "post", *measures)
    relation = names.relation(given, argument, session)
    columns = {column.name for column in relation.columns}
    if missing := [name for name in needed if name not in columns]:
        raise SqlError(
            sqlstates.NO_COLUMN,
            f"{argument}: {relation.sql} lacks the rule columns {', '.join(missing)}",
            f"Name a table or view with the columns {', '.join(needed)}.",
        )
    return relation


def has_lost_its_shape(relation: Relation, summaries: Sequence[Summary]) -> bool:
    """Return whether rules seem to come from assoc_fit, but lack the column layout that it writes.

    That layout has `weight` and `customer` directly after `conviction`. Without it, nothing tells
    one customer's own rules from the rules for everyone.
    """
    names = {column.name for column in relation.columns}
    seems_fitted = names >= {WEIGHT, CUSTOMER} or any(each.is_of_a_fit for each in summaries)
    return seems_fitted and not has_fitted_columns(relation)


def several_groups(relation: Relation, columns: Sequence[str], function: str) -> BadArgument:
    """Return the error for a function that takes one group's rules but was given several groups."""
    return BadArgument(
        f"{relation.sql} holds the rules of several groups, and {function} takes one group",
        "Name in rules_table a view of that group's rules, such as CREATE VIEW one_group AS"
        f" SELECT * FROM {relation.sql} WHERE {' AND '.join(f'{c} = ...' for c in columns)}.",
    )


class RulesRelation:
    """This class describes a relation of rules: its record, taxonomy, groups and item type.

    The facts come from the relation's summaries, but an argument in `options` overrides them.
    `with_item_values` also reads the recorded item values, which are needed only to evaluate or
    backtest the rules.
    """

    def __init__(
        self,
        relation: Relation,
        summaries: Sequence[Summary],
        options: Options,
        with_item_values: bool = False,
    ) -> None:
        self.relation, self._summaries = relation, summaries
        self.is_fitted = has_fitted_columns(relation)
        self.has_lost_its_shape = has_lost_its_shape(relation, summaries)
        if self.has_lost_its_shape:
            relation.session.budget.warn(
                f"{relation.sql} is not taken as fitted, so no weights are added up, and any"
                " customer's own rules apply to everyone",
                KEEP_THE_SHAPE,
            )
        self._categories = listed_categories(relation, _RULES_SAMPLED)
        is_given = options["taxonomy"] is not None
        self.taxonomy = options["taxonomy"] if is_given else self._recorded_taxonomy()
        may_need_a_taxonomy = self.taxonomy is None and self._categories is None and not summaries
        self.record = replace(
            record_of(summaries, with_item_values),
            name=relation.sql,
            categories=None if may_need_a_taxonomy else self._categories or [],
            is_taxonomy_given=is_given,
        )
        self.groups: list[Column] = []
        # For a function that does not take this option, the rules' groups play no part.
        if "group_cols" in options:
            group_cols = options["group_cols"]
            if group_cols is None:
                group_cols = next(filter(None, map(self._recorded_groups, summaries)), [])
            self.groups = equality.groupable_columns(relation, group_cols, "group_cols")
            self._refuse_other_leading_columns()

    def taxonomy_relation(self) -> Relation | None:
        session = self.relation.session
        return None if self.taxonomy is None else names.relation(self.taxonomy, "taxonomy", session)

    def item_type(self) -> Type | None:
        return self._agreed((summary.item_type() for summary in self._summaries), "item types")

    def customer_type(self) -> Type | None:
        types = (summary.customer_type() for summary in self._summaries)
        return self._agreed(types, "types of customers")

    def _recorded_taxonomy(self) -> str | None:
        """Return the name of the taxonomy that the summaries record, or None if they record none.

        Raise if the rules may need a taxonomy that no readable summary names.
        """
        recorded = (summary.argument("taxonomy") for summary in self._summaries)
        if taxonomy := self._agreed(recorded, "taxonomies"):
            return str(taxonomy)
        closed = [summary for summary in self._summaries if summary.may_hide_a_taxonomy]
        if closed and self._categories != []:
            raise closed[0].why_closed(
                ", or pass taxonomy if the rules have one, or use a copy of them"
            )
        if self._categories:
            raise BadArgument(
                f"the rules in {self.relation.sql} need their taxonomy: they are about categories"
                f" such as {listed(self._categories[:3])}",
                "Pass taxonomy, or keep their summary beside them, under their name and _summary.",
            )
        return None

    def _agreed(self, facts: Iterable[Fact | None], what: str) -> Fact | None:
        """Return the one value, such as an item type, on which the rules' summary tables agree.

        `facts` has each summary's value, or None. Return None if no summary gives a value, and
        raise if they disagree.
        """
        distinct = set(filter(None, facts))
        if len(distinct) > 1:
            raise BadArgument(
                f"{self.relation.sql} reads rules that were mined with different {what}",
                "Apply each table of rules alone, or a copy of the view with taxonomy passed.",
            )
        return next(iter(distinct), None)

    def _recorded_groups(self, summary: Summary) -> list[str]:
        """Return the summary's group columns that the relation also has.

        Raise if a view drops a group column but shows the rules of several groups.
        """
        recorded = summary.argument("group_cols") or []
        present = {column.sql for column in self.relation.columns}
        is_under_a_view = summary.rules.oid != self.relation.oid
        if (
            is_under_a_view
            and not present.issuperset(recorded)
            and len(groups_shown(self.relation, summary)) > 1
        ):
            raise BadArgument(
                f"{self.relation.sql} mixes the rules of several groups",
                f"Keep the columns {', '.join(recorded)} in it, or only one group's rules.",
            )
        return [name for name in recorded if name in present]

    def _refuse_other_leading_columns(self) -> None:
        known = {column.name for column in self.groups}
        if others := [c.name for c in leading_columns(self.relation) if c.name not in known]:
            raise BadArgument(
                f"rules_table: {self.relation.sql} leads with {', '.join(map(quoted, others))},"
                " which neither group_cols nor a summary accounts for",
                "Pass group_cols if those are groups, or else leave them out in a view.",
            )


def record_of(summaries: Sequence[Summary], with_item_values: bool = False) -> Record:
    """Combine what some summary tables say into one record of how the rules were mined."""
    calls = [
        replace(each.record, item_values=_recorded_values(each) if with_item_values else None)
        for each in summaries
        if each.record
    ]
    return calls[0] if len(calls) == len(summaries) == 1 else Record(parts=calls)


def leading_columns(relation: Relation) -> list[Column]:
    """Return the columns that may be group columns: those before ruleid, except rule columns."""
    leading = takewhile(lambda column: column.name != "ruleid", relation.columns)
    return [column for column in leading if column.name not in dict(RULE_COLUMNS)]


def groups_shown(relation: Relation, summary: Summary) -> list[Group]:
    """Return up to two of the groups whose rules the relation shows.

    Two are enough to tell one group from several.
    """
    session = relation.session
    columns = [summary.rules.column(name, "group_cols") for name in summary.argument("group_cols")]
    spellings = (
        f"{labelling.spelling(column.sql, column.type, session)} AS c{number}"
        for number, column in enumerate(columns)
    )
    same = "OPERATOR(pg_catalog.=)"
    rows = session.query(f"""
        SELECT {", ".join(spellings)} FROM {summary.rules.sql}
        WHERE (ruleid, {PRE}) {same} ANY (SELECT ruleid::integer, {PRE} FROM {relation.sql})
        GROUP BY {", ".join(column.sql for column in columns)} LIMIT 2""")
    return [tuple(row.values()) for row in rows]


def _recorded_values(summary: Summary) -> Pairs | None:
    """Return the item values that a summary names, or None if they are absent or unreadable."""
    session = summary.rules.session
    name = summary.argument("item_values")
    if name is None:
        return None
    try:
        with session.recoverable():
            return read_pairs("item_values", names.relation(name, "item_values", session))
    except (SqlError, QueryFailed) as error:
        if not error.sqlstate.startswith((sqlstates.ACCESS_ERRORS, sqlstates.NO_SCHEMA)):
            raise
        return None


def listed_categories(relation: Relation, most_rules: int | None = None) -> list[str] | None:
    """Return the distinct names in the rules' column `categories`, or None without that column.

    If `most_rules` is given, only that many of the rules with a category are read.
    """
    present = [column.name for column in relation.columns]
    # A column called categories that comes before ruleid is a group column.
    trailing = relation.columns[present.index("ruleid") :]
    # Only text has a collation. An array of anything else is a column of the user's own.
    lists_of_text = (column.name for column in trailing if column.element and column.type.collate)
    if CATEGORIES.name not in lists_of_text:
        return None
    lists = f"SELECT DISTINCT categories FROM {relation.sql}"
    if most_rules:
        lists = f"""
            SELECT categories FROM (SELECT categories FROM {relation.sql} OFFSET 0) AS rules
            WHERE pg_catalog.int4gt(pg_catalog.cardinality(categories), 0) LIMIT {most_rules}"""
    rows = relation.session.query(f"""
        SELECT DISTINCT pg_catalog.unnest(categories)::pg_catalog.text AS name
        FROM ({lists}) AS lists""")
    return sorted(row["name"] for row in rows if row["name"] is not None)


def all_categories(relation: Relation, taxonomy: Pairs | None) -> list[str]:
    """Return the categories that the rules list, or else all those of their taxonomy."""
    found = listed_categories(relation)
    return sorted(categories_of(taxonomy or ())) if found is None else found
