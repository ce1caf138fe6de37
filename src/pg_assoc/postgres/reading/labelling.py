"""Values as text.

Rows are read as *spellings*: text that this connection can read back, and that no two values
share. Only the distinct ones then become *labels*, which are the same in every connection.
"""

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.postgres import array_text
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.types import INTERVAL, Type


def spelling(value: str, type: Type, session: Session) -> str:
    """An expression, for the expression `value`."""
    if type.has_own_cast:  # Its author's function may give two values one text.
        return f"CASE WHEN {value} IS DISTINCT FROM NULL THEN pg_catalog.concat({value}) END"
    # Other date styles abbreviate the time zone, and two instants may then look alike.
    if type.may_show_a_zone and not session.setting("DateStyle").startswith("ISO"):
        return session.labelled(value)
    return f"{value}::pg_catalog.text"


def label(value: str, type: Type, session: Session) -> str:
    """An expression, for the expression `value`."""
    if type.name == INTERVAL:
        value = f"pg_catalog.justify_interval({value})"
    if type.has_steady_text:
        return f"{value}::pg_catalog.text"
    return session.labelled(value)


def labelled(spellings: Strings, type: Type, session: Session) -> Strings:
    """From the database's encoding to UTF-8."""
    if type.has_steady_text and not type.has_own_cast:
        return in_utf8(spellings, session)
    return _rewritten(spellings, label(f"spelling::{type.name}", type, session), session)


def in_utf8(spellings: Strings, session: Session) -> Strings:
    if session.setting("server_encoding") == "UTF8" or spellings.data.max(initial=0) < 128:
        return spellings
    return _rewritten(spellings, "spelling", session)


def require_distinct(
    labels: Strings, argument: str, session: Session, value_of: Ints | None = None
) -> None:
    """`value_of` says which of the labels are of one value, and so may be alike."""
    places = Strings.of([]).places_of(labels, session.budget)
    values = np.arange(len(labels), dtype=np.int32) if value_of is None else value_of
    one_value = np.empty_like(values)
    one_value[places] = values
    if len(clashing := np.flatnonzero(one_value[places] != values)):
        raise clash(argument, f'"{labels[clashing[0]]}"')


def clash(argument: str, how: str) -> BadArgument:
    return BadArgument(
        f"{argument}: two different values would be labelled {how}",
        "Read a view that makes them equal, or that gives them different text.",
    )


def spellings_array(parameter: str) -> str:
    """An expression of type text[], for a parameter that `array_text.of_texts` made."""
    return (
        f"pg_catalog.convert_from({parameter}, pg_catalog.getdatabaseencoding())::pg_catalog.text[]"
    )


def _rewritten(spellings: Strings, expression: str, session: Session) -> Strings:
    query = f"""
        SELECT pg_catalog.string_agg(
            pg_catalog.byteacat(pg_catalog.convert_to({expression}, 'UTF8'), $2), '' ORDER BY place
        ) AS packed
        FROM pg_catalog.unnest({spellings_array("$1")})
            WITH ORDINALITY AS given (spelling, place)"""
    budget, places = session.budget, np.arange(len(spellings), dtype=np.int32)
    runs = array_text.chunks(array_text.sizes_of(spellings, places), budget)
    arrays = (array_text.of_texts(spellings, places[run], budget) for run in runs)
    data = budget.gathered(session.query(query, array, b"\0")[0]["packed"] for array in arrays)
    return Strings.zero_separated(data[:-1], len(spellings))
