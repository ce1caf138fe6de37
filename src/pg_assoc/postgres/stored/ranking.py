"""This module chooses a table's best rules in SQL, so that only those leave the database.

The order is the same as in workflows/ranking.py, and a test checks that the two agree.
"""

import json
from collections.abc import Collection, Sequence

from pg_assoc.postgres.names import Column, Relation
from pg_assoc.postgres.session import literal
from pg_assoc.postgres.stored.rule_columns import FOR_EVERYONE, has_fitted_columns
from pg_assoc.workflows.ranking import FULL_GROUPS, ListedRule, Shortlist, agreed_baskets

# Each measure comes from a single division, so rounding recovers the exact counts.
_BASKETS = "round(times / NULLIF(support, '0'))"
_PRE_COUNT = "round(times / NULLIF(confidence, '0'))"
_POST_COUNT = f"round(confidence * {_BASKETS} / NULLIF(lift, '0'))"
_EXTRA_BASKETS = f"(times * {_BASKETS} - {_PRE_COUNT} * {_POST_COUNT}) / NULLIF({_BASKETS}, '0')"
_COLUMNS = "labels, ruleid, pre, post, count, support, confidence, lift, conviction"


def shortlists(
    relation: Relation,
    groups: Sequence[Column],
    categories: Collection[str],
    order_by: str,
    limit: int,
) -> list[Shortlist]:
    """Return a shortlist of the best rules for each group of a table.

    A table with no group columns counts as one group.
    """
    session = relation.session
    # Groups are told apart by their text, which every type has.
    labels = ", ".join(f"{column.sql}::text" for column in groups)
    shown = FOR_EVERYONE if has_fitted_columns(relation) else "true"
    source = f"""(
        SELECT ARRAY[{labels}]::text[] COLLATE "C" AS labels, ruleid::int8,
            pre::text[] COLLATE "C" AS pre, post::text[] COLLATE "C" AS post, count::int8,
            count::float8 AS times, support::float8, confidence::float8, lift::float8,
            conviction::float8
        FROM {relation.sql} WHERE {shown}) AS rules"""
    totals = session.query(f"""
        SELECT labels, count(*) AS total,
            min(times / NULLIF(support, '0')) AS fewest, max(times / NULLIF(support, '0')) AS most
        FROM {source} GROUP BY labels""")
    lists = {}
    for row in totals:
        values = tuple(row["labels"])
        baskets = agreed_baskets(row["fewest"], row["most"])
        lists[values] = Shortlist(values, row["total"], baskets, [])
    for row in session.query(_best(source, bool(groups), categories, order_by, limit)):
        values, *columns = row.values()
        lists[tuple(values)].rules.append(ListedRule(*columns))
    return list(lists.values())


def _best(
    source: str, has_groups: bool, categories: Collection[str], order_by: str, limit: int
) -> str:
    """Return a query for the best rules of each group, at most `limit` for each.

    A group's list alternates between rules that name a category of the taxonomy and rules that name
    none.
    """
    merit = _EXTRA_BASKETS if order_by == "leverage" else order_by
    order = f"{merit} DESC NULLS LAST, count DESC, pre, post, ruleid"
    if not (has_groups or categories):
        return f"SELECT {_COLUMNS} FROM {source} ORDER BY {order} LIMIT {limit}"
    if categories:
        # The items are looked up as the keys of a jsonb object, by binary search.
        keys = literal(json.dumps(dict.fromkeys(categories), ensure_ascii=False))
        source = f"""(
            SELECT * FROM (
                SELECT *, row_number() OVER (
                    PARTITION BY labels, {keys}::jsonb ?| pg_catalog.array_cat(pre, post)
                    ORDER BY {order}) AS turn
                FROM {source}) AS by_kind
            WHERE turn <= {limit}) AS turns"""
        order = f"turn, {order}"
    return f"""
        SELECT {_COLUMNS} FROM (
            SELECT *, row_number() OVER (PARTITION BY labels ORDER BY {order}) AS place
            FROM {source}) AS ranked
        WHERE place <= {limit} ORDER BY place, count DESC, labels LIMIT {limit * FULL_GROUPS}"""
