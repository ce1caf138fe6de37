"""assoc_rules inside a backend: it writes a plain table in bulk, and any other by one INSERT."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from pg_assoc.api import assoc_rules
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.results import ROWS_PER_BATCH, Batch, Column, TextLists, Texts
from pg_assoc.api.source import Options
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.backend import _rows
from pg_assoc.postgres.backend.rows import put_rows, reply
from pg_assoc.postgres.backend.session import Backend
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.stored.summary import Entry
from pg_assoc.postgres.stored.writer import RulesWriter

# A table that INSERT would do nothing more for than to add the rows. Citus and other extensions
# that keep a table's rows elsewhere give it a trigger, or make it depend on them.
_IF_PLAIN = """
    SELECT c.oid::int8 FROM pg_class c
    WHERE c.oid = to_regclass($1) AND relkind = 'r' AND has_table_privilege(c.oid, 'INSERT')
        AND relam = (SELECT oid FROM pg_am WHERE amname = 'heap') AND relchecks = 0
        AND NOT (relhasindex OR relhastriggers OR relhasrules OR relrowsecurity OR relispartition)
        AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0
            AND (attisdropped OR attnotnull OR attgenerated <> ''))
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass
            AND objid = c.oid AND refclassid = 'pg_extension'::regclass)"""
# What gives each INSERT in progress its next rules. A trigger may start another.
_inserting: list[Callable[[], str]] = []


def run(options: Options, session: Backend) -> Iterable[Batch]:
    source = RelationSource(options, session)
    return assoc_rules.run(source, _Destination(source, session), options, session.budget)


def next_rules() -> str:
    """Return the name of a cursor with the next rules for the INSERT that is in progress."""
    if not _inserting:
        raise BadArgument("no rules are being written", "Call assoc_rules.")
    return _inserting[-1]()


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

    def _insert(self, found: FoundRules, table: str, has_categories: bool) -> int:
        """Add the rules to the table, which is locked, and return how many got in."""
        session, batches = self._session, _columns(found, has_categories)
        with session.pinned():
            plain = session.ask(_IF_PLAIN, table)
        cursor = session.open_empty(table)
        modifiers = [modifier for _, modifier in session.described(cursor)]
        if plain:
            with session.subtransaction():
                writer = _rows.BulkWriter(cursor, session.major, plain[0]["oid"])
                put_rows(batches, writer, session, modifiers)
                writer.close()
        session.close(cursor)
        return len(found) if plain else self._by_statement(batches, len(found), table, modifiers)

    def _by_statement(
        self, batches: Iterator[list[Column]], rules: int, table: str, modifiers: list[int]
    ) -> int:
        """Run one INSERT, which asks for a cursor of rules at a time, so that none need spill."""
        session = self._session
        _inserting.append(lambda: reply(_some(batches), table, session, modifiers))
        try:
            inserted = session.query(f"""
                INSERT INTO {table} SELECT rules.*
                FROM pg_catalog.generate_series(1, {-(-rules // ROWS_PER_BATCH)}) AS turn,
                    {session.schema}._assoc_next_rules(turn, NULL::{table}) AS rules""")
        finally:
            _inserting.pop()
        return int(inserted.nrows())


def _some(batches: Iterator[list[Column]]) -> Iterator[list[Column]]:
    """Yield batches until they hold ROWS_PER_BATCH rules, or there are no more."""
    rules = 0
    while rules < ROWS_PER_BATCH and (batch := next(batches, None)):
        rules += next(len(column) for column in batch if isinstance(column, np.ndarray))
        yield batch


def _columns(found: FoundRules, has_categories: bool) -> Iterator[list[Column]]:
    """Yield batches of the columns of the table: any groups, the usual eight, any categories."""
    labels, is_category = found.catalog.labels, found.catalog.categories
    if is_category is None:
        is_category = np.zeros(len(labels), np.bool_)
    for group, batch in found.batches():
        pre, post = (batch[side].lists for side in ("pre", "post"))  # type: ignore[union-attr]
        columns: list[Column] = [
            Texts(
                Strings.of([value or ""]), np.full(len(pre), -1 if value is None else 0, np.int32)
            )
            for value in group
        ]
        columns += batch.values()
        if has_categories:
            columns.append(TextLists(labels, pre.only(is_category).merged(post.only(is_category))))
        yield columns
