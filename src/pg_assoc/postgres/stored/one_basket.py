"""This module runs assoc_recommend on a table or view of rules.

Only the rules that match the basket leave the database.
"""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from pg_assoc.core.baskets.taxonomy import Taxonomy
from pg_assoc.core.rules.question import names_given
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import names
from pg_assoc.postgres.reading.matching import aliases_among, labels_of_names
from pg_assoc.postgres.reading.source import read_pairs
from pg_assoc.postgres.session import Session, literal
from pg_assoc.postgres.stored import ancestry
from pg_assoc.postgres.stored.rule_columns import CUSTOMER_MARK, PRE, SERVING_KEY, index_key
from pg_assoc.postgres.stored.rules_reader import measures_to_recommend, read_rules, stored_items
from pg_assoc.postgres.stored.rules_relation import several_groups
from pg_assoc.postgres.stored.served import Served, with_served
from pg_assoc.postgres.types import FLOATS, INTEGER_WIDTHS, NUMERIC, TEXT, Type
from pg_assoc.workflows.functions import assoc_recommend
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.rules import RuleSet
from pg_assoc.workflows.source import Options, Pairs

_IS = "OPERATOR(pg_catalog.=)"
# PostgreSQL hashes an array of at least this length, and searches a shorter one element by element.
_LEAST_HASHED = 9
# These expressions give the first and last item of the left side. They match the index in the docs.
INDEXED = tuple(
    f"COALESCE((pre::pg_catalog.text[])[{place}], '')"
    for place in ("1", "pg_catalog.array_upper(pre, 1)")
)
# This selects the mined rules whose left side is in the basket $2. The first two tests are quick,
# and an index can serve them. The third looks up every item among the keys of an object, by binary
# search. With <@, each item of each rule would scan the whole basket, with no way to cancel.
_MATCHING = f"""{INDEXED[0]} {_IS} ANY ($1) AND {INDEXED[1]} {_IS} ANY ($1)
    AND (SELECT pg_catalog.jsonb_exists_all((SELECT pg_catalog.jsonb_object($2, $2)), {PRE}))"""
# This selects the fitted rules that have one of the keys $1, and no customer but one of $2.
_FITTING = f"""
    {SERVING_KEY} {_IS} ANY (ARRAY(SELECT {index_key("key")} FROM pg_catalog.unnest($1) AS key))
    AND (customer IS NULL OR customer::{TEXT} COLLATE pg_catalog."C" {_IS} ANY ($2))"""
# A numeric's label may end in zeros after its point. So many of them are tried in the index.
_MOST_ZEROS = 40
# For more names than this, reading all the rules' items costs less than trying those zeros.
_MOST_RESPELLED = 1000


def run(options: Options, session: Session) -> Iterable[Batch]:
    budget = session.budget
    budget.remedies = "Use a smaller taxonomy or fewer rules"
    items, excluded = (
        [item for item in options[name] or () if item is not None]
        for name in ("basket", "exclude_items")
    )

    def read(served: Served) -> tuple[RuleSet, list[str], list[str]]:
        _require_one_group(served)
        basket, unwanted = _in_all_spellings(items, excluded, served)
        if served.is_fitted:
            customers = _customer_labels(options["customer"], served)
            keys = ["", *basket, *(CUSTOMER_MARK + label for label in customers)]
            condition, parameters = _FITTING, [keys, customers]
        else:
            padded = ["", *basket, *[""] * (_LEAST_HASHED - 1 - len(basket))]
            condition, parameters = _MATCHING, [padded, basket]
        measures = measures_to_recommend(served.relation)
        return read_rules(served, measures, condition, parameters), basket, unwanted

    rules, basket, unwanted = with_served(options, session, read)
    if options["customer"] is not None and not rules.is_fitted:
        budget.tell(f"customer plays no part, since {rules.record.name} is not fitted")
    places = rules.labels.places_of(Strings.of([*basket, *unwanted]), budget)
    held, barred = (each[each < len(rules.labels)] for each in np.split(places, [len(basket)]))
    if rules.customers:
        # The only customers that were read are spellings of the basket's own.
        own = np.arange(len(rules.customers.strings), dtype=np.int32) + len(rules.labels)
        held = np.append(held, own)
    offers = assoc_recommend.OfferFinder(rules, budget).offers(held, options["k"], barred)
    return [assoc_recommend.columns_of(offers, rules)]


def _require_one_group(served: Served) -> None:
    columns, relation = [column.sql for column in served.groups], served.relation
    second = f"SELECT DISTINCT {', '.join(columns)} FROM {relation.sql} OFFSET 1 LIMIT 1"
    if columns and relation.session.query(second):
        raise several_groups(relation, columns, "assoc_recommend")


def _in_all_spellings(
    items: list[str], excluded: list[str], served: Served
) -> tuple[list[str], list[str]]:
    """Return a list of a basket's items and their ancestors, and a list of the excluded items.

    Each list includes the other spellings that the stored rules may use for its items.
    """
    session, taxonomy = served.relation.session, list[tuple[str, str | None]]()
    budget = session.budget
    if served.taxonomy is None:
        served.record.check_taxonomy([], {}, budget)
    else:
        taxonomy = _taxonomy_of(items, served)
    aliases = _aliases([*names_given({}, taxonomy, ()), *items, *excluded], served)
    held, unwanted = ({aliases.get(name, name) for name in each} for each in (items, excluded))
    if taxonomy:
        held = set(Taxonomy(taxonomy, aliases, held, budget).ancestors)
    basket, barred = (
        [*labels, *(name for name, label in budget.each(aliases.items()) if label in labels)]
        for labels in (held, unwanted)
    )
    return basket, barred


def _aliases(given: list[str], served: Served) -> Mapping[str, str]:
    """Map item names to labels, so that names that are equal in the items' type share a label.

    A name that is left out of the mapping stands for itself.
    """
    type, session = served.item_type, served.relation.session
    if type is None:
        return {}
    if type.has_one_spelling:
        return labels_of_names(given, type, session)
    if type.name in (NUMERIC, *FLOATS) and len(given) <= _MOST_RESPELLED:
        labels = labels_of_names(given, type, session).values()
        known = [spelling for label in labels for spelling in _equal_numbers(label, type)]
    else:
        known = stored_items(served.relation)
    return aliases_among([*given, *known], type, session)


def _equal_numbers(label: str, type: Type) -> list[str]:
    """Return the texts that a table may hold for the number `label`, such as 1.5 and 1.50.

    The number is a numeric or a float.
    """
    if type.name in FLOATS:
        return ["0", "-0"] if label in ("0", "-0") else [label]
    whole, _, fraction = label.partition(".")
    spellings = (f"{whole}.{fraction.rstrip('0')}{'0' * n}" for n in range(_MOST_ZEROS))
    return [label, *(each.removesuffix(".") for each in spellings)]


def _taxonomy_of(items: list[str], served: Served) -> Pairs:
    """Return the taxonomy's (item, parent) pairs that lead from `items` to their ancestors.

    Warn if the taxonomy lacks categories that the rules use. Raise instead if it lacks them all,
    unless the caller named it.
    """
    assert served.taxonomy is not None
    session, categories = served.relation.session, served.record.categories
    relation = names.relation(served.taxonomy, "taxonomy", session)
    starts = [*items, served.witness[0]] if served.witness else items
    edges = ancestry.edges_above(starts, relation, served.item_type)
    # The check scans the taxonomy, so it is repeated only once the edge that it found has gone.
    if categories and served.witness not in edges:
        served.witness = ancestry.witness_of(categories, relation)
        if served.witness is None:
            whole = read_pairs("taxonomy", relation)
            aliases = _aliases([*names_given({}, whole, ()), *categories], served)
            served.record.check_taxonomy(whole, aliases, session.budget)
    return edges


def _customer_labels(customer: str | None, served: Served) -> list[str]:
    """Return the texts that may stand for this customer in a table that assoc_fit wrote."""
    type, session = served.customer_type, served.relation.session
    if customer is None or type is None:
        return [] if customer is None else [customer]
    if type.name in INTEGER_WIDTHS:
        customer = re.sub(r"\.0*$", "", customer)
    labels = list(labels_of_names([customer], type, session).values())
    if type.has_one_spelling or not labels:
        return labels
    if type.name in (NUMERIC, *FLOATS):
        return _equal_numbers(labels[0], type)
    # No index knows which spellings are equal, so they are sought only if the label is absent.
    table, label = served.relation.sql, f"{literal(labels[0])}::{TEXT}"
    key = index_key(f"pg_catalog.textcat('{CUSTOMER_MARK}', {label})")
    if session.query(f"SELECT 1 FROM {table} WHERE {SERVING_KEY} {_IS} {key} LIMIT 1"):
        return labels
    rows = session.query(
        f"SELECT DISTINCT customer::{TEXT} FROM {table} WHERE customer IS NOT NULL"
    )
    aliases = aliases_among([labels[0], *(row["customer"] for row in rows)], type, session)
    return [name for name, first in aliases.items() if first == labels[0]]
