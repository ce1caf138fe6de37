"""This module writes the one query that turns a wide table into items, such as "color=red".

Columns are of three kinds. A plain column gives its value's text. A column of numbers or times
gives the label of its value's bin. In any other column equal values may print differently, so
they all take the least of their spellings.

The query evaluates each relation once, and PostgreSQL spills to disk what exceeds work_mem.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping

from pg_assoc.core.errors import AssocError
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.reading import labelling
from pg_assoc.postgres.reading.ids import BasketIds, id_columns
from pg_assoc.postgres.reading.input import input_relation
from pg_assoc.postgres.session import Session, literal
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.types import Type
from pg_assoc.postgres.wide import attributes
from pg_assoc.postgres.wide.bins import SqlScale, scale_of
from pg_assoc.workflows.attributes import prefix_of
from pg_assoc.workflows.source import Options

_AS_BYTES = 'COLLATE pg_catalog."C"'


def query(options: Options, session: Session, raising: Callable[[AssocError], str]) -> str:
    """Return the query for assoc_items, which has a row (tid, item) for each item.

    `raising` turns an error into an SQL expression of type text that fails with that error.
    """
    relation = input_relation(options, session)
    ids = BasketIds(id_columns(relation, options["tid_col"]), session)
    columns = attributes.item_columns(relation, options["columns"], ids.columns)
    keys = {"tid": f"({ids.label_in_sql()}) {_AS_BYTES}"}
    items = ItemsQuery(columns, options, session, raising).over(relation, keys, "item")
    return f"SELECT tid, item FROM ({items}) AS items WHERE tid IS NOT NULL"


class ItemsQuery:
    """This class writes the query that makes items from some columns of a wide table.

    It follows the options `bins` and `bins_from`. The relation that `bins_from` names is called
    the reference. The query calls the columns c0, c1 and so on, in both the input and the
    reference.
    """

    def __init__(
        self,
        columns: list[Column],
        options: Options,
        session: Session,
        raising: Callable[[AssocError], str],
    ) -> None:
        reference = None
        if options["bins_from"] is not None:
            reference = names.relation(options["bins_from"], "bins_from", session)
        self._columns = dict(enumerate(columns))
        self._reference = reference
        self._bins = options["bins"]
        self._session, self._raising = session, raising
        self._plain: list[int] = []
        self._binned: dict[SqlScale, list[int]] = defaultdict(list)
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

    def over(self, relation: Relation, keys: Mapping[str, str], item_col: str) -> str:
        """Return a query on `relation` that has a row for each item, in the column `item_col`.

        `keys` maps the name of each leading column of the result to its SQL expression.
        """
        inner = [f"k{place}" for place in range(len(keys))]
        taken = (f"{value} AS {name}" for name, value in zip(inner, keys.values(), strict=True))
        values = f"{', '.join(taken)}, {_values(self._columns)}"
        steps = {"input": f"SELECT {values} FROM {relation.source}"}
        if self._reference:
            steps["reference"] = f"SELECT {_values(self._counterparts)} FROM {self._reference.sql}"
        for scale, places in self._binned.items():
            values = _stacked("reference" if self._reference else "input", places)
            steps[scale.name] = scale.bins(values, self._bins, self._session)
        branches = [self._by_least_spelling(inner, *each) for each in self._respelled.items()]
        if self._plain or self._binned:
            branches.append(self._row_by_row(inner))
        listed = ", ".join(f"{name} AS MATERIALIZED ({query})" for name, query in steps.items())
        return f"""
            WITH {listed}
            SELECT * FROM ({" UNION ALL ".join(branches)}) AS items ({", ".join(keys)}, {item_col})
            WHERE {item_col} IS NOT NULL"""

    def _row_by_row(self, keys: list[str]) -> str:
        """Return a query for the items that are made from a value's own text or its bin's label."""
        texts = {place: f"c{place}::pg_catalog.text" for place in self._plain}
        for scale, places in self._binned.items():
            texts |= {p: scale.bin_label(f"c{p}", p, self._session) for p in places}
        items = ", ".join(
            f"pg_catalog.textcat({self._prefix(place)}, {texts[place]} {_AS_BYTES})"
            for place in sorted(texts)
        )
        return f"SELECT {', '.join(keys)}, pg_catalog.unnest(ARRAY[{items}]) AS item FROM input"

    def _by_least_spelling(self, keys: list[str], type: Type, places: list[int]) -> str:
        """Return a query for the items of columns in which equal values may print differently.

        Equal values all take whichever of their texts is first in byte order. If the bins_from
        relation has the value, they take the first of that relation's texts instead.
        """
        listed, nulls = ", ".join(keys), ", ".join(["NULL"] * len(keys))
        rows = f"SELECT {listed}, place, value, false AS is_known FROM {_stacked('input', places)}"
        if known := [place for place in places if place in self._counterparts]:
            rows += f"""
                UNION ALL SELECT {nulls}, place, value{type.collate}, true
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
            SELECT {listed},
                pg_catalog.textcat(CASE WHEN is_known THEN NULL {prefixes} END, COALESCE(
                    pg_catalog.min(label) FILTER (WHERE is_known) OVER equal,
                    pg_catalog.min(label) OVER equal
                )) AS item
            FROM (SELECT *, {text} {_AS_BYTES} AS label FROM ({rows}) AS rows) AS spelled
            WINDOW equal AS (PARTITION BY place, value)"""

    def _prefix(self, place: int) -> str:
        return literal(prefix_of(self._columns[place].name))


def _is_plain(type: Type) -> bool:
    """Return whether a simple cast to text gives each value of this type its text in results."""
    return type.has_one_spelling and type.has_steady_text and not type.has_own_cast


def _counterpart(column: Column, reference: Relation) -> Column | None:
    """Return the column of the same name in the bins_from relation, or None.

    That column is returned only if it decides the bins or the spellings of this column's items.
    """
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
    """Return a select list that calls each column by its number: c0, c1 and so on."""
    return ", ".join(
        f"{scale.value(column) if (scale := scale_of(column)) else column.sql} AS c{place}"
        for place, column in columns.items()
    )


def _stacked(step: str, places: list[int]) -> str:
    """Return a FROM clause that turns the columns c0, c1 and so on into rows (place, value).

    `step` names the relation, and `places` lists the numbers of the columns to take.
    """
    rows = ", ".join(f"({place}, c{place})" for place in places)
    return f"{step}, LATERAL (VALUES {rows}) AS stacked (place, value)"
