"""Writes the one query that turns a wide table into items.

It evaluates each relation once, and PostgreSQL spills what does not fit in work_mem.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pg_assoc.server import equality, names, spi, wide
from pg_assoc.server.bins import Scale, scale_of
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Column, Relation, Type
from pg_assoc.server.read import basket_key

_TYPE_MISMATCH = "42804"
_AS_BYTES = 'COLLATE pg_catalog."C"'


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    relation = names.relation(options["input_table"], "input_table")
    tid = reference = None
    if options["tid_col"] is not None:
        (tid,) = wide.named_columns(relation, [options["tid_col"]], "tid_col")
    named = options["columns"]
    if named is None:
        named = [column.sql for column in relation.columns if column != tid]
    columns = wide.named_columns(relation, named, "columns")
    if options["bins_from"] is not None:
        reference = names.relation(options["bins_from"], "bins_from")
    yield [_Query(columns, reference, call.schema).over(relation, tid, options["bins"])]


class _Query:
    """Column number n of `columns` is called cn, in the input and in the reference alike."""

    def __init__(self, columns: list[Column], reference: Relation | None, schema: str) -> None:
        self._columns, self._reference, self._schema = dict(enumerate(columns)), reference, schema
        self._plain: list[int] = []
        self._binned: dict[Scale, list[int]] = defaultdict(list)
        self._respelled: dict[Type, list[int]] = defaultdict(list)
        self._counterparts: dict[int, Column] = {}
        for place, column in self._columns.items():
            if scale := scale_of(column):
                self._binned[scale].append(place)
            elif equality.has_one_spelling(column.type) and column.type.name != "pg_catalog.bytea":
                self._plain.append(place)
            else:
                self._respelled[column.type].append(place)
            if reference and (other := _counterpart(column, reference)):
                self._counterparts[place] = other

    def over(self, relation: Relation, tid: Column | None, bins: int) -> str:
        key = f"({basket_key(tid, as_text=True).expression})::pg_catalog.text {_AS_BYTES} AS tid"
        steps = {"input": f"SELECT {key}, {_values(self._columns)} FROM {relation.sql}"}
        if self._reference:
            steps["reference"] = f"SELECT {_values(self._counterparts)} FROM {self._reference.sql}"
        for scale, places in self._binned.items():
            values = _stacked("reference" if self._reference else "input", places)
            steps[scale.name] = scale.bins(values, bins, self._schema)
        branches = [self._by_least_spelling(*each) for each in self._respelled.items()]
        if self._plain or self._binned:
            branches.append(self._row_by_row())
        listed = ", ".join(f"{name} AS MATERIALIZED ({query})" for name, query in steps.items())
        return f"""
            WITH {listed}
            SELECT tid, item FROM ({" UNION ALL ".join(branches)}) AS items
            WHERE tid IS NOT NULL AND item IS NOT NULL"""

    def _row_by_row(self) -> str:
        labels = {place: f"c{place}::pg_catalog.text" for place in self._plain}
        for scale, places in self._binned.items():
            labels |= {p: scale.bin_label(f"c{p}", p, self._schema) for p in places}
        items = ", ".join(
            f"pg_catalog.textcat({self._prefix(place)}, {labels[place]} {_AS_BYTES})"
            for place in sorted(labels)
        )
        return f"SELECT tid, pg_catalog.unnest(ARRAY[{items}]) AS item FROM input"

    def _by_least_spelling(self, type: Type, places: list[int]) -> str:
        """Equal values take one label: the reference's, if it has the value."""
        rows = f"SELECT tid, place, value, false AS is_known FROM {_stacked('input', places)}"
        if known := [place for place in places if place in self._counterparts]:
            rows += f"""
                UNION ALL SELECT NULL, place, value{type.collate}, true
                FROM {_stacked("reference", known)}"""
        is_text = type.collate
        text = "value::pg_catalog.text" if is_text else f"{self._schema}._assoc_label(value)"
        prefixes = " ".join(
            f"WHEN pg_catalog.int4eq(place, {p}) THEN {self._prefix(p)}" for p in places
        )
        return f"""
            SELECT tid, pg_catalog.textcat(CASE {prefixes} END, COALESCE(
                pg_catalog.min(label) FILTER (WHERE is_known) OVER equal,
                pg_catalog.min(label) OVER equal
            )) AS item
            FROM (SELECT *, {text} {_AS_BYTES} AS label FROM ({rows}) AS rows) AS spelled
            WINDOW equal AS (PARTITION BY place, value)"""

    def _prefix(self, place: int) -> str:
        """Quoted where the items of two columns could otherwise be spelled alike."""
        name = self._columns[place].name
        is_ambiguous = "=" in name or name.startswith('"')
        return spi.literal(f"{spi.quoted(name) if is_ambiguous else name}=")


def _counterpart(column: Column, reference: Relation) -> Column | None:
    """The reference's column of the same name, if it has a say in this one's items."""
    scale = scale_of(column)
    if not scale and all(other.name != column.name for other in reference.columns):
        return None
    other = reference.column(column.sql, "bins_from")
    if scale_of(other) != scale:
        raise SqlError(
            _TYPE_MISMATCH,
            f'bins_from: column "{column.name}" has type {other.declared} in {reference.sql},'
            f" but {column.declared} in the input",
            "Cast one of them in a view.",
        )
    is_respelled = other.type.name == column.type.name and not equality.has_one_spelling(other.type)
    return other if scale or is_respelled else None


def _values(columns: dict[int, Column]) -> str:
    return ", ".join(
        f"{scale.value(column) if (scale := scale_of(column)) else column.sql} AS c{place}"
        for place, column in columns.items()
    )


def _stacked(step: str, places: list[int]) -> str:
    rows = ", ".join(f"({place}, c{place})" for place in places)
    return f"{step}, LATERAL (VALUES {rows}) AS stacked (place, value)"
