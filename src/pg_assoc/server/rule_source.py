"""A relation of rules to apply, and what applying them takes: groups, a taxonomy, an item type."""

from collections.abc import Mapping, Sequence
from typing import Any

from pg_assoc.core.errors import BadArgument
from pg_assoc.server import equality, errors, names, spi
from pg_assoc.server.call import Call
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Relation, Type
from pg_assoc.server.provenance import Claim
from pg_assoc.server.write import RULE_COLUMNS

# Whatever their types and collation in a copy, sides are compared as bytes.
PRE, POST = (f'({side}::pg_catalog.text[] COLLATE pg_catalog."C")' for side in ("pre", "post"))
# The sides only decide between rules that share an id.
BEST_FIRST = f"""confidence::pg_catalog.float8 DESC, lift::pg_catalog.float8 DESC,
    ruleid::integer, {PRE}, {POST}"""
# The columns that a relation needs for its rules to be recounted, and to be ranked by BEST_FIRST.
TO_COUNT = ("ruleid", "pre", "post")
TO_RANK = (*TO_COUNT, "confidence", "lift")


def rules_relation(text: str, needed: Sequence[str]) -> Relation:
    relation = names.relation(text, "rules_table")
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
    """An argument wins over the record, which is checked only if something is taken from it."""

    def __init__(
        self,
        relation: Relation,
        claims: Sequence[Claim],
        options: Mapping[str, Any],
        wants_type: bool,
    ) -> None:
        self.relation, self._options = relation, options
        self.taxonomy: str | None = options["taxonomy"]
        self.item_type: Type | None = None
        self._group_names: list[str] = options["group_cols"] or []
        for claim in claims:
            self._take_meaning(claim, wants_type)
            if options["group_cols"] is None:
                self._take_groups(claim)
        self.groups = equality.groupable_columns(relation, self._group_names, "group_cols")
        self._refuse_other_leading_columns()

    def _take_meaning(self, claim: Claim, wants_type: bool) -> None:
        summary, record = claim.summary, claim.record
        lacks_taxonomy = self._options["taxonomy"] is None
        advice = ", or pass taxonomy if the rules have one, or use a copy of the rules"
        if not summary.may_read and summary.has_same_owner:
            if lacks_taxonomy and not summary.is_self_contained:
                raise claim.doubt(advice)
        elif record:
            taxonomy = record.arguments.get("taxonomy") if lacks_taxonomy else None
            if not taxonomy and not (wants_type and record.item_type):
                return
            if claim.holds:
                self.taxonomy = taxonomy or self.taxonomy
                self.item_type = record.matching_type() if wants_type else None
            elif lacks_taxonomy and (summary.has_same_owner or claim.fits):
                raise claim.doubt(advice)

    def _take_groups(self, claim: Claim) -> None:
        recorded = claim.record.arguments.get("group_cols") if claim.record else None
        if not recorded:
            return
        present = {column.sql for column in self.relation.columns}
        if present.issuperset(recorded):
            if claim.holds:
                self._group_names = recorded
        elif claim.is_indirect and claim.holds:
            if len(claim.groups_shown()) > 1:
                raise BadArgument(
                    f"{self.relation.sql} mixes the rules of several groups",
                    f"Keep the columns {', '.join(recorded)} in it, or only one group's rules.",
                )
            self._group_names = [name for name in recorded if name in present]

    def _refuse_other_leading_columns(self) -> None:
        listed = [column.name for column in self.relation.columns]
        known = {column.name for column in RULE_COLUMNS} | {column.name for column in self.groups}
        if others := [name for name in listed[: listed.index("ruleid")] if name not in known]:
            raise BadArgument(
                f"rules_table: {self.relation.sql} leads with {', '.join(map(spi.quoted, others))},"
                " which neither group_cols nor a summary accounts for",
                "Pass group_cols if those are groups, or else leave them out in a view.",
            )


def stored_spellings(
    relation: Relation, type: Type, named: Sequence[str], call: Call
) -> tuple[list[str], dict[str, str]]:
    """The distinct items of the rules, and a label for each of those and `named` that has one."""
    items = f"SELECT pg_catalog.unnest(pg_catalog.array_cat({PRE}, {POST})) FROM {relation.sql}"
    query = f"SELECT DISTINCT item FROM ({items}) AS items (item) WHERE item IS NOT NULL"
    (cursor,) = call.open_cursors([query])
    stored = [item for (item,) in call.text_rows(cursor)]
    return stored, equality.aliases(type, [], {*stored, *named}, call)
