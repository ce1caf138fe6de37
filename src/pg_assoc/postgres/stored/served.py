"""This module lets a connection remember what it has learned about a table of rules.

Describing a table and its summary takes some thirty small queries, which is most of the work for
one basket. So a description is kept, with a *stamp*: the state of every catalog row and access
right that the description depends on. Each call checks the stamp and the summary's row again. No
rule is ever kept.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pg_assoc.core.errors import AssocError
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.session import QueryFailed, Session, quoted
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rules_relation import RulesRelation, rules_relation
from pg_assoc.postgres.stored.summary import SUFFIX, Summary, row_stamp_of
from pg_assoc.postgres.types import Type
from pg_assoc.workflows.merit import RANKING
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.source import Options

Answer = TypeVar("Answer")
_MOST_REMEMBERED = 16
_IS = "OPERATOR(pg_catalog.=)"
# A catalog row gets a new xmin or ctid whenever it changes, even within our own transaction.
_STAMP_OF_ONE = f"""(
    SELECT pg_catalog.concat_ws(' ', c.oid, c.xmin, c.ctid,
        pg_catalog.has_table_privilege(c.oid, 'SELECT'), pg_catalog.row_security_active(c.oid),
        ARRAY(SELECT ROW(a.xmin, a.ctid) FROM pg_catalog.pg_attribute a
            WHERE a.attrelid {_IS} c.oid AND a.attnum OPERATOR(pg_catalog.>) 0),
        ARRAY(SELECT d.description FROM pg_catalog.pg_description d WHERE d.objoid {_IS} c.oid))
    FROM pg_catalog.pg_class c WHERE c.oid {_IS} pg_catalog.to_regclass({{}})::pg_catalog.oid)"""
_STAMP = f"SELECT {_STAMP_OF_ONE.format('$1')} AS rules, {_STAMP_OF_ONE.format('$2')} AS summary"
_OIDS = """SELECT pg_catalog.to_regclass($1)::pg_catalog.int8 AS given,
    pg_catalog.to_regclass($2)::pg_catalog.int8 AS remembered"""


@dataclass
class Served:
    """This record holds all that recommending needs to know of a relation of rules.

    `witness` is an (item, parent) pair of the taxonomy whose parent is one of the rules'
    categories. It was saved when the taxonomy was last found to have all those categories.
    """

    relation: Relation
    record: Record
    groups: list[Column]
    is_fitted: bool
    taxonomy: str | int | None
    item_type: Type | None
    customer_type: Type | None
    witness: tuple[str, str] | None = None


@dataclass
class _Remembered:
    served: Served
    # This is the name of the summary, if the caller may read it.
    summary: str | None
    stamp: Any


_remembered: dict[Any, _Remembered] = {}


def with_served(options: Options, session: Session, action: Callable[[Served], Answer]) -> Answer:
    """Call `action` with a description of rules_table, which may be cached, and return its result.

    The action must itself read the rules. It is run again if they were replaced meanwhile.
    """
    key = options["rules_table"], options["taxonomy"], repr(options["group_cols"])
    # An older snapshot would show the catalogs as they were, and not as a query now finds them.
    may_remember = session.setting("transaction_isolation").startswith("read ")
    if may_remember and (known := _remembered.pop(key, None)):
        answers = _if_unchanged(known, options["rules_table"], session, action)
        if answers:
            _remembered[key] = known
            return answers[0]
    relation = rules_relation(options["rules_table"], RANKING, session)
    stamp = _stamp(relation) if may_remember and relation.kind == "r" else None

    def describe_and_act(summaries: list[Summary]) -> Answer:
        described = RulesRelation(relation, summaries, options)
        served = Served(
            relation=relation,
            record=described.record,
            groups=described.groups,
            is_fitted=described.is_fitted,
            taxonomy=described.taxonomy,
            item_type=described.item_type(),
            customer_type=described.customer_type(),
        )
        answer = action(served)
        if stamp and _rests_only_on_stamp(served) and not described.has_lost_its_shape:
            summary = next((each for each in summaries if each.is_open), None)
            row = summary.row_stamp if summary else None
            _remember(key, _Remembered(served, summary and summary.table.sql, (stamp, row)))
        return answer

    return with_summaries(relation, describe_and_act)


def _if_unchanged(
    known: _Remembered, given: str | int, session: Session, action: Callable[[Served], Answer]
) -> list[Answer]:
    """Call `action` with a cached description of a rules table, and return its result in a list.

    Return an empty list if the description is outdated, or if the action raises an AssocError.
    """
    relation = known.served.relation = replace(known.served.relation, session=session)
    try:
        # The remembered name is queried only while it means the very table that the caller named.
        (oids,) = session.ask(
            _OIDS, str(given) if isinstance(given, str) else relation.sql, relation.sql
        )
        if {*oids.values(), relation.oid if isinstance(given, str) else given} != {relation.oid}:
            return []
        session.ask(f"SELECT FROM {relation.sql} LIMIT 0")  # This takes the lock.
        stamp, row = known.stamp
        if _stamp(relation) != stamp:
            if isinstance(given, int) and names.oid_of(relation.sql, session) != given:
                raise sqlstates.not_serializable(
                    f"rules_table: another transaction renamed or dropped {relation.sql}"
                )
            return []
    except QueryFailed as error:
        if not error.sqlstate.startswith((sqlstates.ACCESS_ERRORS, sqlstates.NO_SCHEMA)):
            raise
        return []
    try:
        answers = [action(known.served)]
    except AssocError:
        return []
    # A call that replaces the rules replaces this row too, in the same transaction.
    if known.summary and row_stamp_of(known.summary, session) != row:
        return []
    return answers


def _stamp(relation: Relation) -> tuple[Any, ...]:
    summary = quoted(relation.schema, relation.name + SUFFIX)
    return tuple(relation.session.ask(_STAMP, relation.sql, summary)[0].values())


def _rests_only_on_stamp(served: Served) -> bool:
    """Return whether a description of a rules table is safe to cache.

    It is safe if it stays true while the catalog rows of the table and its summary, and the
    summary's own row, are unchanged. That fails for a user's own type, which can be renamed. It
    also fails for a table with no taxonomy, if rules about categories can be added to it.
    """
    columns = served.relation.columns
    types = [served.item_type, served.customer_type, *(column.type for column in columns)]
    may_gain_categories = served.taxonomy is None and any(c.name == "categories" for c in columns)
    return not may_gain_categories and all(
        type.name.startswith("pg_catalog.") and type.is_deterministic for type in types if type
    )


def _remember(key: Any, known: _Remembered) -> None:
    _remembered[key] = known
    if len(_remembered) > _MOST_REMEMBERED:
        del _remembered[next(iter(_remembered))]
