"""assoc_rules inside a backend: the rules become the columns of their table."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from pg_assoc.api import assoc_rules
from pg_assoc.api.assoc_mine import FoundRules
from pg_assoc.api.results import Batch, Column, TextLists, Texts
from pg_assoc.api.source import Group, Options
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.rules.fingerprints import Fingerprinter
from pg_assoc.core.runtime.arrays import Lists
from pg_assoc.postgres.backend import rows
from pg_assoc.postgres.backend.session import Backend
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.stored.summary import Entry
from pg_assoc.postgres.stored.writer import RulesWriter

_LEAST_ROWS = 2**10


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

    def _insert(self, found: FoundRules, table: str, is_new: bool, has_categories: bool) -> int:
        batches = (_columns(some, found.catalog, has_categories) for some in _gathered(found))
        return rows.insert(batches, table, is_new, self._session)


def _gathered(found: FoundRules) -> Iterator[list[tuple[Group, Batch]]]:
    """Yield the batches a few at a time, since a batch costs as much as hundreds of rows."""
    some, count = [], 0
    for group, batch in found.batches():
        some.append((group, batch))
        count += len(batch["ruleid"])
        if count >= _LEAST_ROWS:
            yield some
            some, count = [], 0
    if some:
        yield some


def _columns(
    some: list[tuple[Group, Batch]], catalog: Catalog, has_categories: bool
) -> list[Column]:
    """Return the columns of the table: any groups, the usual eight, and any categories."""
    groups, batches = zip(*some, strict=True)
    lengths = [len(batch["ruleid"]) for batch in batches]
    columns: list[Column] = []
    for values in zip(*groups, strict=True):
        strings, indexes = Texts.of(*values)
        columns.append(Texts(strings, indexes.repeat(lengths)))
    sides = {side: Lists.joined([each[side].lists for each in batches]) for side in ("pre", "post")}
    for name in batches[0]:
        if name in sides:
            columns.append(TextLists(catalog.labels, sides[name]))
        else:
            columns.append(np.concatenate([batch[name] for batch in batches]))
    if has_categories:
        is_category = catalog.categories
        if is_category is None:
            is_category = np.zeros(len(catalog.labels), np.bool_)
        pre, post = (side.only(is_category) for side in sides.values())
        columns.append(TextLists(catalog.labels, pre.merged(post)))
    return columns
