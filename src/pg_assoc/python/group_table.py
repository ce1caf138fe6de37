"""This module holds the group columns of baskets or rules, in the caller's own types."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.frames.tables import folded
from pg_assoc.workflows.rules import RuleSet


class GroupTable(NamedTuple):
    """A `GroupTable` holds the values of the columns that baskets or rules are grouped by.

    `values` has a row for each group. `declared` has the columns' definitions if they were read
    from a database, and is None otherwise.
    """

    values: pa.Table = pa.table({})
    declared: tuple[Any, ...] | None = None

    @property
    def names(self) -> list[str]:
        """This property lists the names of the group columns."""
        return list(self.values.column_names)

    def are_named(self, names: Sequence[Any]) -> bool:
        """Return whether the group columns have these names, whatever their letter case."""
        return [*map(folded, self.names)] == [folded(str(name)) for name in names]

    def only_group(self, rules: RuleSet, method: str) -> int:
        """Return the number of the one group that the rules belong to.

        Raise if the rules span several groups, and name `method` in the error. The method "explain"
        also refuses grouped rules that are empty.
        """
        present = rules.groups_present()
        if len(present) > 1 or (self.names and not present and method == "explain"):
            raise BadArgument(
                f"these are the rules of {len(present)} groups, and {method} takes one group",
                f"Choose its rules first: rules[rules[{self.names[0]!r}] == ...].",
            )
        return present[0] if present else 0

    def pools(self, of_baskets: "GroupTable", strata_cols: Sequence[Any] = ()) -> bool:
        """Return whether the baskets' groups must be merged before rules are applied to them.

        `self` holds the rules' groups, and `of_baskets` the baskets'. Grouped baskets are merged if
        the rules have no groups and there are no `strata_cols`. If there are either, raise unless
        the baskets are grouped by the rules' group columns followed by `strata_cols`.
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
