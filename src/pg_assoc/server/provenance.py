"""Finds the record of how a table's or a view's rules were mined, and makes sure it is theirs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from pg_assoc.core.arrays import Strings
from pg_assoc.core.errors import AssocError
from pg_assoc.core.fingerprints import spelled
from pg_assoc.core.kernels import fingerprints
from pg_assoc.server import array_text, errors, names, spi
from pg_assoc.server.call import Call
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Relation
from pg_assoc.server.scan import FLOAT, Field, Scan
from pg_assoc.server.summary import Record, Summary
from pg_assoc.server.write import RULE_COLUMNS

Result = TypeVar("Result")
_TRIES = 5

_WITH_SUMMARIES = """
    SELECT c.oid::regclass::text AS name
    FROM pg_class c
        JOIN pg_class s ON s.relnamespace = c.relnamespace AND s.relname = c.relname || '_summary'
    WHERE c.oid = ANY ($1::oid[]) AND c.relkind = 'r'
        AND has_schema_privilege(c.relnamespace, 'USAGE')
    ORDER BY 1"""


@dataclass
class Claim:
    """A summary that may be the record of the rules in `relation`, or in a table under it."""

    relation: Relation
    summary: Summary
    record: Record | None
    call: Call

    @cached_property
    def fits(self) -> bool:
        """Whether these are the recorded rules, or some of them. It reads them all."""
        if self.record is None or not self._is_unchanged(self.record):
            return False
        shown = "SELECT ruleid::integer, pre::pg_catalog.text, post::pg_catalog.text FROM"
        return not self.is_indirect or not spi.run(
            f"{shown} {self.relation.sql} EXCEPT {shown} {self.summary.rules.sql} LIMIT 1"
        )

    @property
    def holds(self) -> bool:
        return self.summary.has_same_owner and self.fits

    @property
    def is_indirect(self) -> bool:
        return self.relation.oid != self.summary.rules.oid

    def groups_shown(self) -> list[spi.Row]:
        """Up to two of the recorded groups that the relation has rules of, as spellings."""
        assert self.record
        rules = self.summary.rules
        columns = [rules.column(c, "group_cols").sql for c in self.record.arguments["group_cols"]]
        label = f"{self.call.schema}._assoc_label"
        spellings = (f"{label}({c}) AS c{n}" for n, c in enumerate(columns))
        ids = f"SELECT ruleid::integer FROM {self.relation.sql}"
        query = f"""
            SELECT {", ".join(spellings)} FROM {rules.sql}
            WHERE ruleid OPERATOR(pg_catalog.=) ANY ({ids}) GROUP BY {", ".join(columns)} LIMIT 2"""
        return list(spi.run(query))

    def doubt(self, advice: str) -> SqlError:
        """Why it does not hold."""
        summary, rules = self.summary.table.sql, self.summary.rules.sql
        if not self.summary.may_read:
            message = f"permission denied to read {summary}, which says how {rules} was mined"
            return SqlError(errors.NO_RIGHT, message, f"Ask for SELECT on both tables{advice}.")
        if not self.summary.has_same_owner:
            message = f"{summary} and {rules} have different owners"
            return SqlError(errors.NO_RECORD, message, f"Give them one owner{advice}.")
        message = f"{summary} records other rules than are now in {self.relation.sql}"
        return SqlError(errors.NO_RECORD, message, f"Run assoc_rules again{advice}.")

    def _is_unchanged(self, record: Record) -> bool:
        rules, call = self.summary.rules, self.call
        if not set(rules.declarations).issuperset(RULE_COLUMNS):
            return False
        measures = (Field(name, FLOAT) for name in ("count", "support", "confidence", "lift"))
        arrays = (Field(name, is_costly=True) for name in ("pre", "post"))
        fields = [Field("ruleid", "pg_catalog.int4"), *arrays, *measures]
        scan, total = Scan(rules, fields, call), 0
        for ids, pre, post, *numbers in scan.batches():
            floats = (column.data.view(np.float64).copy() for column in numbers)
            sides = self._hashes(pre), self._hashes(post)
            total += fingerprints.of_stored_rules(ids.data.view(np.int32).copy(), *sides, *floats)
        return (scan.rows_read, spelled(total)) == (record.total_rules, record.rules_fingerprint)

    def _hashes(self, sides: Strings) -> object:
        lists, items, _ = array_text.split(sides, self.call)
        return fingerprints.of_sets(lists, fingerprints.of_strings(items, self.call), self.call)


def with_claims(relation: Relation, call: Call, action: Callable[[list[Claim]], Result]) -> Result:
    """Runs an action that reads the rules, again if they were replaced meanwhile.

    Under READ COMMITTED it could otherwise join one call's record to the next call's rules.
    """
    tables = [relation]
    if relation.kind in "vm":
        oids = list(map(str, names.reached_from([relation], through="vm")))
        with spi.pinned():
            under = [row["name"] for row in spi.ask(_WITH_SUMMARIES, oids)]
        tables = list(filter(None, map(names.lookup, under)))
    summaries = list(filter(None, map(Summary.of, tables)))
    records = [summary.read() for summary in summaries]
    for _ in range(_TRIES):
        before = records
        claims = [Claim(relation, *each, call) for each in zip(summaries, before, strict=True)]
        try:
            result = action(claims)
        except AssocError:
            if (records := [summary.read() for summary in summaries]) == before:
                raise
        else:
            if (records := [summary.read() for summary in summaries]) == before:
                return result
    raise SqlError(
        errors.SERIALIZATION_FAILURE,
        f"could not serialize access: the rules in {relation.sql} keep being replaced",
        "Run the call again, or in a REPEATABLE READ transaction.",
    )
