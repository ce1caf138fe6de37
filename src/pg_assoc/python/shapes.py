"""This module finds which columns of a frame or file hold ids and items, and reads the baskets."""

from numbers import Real
from typing import Any, NamedTuple

from pg_assoc.core.baskets.details import DETAIL_OPTIONS
from pg_assoc.core.errors import BadArgument, listed
from pg_assoc.core.runtime.budget import Budget
from pg_assoc.frames import items, reading
from pg_assoc.frames.attributes import Attributes
from pg_assoc.frames.named_items import PythonType
from pg_assoc.frames.one_hot import OneHot
from pg_assoc.frames.reading import Roles
from pg_assoc.frames.tables import Table, table_of
from pg_assoc.python import arguments
from pg_assoc.python.baskets import Baskets
from pg_assoc.python.group_table import GroupTable
from pg_assoc.python.limits import Limits
from pg_assoc.workflows.options import OPTIONS
from pg_assoc.workflows.record import Record


class Shape(NamedTuple):
    """A `Shape` holds a table's layout, and the caller's columns for ids, items and other roles."""

    layout: str = "rows"
    tid: Any = None
    item: Any = None
    columns: Any = None
    group_cols: Any = None
    time_col: Any = None
    value_col: Any = None
    bins: int | None = None
    customer_col: Any = None

    def names(self) -> list[Any]:
        """Return the names of the columns that the caller chose for ids, items, times and so on."""
        roles = (
            self.tid,
            self.item,
            self.columns,
            self.group_cols,
            self.time_col,
            self.value_col,
            self.customer_col,
        )
        return [name for role in roles for name in arguments.names(role)]

    def checked_bins(self, has_bins_from: bool, budget: Budget) -> int:
        """Return the checked limit on the number of bins that an attribute column is cut into.

        Raise if `bins` or `bins_from` was given for a table that is not read as attributes.
        """
        bins: int = OPTIONS["bins"].checked(self.bins)
        if self.layout != "attributes" and (has_bins_from or bins != OPTIONS["bins"].default):
            raise BadArgument(
                f"{budget.option('bins_from' if has_bins_from else 'bins')} is only for attributes",
                f"Give {budget.option('attributes')} too, or leave it out.",
            )
        return bins

    def require_items(self, budget: Budget, present: str = "") -> None:
        """Raise unless the layout and the named columns say where the table's items are.

        `present` is a sentence that lists the table's columns, and is added to the error's hint.
        """
        named = len(arguments.names(self.item))
        if named == 1 and self.layout == "rows" and self.columns is None:
            return
        if named or self.layout == "rows":
            option = budget.option
            raise BadArgument(
                f"name one column as {option('item')}, or give {option('one_hot')} if each column"
                f" is an item, or {option('attributes')} if each is an attribute such as age",
                f"{option('columns')} goes only with the last two.{present}",
            )

    def roles_in(self, table: Table, budget: Budget) -> Roles:
        """Return the positions of a table's columns by role.

        The items of a one-hot or attribute table are in the last column that `with_items` adds.
        """
        ids = _places(table, "tid", self.tid, budget)
        groups = _places(table, "group_cols", self.group_cols, budget)
        details = {
            option: table.place_of(name, budget.option(option))
            for option in DETAIL_OPTIONS
            if (name := getattr(self, option)) is not None
        }
        customer = None
        if self.customer_col is not None:
            customer = table.place_of(self.customer_col, budget.option("customer_col"))
        self.require_items(budget, f" The columns are {listed(table.names, 20)}.")
        item = len(table.names)
        if self.layout == "rows":
            (item,) = _places(table, "item", self.item, budget)
        return Roles(item, ids, groups, details, customer)

    def with_items(
        self, table: Table, roles: Roles, bins_from: Table | None, budget: Budget
    ) -> Table:
        """Return the table to read baskets from.

        A one-hot or attribute table is wrapped, so that it gains a column with each row's items.
        """
        bins = self.checked_bins(bins_from is not None, budget)
        if self.layout == "rows":
            return table
        columns = list(dict.fromkeys(_places(table, "columns", self.columns, budget)))
        if self.columns is None:
            taken = {*roles.ids, *roles.groups, *roles.details.values(), roles.customer}
            columns = [place for place in range(len(table.names)) if place not in taken]
        if self.layout == "one-hot":
            return OneHot(table, columns, self.columns is not None, budget)
        return Attributes(table, columns, bins, bins_from, budget)


def _places(table: Table, argument: str, given: Any, budget: Budget) -> list[int]:
    return [table.place_of(name, budget.option(argument)) for name in arguments.names(given)]


def layout_of(one_hot: bool, attributes: bool) -> str:
    """Return the name of the table layout that the keywords `one_hot` and `attributes` select."""
    for name, value in (("one_hot", one_hot), ("attributes", attributes)):
        if not isinstance(value, bool):
            raise BadArgument(f"{name} must be True or False, got {value!r}", "Pass a boolean.")
    if one_hot and attributes:
        raise BadArgument("a table is either one_hot or of attributes", "Give one of the two.")
    if one_hot:
        return "one-hot"
    return "attributes" if attributes else "rows"


def reference_frame(bins_from: Any) -> Table | None:
    """Return the `bins_from` frame as a `Table`, or None if the caller gave no such frame."""
    table = None if bins_from is None else table_of(bins_from, [])
    if table is None and bins_from is not None:
        raise BadArgument(
            f"bins_from must be a frame, got {type(bins_from).__name__}",
            "Pass the frame that the rules were mined on.",
        )
    return table


def of_table(table: Table, roles: Roles, limits: Limits, budget: Budget) -> Baskets:
    """Read a table as baskets."""
    kept, groups, counts = reading.read(table, roles, budget)
    assert isinstance(kept.item_type, PythonType)
    # Floats count too, since pandas turns an integer column with a missing value into floats.
    is_numbers = issubclass(kept.item_type.kind, Real)
    are_integers = is_numbers and items.as_integers(kept.items.labels) is not None
    record = Record(
        item_type=kept.item_type,
        customer_type=kept.customers and kept.customers[1],
        has_integer_items=are_integers,
    )
    return Baskets(kept, record, GroupTable(groups), limits, counts)
