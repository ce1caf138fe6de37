"""This module finds the summaries that may record how a table's or view's rules were mined."""

import time
from collections.abc import Callable
from typing import TypeVar

from pg_assoc.core.errors import AssocError
from pg_assoc.postgres import names, sqlstates
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.stored.summary import Summary

Result = TypeVar("Result")
# A quick read must outlast a burst of replacements, and a slow one must get several tries.
_LEAST_TRIES, _LEAST_SECONDS = 5, 10

_WITH_SUMMARIES = """
    SELECT c.oid::regclass::text AS name
    FROM pg_class c
        JOIN pg_class s ON s.relnamespace = c.relnamespace AND s.relname = c.relname || '_summary'
    WHERE c.oid = ANY ($1::oid[]) AND c.relkind = 'r'
        AND has_schema_privilege(c.relnamespace, 'USAGE')
    ORDER BY 1"""


def with_summaries(relation: Relation, action: Callable[[list[Summary]], Result]) -> Result:
    """Call `action` with the summaries of a relation of rules, and return its result.

    The action is run again if the rules were replaced while it read them. Under READ COMMITTED,
    it could otherwise combine one call's record with the next call's rules.
    """
    session = relation.session
    tables = [relation]
    if relation.kind in "vm":
        oids = list(map(str, names.reached_from([relation.oid], "vm", session)))
        with session.pinned():
            under = [row["name"] for row in session.ask(_WITH_SUMMARIES, oids)]
        tables = list(filter(None, (names.lookup(name, session) for name in under)))
    summaries = list(filter(None, map(Summary.of, tables)))
    tries, deadline = 0, time.monotonic() + _LEAST_SECONDS
    while tries < _LEAST_TRIES or time.monotonic() < deadline:
        tries += 1
        before = summaries
        try:
            result = action(before)
        except AssocError:
            if (summaries := [summary.reread() for summary in before]) == before:
                raise
        else:
            if (summaries := [summary.reread() for summary in before]) == before:
                return result
    raise sqlstates.not_serializable(f"the rules in {relation.sql} keep being replaced")
