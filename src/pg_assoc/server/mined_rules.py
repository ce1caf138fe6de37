"""The rules of one call of assoc_rules, or of one of its groups, together with their record."""

from collections.abc import Sequence

from pg_assoc.core.errors import BadArgument
from pg_assoc.server import errors, spi
from pg_assoc.server.call import Call
from pg_assoc.server.equality import Spellings
from pg_assoc.server.errors import SqlError
from pg_assoc.server.names import Relation
from pg_assoc.server.provenance import Claim
from pg_assoc.server.rule_source import POST, PRE, several_groups, stored_spellings

_IS = "OPERATOR(pg_catalog.=)"


class MinedRules:
    """`relation` is the table that the call wrote, or a view of some of its rows."""

    def __init__(self, relation: Relation, claims: Sequence[Claim], call: Call) -> None:
        claim = next((claim for claim in claims if claim.holds), None)
        if claims and not claim:
            raise claims[0].doubt("")
        if not claim or not claim.record:
            raise SqlError(
                errors.NO_RECORD,
                f"there is no record of how {relation.sql} was mined",
                "Name a table that assoc_rules wrote, or a view of it. A copy has no record.",
            )
        self._relation, self._table, self._call = relation, claim.summary.rules, call
        self.record = claim.record
        self.group: Spellings = ()
        self._in_group = "true"
        if columns := self.record.arguments.get("group_cols"):
            self.group = self._only_group(claim, columns)
            one_rule = f"(SELECT pg_catalog.min(ruleid::integer) FROM {relation.sql})"
            listed = ", ".join(self._table.column(c, "group_cols").sql for c in columns)
            # A window finds the group's rules by GROUP BY's own equality, NULL included.
            self._in_group = f"""ruleid {_IS} ANY (
                SELECT ruleid FROM (
                    SELECT ruleid, pg_catalog.bool_or(ruleid {_IS} {one_rule})
                        OVER (PARTITION BY {listed})
                    FROM {self._table.sql}
                ) AS rules (ruleid, is_in) WHERE is_in)"""

    def ruleid(self, pre: Sequence[str], post: Sequence[str]) -> int | None:
        """In the table, whether or not the view shows it."""
        if type := self.record.matching_type():
            stored, aliases = stored_spellings(self._table, type, [*pre, *post], self._call)
            as_stored = {aliases.get(item, item): item for item in stored}
            pre, post = ([as_stored.get(aliases.get(n, n), n) for n in s] for s in (pre, post))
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

    def _only_group(self, claim: Claim, columns: Sequence[str]) -> Spellings:
        groups = claim.groups_shown()
        if len(groups) > 1:
            raise several_groups(self._relation, columns, "assoc_explain")
        if not groups:
            raise BadArgument(
                f"{self._relation.sql} has no rule, so it does not say which group is meant",
                "Mine a view of that group's rows without group_cols, and explain that result.",
            )
        return tuple(groups[0].values())
