"""This module tracks whether a table of prepared baskets has been appended to.

Such a table may hold the only copy of older baskets, so it is marked to protect it from being
replaced by accident. The mark is a comment on the column `piece`. A comment survives a dump, and
setting it blocks no reader.

Tables written by release 0.2.0 have no mark. So a table that holds pieces from several calls of
assoc_prepare also counts as marked.
"""

from collections.abc import Iterable

from pg_assoc.core.baskets.pieces import PREPARATION_BYTES
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.reading.prepared import PIECE
from pg_assoc.postgres.session import Session, literal
from pg_assoc.postgres.sqlstates import SqlError

# This text is a stored format: every later release must know it.
_MARK = "Rows were appended. assoc_prepare replaces them only with append => false."
_COMMENTS = f"""
    SELECT col_description(attrelid, attnum) AS comment FROM pg_attribute
    WHERE attrelid = ANY ($1::oid[]) AND attname = '{PIECE}'"""


def is_marked(table: str, session: Session) -> bool:
    """Return whether the table exists and is marked as appended to. This takes no lock."""
    oid = names.oid_of(table, session)
    return oid is not None and _has_a_mark([oid], session)


def reaches_a_mark(oids: Iterable[int], session: Session) -> bool:
    """Return whether any relation is marked as appended to, or is a view of such a table."""
    return _has_a_mark(names.reached_from(oids, "vm", session), session)


def was_appended_to(table: str, session: Session) -> bool:
    """Return whether the table is marked as appended to, or holds pieces from several calls."""
    first, length = PREPARATION_BYTES.start + 1, len(PREPARATION_BYTES)
    preparation = f"pg_catalog.substr({PIECE}, {first}, {length})"
    second = f"SELECT DISTINCT {preparation} FROM ONLY {table} OFFSET 1 LIMIT 1"
    return is_marked(table, session) or bool(session.query(second))


def set_mark(table: str, is_appended_to: bool, session: Session) -> None:
    """Set or clear the mark that says a table was appended to.

    The mark is part of a column's comment, and the rest of that comment is kept.
    """
    (comment,) = _comments([names.oid_of(table, session) or 0], session)
    if (_MARK in comment) != is_appended_to:
        comment = f"{comment}\n{_MARK}" if is_appended_to else comment.replace(_MARK, "")
        session.query(f"COMMENT ON COLUMN {table}.{PIECE} IS {literal(comment.strip())}")


def would_be_lost(table: str) -> SqlError:
    """Return the error for a call that would replace appended rows without being told to."""
    return SqlError(
        sqlstates.NAME_TAKEN,
        f"{table} holds appended baskets, so this call needs append => true or append => false",
        "Pass append => true to add to them, or append => false to delete them all.",
    )


def _has_a_mark(oids: Iterable[int], session: Session) -> bool:
    return any(_MARK in comment for comment in _comments(oids, session))


def _comments(oids: Iterable[int], session: Session) -> list[str]:
    with session.pinned():
        return [row["comment"] or "" for row in session.ask(_COMMENTS, list(map(str, oids)))]
