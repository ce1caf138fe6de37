"""Reads a call's input, with its taxonomy and item values, all under one snapshot."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from pg_assoc.core.algorithms import LEAST_PARTS
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.catalog import FEWER_ITEMS, Catalog
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.loading import Batch, Rows
from pg_assoc.core.question import ITEM_OPTIONS, Question
from pg_assoc.server import equality, names
from pg_assoc.server.call import Call
from pg_assoc.server.coding import GroupCoder, ValueCoder
from pg_assoc.server.equality import Spellings
from pg_assoc.server.names import Column, Relation
from pg_assoc.server.scan import Field, Scan
from pg_assoc.server.store import CursorStore

Pairs = list[tuple[str, str | None]]
# The second column of each side relation, and the type that it is read through.
_SIDE_COLUMNS = {"taxonomy": ("parent", "text"), "item_values": ("value", "numeric")}


class Source:
    """The relations and columns that the options name. Making one reads no data."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.options = options
        self.relation = names.relation(options["input_table"], "input_table")
        self.item = self.relation.column(options["item_col"], "item_col")
        self.item_type = self.item.element or self.item.type
        equality.require_groupable(self.item, self.item_type, "item_col")
        self.tid = None
        if options["tid_col"] is not None:
            (self.tid,) = equality.groupable_columns(self.relation, [options["tid_col"]], "tid_col")
        elif not self.item.element:
            raise BadArgument(
                f'tid_col is NULL, but item_col "{self.item.name}" is not an array',
                "Name the column that says which basket a row belongs to.",
            )
        group_cols = options.get("group_cols") or ()
        self.groups = equality.groupable_columns(self.relation, group_cols, "group_cols")
        self.sides = {
            option: names.relation(options[option], option)
            for option in _SIDE_COLUMNS
            if options.get(option) is not None
        }

    @property
    def relations(self) -> list[Relation]:
        return [self.relation, *self.sides.values()]


class Input:
    """A source, read. With `text_ids`, each basket's key is its id as text.

    `named` are items that the caller will look up, beyond those in the options.
    """

    def __init__(
        self, source: Source, call: Call, named: Collection[str] = (), text_ids: bool = False
    ) -> None:
        self._options, self._call = source.options, call
        items, groups = ValueCoder(source.item_type, call), GroupCoder(source.groups, call)
        item = f"pg_catalog.unnest({source.item.sql})" if source.item.element else source.item.sql
        fields = [basket_key(source.tid, text_ids), items.field(item, not source.item.element)]
        scan = Scan(source.relation, fields + groups.fields, call)

        with call.step("reading", FEWER_ITEMS):
            side_queries = [_side_query(*side) for side in source.sides.items()]
            cursor, *side_cursors = call.open_cursors([scan.query, *side_queries])
            pairs: list[Pairs] = [call.text_rows(each) for each in side_cursors]
            self._sides = dict(zip(source.sides, pairs, strict=True))
            batches = (
                Batch(keys, items.encode(values), groups.encode(rest) if rest else None)
                for keys, values, *rest in scan.batches(cursor)
            )
            least_parts = LEAST_PARTS.get(self._options.get("algorithm", ""), 0)
            self.rows = Rows(batches, CursorStore(call), call, least_parts)
            self.group_of, self.group_values = groups.finish()
            seen, aliases = items.spellings(), None
            if not equality.has_one_spelling(source.item_type):
                call.charge(4 * len(seen.data) + 100 * len(seen))
                named = {*named, *self._named_in_options()}
                aliases = equality.aliases(source.item_type, seen.texts(call), named, call)
            self.catalog = Catalog.of(seen, call, aliases, self._sides.get("taxonomy"))

    @property
    def item_values(self) -> Pairs:
        return self._sides.get("item_values", [])

    def question(self) -> Question:
        call = self._call
        return Question.of(
            self._options, self.catalog, call, call.tell, self._sides.get("item_values")
        )

    def baskets(self) -> Baskets:
        """For a call that takes no groups."""
        with self._call.step("reading"):
            return self.rows.baskets(self.catalog)

    def groups(self) -> Iterator[tuple[Spellings, Baskets]]:
        """Each group that has a basket, in order. Without group_cols there is at most one."""
        groups = self.rows.groups(self.catalog, self.group_of)
        while True:
            with self._call.step("reading"):
                found = next(groups, None)
            if found is None:
                return
            yield self.group_values[found[0]], found[1]

    def _named_in_options(self) -> set[str]:
        listed: list[Sequence[str | None]] = [self._options.get(o) or () for o in ITEM_OPTIONS]
        listed += self._sides.get("taxonomy", ())
        listed += (pair[:1] for pair in self._sides.get("item_values", ()))
        return {name for some in listed for name in some if name is not None}


def read_taxonomy(name: str, call: Call) -> Pairs:
    """For a call that reads no input."""
    (cursor,) = call.open_cursors([_side_query("taxonomy", names.relation(name, "taxonomy"))])
    return call.text_rows(cursor)


def basket_key(tid: Column | None, as_text: bool) -> Field:
    """A field whose bytes are equal exactly when the ids are."""
    if tid is None:
        numbered = "pg_catalog.row_number() OVER ()"
        return Field(numbered, "pg_catalog.text" if as_text else "pg_catalog.int8", False)
    if tid.type.name in equality.FIXED_WIDTHS and not as_text:
        return Field(tid.sql, tid.type.name)
    if equality.has_one_spelling(tid.type):
        return Field(tid.sql)
    if tid.type.name == equality.NUMERIC and not as_text:
        return Field(f"pg_catalog.trim_scale({tid.sql})")
    spelling = f'{tid.sql}::pg_catalog.text COLLATE pg_catalog."C"'
    return Field(f"pg_catalog.min({spelling}) OVER (PARTITION BY {tid.sql})", row_by_row=False)


def _side_query(option: str, relation: Relation) -> str:
    """Takes the two columns by name, or by position from a relation that has no others."""
    other_name, through = _SIDE_COLUMNS[option]
    present = [column.name for column in relation.columns]
    if len(present) == 2 and present[0] != other_name and present[1] != "item":
        item, other = relation.columns
    else:
        item, other = relation.column("item", option), relation.column(other_name, option)
    return f"""
        SELECT {item.sql}::pg_catalog.text AS item,
            {other.sql}::pg_catalog."{through}"::pg_catalog.text AS other
        FROM {relation.sql} WHERE {item.sql} IS DISTINCT FROM NULL"""
