"""A relation of rules to apply, and what applying them takes: groups, a taxonomy, an item type."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from pg_assoc.core.arrays import Coder
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.question import listed
from pg_assoc.server import equality, errors, labels, names, spi
from pg_assoc.server.call import Call
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Relation
from pg_assoc.server.read import Pairs
from pg_assoc.server.scan import Field, Scan
from pg_assoc.server.summary import Summary
from pg_assoc.server.types import Type
from pg_assoc.server.write import CATEGORIES, RULE_COLUMNS

# Whatever their types and collation in a copy, sides are compared as bytes.
PRE, POST = (f'({side}::pg_catalog.text[] COLLATE pg_catalog."C")' for side in ("pre", "post"))
# The sides only decide between rules that share an id.
BEST_FIRST = f"""confidence::pg_catalog.float8 DESC, lift::pg_catalog.float8 DESC,
    ruleid::integer, {PRE}, {POST}"""
# The columns that a relation needs for its rules to be recounted, and to be ranked by BEST_FIRST.
TO_COUNT = ("ruleid", "pre", "post")
TO_RANK = (*TO_COUNT, "confidence", "lift")
# Enough to tell one taxonomy from another, at no cost that grows with the rules.
_RULES_SAMPLED = 1000

Fact = TypeVar("Fact")


def rules_relation(given: str | int, needed: Sequence[str]) -> Relation:
    relation = names.relation(given, "rules_table")
    columns = {column.name: column for column in relation.columns}
    if missing := [name for name in needed if name not in columns]:
        raise SqlError(
            errors.NO_COLUMN,
            f"rules_table: {relation.sql} lacks the rule columns {', '.join(missing)}",
            f"Name a table or view with the columns {', '.join(needed)}.",
        )
    for side in (columns["pre"], columns["post"]):
        if not side.element:
            raise BadArgument(
                f'rules_table: column "{side.name}" has type {side.declared}, which is no array',
                "Cast it to text[] in a view.",
            )
    return relation


def holds_null(relation: Relation) -> BadArgument:
    return BadArgument(
        f"rules_table: a rule in {relation.sql} has a NULL id, side, item or measure",
        "Leave such rules out in a view.",
    )


def several_groups(relation: Relation, columns: Sequence[str], function: str) -> BadArgument:
    return BadArgument(
        f"{relation.sql} holds the rules of several groups, and {function} takes one group",
        "Name in rules_table a view of that group's rules, such as CREATE VIEW one_group AS"
        f" SELECT * FROM {relation.sql} WHERE {' AND '.join(f'{c} = ...' for c in columns)}.",
    )


class RuleSource:
    """An argument wins over a summary. `may_lack_taxonomy` where nothing says that it has none."""

    def __init__(
        self,
        relation: Relation,
        summaries: Sequence[Summary],
        options: Mapping[str, Any],
        call: Call,
    ) -> None:
        self.relation, self._summaries, self._call = relation, summaries, call
        self._is_taxonomy_given = options["taxonomy"] is not None
        self._categories = _some_categories(relation)
        self.taxonomy = (
            options["taxonomy"] if self._is_taxonomy_given else self._recorded_taxonomy()
        )
        self.may_lack_taxonomy = (
            self.taxonomy is None and self._categories is None and not summaries
        )
        group_cols = options["group_cols"]
        if group_cols is None:
            group_cols = next(filter(None, map(self._recorded_groups, summaries)), [])
        self.groups = equality.groupable_columns(relation, group_cols, "group_cols")
        self._refuse_other_leading_columns()

    def item_type(self) -> Type | None:
        return self._agreed((summary.item_type() for summary in self._summaries), "item types")

    def check_taxonomy(self, edges: Pairs, aliases: Mapping[str, str]) -> None:
        """A summary may have outlived its rules, and a taxonomy may have been edited."""
        known = {aliases.get(name, name) for _, name in edges if name is not None}
        lost = [name for name in self.categories if aliases.get(name, name) not in known]
        if lost:
            message = (
                f"the taxonomy lacks categories of the rules in {self.relation.sql}: {listed(lost)}"
            )
            hint = "Pass the taxonomy that they were mined with, or mine again."
            if lost == self.categories and not self._is_taxonomy_given:
                raise SqlError(errors.NO_RECORD, message, hint)
            self._call.warn(message, hint)

    @property
    def categories(self) -> list[str]:
        """Some of them."""
        return self._categories or []

    def _recorded_taxonomy(self) -> str | None:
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
        distinct = set(filter(None, facts))
        if len(distinct) > 1:
            raise BadArgument(
                f"{self.relation.sql} reads rules that were mined with different {what}",
                "Apply each table of rules alone, or a copy of the view with taxonomy passed.",
            )
        return next(iter(distinct), None)

    def _recorded_groups(self, summary: Summary) -> list[str]:
        """Those of its group columns that the relation has."""
        recorded = summary.argument("group_cols") or []
        present = {column.sql for column in self.relation.columns}
        is_under_a_view = summary.rules.oid != self.relation.oid
        if (
            is_under_a_view
            and not present.issuperset(recorded)
            and len(groups_shown(self.relation, summary, self._call)) > 1
        ):
            raise BadArgument(
                f"{self.relation.sql} mixes the rules of several groups",
                f"Keep the columns {', '.join(recorded)} in it, or only one group's rules.",
            )
        return [name for name in recorded if name in present]

    def _refuse_other_leading_columns(self) -> None:
        listed = [column.name for column in self.relation.columns]
        known = {column.name for column in RULE_COLUMNS} | {column.name for column in self.groups}
        if others := [name for name in listed[: listed.index("ruleid")] if name not in known]:
            raise BadArgument(
                f"rules_table: {self.relation.sql} leads with {', '.join(map(spi.quoted, others))},"
                " which neither group_cols nor a summary accounts for",
                "Pass group_cols if those are groups, or else leave them out in a view.",
            )


def groups_shown(relation: Relation, summary: Summary, call: Call) -> list[equality.Spellings]:
    """Up to two of the recorded groups that the relation has rules of."""
    columns = [summary.rules.column(name, "group_cols") for name in summary.argument("group_cols")]
    spellings = (
        f"{labels.spelling(column.sql, column.type, call)} AS c{number}"
        for number, column in enumerate(columns)
    )
    same = "OPERATOR(pg_catalog.=)"
    rows = spi.run(f"""
        SELECT {", ".join(spellings)} FROM {summary.rules.sql}
        WHERE (ruleid, {PRE}) {same} ANY (SELECT ruleid::integer, {PRE} FROM {relation.sql})
        GROUP BY {", ".join(column.sql for column in columns)} LIMIT 2""")
    return [tuple(row.values()) for row in rows]


def stored_items(relation: Relation, call: Call) -> list[str]:
    """The distinct items of the rules."""
    items = Field(f"pg_catalog.array_cat({PRE}, {POST})", is_array=True)
    coder = Coder(call)
    for (some,) in Scan(relation, [items], call).batches():
        coder.encode(some)
    distinct = coder.finish()
    call.charge(4 * len(distinct.data) + 250 * len(distinct))
    return distinct.texts(call)


def _some_categories(relation: Relation) -> list[str] | None:
    """None if the relation has no column for them. Before `ruleid`, that name is a group's."""
    present = [column.name for column in relation.columns]
    trailing = relation.columns[present.index("ruleid") :]
    if not any(column.name == CATEGORIES.name and column.element for column in trailing):
        return None
    rows = spi.run(f"""
        SELECT DISTINCT pg_catalog.unnest(categories)::pg_catalog.text AS name FROM (
            SELECT categories FROM {relation.sql}
            WHERE pg_catalog.int4gt(pg_catalog.cardinality(categories), 0) LIMIT {_RULES_SAMPLED}
        ) AS sample""")
    return sorted(row["name"] for row in rows if row["name"] is not None)
