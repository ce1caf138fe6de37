"""The group columns of some baskets or rules, with the types that their caller knows them by."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.frames.tables import folded
from pg_assoc.workflows.rules import RuleSet


class GroupTable(NamedTuple):
    """`values` has a row for each group. `declared` has the columns of a database, if any."""

    values: pa.Table = pa.table({})
    declared: tuple[Any, ...] | None = None

    @property
    def names(self) -> list[str]:
        """The names of the group columns."""
        return list(self.values.column_names)

    def are_named(self, names: Sequence[Any]) -> bool:
        """Return whether the group columns have these names, whatever their letter case."""
        return [*map(folded, self.names)] == [folded(str(name)) for name in names]

    def only_group(self, rules: RuleSet, method: str) -> int:
        """Return the number of the one group that the rules belong to, or refuse the `method`."""
        present = rules.groups_present()
        if len(present) > 1 or (self.names and not present and method == "explain"):
            raise BadArgument(
                f"these are the rules of {len(present)} groups, and {method} takes one group",
                f"Choose its rules first: rules[rules[{self.names[0]!r}] == ...].",
            )
        return present[0] if present else 0

    def pools(self, of_baskets: "GroupTable", strata_cols: Sequence[Any] = ()) -> bool:
        """Return whether rules with these groups meet the baskets of all groups alike.

        They do if they have no groups of their own. Otherwise the baskets must have the same.
        """
        needed = [*self.names, *map(str, strata_cols)]
        if needed and not of_baskets.are_named(needed):
            whose = "the rules and strata_cols" if strata_cols else "the rules"
            raise BadArgument(
                f"{whose} are grouped by {listed(needed)},"
                f" and the baskets by {listed(of_baskets.names) or 'nothing'}",
                "Read the baskets with the same group_cols.",
            )
        return bool(of_baskets.names) and not needed
