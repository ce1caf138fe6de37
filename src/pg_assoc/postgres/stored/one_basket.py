"""This module runs assoc_recommend on a table or view of rules.

Only the rules that match the basket leave the database.
"""

import json
from collections.abc import Iterable, Mapping

import numpy as np

from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres import array_text
from pg_assoc.postgres.reading.matching import aliases_among, labels_of_names
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.session import Session, literal
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rule_columns import PRE
from pg_assoc.postgres.stored.rules_reader import read_rules, stored_items
from pg_assoc.postgres.stored.rules_relation import RulesRelation, rules_relation
from pg_assoc.postgres.stored.summary import Summary
from pg_assoc.workflows.applying import RANKING
from pg_assoc.workflows.functions import assoc_recommend
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options

# PostgreSQL hashes an array of at least this length, and searches a shorter one element by element.
_LEAST_HASHED = 9
# These expressions give the first and last item of the left side. They match the index in the docs.
INDEXED = tuple(
    f"COALESCE((pre::pg_catalog.text[])[{place}], '')"
    for place in ("1", "pg_catalog.array_upper(pre, 1)")
)


def run(options: Options, session: Session) -> Iterable[Batch]:
    session.budget.remedies = "Use a smaller taxonomy or fewer rules"
    relation = rules_relation(options["rules_table"], RANKING, session)

    def read(summaries: list[Summary]) -> tuple[RuleSet, list[str]]:
        described = RulesRelation(relation, summaries, options)
        described.require_one_group()
        basket = _whole_basket([item for item in options["basket"] if item is not None], described)
        return read_rules(described, RANKING, _matching(basket, session.budget)), basket

    rules, basket = with_summaries(relation, read)
    return assoc_recommend.run(rules, basket, options, session.budget)


def _whole_basket(items: list[str], described: RulesRelation) -> list[str]:
    """Return a basket's items and their ancestors, in the spellings that the rules may use."""
    session = described.relation.session
    record = described.record
    edges = described.taxonomy_relation()
    taxonomy = read_pairs("taxonomy", edges) if edges else []
    names = [*names_given({}, taxonomy, ()), *(record.categories or ()), *items]
    aliases: Mapping[str, str] = {}
    type = described.item_type()
    if type and type.has_one_spelling:
        aliases = labels_of_names(names, type, session)
    elif type:
        aliases = aliases_among([*names, *stored_items(described.relation)], type, session)
    record.check_taxonomy(taxonomy, aliases, session.budget)
    return assoc_recommend.whole_basket(items, taxonomy, aliases, session.budget)


def _matching(basket: list[str], budget: Budget) -> str:
    """Return an SQL condition that selects the rules whose whole left side is in the basket.

    The first two tests check only the first and the last item. They are quick, and an index on
    the INDEXED expressions can serve them.

    The third test looks up every item among the keys of a jsonb object, by binary search. With the
    operator <@, each item of each rule would scan the whole basket, and no cancel could interrupt.
    """
    items = Strings.of(["", *basket, *[""] * (_LEAST_HASHED - 1 - len(basket))])
    listed = array_text.of_texts(items, np.arange(len(items), dtype=np.int32), budget).decode()
    is_held = f"OPERATOR(pg_catalog.=) ANY ({literal(listed)}::pg_catalog.text[])"
    keys = f"{literal(json.dumps(dict.fromkeys(basket), ensure_ascii=False))}::pg_catalog.jsonb"
    tests = (f"{key} {is_held}" for key in INDEXED)
    return f"{' AND '.join(tests)} AND (SELECT pg_catalog.jsonb_exists_all({keys}, {PRE}))"
