"""Where a workflow gets its baskets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Protocol

from pg_assoc.core.baskets.baskets import CodedBaskets, LocalBaskets
from pg_assoc.core.baskets.catalog import Catalog
from pg_assoc.core.baskets.details import Details
from pg_assoc.core.baskets.loading import Assembled, Rows
from pg_assoc.core.errors import BadArgument
from pg_assoc.core.rules.question import Question
from pg_assoc.core.runtime.arrays import Ints, Strings
from pg_assoc.core.runtime.budget import Budget

# The values of the group columns, each as text. Without such columns there is one group, ().
Group = tuple[str | None, ...]
# A taxonomy's items and parents, or the items and their values.
Pairs = list[tuple[str, str | None]]
Options = Mapping[str, Any]
# A group's values, and what its result holds on to.
BYTES_PER_GROUP = 4000
_HOW_TO_READ = {
    "time_col": 'Name it when they are read: baskets(frame, "customer", "item", time_col="time").'
    " Lists have no times, so make them a frame with a row for each customer, time and item.",
    "value_col": 'Name it when they are read: baskets(frame, "order", "item", value_col="value").',
}


class BasketsByGroup(Protocol):
    """Rows that have been read. `group_of` numbers the groups."""

    def groups(self, catalog: Catalog, group_of: Ints) -> Iterator[tuple[int, CodedBaskets]]: ...


@dataclass(frozen=True, eq=False)
class Input:
    """A source, read. Its baskets can be taken once."""

    rows: BasketsByGroup
    catalog: Catalog
    budget: Budget
    taxonomy: Pairs | None
    item_values: Pairs | None
    group_of: Ints
    group_values: Sequence[Group]
    details: Details | None = None

    def details_with(self, option: str) -> Details:
        if self.details is None or option not in self.details.codes:
            raise BadArgument(f"these baskets have no {option}", _HOW_TO_READ[option])
        return self.details

    def question(self, options: Options) -> Question:
        return Question.of(options, self.catalog, self.budget, self.item_values)

    def without_ancestors(self) -> "Input":
        """Its baskets hold only the items that were read."""
        return replace(self, catalog=self.catalog.without_ancestors())

    def groups(self) -> Iterator[tuple[Group, CodedBaskets]]:
        """Yield the values and the baskets of each group that has any, in order."""
        return ((self.group_values[number], each) for number, each in self.numbered_groups())

    def numbered_groups(self) -> Iterator[tuple[int, CodedBaskets]]:
        """Yield the number and the baskets of each group that has any, in order."""
        groups = self.rows.groups(self.catalog, self.group_of)
        while True:
            with self.budget.step("reading"):
                found = next(groups, None)
            if found is None:
                return
            yield found

    def with_ids(self) -> Iterator[Assembled]:
        """Every basket once, with its key, for an input that was read with its ids."""
        assert isinstance(self.rows, Rows)
        return self.rows.assembled(self.catalog, self.group_of, keep_keys=True)

    def parts(self) -> Iterator[Assembled]:
        """As `with_ids`, but with no keys, and the baskets can be taken again."""
        assert isinstance(self.rows, Rows)
        rows = self.rows.again(self.budget, is_pooled=self.rows.is_pooled)
        return rows.assembled(self.catalog, self.group_of)

    def baskets(self) -> CodedBaskets:
        """For a call that takes no groups."""
        for _, baskets in self.groups():
            return baskets
        return LocalBaskets.none(len(self.catalog), self.budget)


class Source(Protocol):
    """The input of one call, with its taxonomy and item values.

    The defaults are those of a host whose groups and ids are equal when their text is.
    """

    group_cols: Sequence[str] = ()

    def read(
        self, named: Iterable[str] = (), with_ids: bool = False, with_ancestors: bool = True
    ) -> Input:
        """`named` are the items that will be looked up, beyond those in the options.

        It is consumed only if names can differ from labels. With `with_ids`, each basket's key is
        its id, for `id_labels`. Only `with_ancestors` does the taxonomy add items to the baskets.
        """

    def id_labels(self, keys: Strings) -> Strings:
        return keys

    def seconds_of(self, interval: str) -> Fraction | None:
        """With a month as 30 days. None if the text is no interval."""

    def group_labels(self, values: Sequence[str | None]) -> Sequence[str | None]:
        """Of the values of its one group column, as text that no setting changes."""
        return values

    def group_ranks(self, groups: Sequence[Group]) -> list[int]:
        """A number below their count for each, which equal groups share."""
        rank_of: dict[Group, int] = {}
        return [rank_of.setdefault(group, len(rank_of)) for group in groups]


def shown(group: Group, budget: Budget) -> str:
    """Return a group's values as a message lists them."""
    return ", ".join(budget.term("NULL") if value is None else f'"{value}"' for value in group)


def group_columns(options: Options) -> dict[str, Sequence[str]]:
    """By option, the columns that part the baskets into groups, in their order."""
    if options.get("group_col") is not None:
        return {"group_col": [options["group_col"]]}
    return {option: options.get(option) or () for option in ("group_cols", "strata_cols")}
