"""This module runs assoc_explain on a database, for the call that a summary table records."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.fingerprints import Fingerprinter, as_hex, hash_of_stored_rules
from pg_assoc.core.rules.measures import Counts
from pg_assoc.core.runtime.arrays import Strings
from pg_assoc.postgres import array_text, sqlstates
from pg_assoc.postgres.names import Relation
from pg_assoc.postgres.reading.fields import Field
from pg_assoc.postgres.reading.matching import aliases_among
from pg_assoc.postgres.reading.scan import Scan
from pg_assoc.postgres.reading.source import RelationSource
from pg_assoc.postgres.session import Session
from pg_assoc.postgres.sqlstates import SqlError
from pg_assoc.postgres.stored.provenance import with_summaries
from pg_assoc.postgres.stored.rule_columns import POST, PRE, RULE_COLUMNS
from pg_assoc.postgres.stored.rules_reader import stored_items
from pg_assoc.postgres.stored.rules_relation import groups_shown, rules_relation, several_groups
from pg_assoc.postgres.stored.summary import Summary
from pg_assoc.postgres.types import FLOAT, INTEGER
from pg_assoc.workflows.functions import assoc_explain, assoc_rules
from pg_assoc.workflows.record import Record
from pg_assoc.workflows.results import Batch
from pg_assoc.workflows.source import Group, Options

_IS = "OPERATOR(pg_catalog.=)"
_GONE = (sqlstates.NO_TABLE, sqlstates.NO_SCHEMA, sqlstates.NO_COLUMN)


def run(options: Options, session: Session) -> Iterable[Batch]:
    relation = rules_relation(options["rules_table"], (), session)

    def explain(summaries: list[Summary]) -> Iterable[Batch]:
        return assoc_explain.run(
            RecordedCall(relation, summaries, options["input_query"]), options, session.budget
        )

    return with_summaries(relation, explain)


class RecordedCall(assoc_explain.EarlierCall):
    """A recorded call is an earlier call of assoc_rules, as its summary table describes it.

    `relation` is the table that the call wrote, or a view of some of that table's rows.
    A recorded query is never run, because the summary's owner can have put anything there.
    """

    def __init__(
        self, relation: Relation, summaries: Sequence[Summary], input_query: str | None
    ) -> None:
        self._relation, self._session = relation, relation.session
        self._summary, self._record = self._own_record(summaries)
        self._table = self._summary.rules
        recorded = replace(self._record, name=relation.sql).search_options()
        recorded["input_query"] = input_query
        if input_query is not None:
            if not self._record.arguments.keys() & {"input_table", "input_query"}:
                recorded |= {"tid_col": "tid", "item_col": "item"}
            recorded["input_table"] = None
        elif "input_table" not in recorded:
            raise BadArgument(
                f"the rules in {relation.sql} were not mined from a table or view",
                "Pass their baskets again, as input_query. A file's need the columns tid and item.",
            )
        self.options = assoc_rules.FUNCTION.checked(recorded)
        self.counted_empty_baskets = self._record.counts_empty_baskets
        self.group: Group = ()
        self._in_group = "true"
        if columns := self.options["group_cols"]:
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

    def source(self) -> RelationSource:
        try:
            self._source = RelationSource(self.options, self._session)
        except SqlError as error:
            if error.sqlstate not in _GONE or self.options["input_query"]:
                raise
            raise assoc_explain.InputGone(error.message) from None
        return self._source

    def items(self) -> list[str]:
        return stored_items(self._table)

    def aliases(self, names: Iterable[str]) -> Mapping[str, str]:
        type = self._summary.item_type()
        return aliases_among([*self.items(), *names], type, self._session) if type else {}

    def ruleid(self, pre: Sequence[str], post: Sequence[str]) -> int | None:
        same = (
            f"{side} OPERATOR(pg_catalog.{operator}) ${number}"
            for number, side in enumerate((PRE, POST), 1)
            for operator in ("@>", "<@")
        )
        query = (
            f"SELECT ruleid FROM {self._table.sql} WHERE {' AND '.join([*same, self._in_group])}"
        )
        rows = self._session.query(query, list(pre), list(post))
        return int(rows[0]["ruleid"]) if rows else None

    def hidden_in(self, ruleid: int) -> str | None:
        query = f"SELECT 1 FROM {self._relation.sql} WHERE ruleid::integer {_IS} $1 LIMIT 1"
        return None if self._session.query(query, ruleid) else self._table.sql

    def last_counts(self) -> Counts | None:
        rows = self._session.query(f"""
            SELECT count, support, confidence, lift FROM {self._table.sql} WHERE {self._in_group}
            ORDER BY ruleid DESC LIMIT 1""")
        return Counts.behind(**rows[0]) if rows else None

    def has_input_changed(self, seen: Fingerprinter) -> bool:
        """Return whether the input baskets have changed since the rules were mined from them.

        `seen` holds the hash of the input as it is now. A summary in format 1 hashed the labels as
        the mining connection printed them, and matched names as text. Where that could change the
        hash, only the numbers of baskets are compared.
        """
        type, record = self._source.item_type, self._record
        has_same_labels = type.is_plain_text or (type.has_steady_text and not self._source.sides)
        if not (record.counts_empty_baskets or has_same_labels):
            return seen.baskets != record.total_baskets
        return seen.of_input() != record.input_fingerprint

    def _own_record(self, summaries: Sequence[Summary]) -> tuple[Summary, Record]:
        """Return the summary table that says how the relation's rules were mined, and its record.

        Raise an error if no readable summary matches those rules.
        """
        for summary in summaries:
            if summary.record:
                replace(summary.record, name=self._relation.sql).require_mined()
            if summary.record and self._are_recorded(summary, summary.record):
                return summary, summary.record
        if not summaries:
            raise SqlError(
                sqlstates.NO_RECORD,
                f"there is no record of how {self._relation.sql} was mined",
                "Name a table that assoc_rules wrote, or a view of it. A copy has no record.",
            )
        if not summaries[0].is_open:
            raise summaries[0].why_closed()
        message = (
            f"{summaries[0].table.sql} records other rules than are now in {self._relation.sql}"
        )
        raise SqlError(sqlstates.NO_RECORD, message, "Run assoc_rules again.")

    def _are_recorded(self, summary: Summary, record: Record) -> bool:
        """Return whether every rule in the relation is among those that the summary table records.

        The check reads the whole table of rules.
        """
        table = summary.rules
        if not set(table.declarations).issuperset(RULE_COLUMNS):
            return False
        if _fingerprint(table) != (record.total_rules, summary.rules_fingerprint):
            return False
        shown = "SELECT ruleid::integer, pre::pg_catalog.text, post::pg_catalog.text FROM"
        return table.oid == self._relation.oid or not self._session.query(
            f"{shown} {self._relation.sql} EXCEPT {shown} {table.sql} LIMIT 1"
        )

    def _only_group(self, columns: Sequence[str]) -> Group:
        """Return the one group that the relation's rules belong to, or else raise."""
        groups = groups_shown(self._relation, self._summary)
        if len(groups) > 1:
            raise several_groups(self._relation, columns, "assoc_explain")
        if not groups:
            raise BadArgument(
                f"{self._relation.sql} has no rule, so it does not say which group is meant",
                "Mine a view of that group's rows without group_cols, and explain that result.",
            )
        return groups[0]


def _fingerprint(table: Relation) -> tuple[int, str]:
    """Return the number of rules in a table, and their hash."""
    measures = (Field(name, FLOAT) for name in ("count", "support", "confidence", "lift"))
    arrays = (Field(name, is_costly=True) for name in ("pre", "post"))
    scan = Scan(table, [Field("ruleid", INTEGER), *arrays, *measures])
    budget = table.session.budget
    hashes = []

    def take(batch: list[Strings]) -> None:
        ids, pre, post, *numbers = batch
        sides = (array_text.split(side, budget)[:2] for side in (pre, post))
        floats = (column.data.view(np.float64) for column in numbers)
        hashes.append(hash_of_stored_rules(ids.data.view(np.int32), sides, floats, budget))

    scan.read(take)
    return scan.rows_read, as_hex(sum(hashes))
