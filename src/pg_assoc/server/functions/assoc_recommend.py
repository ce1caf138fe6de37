import json
from collections.abc import Iterator, Mapping
from typing import Any

from pg_assoc.core.question import names_given
from pg_assoc.core.taxonomy import Taxonomy
from pg_assoc.server import spi
from pg_assoc.server.call import Call, Chunk
from pg_assoc.server.matching import aliases_among, labels_of_names
from pg_assoc.server.provenance import with_summaries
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
    stored_items,
)

_SHOWN = ("item", "confidence", "lift", "pre", "ruleid")


def run(call: Call, options: dict[str, Any]) -> Iterator[Chunk]:
    call.remedies = "Use a smaller taxonomy or fewer rules"
    relation = rules_relation(options["rules_table"], TO_RANK)
    with call.under_own_name():
        offers = with_summaries(
            relation,
            lambda found: _offers(RuleSource(relation, found, options, call), options, call),
        )
    yield from offers


def _offers(source: RuleSource, options: dict[str, Any], call: Call) -> list[Chunk]:
    relation, groups = source.relation, [column.sql for column in source.groups]
    second_group = f"SELECT DISTINCT {', '.join(groups)} FROM {relation.sql} OFFSET 1 LIMIT 1"
    if groups and spi.run(second_group):
        raise several_groups(relation, groups, "assoc_recommend")
    basket = _whole_basket([item for item in options["basket"] if item is not None], source, call)

    # The basket is the keys of an object, which are found by bisection. With <@, each item of each
    # rule would walk the whole basket, and no cancel could come between.
    def holds(test: str, items: str) -> str:
        return f"pg_catalog.jsonb_exists{test}($1::pg_catalog.jsonb, {items})"

    rows = spi.run(
        f"""
        SELECT item, confidence::pg_catalog.float8::pg_catalog.text, pre::pg_catalog.text,
            lift::pg_catalog.float8::pg_catalog.text, ruleid::integer::pg_catalog.text, has_null
        FROM (
            SELECT DISTINCT ON (item) *, pg_catalog.bool_or(is_bad) OVER () AS has_null FROM (
                SELECT *, pg_catalog.int4gt(
                    pg_catalog.num_nulls(item, ruleid, confidence, lift), 0)
                    OR pg_catalog.int4gt(pg_catalog.num_nulls(VARIADIC pre), 0) AS is_bad
                FROM (
                    SELECT pg_catalog.unnest(COALESCE({POST}, '{{NULL}}')) AS item,
                        ruleid, {PRE} AS pre, post, confidence, lift
                    FROM {relation.sql}
                    WHERE CASE WHEN NOT {holds("", f"{PRE}[1]")} THEN false
                        ELSE {holds("_all", PRE)} END
                ) AS matching
                WHERE {holds("", "item")} IS NOT TRUE
            ) AS offers
            ORDER BY item, {BEST_FIRST}
        ) AS best
        ORDER BY {BEST_FIRST}, pg_catalog.convert_to(item, 'UTF8') LIMIT $2""",
        json.dumps(dict.fromkeys(basket), ensure_ascii=False),
        options["k"],
    )
    if rows and rows[0]["has_null"]:
        raise holds_null(relation)
    return [[row[name] for name in _SHOWN] for row in rows]


def _whole_basket(items: list[str], source: RuleSource, call: Call) -> list[str]:
    """With the items' ancestors, and in every spelling that the rules have for them."""
    edges = read_taxonomy(source.taxonomy, call) if source.taxonomy is not None else []
    spellings = [*names_given({}, edges, ()), *source.categories, *items]
    aliases: Mapping[str, str] = {}
    if (type := source.item_type()) and type.has_one_spelling:
        aliases = labels_of_names(spellings, type, call)
    elif type:
        spellings += stored_items(source.relation, call)
        aliases = aliases_among(spellings, type, call)
    source.check_taxonomy(edges, aliases)
    labels = {aliases.get(item, item) for item in items}
    if edges:
        labels = set(Taxonomy(edges, aliases, labels, call).ancestors)
    return [*labels, *(name for name in call.each(spellings) if aliases.get(name) in labels)]
