"""The rules of one call of assoc_rules, or of one of its groups, together with their record."""

from collections.abc import Mapping, Sequence

import numpy as np

from pg_assoc.core.arrays import Strings
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.fingerprints import spelled
from pg_assoc.core.kernels import fingerprints
from pg_assoc.server import array_text, errors, spi
from pg_assoc.server.call import Call
from pg_assoc.server.equality import Spellings
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Relation
from pg_assoc.server.rule_source import POST, PRE, groups_shown, several_groups
from pg_assoc.server.scan import Field, Scan
from pg_assoc.server.summary import Record, Summary
from pg_assoc.server.types import FLOAT, INTEGER
from pg_assoc.server.write import RULE_COLUMNS

_IS = "OPERATOR(pg_catalog.=)"


class MinedRules:
    """`relation` is the table that the call wrote, or a view of some of its rows."""

    def __init__(self, relation: Relation, summaries: Sequence[Summary], call: Call) -> None:
        self._relation, self._call = relation, call
        self.summary, self.record = self._own_record(summaries)
        self._table = self.summary.rules
        self.group: Spellings = ()
        self._in_group = "true"
        if columns := self.record.arguments.get("group_cols"):
            self.group = self._only_group(columns)
            one_rule = f"(SELECT pg_catalog.min(ruleid::integer) FROM {relation.sql})"
            listed = ", ".join(self._table.column(c, "group_cols").sql for c in columns)
            # A window finds the group's rules by GROUP BY's own equality, NULL included.
            self._in_group = f"""ruleid {_IS} ANY (
                SELECT ruleid FROM (
                    SELECT ruleid, pg_catalog.bool_or(ruleid {_IS} {one_rule})
                        OVER (PARTITION BY {listed})
                    FROM {self._table.sql}
                ) AS rules (ruleid, is_in) WHERE is_in)"""

    def ruleid(
        self, pre: Sequence[str], post: Sequence[str], as_stored: Mapping[str, str]
    ) -> int | None:
        """In the table, whether or not the view shows it. The table may spell a label otherwise."""
        pre, post = ([as_stored.get(label, label) for label in side] for side in (pre, post))
        same = (
            f"{side} OPERATOR(pg_catalog.{operator}) ${number}"
            for number, side in enumerate((PRE, POST), 1)
            for operator in ("@>", "<@")
        )
        query = (
            f"SELECT ruleid FROM {self._table.sql} WHERE {' AND '.join([*same, self._in_group])}"
        )
        rows = spi.run(query, list(pre), list(post))
        return int(rows[0]["ruleid"]) if rows else None

    def shown(self, ruleid: int | None) -> int | None:
        """The id, if the relation has that rule."""
        query = f"SELECT 1 FROM {self._relation.sql} WHERE ruleid::integer {_IS} $1 LIMIT 1"
        return ruleid if ruleid is not None and spi.run(query, ruleid) else None

    def presence(self, ruleid: int | None) -> str:
        if ruleid is None:
            return "it is not in the table"
        if self.shown(ruleid) is None:
            return f"it is rule {ruleid} of {self._table.sql}, but the view leaves it out"
        return f"it is in the table as rule {ruleid}: it passed every threshold and constraint"

    def last_rule(self) -> spi.Row | None:
        """With top_k, the worst that was kept."""
        rows = spi.run(f"""
            SELECT support, confidence, lift FROM {self._table.sql} WHERE {self._in_group}
            ORDER BY ruleid DESC LIMIT 1""")
        return rows[0] if rows else None

    def _own_record(self, summaries: Sequence[Summary]) -> tuple[Summary, Record]:
        for summary in summaries:
            if summary.record and self._are_recorded(summary.rules, summary.record):
                return summary, summary.record
        if not summaries:
            raise SqlError(
                errors.NO_RECORD,
                f"there is no record of how {self._relation.sql} was mined",
                "Name a table that assoc_rules wrote, or a view of it. A copy has no record.",
            )
        if not summaries[0].is_open:
            raise summaries[0].why_closed()
        message = (
            f"{summaries[0].table.sql} records other rules than are now in {self._relation.sql}"
        )
        raise SqlError(errors.NO_RECORD, message, "Run assoc_rules again.")

    def _are_recorded(self, table: Relation, record: Record) -> bool:
        """Whether the relation has the recorded rules, or some of them. It reads them all."""
        if not set(table.declarations).issuperset(RULE_COLUMNS):
            return False
        if _fingerprint(table, self._call) != (record.total_rules, record.rules_fingerprint):
            return False
        shown = "SELECT ruleid::integer, pre::pg_catalog.text, post::pg_catalog.text FROM"
        return table.oid == self._relation.oid or not spi.run(
            f"{shown} {self._relation.sql} EXCEPT {shown} {table.sql} LIMIT 1"
        )

    def _only_group(self, columns: Sequence[str]) -> Spellings:
        groups = groups_shown(self._relation, self.summary, self._call)
        if len(groups) > 1:
            raise several_groups(self._relation, columns, "assoc_explain")
        if not groups:
            raise BadArgument(
                f"{self._relation.sql} has no rule, so it does not say which group is meant",
                "Mine a view of that group's rows without group_cols, and explain that result.",
            )
        return groups[0]


def _fingerprint(table: Relation, call: Call) -> tuple[int, str]:
    """How many rules it has, and their hash."""

    def hashes(sides: Strings) -> object:
        lists, items, _ = array_text.split(sides, call)
        return fingerprints.of_sets(lists, fingerprints.of_strings(items, call), call)

    measures = (Field(name, FLOAT) for name in ("count", "support", "confidence", "lift"))
    arrays = (Field(name, is_costly=True) for name in ("pre", "post"))
    scan, total = Scan(table, [Field("ruleid", INTEGER), *arrays, *measures], call), 0
    for ids, pre, post, *numbers in scan.batches():
        floats = (column.data.view(np.float64).copy() for column in numbers)
        total += fingerprints.of_stored_rules(
            ids.data.view(np.int32).copy(), hashes(pre), hashes(post), *floats
        )
    return scan.rows_read, spelled(total)
