"""assoc_rules inside a backend: the rules become the columns of their table."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from pg_assoc.api import assoc_rules
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.results import Batch, Column, TextLists, Texts
from pg_assoc.api.source import Options
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres.backend import rows
from pg_assoc.postgres.backend.session import Backend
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

    def _insert(self, found: FoundRules, table: str, has_categories: bool) -> int:
        return rows.insert(_columns(found, has_categories), table, self._session)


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
