"""This module defines `Source`, from which a workflow reads its baskets, and `Input`."""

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

# A group is the values of the group columns, as text. Without such columns, the only group is ().
Group = tuple[str | None, ...]
# A pair is an item and its parent in a taxonomy, or an item and its value.
Pairs = list[tuple[str, str | None]]
Options = Mapping[str, Any]
# This estimates the memory for a group's values and for what the group's result keeps alive.
BYTES_PER_GROUP = 4000
_HOW_TO_READ = {
    "time_col": 'Name it when they are read: baskets(frame, "customer", "item", time_col="time").'
    " Lists have no times, so make them a frame with a row for each customer, time and item.",
    "value_col": 'Name it when they are read: baskets(frame, "order", "item", value_col="value").',
}


class BasketsByGroup(Protocol):
    """This protocol stands for rows that have been read, and yields their baskets by group.

    The argument `group_of` gives the groups their numbers.
    """

    def groups(self, catalog: Catalog, group_of: Ints) -> Iterator[tuple[int, CodedBaskets]]: ...


@dataclass(frozen=True, eq=False)
class Input:
    """An input holds the rows, items and groups that were read from a source.

    Its baskets can be iterated over only once.
    """

    rows: BasketsByGroup
    catalog: Catalog
    budget: Budget
    taxonomy: Pairs | None
    item_values: Pairs | None
    group_of: Ints
    group_values: Sequence[Group]
    details: Details | None = None

    def details_with(self, option: str) -> Details:
        """Return the rows with their times or values, or raise if the column was not read.

        `option` is "time_col" or "value_col".
        """
        if self.details is None or option not in self.details.codes:
            raise BadArgument(f"these baskets have no {option}", _HOW_TO_READ[option])
        return self.details

    def question(self, options: Options) -> Question:
        return Question.of(options, self.catalog, self.budget, self.item_values)

    def without_ancestors(self) -> "Input":
        """Return a copy of this input whose baskets get no ancestors from the taxonomy."""
        return replace(self, catalog=self.catalog.without_ancestors())

    def without_customers(self) -> "Input":
        """Return a copy of this input whose baskets hold only items."""
        return replace(self, catalog=replace(self.catalog, customers=None))

    def groups(self) -> Iterator[tuple[Group, CodedBaskets]]:
        """Yield the group columns' values and the baskets of each non-empty group, in order."""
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
        """Yield every basket once, with its key, a part of the input at a time.

        The input must have been read with its ids.
        """
        assert isinstance(self.rows, Rows)
        return self.rows.assembled(self.catalog, self.group_of, keep_keys=True)

    def parts(self) -> Iterator[Assembled]:
        """Yield every basket without its key, a part of the input at a time.

        Unlike `with_ids`, this leaves the baskets available to be iterated over again.
        """
        assert isinstance(self.rows, Rows)
        rows = self.rows.again(self.budget, is_pooled=self.rows.is_pooled)
        return rows.assembled(self.catalog, self.group_of)

    def baskets(self) -> CodedBaskets:
        """Return the baskets of an input that has no group columns."""
        for _, baskets in self.groups():
            return baskets
        return LocalBaskets.none(self.catalog.width, self.budget)


class Source(Protocol):
    """A source supplies the input of one call, with its taxonomy and item values.

    The default methods suit a host whose groups and ids are equal exactly when their text is.
    """

    group_cols: Sequence[str] = ()

    def read(
        self,
        named: Iterable[str] = (),
        with_ids: bool = False,
        with_ancestors: bool = True,
        customers: Iterable[str] | None = None,
    ) -> Input:
        """Read the rows, and return them as an `Input`.

        Args:
            named: The items that will be looked up, besides those in the options. The iterable is
                consumed only if a name can differ from its item's label.
            with_ids: If true, each basket's key is its id, which `id_labels` turns into text.
            with_ancestors: If true, the taxonomy adds each item's ancestors to the baskets.
            customers: The customers that will be looked up. Unless this is None, each basket holds
                its customer too, if the source has a customer column.
        """

    def id_labels(self, keys: Strings) -> Strings:
        """Return the text that a result shows for each of these basket keys."""
        return keys

    def seconds_of(self, interval: str) -> Fraction | None:
        """Return the length of an interval in seconds, or None if the text is not an interval.

        A month counts as 30 days.
        """

    def group_labels(self, values: Sequence[str | None]) -> Sequence[str | None]:
        """Return values of the only group column as text that no session setting affects."""
        return values

    def group_ranks(self, groups: Sequence[Group]) -> list[int]:
        """Return a number for each group, which equal groups share.

        Every number is below len(groups).
        """
        rank_of: dict[Group, int] = {}
        return [rank_of.setdefault(group, len(rank_of)) for group in groups]


def shown(group: Group, budget: Budget) -> str:
    """Return a group's values as a message lists them."""
    return ", ".join(budget.term("NULL") if value is None else f'"{value}"' for value in group)


def group_columns(options: Options) -> dict[str, Sequence[str]]:
    """Return the columns that divide the baskets into groups, in order, keyed by option name."""
    if options.get("group_col") is not None:
        return {"group_col": [options["group_col"]]}
    return {option: options.get(option) or () for option in ("group_cols", "strata_cols")}
