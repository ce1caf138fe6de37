"""This module writes and reads <output_table>_summary, the record of how rules were mined.

The summary is a stored format, so every later release must be able to read it. A release that adds
a fact puts it into `arguments` under a new FORMAT_VERSION, so the columns never change.

Format 3 adds the method assoc_fit, and the type of its customers. Format 1 differs from format 2 in
three ways:

- It has an `item_type` only where equal items may print differently.
- It does not count empty baskets.
- Its labels are spelled as the mining connection printed them.
"""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from pg_assoc.core.errors import BadArgument
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Declaration, Relation
from pg_assoc.postgres.session import Row, Session, literal, quoted
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.stored.output import OutputTable
from pg_assoc.postgres.types import Type
from pg_assoc.workflows.record import CUSTOMER_TYPE, Record, stored_arguments
from pg_assoc.workflows.rules import RuleSet

SUFFIX = "_summary"
FORMAT_VERSION = 3
# A summary that needs nothing newer is written in this format, which release 0.2.0 can read too.
_FORMAT_OF_MINED_RULES = 2
_COLUMNS = (
    Declaration("method", "text"),
    Declaration("format_version", "integer"),
    Declaration("mined_at", "timestamp with time zone"),
    Declaration("arguments", "jsonb"),
    Declaration("item_type", "text"),
    Declaration("item_collation", "text"),
    Declaration("total_baskets", "bigint"),
    Declaration("total_rules", "integer"),
    Declaration("input_fingerprint", "text"),
    Declaration("rules_fingerprint", "text"),
)
# The summary's comment tells a role that cannot read it that the rules need no taxonomy.
_SELF_CONTAINED = "The call of {}. Its rules can be applied without it."
_OF_TYPE = " Their {} are of type {}"
_COMMENT = re.compile(
    _SELF_CONTAINED.format(r"(?P<method>\w+)")
    + f"(?:{_OF_TYPE.format('items', '(?P<item>.+?)')})?"
    + f"(?:{_OF_TYPE.format('customers', '(?P<customer>.+)')})?",
    re.DOTALL,
)

_ROW_STAMP = "pg_catalog.concat(xmin, ctid)"
_ACCESS = """
    SELECT s.relowner = r.relowner AS has_same_owner,
        has_table_privilege(s.oid, 'SELECT') AND has_table_privilege(r.oid, 'SELECT') AS may_read,
        coalesce(obj_description(s.oid, 'pg_class'), '') AS comment
    FROM pg_class s, pg_class r WHERE s.oid = $1::oid AND r.oid = $2::oid"""
_TYPE = """
    SELECT format('%I.%I', n.nspname, t.typname) AS name, t.typtype = 'e' AS is_enum,
        CASE WHEN has_schema_privilege(n.oid, 'USAGE') THEN '' ELSE quote_ident(n.nspname) END
            AS closed_schema
    FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
    WHERE ARRAY[n.nspname, t.typname]::text[] = $1 COLLATE "C" AND t.typbasetype = 0"""


class SummaryTable(OutputTable):
    """This class writes the summary table that goes with a table of rules."""

    def __init__(
        self, schema: str, rules_name: str, inputs: Collection[int], session: Session
    ) -> None:
        if not _has_room(rules_name, session):
            raise BadArgument(
                f'output_table "{rules_name}" leaves no room for the name "{rules_name}{SUFFIX}"',
                "Choose a name of at most 55 bytes.",
            )
        try:
            super().__init__(schema, rules_name + SUFFIX, _COLUMNS, inputs, session)
        except SqlError as error:
            if Summary.is_left_behind(schema, rules_name, session):
                error.detail = f'Dropping "{rules_name}" left its summary behind.'
                error.hint = f"Have its owner drop {self.sql}. {error.hint}"
            raise

    def record(
        self, rules: RuleSet, type: Type, customer_type: Type, group_cols: list[str]
    ) -> None:
        """Write the one row that records how the rules were mined. `type` is their items' type.

        Above READ COMMITTED, the second of two queued calls fails when it writes this row.
        """
        session, record = self._session, rules.record
        if not self.create([*map(" ".join, _COLUMNS), "PRIMARY KEY (method)"]):
            self.clear()
        arguments = rules.arguments_to_store()
        for name in ("group_cols", *CUSTOMER_TYPE):
            arguments.pop(name, None)
        if not customer_type.is_plain_text:
            facts = zip(CUSTOMER_TYPE, (customer_type.name, _collation(customer_type)), strict=True)
            arguments |= {name: fact for name, fact in facts if fact}
        method, version = "assoc_rules", _FORMAT_OF_MINED_RULES
        if rules.is_fitted:
            method, version = "assoc_fit", FORMAT_VERSION
        else:
            arguments.pop("customer_col", None)
        if group_cols:
            arguments["group_cols"] = group_cols
        totals = [record.total_baskets, len(rules), record.input_fingerprint, None]
        if not record.counts_empty_baskets:
            # Figures from format 1 would be misread under the current format, so they are omitted.
            totals = [None, len(rules), None, None]
        elif record.is_intact:
            totals[-1] = rules.fingerprint(session.budget)
        described = [None, None] if type.is_plain_text else [type.name, _collation(type)]
        with sqlstates.racing_to_write(self.sql):
            session.query(
                f"""
                INSERT INTO {self.sql} VALUES (
                    '{method}', {version}, pg_catalog.clock_timestamp(),
                    $1::pg_catalog.jsonb, ($2)[1], ($2)[2],
                    ($2)[3]::bigint, ($2)[4]::integer, ($2)[5], ($2)[6])""",
                json.dumps(arguments, default=str, ensure_ascii=False),
                [*described, *(each if each is None else str(each) for each in totals)],
            )
        comment = ""
        if type.is_deterministic and customer_type.is_deterministic and record.taxonomy is None:
            comment = _SELF_CONTAINED.format(method)
            for what, own in (("items", type), ("customers", customer_type)):
                comment += "" if own.is_plain_text else _OF_TYPE.format(what, own.name)
        asked = "SELECT pg_catalog.obj_description($1::pg_catalog.regclass, 'pg_class')"
        present = session.value(asked, self.sql) or ""
        if present != comment and (comment or _COMMENT.match(present)):
            session.query(f"COMMENT ON TABLE {self.sql} IS {literal(comment)}")


class Summary(NamedTuple):
    """A summary is the table that records how the rules in the table `rules` were mined.

    It is recognized by its name and its columns. A summary is never read if its owner differs from
    the rules' owner. Whoever planted it could name their own view as the taxonomy, and that view
    would run with the caller's rights.
    """

    rules: Relation
    table: Relation
    has_same_owner: bool
    may_read: bool
    comment: str
    # These hold the table's only row and the record in it, if the caller may read the table.
    row: Row | None = None
    record: Record | None = None

    @classmethod
    def of(cls, rules: Relation) -> "Summary | None":
        """Return the summary of a table of rules, or None if the table has none."""
        session = rules.session
        table = _table_beside(rules.schema, rules.name, session) if rules.kind == "r" else None
        if table is None:
            return None
        with session.pinned():
            access = session.ask(_ACCESS, table.oid, rules.oid)[0]
        # A row-level security policy could hide rows, and would run its author's code.
        access["may_read"] &= not table.has_policy
        return cls(rules, table, **access).reread()

    @staticmethod
    def is_left_behind(schema: str, rules_name: str, session: Session) -> bool:
        """Return whether a table of rules was dropped but its summary still exists."""
        is_dropped = names.lookup(quoted(schema, rules_name), session) is None
        return is_dropped and _table_beside(schema, rules_name, session) is not None

    def reread(self) -> "Summary":
        """Return a copy of this summary with its row read afresh, if the row may be read."""
        if not self.is_open:
            return self
        rows = self.table.session.query(f"""
            SELECT *, pg_catalog.to_char(mined_at, 'YYYY-MM-DD') AS mined_on, {_ROW_STAMP} AS stamp
            FROM ONLY {self.table.sql} LIMIT 2""")
        record = _record_in(rows[0]) if len(rows) == 1 else None
        if record is None and rows:
            raise SqlError(
                sqlstates.NO_RECORD,
                f"{self.table.sql} was edited, or written by a later release of pg_assoc",
                "Run assoc_rules again, or drop that table.",
            )
        return self._replace(row=rows[0] if record else None, record=record)

    @property
    def is_open(self) -> bool:
        """This is true if the summary is readable and has the same owner as its rules."""
        return self.has_same_owner and self.may_read

    @property
    def may_hide_a_taxonomy(self) -> bool:
        """This is true if the rules may need a taxonomy that their unreadable summary table names.

        It is false if that table's comment says that the rules can be applied without the summary.
        """
        return not (self.is_open or _COMMENT.match(self.comment))

    @property
    def rules_fingerprint(self) -> str | None:
        """The recorded hash of the rules, which matches their table until somebody edits it."""
        return self.row["rules_fingerprint"] if self.row else None

    @property
    def is_of_a_fit(self) -> bool:
        """This is true if the summary's row or comment says that assoc_fit wrote the rules."""
        return self.record.is_fitted if self.record else self._in_comment("method") == "assoc_fit"

    @property
    def row_stamp(self) -> list[str]:
        """The version (xmin and ctid) that the summary table's row had when it was read."""
        return [self.row["stamp"]] if self.row else []

    def argument(self, name: str) -> Any:
        return self.record.arguments.get(name) if self.record else None

    def item_type(self) -> Type | None:
        """Return the recorded type of the rules' items, or None if no type is recorded."""
        if self.row:
            return self._type("items", self.row["item_type"], self.row["item_collation"])
        return self._type("items", self._in_comment("item"), None)

    def customer_type(self) -> Type | None:
        """Return the recorded type of the rules' customers, or None if no type is recorded."""
        if self.row:
            return self._type("customers", *map(self.argument, CUSTOMER_TYPE))
        return self._type("customers", self._in_comment("customer"), None)

    def _in_comment(self, fact: str) -> str | None:
        found = _COMMENT.fullmatch(self.comment)
        return found[fact] if found else None

    def _type(self, whose: str, name: str | None, collation: str | None) -> Type | None:
        """Return the type and collation that a summary records for the rules' items or customers.

        The recorded names are untrusted, so they are only parsed and looked up. Any name that goes
        into a query is quoted afresh.
        """
        if not (name and self.has_same_owner):
            return None
        session = self.table.session
        parts = names.identifiers(name, session)
        with session.pinned():
            found = session.ask(_TYPE, parts)
        if not found:
            raise BadArgument(
                f"the rules' {whose} had type {name}, which does not exist",
                f"Mine again, or use a copy of the rules, whose {whose} are matched as text.",
            )
        parts = names.identifiers(collation or "", session)
        collate = f" COLLATE {quoted(*parts)}" if parts else ""
        return Type(**found[0], collate=collate, is_deterministic=not parts)

    def why_closed(self, advice: str = "") -> SqlError:
        """Return the error that explains why the summary cannot be read. `advice` ends its hint."""
        summary, rules = self.table.sql, self.rules.sql
        if self.has_same_owner:
            message = f"permission denied to read {summary}, which says how {rules} was mined"
            return SqlError(sqlstates.NO_RIGHT, message, f"Ask for SELECT on both tables{advice}.")
        message = f"{summary} and {rules} have different owners"
        return SqlError(sqlstates.NO_RECORD, message, f"Give them one owner{advice}.")


def row_stamp_of(table: str, session: Session) -> list[str]:
    """Return a value that changes whenever the row of this summary table does."""
    rows = session.ask(f"SELECT {_ROW_STAMP} AS stamp FROM ONLY {table} LIMIT 2")
    return [row["stamp"] for row in rows]


def _table_beside(schema: str, rules_name: str, session: Session) -> Relation | None:
    """Return the table that has the name and columns of these rules' summary, or None."""
    if not _has_room(rules_name, session):
        return None
    table = names.lookup(quoted(schema, rules_name + SUFFIX), session)
    return table if table and table.kind == "r" and table.declarations == _COLUMNS else None


def _has_room(rules_name: str, session: Session) -> bool:
    """Return whether the summary's name fits in PostgreSQL's limit on the length of a name."""
    name = rules_name + SUFFIX
    return bool(session.value("SELECT $1::pg_catalog.name", name) == name)


def _collation(type: Type) -> str | None:
    return None if type.is_deterministic else type.collate.removeprefix(" COLLATE ")


def _record_in(row: Row) -> Record | None:
    """Return the record in a summary's row, or None if no known release wrote that row."""
    arguments = stored_arguments(json.loads(row["arguments"] or "null"))
    if arguments is None or row["format_version"] not in range(1, FORMAT_VERSION + 1):
        return None
    mined_on = None
    with suppress(ValueError):  # The summary's owner may have stored a time that is no valid date.
        mined_on = date.fromisoformat(row["mined_on"] or "")
    return Record(
        arguments=arguments,
        is_fitted=row["method"] == "assoc_fit",
        mined_on=mined_on,
        total_baskets=row["total_baskets"],
        total_rules=row["total_rules"],
        input_fingerprint=row["input_fingerprint"],
        counts_empty_baskets=row["format_version"] > 1,
    )
