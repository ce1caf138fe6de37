"""This module decides which values in a column, and which names from a caller, are the same item.

Rows are first matched by their bytes, which is fast and is enough for most types. But equal values
can differ in their bytes, as in citext, numeric or a case-insensitive collation. For such types,
PostgreSQL then groups the distinct spellings.

A name that the caller gave, as in an option or a taxonomy, is cast to the column's type. A name
that is not a valid value, such as a category, stays plain text.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pg_assoc.core.baskets.catalog import Items
from pg_assoc.core.runtime.arrays import Ints, Strings, number_distinct
from pg_assoc.postgres import array_text
from pg_assoc.postgres.reading import labelling
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import INTEGER_WIDTHS, Type
from pg_assoc.workflows.record import PLAIN_INTEGER

# To group a spelling, PostgreSQL takes about this many bytes, plus this many copies of its text.
_BYTES_PER_SPELLING, _COPIES = 100, 6
_BYTES_PER_NAME, _NAMES_PER_QUERY = 200, 4096
_DIGITS_FIRST = re.compile(r"\s*[-+]?[0-9]")


def items_of(
    spellings: Strings,
    type: Type,
    names: Iterable[str],
    session: Session,
    argument: str = "item_col",
    matched_as: Type | None = None,
) -> Items:
    """Merge a column's equal values into items, and match the caller's `names` to those items.

    `spellings` are the distinct texts of a column of this `type`, in the database's encoding. They
    are compared as the type `matched_as`, if that is given.

    An item with several labels takes the first in byte order. An item that occurs only in `names`
    takes the first of its names.
    """
    texts = labelling.labelled(spellings, type, session)
    matching = matched_as or type
    distinct = [] if matching.is_plain_text else list(dict.fromkeys(names))
    session.budget.charge(sum(map(len, distinct)) + _BYTES_PER_NAME * len(distinct))
    if matching.has_one_spelling:
        if texts is not spellings:
            labelling.require_distinct(texts, argument, session)
        return Items(texts, None, _aliases_by_label(texts, matching, distinct, session))

    order = texts.byte_order(session.budget)
    first = first_equals(spellings, order, distinct, matching, session, matching == type)
    least_of = np.empty_like(order)
    least_of[order] = order[first[: len(order)]]
    if texts is not spellings:
        labelling.require_distinct(texts, argument, session, least_of)
    aliases = {
        name: texts[order[place]] if place < len(order) else distinct[place - len(order)]
        for name, place in session.budget.each(
            zip(distinct, first[len(order) :].tolist(), strict=True)
        )
    }
    item_of = np.empty_like(order)
    kept = texts.take(number_distinct(least_of, item_of, first=0), session.budget)
    # A name that equals a label means that label's item, even if this connection would cast the
    # name to another value.
    aliases = {name: aliases[name] for name in kept.lacking(distinct, session.budget)}
    return Items(kept, item_of[least_of], {n: label for n, label in aliases.items() if n != label})


def aliases_among(names: Iterable[str], type: Type, session: Session) -> Mapping[str, str]:
    """Map each name to the first of the `names` that is an equal value of the type.

    A name that is itself the first of its equals is left out.
    """
    return items_of(Strings.of([]), type, names, session).aliases


def aliases_of(seen: Strings, type: Type, names: list[str], session: Session) -> dict[str, str]:
    """Map each of the `names` to a label in `seen` that is the same value when cast to `type`.

    For example, "07" maps to "7" as an integer. Failing such a label, a name maps to the first
    earlier name with the same value, or else is left out. The `names` must be distinct, and none
    may be in `seen`.
    """
    if type.has_one_spelling:
        return _aliases_by_label(seen, type, names, session)
    aliases = aliases_among([*seen.each_text(session.budget), *names], type, session)
    return {name: aliases[name] for name in names if name in aliases}


def labels_of_names(names: Sequence[str], type: Type, session: Session) -> dict[str, str]:
    """Map each name that is a valid value of the type to that value's label, in order."""
    labels, asked = {}, list(names)
    if type.name in INTEGER_WIDTHS:
        # Most names need no query: they are an integer's own label, or they start with no digit.
        labels = {name: name for name in names if PLAIN_INTEGER.fullmatch(name)}
        asked = [name for name in names if name not in labels and _DIGITS_FIRST.match(name)]
    label = labelling.label(f"name::{type.sql}", type, session)
    query = f"SELECT name, {label} AS label FROM pg_catalog.unnest($1) AS name"
    for first in range(0, len(asked), _NAMES_PER_QUERY):
        values = session.only_values(asked[first : first + _NAMES_PER_QUERY], type.sql)
        labels |= {row["name"]: row["label"] for row in session.query(query, values)}
    return {name: labels[name] for name in names if name in labels}


def _aliases_by_label(
    seen: Strings, type: Type, names: list[str], session: Session
) -> dict[str, str]:
    """Map each name to the label in `seen`, or else an earlier name, with the same value in `type`.

    Each name is cast to the type and printed, and those texts are compared. This works for a type
    whose equal values print alike. Only the names are sent to PostgreSQL, and not the values that
    were read.
    """
    label_of = labels_of_names(seen.lacking(names, session.budget), type, session)
    unseen = set(seen.lacking(list(label_of.values()), session.budget))
    first_name = {label: name for name, label in reversed(label_of.items()) if label in unseen}
    aliases = {name: first_name.get(label, label) for name, label in label_of.items()}
    return {name: label for name, label in aliases.items() if name != label}


def first_equals(
    spellings: Strings,
    order: Ints,
    names: list[str],
    type: Type,
    session: Session,
    are_values: bool = True,
) -> Ints:
    """Have PostgreSQL compare texts as values of a type, and find the first text with each value.

    The texts are the `spellings` taken in `order`, followed by the `names`. For each position in
    that list, the result holds the first position with an equal value.

    A name that is not a valid value equals only itself. If `are_values` is false, the spellings may
    be invalid too, and are treated as names.
    """
    count = len(order) + len(names)
    size = len(spellings.data) + sum(map(len, names))
    with session.budget.holding(_COPIES * size + _BYTES_PER_SPELLING * count):
        if not are_values:
            in_order = spellings.take(order, session.budget)
            names = [*labelling.in_utf8(in_order, session).each_text(session.budget), *names]
            order = order[:0]
        (row,) = session.query(
            f"""
            SELECT pg_catalog.string_agg(
                pg_catalog.byteacat(pg_catalog.int4send(place), pg_catalog.int4send(first)), ''
            ) AS pairs
            FROM (
                SELECT pg_catalog.unnest(pg_catalog.array_agg(place)), pg_catalog.min(place)
                FROM (
                    SELECT place, spelling::{type.sql}{type.collate} AS value
                    FROM (
                        SELECT pg_catalog.generate_series(0, {count - 1}), pg_catalog.unnest(
                            pg_catalog.array_cat({labelling.spellings_array("$1")}, $2))
                    ) AS given (place, spelling)
                    OFFSET 0
                ) AS parsed
                WHERE value IS DISTINCT FROM NULL
                GROUP BY value HAVING pg_catalog.int8gt(pg_catalog.count(*), 1)
            ) AS equals (place, first)""",
            array_text.of_texts(spellings, order, session.budget),
            session.only_values(names, type.sql) if names else [],
        )
    first = np.arange(count, dtype=np.int32)
    places, firsts = np.frombuffer(row["pairs"] or b"", ">i4").reshape(-1, 2).T
    first[places] = firsts
    return first
