from collections.abc import Iterator
from typing import Any

from pg_assoc.core.taxonomy import Taxonomy
from pg_assoc.server import spi
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.provenance import with_claims
from pg_assoc.server.read import read_taxonomy
from pg_assoc.server.rule_source import (
    BEST_FIRST,
    POST,
    PRE,
    TO_RANK,
    RuleSource,
    holds_null,
    rules_relation,
    several_groups,
    stored_spellings,
)

_SHOWN = ("item", "confidence", "lift", "pre", "ruleid")


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    call.remedies = "Use a smaller taxonomy or fewer rules"
    relation = rules_relation(options["rules_table"], TO_RANK)
    with call.under_own_name():
        offers = with_claims(
            relation,
            call,
            lambda claims: _offers(RuleSource(relation, claims, options, True), options, call),
        )
    yield from offers


def _offers(source: RuleSource, options: dict[str, Any], call: Call) -> list[Chunk]:
    relation, groups = source.relation, [column.sql for column in source.groups]
    second_group = f"SELECT DISTINCT {', '.join(groups)} FROM {relation.sql} OFFSET 1 LIMIT 1"
    if groups and spi.run(second_group):
        raise several_groups(relation, groups, "assoc_recommend")
    basket = _whole_basket([item for item in options["basket"] if item is not None], source, call)
    # Looking at one item first is several times faster than <@ on every rule.
    first_is_absent = f"{PRE}[1] OPERATOR(pg_catalog.<>) ALL ($1)" if basket else "false"
    rows = spi.run(
        f"""
        SELECT item, confidence::pg_catalog.float8::pg_catalog.text, pre::pg_catalog.text,
            lift::pg_catalog.float8::pg_catalog.text, ruleid::integer::pg_catalog.text, has_null
        FROM (
            SELECT DISTINCT ON (item) *, pg_catalog.bool_or(is_bad) OVER () AS has_null FROM (
                SELECT *, pg_catalog.int4gt(
                    pg_catalog.num_nulls(item, ruleid, confidence, lift), 0) AS is_bad
                FROM (
                    SELECT pg_catalog.unnest(COALESCE({POST}, '{{NULL}}')) AS item,
                        ruleid, {PRE} AS pre, post, confidence, lift
                    FROM {relation.sql}
                    WHERE CASE WHEN {first_is_absent} THEN false
                        ELSE {PRE} OPERATOR(pg_catalog.<@) $1 END
                ) AS matching
                WHERE (item OPERATOR(pg_catalog.<>) ALL ($1)) IS NOT FALSE
            ) AS offers
            ORDER BY item, {BEST_FIRST}
        ) AS best
        ORDER BY {BEST_FIRST}, pg_catalog.convert_to(item, 'UTF8') LIMIT $2""",
        basket,
        options["k"],
    )
    if rows and rows[0]["has_null"]:
        raise holds_null(relation)
    return [[row[name] for name in _SHOWN] for row in rows]


def _whole_basket(items: list[str], source: RuleSource, call: Call) -> list[str]:
    """With the items' ancestors, and in every spelling that the rules have for them."""
    edges = read_taxonomy(source.taxonomy, call) if source.taxonomy is not None else []
    stored: list[str] = []
    aliases: dict[str, str] = {}
    if source.item_type:
        named = [*items, *(name for edge in edges for name in edge if name is not None)]
        stored, aliases = stored_spellings(source.relation, source.item_type, named, call)
    labels = {aliases.get(item, item) for item in items}
    if edges:
        labels = set(Taxonomy(edges, aliases, labels, call).ancestors)
    return sorted(labels.union(item for item in stored if aliases.get(item) in labels))
