"""This module writes a table of rules and its summary. Any group columns come first."""

from collections.abc import Callable, Collection, Sequence

from pg_assoc.postgres import sqlstates
from pg_assoc.postgres.names import Column, Declaration
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.stored.output import OutputTable, output_name, require_group_columns
from pg_assoc.postgres.stored.rule_columns import (
    CATEGORIES,
    FITTED_COLUMNS,
    RULE_COLUMNS,
    SERVING_KEY,
)
from pg_assoc.postgres.stored.summary import SummaryTable
from pg_assoc.postgres.types import Type
from pg_assoc.workflows.rules import RuleSet

# insert(table, is_new, has_categories) adds the rules to the table, and returns how many got in.
Insert = Callable[[str, bool, bool], int]
_EXPRESSION_INDEXES = (
    "SELECT 1 FROM pg_index WHERE indrelid = $1::regclass AND indexprs IS NOT NULL"
)


class RulesWriter:
    """This class writes the rules of one call to a table, and their record to its summary.

    The constructor checks all that can be checked before mining. `inputs` holds the OIDs of the
    relations that the call reads. A call with a taxonomy adds the column `categories` to the
    table, and later calls keep that column. A table that `is_fitted` has two more columns and an
    index.
    """

    def __init__(
        self,
        schema: str | None,
        table: str,
        groups: Sequence[Column],
        inputs: Collection[int],
        has_taxonomy: bool,
        session: Session,
        is_fitted: bool = False,
    ) -> None:
        self._session, self._is_fitted = session, is_fitted
        self._own = (*RULE_COLUMNS, *FITTED_COLUMNS) if is_fitted else RULE_COLUMNS
        self.groups, self._has_taxonomy = groups, has_taxonomy
        self.schema, self.name = output_name(schema, table, session)
        columns = [*(Declaration(c.name, c.declared) for c in groups), *self._own]
        own_names = [column.name for column in self._own]
        if has_taxonomy:
            own_names.append(CATEGORIES.name)
        require_group_columns(groups, own_names)
        self._table = OutputTable(self.schema, self.name, columns, inputs, session, CATEGORIES)
        self._summary = SummaryTable(self.schema, self.name, inputs, session)

    def write(self, rules: RuleSet, item_type: Type, customer_type: Type, insert: Insert) -> None:
        """Create or empty the table, have `insert` add the rules, and write their summary."""
        table, has_categories = self._table, self._has_taxonomy
        columns = [f"{c.sql} {c.declared}{c.type.collate}" for c in self.groups]
        columns += map(" ".join, (*self._own, CATEGORIES) if has_categories else self._own)
        is_new = table.create(columns)
        if not is_new:
            has_categories = table.clear(adds_optional=has_categories)
        written = insert(table.sql, is_new, has_categories)
        if written != len(rules):
            raise SqlError(
                sqlstates.NAME_TAKEN,
                f"a trigger or rule on {table.sql} let in only {written} of {len(rules)} rules",
                "Drop it, or choose another name with output_table.",
            )
        if self._is_fitted:
            self._add_index()
        self._summary.record(
            rules, item_type, customer_type, [column.sql for column in self.groups]
        )
        table.require_same()

    def _add_index(self) -> None:
        """Create the index that assoc_recommend needs, unless an earlier call has done so."""
        session, table = self._session, self._table.sql
        with session.pinned():
            if not session.ask(_EXPRESSION_INDEXES, table):
                session.query(f"CREATE INDEX ON {table} ({SERVING_KEY})")
                # With no statistics, the planner would expect each key in thousands of rules.
                session.query(f"ANALYZE {table}")
