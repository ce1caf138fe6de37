"""This module turns PostgreSQL's values into text, in two forms: spellings and labels.

Rows are read as *spellings*. A spelling is text that this connection can cast back to the value,
and that no other value shares. Only the distinct spellings then become *labels*. A label is the
value's text in results, and is the same in every connection.
"""

from collections.abc import Sequence

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.postgres import array_text
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import INTERVAL, Type


def spelling(value: str, type: Type, session: Session) -> str:
    """Return SQL for the spelling of the expression `value`: text that no other value shares."""
    # A type's own cast may give two values the same text, so `concat` calls its output function.
    if type.has_own_cast:
        return f"CASE WHEN {value} IS DISTINCT FROM NULL THEN pg_catalog.concat({value}) END"
    # Date styles other than ISO abbreviate the time zone, so two instants may print alike.
    if type.may_show_a_zone and not session.setting("DateStyle").startswith("ISO"):
        return session.labelled(value)
    return f"{value}::pg_catalog.text"


def label(value: str, type: Type, session: Session) -> str:
    """Return SQL for the label of the expression `value`: the same text in every connection."""
    if type.has_steady_text:
        return f"{value}::pg_catalog.text"
    return session.labelled(justified(value, type))


def justified(value: str, type: Type) -> str:
    """Return SQL that normalizes `value` if it is an interval, so that equal ones print alike."""
    return f"pg_catalog.justify_interval({value})" if type.name == INTERVAL else value


def labelled(spellings: Strings, type: Type, session: Session) -> Strings:
    """Convert spellings of a type, in the database's encoding, to labels in UTF-8."""
    if type.has_steady_text and not type.has_own_cast:
        return in_utf8(spellings, session)
    return rewritten([spellings], label(f"spelling0::{type.sql}", type, session), session)


def of_nullable(spellings: Sequence[str | None], type: Type, session: Session) -> list[str | None]:
    """Return the label of each spelling in a list of Python strings, in which None stays None."""
    if type.has_steady_text:
        return list(spellings)
    present = from_utf8(Strings.of(filter(None, spellings)), session)
    labels = labelled(present, type, session).each_text(session.budget)
    return [next(labels) if spelling else spelling for spelling in spellings]


def in_utf8(spellings: Strings, session: Session) -> Strings:
    """Convert strings from the database's encoding to UTF-8."""
    if session.setting("server_encoding") == "UTF8" or spellings.data.max(initial=0) < 128:
        return spellings
    return rewritten([spellings], "spelling0", session)


def from_utf8(texts: Strings, session: Session) -> Strings:
    """Convert strings from UTF-8 to the database's encoding."""
    if session.setting("server_encoding") == "UTF8" or texts.data.max(initial=0) < 128:
        return texts
    query = """
        SELECT pg_catalog.string_agg(pg_catalog.byteacat(
            pg_catalog.convert_to(text, pg_catalog.getdatabaseencoding()), $1), '' ORDER BY place
        ) AS packed FROM pg_catalog.unnest($2) WITH ORDINALITY AS given (text, place)"""
    budget = session.budget
    some = (texts.slice(run).texts(budget) for run in array_text.chunks(texts.lengths, budget))
    data = budget.gathered(bytes(session.query(query, b"\0", each)[0]["packed"]) for each in some)
    return Strings.zero_separated(data[:-1], len(texts))


def lasting(spellings: Strings, type: Type, session: Session) -> Strings:
    """Convert spellings to text in UTF-8 that any connection can cast back to the same values."""
    return in_utf8(spellings, session) if type.has_own_cast else labelled(spellings, type, session)


def require_distinct(
    labels: Strings, argument: str, session: Session, value_of: Ints | None = None
) -> None:
    """Raise an error if two different values have the same label.

    By default, each label belongs to a different value. If `value_of` is given, it numbers the
    value of each label, and labels of the same value may be identical.
    """
    places = Strings.of([]).places_of(labels, session.budget)
    values = np.arange(len(labels), dtype=np.int32) if value_of is None else value_of
    one_value = np.empty_like(values)
    one_value[places] = values
    if len(clashing := np.flatnonzero(one_value[places] != values)):
        raise clash(argument, f'"{labels[clashing[0]]}"')


def clash(argument: str, how: str) -> BadArgument:
    """Return the error for two different values that would have the same text in results.

    `how` ends the message. It is the shared text in quotes, or a word such as "alike".
    """
    return BadArgument(
        f"{argument}: two different values would be labelled {how}",
        "Read a view that makes them equal, or that gives them different text.",
    )


def spellings_array(parameter: str) -> str:
    """Return SQL that reads a query parameter, made by `array_text.of_texts`, as a text[]."""
    return (
        f"pg_catalog.convert_from({parameter}, pg_catalog.getdatabaseencoding())::pg_catalog.text[]"
    )


def rewritten(columns: Sequence[Strings], expression: str, session: Session) -> Strings:
    """Have PostgreSQL evaluate a text expression on each row of `columns`, and return the results.

    The expression refers to the columns as `spelling0`, `spelling1` and so on. The columns are in
    the database's encoding, and the results are in UTF-8.
    """
    numbers = range(len(columns))
    arrays = ", ".join(f"pg_catalog.unnest({spellings_array(f'${n + 2}')})" for n in numbers)
    query = f"""
        SELECT pg_catalog.string_agg(
            pg_catalog.byteacat(pg_catalog.convert_to({expression}, 'UTF8'), $1), '' ORDER BY place
        ) AS packed
        FROM ROWS FROM ({arrays})
            WITH ORDINALITY AS given ({", ".join(f"spelling{n}" for n in numbers)}, place)"""
    budget = session.budget
    places = np.arange(len(columns[0]), dtype=np.int32)
    sizes = np.sum([array_text.sizes_of(column, places) for column in columns], axis=0)

    def packed(run: slice) -> bytes:
        literals = (array_text.of_texts(column, places[run], budget) for column in columns)
        return bytes(session.query(query, b"\0", *literals)[0]["packed"])

    data = budget.gathered(map(packed, array_text.chunks(sizes, budget)))
    return Strings.zero_separated(data[:-1], len(places))
