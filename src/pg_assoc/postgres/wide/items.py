"""Writes the one query that turns a wide table into items.

It evaluates each relation once, and PostgreSQL spills what does not fit in work_mem.
"""

from collections import defaultdict
from collections.abc import Callable

from pg_assoc.api.source import Options
from pg_assoc.core.errors import AssocError
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import labelling
from pg_assoc.postgres.reading.ids import BasketIds, id_columns
from pg_assoc.postgres.reading.input import input_relation
from pg_assoc.postgres.session import Session, literal, quoted
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.types import Type
from pg_assoc.postgres.wide import attributes
from pg_assoc.postgres.wide.bins import Scale, scale_of

_AS_BYTES = 'COLLATE pg_catalog."C"'


def query(options: Options, session: Session, raising: Callable[[AssocError], str]) -> str:
    """`raising` gives an expression of type text that fails with an error."""
    relation, reference = input_relation(options, session), None
    ids = BasketIds(id_columns(relation, options["tid_col"]), session)
    columns = attributes.item_columns(relation, options["columns"], ids.columns)
    if options["bins_from"] is not None:
        reference = names.relation(options["bins_from"], "bins_from", session)
    return _Query(columns, reference, session, raising).over(relation, ids, options["bins"])


class _Query:
    """Column number n of `columns` is called cn, in the input and in the reference alike."""

    def __init__(
        self,
        columns: list[Column],
        reference: Relation | None,
        session: Session,
        raising: Callable[[AssocError], str],
    ) -> None:
        self._columns, self._reference = dict(enumerate(columns)), reference
        self._session, self._raising = session, raising
        self._plain: list[int] = []
        self._binned: dict[Scale, list[int]] = defaultdict(list)
        self._respelled: dict[Type, list[int]] = defaultdict(list)
        self._counterparts: dict[int, Column] = {}
        for place, column in self._columns.items():
            if scale := scale_of(column):
                self._binned[scale].append(place)
            elif _is_plain(column.type):
                self._plain.append(place)
            else:
                self._respelled[column.type].append(place)
            if reference and (other := _counterpart(column, reference)):
                self._counterparts[place] = other

    def over(self, relation: Relation, ids: BasketIds, bins: int) -> str:
        key = f"({ids.label_in_sql()}) {_AS_BYTES} AS tid"
        steps = {"input": f"SELECT {key}, {_values(self._columns)} FROM {relation.source}"}
        if self._reference:
            steps["reference"] = f"SELECT {_values(self._counterparts)} FROM {self._reference.sql}"
        for scale, places in self._binned.items():
            values = _stacked("reference" if self._reference else "input", places)
            steps[scale.name] = scale.bins(values, bins, self._session)
        branches = [self._by_least_spelling(*each) for each in self._respelled.items()]
        if self._plain or self._binned:
            branches.append(self._row_by_row())
        listed = ", ".join(f"{name} AS MATERIALIZED ({query})" for name, query in steps.items())
        return f"""
            WITH {listed}
            SELECT tid, item FROM ({" UNION ALL ".join(branches)}) AS items
            WHERE tid IS NOT NULL AND item IS NOT NULL"""

    def _row_by_row(self) -> str:
        texts = {place: f"c{place}::pg_catalog.text" for place in self._plain}
        for scale, places in self._binned.items():
            texts |= {p: scale.bin_label(f"c{p}", p, self._session) for p in places}
        items = ", ".join(
            f"pg_catalog.textcat({self._prefix(place)}, {texts[place]} {_AS_BYTES})"
            for place in sorted(texts)
        )
        return f"SELECT tid, pg_catalog.unnest(ARRAY[{items}]) AS item FROM input"

    def _by_least_spelling(self, type: Type, places: list[int]) -> str:
        """Equal values take one label: the reference's, if it has the value."""
        rows = f"SELECT tid, place, value, false AS is_known FROM {_stacked('input', places)}"
        if known := [place for place in places if place in self._counterparts]:
            rows += f"""
                UNION ALL SELECT NULL, place, value{type.collate}, true
                FROM {_stacked("reference", known)}"""
        text = labelling.label("value", type, self._session)
        if type.has_own_cast:
            clash = self._raising(labelling.clash(f"type {type.name}", "alike"))
            rank = f"pg_catalog.dense_rank() OVER (PARTITION BY place, {text} ORDER BY value)"
            text = f"""CASE WHEN pg_catalog.int8eq({rank}, 1) THEN {text} ELSE {clash} END"""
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
        return literal(f"{quoted(name) if is_ambiguous else name}=")


def _is_plain(type: Type) -> bool:
    return type.has_one_spelling and type.has_steady_text and not type.has_own_cast


def _counterpart(column: Column, reference: Relation) -> Column | None:
    """The reference's column of the same name, if it has a say in this one's items."""
    scale = scale_of(column)
    if not scale and all(other.name != column.name for other in reference.columns):
        return None
    other = reference.column(column.sql, "bins_from")
    if scale_of(other) != scale:
        raise SqlError(
            sqlstates.TYPE_MISMATCH,
            f'bins_from: column "{column.name}" has type {other.declared} in {reference.sql},'
            f" but {column.declared} in the input",
            "Cast one of them in a view.",
        )
    is_respelled = other.type.name == column.type.name and not other.type.has_one_spelling
    return other if scale or is_respelled else None


def _values(columns: dict[int, Column]) -> str:
    return ", ".join(
        f"{scale.value(column) if (scale := scale_of(column)) else column.sql} AS c{place}"
        for place, column in columns.items()
    )


def _stacked(step: str, places: list[int]) -> str:
    rows = ", ".join(f"({place}, c{place})" for place in places)
    return f"{step}, LATERAL (VALUES {rows}) AS stacked (place, value)"
