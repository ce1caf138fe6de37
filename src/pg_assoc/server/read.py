"""Reads a call's input, with its taxonomy and item values, all under one snapshot."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from pg_assoc.core.algorithms import LEAST_PARTS
from pg_assoc.core.arrays import Strings
from pg_assoc.core.baskets import Baskets
from pg_assoc.core.catalog import FEWER_ITEMS, Catalog
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.loading import Batch, Rows
from pg_assoc.core.question import Question, names_given
from pg_assoc.server import equality, labels, names
from pg_assoc.server.call import Call
from pg_assoc.server.coding import GroupCoder, ItemCoder
from pg_assoc.server.equality import Spellings
from pg_assoc.server.matching import items_of
from pg_assoc.server.names import Column, Relation
from pg_assoc.server.scan import Field, Scan
from pg_assoc.server.store import CursorStore
from pg_assoc.server.types import BIGINT, BOOLEAN, FIXED_WIDTHS, NUMERIC, TEXT, Type

Pairs = list[tuple[str, str | None]]
# The second column of each side relation.
_SIDE_COLUMNS = {"taxonomy": "parent", "item_values": "value"}
_BYTES_PER_PAIR = 500


class Source:
    """The relations and columns that the options name. Making one locks them."""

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
    """A source, read. With `text_ids`, each basket's key is the spelling of its id.

    `named` are items that the caller will look up, beyond those in the options. `matched_as` is
    a type whose equality stands in for the item column's.
    """

    def __init__(
        self,
        source: Source,
        call: Call,
        named: Iterable[str] = (),
        text_ids: bool = False,
        matched_as: Type | None = None,
    ) -> None:
        self._options, self._call = source.options, call
        items, groups = ItemCoder(source.item, call), GroupCoder(source.groups, call)
        fields = [basket_key(source.tid, text_ids, call), items.field]
        scan = Scan(source.relation, fields + groups.fields, call, counts_dropped=call.verbose)
        sides = {option: _side_scan(option, each, call) for option, each in source.sides.items()}

        def batch(columns: list[Strings]) -> Batch:
            keys, values, *rest = columns
            return Batch(keys, items.encode(values), groups.encode(rest) if rest else None)

        with call.step("reading", FEWER_ITEMS):
            cursor, *others = call.open_cursors([each.query for each in (scan, *sides.values())])
            self._sides = {
                option: _pairs(side.batches(its_cursor), call)
                for (option, side), its_cursor in zip(sides.items(), others, strict=True)
            }
            least_parts = LEAST_PARTS.get(self._options.get("algorithm", ""), 0)
            self.rows = Rows(map(batch, scan.batches(cursor)), CursorStore(call), call, least_parts)
            dropped = scan.rows_read - scan.rows_kept
            call.note(f"read {scan.rows_read} rows, and dropped {dropped} with a NULL")
            self.group_of, self.group_values = groups.finish()
            named = chain(names_given(self._options, self.taxonomy, self.item_values), named)
            found = items_of(
                items.spellings(), source.item_type, named, call, matched_as=matched_as
            )
            self.catalog = Catalog.of(found, call, self.taxonomy)

    @property
    def taxonomy(self) -> Pairs:
        return self._sides.get("taxonomy", [])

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


def read_taxonomy(given: str | int, call: Call) -> Pairs:
    """For a call that reads no input."""
    return _pairs(_side_scan("taxonomy", names.relation(given, "taxonomy"), call).batches(), call)


def basket_key(tid: Column | None, as_text: bool, call: Call) -> Field:
    """A field whose bytes are equal exactly when the ids are."""
    if tid is None:
        numbered = "pg_catalog.row_number() OVER ()"
        return Field(numbered, TEXT if as_text else BIGINT, has_window=True)
    if tid.type.name in FIXED_WIDTHS and not as_text:
        return Field(tid.sql, tid.type.name)
    spelling = labels.spelling(tid.sql, tid.type, call)
    if tid.type.has_one_spelling:
        return Field(spelling, is_costly=not tid.type.is_plain_text, is_raw=True)
    if tid.type.name == NUMERIC and not as_text:
        return Field(f"pg_catalog.trim_scale({tid.sql})", is_costly=True)
    least = f'pg_catalog.min({spelling} COLLATE pg_catalog."C") OVER (PARTITION BY {tid.sql})'
    return Field(least, has_window=True, is_raw=True)


def _side_scan(option: str, relation: Relation, call: Call) -> Scan:
    """Takes the two columns by name, or by position from a relation that has no others."""
    other_name = _SIDE_COLUMNS[option]
    present = [column.name for column in relation.columns]
    if len(present) == 2 and present[0] != other_name and present[1] != "item":
        item, other = relation.columns
    else:
        item, other = relation.column("item", option), relation.column(other_name, option)
    text = labels.label(other.sql, other.type, call)
    if option == "item_values":
        text = f"{other.sql}::{NUMERIC}::{TEXT}"
    fields = [
        Field(labels.label(item.sql, item.type, call), is_costly=True),
        Field(f"COALESCE({text}, '')"),
        Field(f"{other.sql} IS DISTINCT FROM NULL", BOOLEAN),
    ]
    return Scan(relation, fields, call)


def _pairs(batches: Iterable[list[Strings]], call: Call) -> Pairs:
    pairs: Pairs = []
    for items, others, are_present in batches:
        call.charge(4 * (len(items.data) + len(others.data)) + _BYTES_PER_PAIR * len(items))
        rows = zip(items.texts(call), others.texts(call), are_present.data.tolist(), strict=True)
        pairs += ((item, other if is_present else None) for item, other, is_present in rows)
    return pairs
