"""The names of the group columns, which lead a result's own columns in every host."""

from collections.abc import Iterable, Sequence

from pg_assoc.core.errors import BadArgument


def require_own_names(groups: Sequence[str], others: Iterable[str]) -> None:
    """Refuse a group column that is named twice, or like one of the result's `others`."""
    taken = [*groups, *others]
    for name in groups:
        if taken.count(name) > 1:
            raise BadArgument(
                f'group_cols: the result would have two columns named "{name}"',
                "Name each column once, and rename it in a view if it is one of the result's.",
            )
