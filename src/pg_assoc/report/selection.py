"""Chooses the rules for the page. The server ranks and counts, so only the best ones travel."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import psycopg
from psycopg import sql

from pg_assoc.core.errors import BadArgument
from pg_assoc.report.relation import Relation

# The page draws one group at a time, so it can hold more rules than it can draw.
FULL_GROUPS = 10

MERITS = {
    "leverage": sql.SQL("count - count / NULLIF(lift, 0)"),
    "support": sql.SQL("support"),
    "confidence": sql.SQL("confidence"),
    "lift": sql.SQL("lift"),
}

# Groups are told apart by their text, which every type has.
_SOURCE = sql.SQL("""
(SELECT ARRAY[{labels}]::text[] COLLATE "C" AS labels, ruleid::int8, pre::text[], post::text[],
        count::int8, support::float8, confidence::float8, lift::float8, conviction::float8
 FROM {relation}) AS rules
""")
_TOTALS = sql.SQL("""
SELECT labels, count(*), min(count / NULLIF(support, 0)), max(count / NULLIF(support, 0))
FROM {source} GROUP BY labels
""")
_ORDER = sql.SQL("""
{} DESC NULLS LAST, count DESC, confidence DESC, cardinality(pre) + cardinality(post), ruleid
""")
_BEST = sql.SQL("SELECT * FROM {source} ORDER BY {order} LIMIT {limit}")
_BEST_OF_EACH_GROUP = sql.SQL("""
SELECT labels, ruleid, pre, post, count, support, confidence, lift, conviction
FROM (SELECT *, row_number() OVER (PARTITION BY labels ORDER BY {order}) AS place
      FROM {source}) AS ranked
WHERE place <= {limit} ORDER BY place, count DESC, labels LIMIT {page_limit}
""")


class Rule(NamedTuple):
    ruleid: int
    pre: list[str]
    post: list[str]
    baskets: int
    support: float
    confidence: float
    lift: float
    conviction: float | None


@dataclass(frozen=True)
class Group:
    values: tuple[str | None, ...]
    total: int
    baskets: int | None  # None when its rules disagree, as rules of different groups do.
    rules: list[Rule]


def best_rules(
    connection: psycopg.Connection[Any], relation: Relation, order_by: str, limit: int
) -> list[Group]:
    """Every group of the table with its best rules; a table without groups is one group."""
    labels = [sql.SQL("{}::text").format(sql.Identifier(name)) for name in relation.group_columns]
    source = _SOURCE.format(labels=sql.SQL(", ").join(labels), relation=relation.identifier)
    groups = {
        tuple(values): Group(tuple(values), total, _baskets(fewest, most), [])
        for values, total, fewest, most in connection.execute(_TOTALS.format(source=source))
    }
    query = (_BEST_OF_EACH_GROUP if labels else _BEST).format(
        source=source,
        order=_ORDER.format(MERITS[order_by]),
        limit=limit,
        page_limit=limit * FULL_GROUPS,
    )
    for values, *columns in connection.execute(query):
        groups[tuple(values)].rules.append(_checked(Rule(*columns), relation))
    return list(groups.values())


def _baskets(fewest: float | None, most: float | None) -> int | None:
    return round(most) if fewest and most and most - fewest < 0.5 else None


def _checked(rule: Rule, relation: Relation) -> Rule:
    """A table edited by hand may hold rows that no chart can place."""
    hint = "Report on a view that leaves such rows out."
    for name, side in (("pre", rule.pre), ("post", rule.post)):
        if not side or not all(isinstance(item, str) for item in side):
            raise BadArgument(
                f"expected items in {name} of rule {rule.ruleid} of {relation.name}, got {side}",
                hint,
            )
    measures = {
        "count": rule.baskets,
        "support": rule.support,
        "confidence": rule.confidence,
        "lift": rule.lift,
    }
    for name, value in measures.items():
        if value is None or not 0 < value < math.inf:
            raise BadArgument(
                f"expected a positive {name} in rule {rule.ruleid} of {relation.name}, "
                f"got {'NULL' if value is None else value}",
                hint,
            )
    return rule
