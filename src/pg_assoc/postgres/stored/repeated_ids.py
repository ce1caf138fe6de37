"""This module counts the appended baskets whose ids were already stored in the same group.

Only the groups that have both old and new pieces are read. Ids are compared by a 64-bit hash.
Each round handles as many new pieces as fit in memory.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pg_assoc.core.baskets import pieces
from pg_assoc.core.baskets.pieces import Piece
from pg_assoc.core.rules import _fingerprints
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.postgres.names import Column
from pg_assoc.postgres.reading.ids import has_one_spelling
from pg_assoc.postgres.reading.prepared import PIECE, give_ids_one_spelling, held
from pg_assoc.postgres.session import Session

Hashes = NDArray[np.uint64]
# Each hash is held twice while the arrays are joined. The other bytes leave room to read pieces.
_BYTES_PER_ID = 64
# A sort cannot be cancelled, so each sort must be short.
_MOST_IDS = 2**21


def repeated_ids(
    table: str, last_stored: int, groups: Sequence[Column], ids: Sequence[Column], session: Session
) -> int:
    """Return how many appended baskets have an id that their group already held.

    The appended pieces are those whose piece_id is above `last_stored`.
    """
    is_new = f"pg_catalog.int8gt(piece_id, {last_stored})"
    both_kinds = session.query(f"""
        SELECT pg_catalog.array_agg(piece_id) FILTER (WHERE NOT {is_new}) AS stored,
            pg_catalog.array_agg(piece_id) FILTER (WHERE {is_new}) AS appended
        FROM ONLY {table} GROUP BY ({", ".join(column.sql for column in groups)})
        HAVING pg_catalog.bool_or({is_new}) AND NOT pg_catalog.bool_and({is_new})""")
    budget = session.budget
    repeated = 0
    for group in budget.each(both_kinds):
        read = partial(_read, table, session=session)
        if not all(map(has_one_spelling, ids)):
            numbers = [*group["stored"], *group["appended"]]
            piece_of = {number: held(read(number), budget) for number in numbers}
            give_ids_one_spelling(list(piece_of.values()), ids, session)
            read = partial(piece_of.__getitem__)
        for appended in _sorted_hashes(map(read, group["appended"]), budget):
            repeated += _count_among(appended, map(read, group["stored"]), budget)
    return repeated


def _read(table: str, piece_id: int, session: Session) -> Piece:
    query = f"SELECT {PIECE} FROM ONLY {table} WHERE piece_id OPERATOR(pg_catalog.=) $1"
    return pieces.unpacked(session.query(query, piece_id)[0][PIECE] or b"", session.budget)


def _sorted_hashes(found: Iterable[Piece], budget: Budget) -> Iterator[Hashes]:
    """Yield sorted arrays of basket id hashes, each for as many pieces as fit in memory."""
    most = min(budget.free_memory // _BYTES_PER_ID, _MOST_IDS)
    some: list[Hashes] = []
    for piece in found:
        some.append(_hashes(piece, budget))
        if sum(map(len, some)) > most:
            yield np.sort(budget.joined(some, np.uint64))
    if some:
        yield np.sort(budget.joined(some, np.uint64))


def _count_among(wanted: Hashes, found: Iterable[Piece], budget: Budget) -> int:
    """Return how many of the sorted hashes `wanted` match a basket id in the pieces `found`."""
    is_met = np.zeros(len(wanted), np.bool_)
    for piece in found:
        hashes = np.sort(_hashes(piece, budget))
        places = np.searchsorted(wanted, hashes).clip(max=len(wanted) - 1)
        is_met[places[wanted[places] == hashes]] = True
    return int(is_met.sum())


def _hashes(piece: Piece, budget: Budget) -> Hashes:
    columns = [each if isinstance(each, Strings) else Strings.of_rows(each) for each in piece.ids]
    hashes: Hashes = _fingerprints.of_strings(Strings.zipped(columns, budget), budget)
    return hashes
