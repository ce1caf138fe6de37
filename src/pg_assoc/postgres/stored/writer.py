"""assoc_rules on a database: writes the rules, led by any group columns, and their summary."""

from collections.abc import Iterable
from functools import partial

from pg_assoc.api import assoc_rules
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.results import Batch
from pg_assoc.api.source import Options
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.postgres import sqlstates
from pg_assoc.postgres.names import Declaration
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.stored.output import OutputTable, output_name
from pg_assoc.postgres.stored.rule_columns import CATEGORIES, RULE_COLUMNS
from pg_assoc.postgres.stored.summary import SummaryTable


def run(options: Options, session: Session) -> Iterable[Batch]:
    source = RelationSource(options, session)
    return assoc_rules.run(source, RulesWriter(source, session), options, session.budget)


class RulesWriter:
    """Making one checks all that can be checked before mining.

    A call with a taxonomy gives the table the column CATEGORIES, which it then keeps.
    """

    def __init__(self, source: RelationSource, session: Session) -> None:
        self._source, self._session, options = source, session, source.options
        self._has_taxonomy = "taxonomy" in source.sides
        self.schema, self.name = output_name(
            options["output_schema"], options["output_table"], session
        )
        columns = [*(Declaration(c.name, c.declared) for c in source.groups), *RULE_COLUMNS]
        taken = [column.name for column in columns] + [CATEGORIES.name] * self._has_taxonomy
        for column in source.groups:
            if taken.count(column.name) > 1:
                raise BadArgument(
                    f'group_cols: the result would have two columns named "{column.name}"',
                    "Name each column once, and rename it in a view if it is one of the result's.",
                )
        self._table = OutputTable(
            self.schema, self.name, columns, source.relations, session, CATEGORIES
        )
        self._summary = SummaryTable(self.schema, self.name, source.relations, session)

    def write(self, found: FoundRules, seen: Fingerprinter) -> None:
        table = self._table
        write = partial(self._session.write_rules, table.sql, found, self._source.groups)
        written = table.create(partial(write, self._has_taxonomy, creates=True))
        if written is None:
            written = write(table.clear(adds_optional=self._has_taxonomy), creates=False)
        if written != len(found):
            raise SqlError(
                sqlstates.NAME_TAKEN,
                f"a trigger or rule on {table.sql} let in only {written} of {len(found)} rules",
                "Drop it, or choose another name with output_table.",
            )
        self._summary.record(self._source, found, seen)
