"""Chooses a table's rules for the page. The server ranks and counts, so only the best travel."""

import json
from typing import Any

import psycopg
from psycopg import sql

from pg_assoc.report.chosen import FULL_GROUPS, Group, Rule, agreed_baskets, checked
from pg_assoc.report.relation import Relation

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
# Rules about categories would crowd out those about products, so the two kinds take turns. The
# items are looked up as the keys of an object, by bisection.
_IN_TURNS = sql.SQL("""
(SELECT * FROM (
    SELECT *, row_number() OVER (
        PARTITION BY labels, {categories}::jsonb ?| (pre || post) ORDER BY {order}) AS turn
    FROM {source}) AS by_kind WHERE turn <= {limit}) AS turns
""")


def best_rules(
    connection: psycopg.Connection[Any], relation: Relation, order_by: str, limit: int
) -> list[Group]:
    """Every group of the table with its best rules; a table without groups is one group."""
    labels = [
        sql.SQL("{}::text").format(sql.Identifier(name)) for name in relation.subject.group_columns
    ]
    source = _SOURCE.format(labels=sql.SQL(", ").join(labels), relation=relation.identifier)
    groups = {
        tuple(values): Group(tuple(values), total, agreed_baskets(fewest, most), [])
        for values, total, fewest, most in connection.execute(_TOTALS.format(source=source))
    }
    order, categories = _ORDER.format(MERITS[order_by]), relation.subject.categories
    if categories:
        keys = json.dumps(dict.fromkeys(filter(None, categories)), ensure_ascii=False)
        source = _IN_TURNS.format(categories=keys, order=order, source=source, limit=limit)
        order = sql.SQL("turn, {}").format(order)
    query = (_BEST_OF_EACH_GROUP if labels or categories else _BEST).format(
        source=source,
        order=order,
        limit=limit,
        page_limit=limit * FULL_GROUPS,
    )
    for values, *columns in connection.execute(query):
        groups[tuple(values)].rules.append(checked(Rule(*columns), relation.subject))
    return list(groups.values())
