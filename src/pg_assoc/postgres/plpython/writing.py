"""assoc_rules inside a backend: one statement pulls the rules from Python."""

from collections.abc import Iterable
from functools import partial

from pg_assoc.api import assoc_rules
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.results import Batch
from pg_assoc.api.source import Options
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.postgres.plpython import streams
from pg_assoc.postgres.plpython.backend import Backend
from pg_assoc.postgres.plpython.rule_chunks import rule_chunks, rule_rows
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.stored.summary import Entry
from pg_assoc.postgres.stored.writer import RulesWriter


def run(options: Options, session: Backend) -> Iterable[Batch]:
    source = RelationSource(options, session)
    return assoc_rules.run(source, _Destination(source, session), options, session.budget)


class _Destination:
    def __init__(self, source: RelationSource, session: Backend) -> None:
        self._source, self._session, options = source, session, source.options
        self._writer = RulesWriter(
            *(options["output_schema"], options["output_table"], source.groups, source.oids),
            *("taxonomy" in source.sides, session),
        )
        self.schema, self.name = self._writer.schema, self._writer.name

    def write(self, found: FoundRules, seen: Fingerprinter) -> None:
        source = self._source
        entry = Entry(
            assoc_rules.to_record({**source.options, **source.resolved}, found.catalog.aliases),
            source.item_type,
            seen.totals(rules for _, rules in found.by_group),
        )
        self._writer.write(partial(self._insert, found), len(found), entry)

    def _insert(self, found: FoundRules, table: str, has_categories: bool, creates: bool) -> int:
        session = self._session
        chunks = ((chunk, None) for chunk in rule_chunks(found, session.budget))
        with streams.offering(chunks, session.schema) as stream:
            rows = rule_rows(stream, self._source.groups, has_categories, session.schema)
            # Unlike INSERT, CREATE TABLE AS writes in bulk and spares the shared buffers.
            statement = f"CREATE TABLE {table} AS" if creates else f"INSERT INTO {table}"
            return int(session.query(f"{statement} {rows}").nrows())
