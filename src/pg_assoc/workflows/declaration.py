"""This module defines `Function`, which declares what a function takes and returns.

The function's SQL, its argument checks and its help text are all derived from that declaration.
"""

from collections.abc import Mapping, Set
from itertools import takewhile
from typing import Any, NamedTuple

from pg_assoc.core.errors import BadArgument
from pg_assoc.workflows.options import OPTIONS, Option, check_combination

_ITEM_COLUMNS = frozenset(
    ("pre", "post", "items", "earlier", "later", "events", "item", "related", "other", "prediction")
)


class Function(NamedTuple):
    """A `Function` declares the arguments and the result columns of one pg_assoc function.

    Attributes:
        positional: The leading arguments, by their names in OPTIONS.
        optional: The remaining arguments, by their names in OPTIONS.
        row_type: The name of the SQL type of a result row.
        columns: The SQL type of each result column, by the column's name.
        nullable: The positional arguments that accept NULL.
        rows: The number of rows that the planner should expect.
        writes: True if the function writes a table.
        own: Options that replace those of the same name in OPTIONS, for this function only.
    """

    positional: tuple[str, ...]
    optional: tuple[str, ...]
    row_type: str
    columns: Mapping[str, str]
    nullable: tuple[str, ...] = ("tid_col", "item_col")
    rows: int = 1000
    writes: bool = False
    own: tuple[Option, ...] = ()

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.positional + self.optional

    @property
    def required(self) -> tuple[str, ...]:
        """The names of the arguments that have no default in SQL.

        `input_table` needs a default, so SQL demands one for every argument after it too.
        """
        return tuple(takewhile(lambda name: name != "input_table", self.positional))

    @property
    def item_columns(self) -> list[str]:
        """The names of the result columns that hold items or lists of items."""
        return [name for name in self.columns if name in _ITEM_COLUMNS]

    def option(self, name: str) -> Option:
        for option in self.own:
            if option.name == name:
                return option
        return OPTIONS[name]

    def sql_type(self, argument: str) -> str:
        """Return the SQL type of an argument.

        A function that writes takes its relations as text instead of regclass. No view calls such a
        function, so it need not bind to its relations.
        """
        declared = OPTIONS[argument].sql_type
        return "text" if self.writes and declared == "regclass" else declared

    def without(self, arguments: Set[str]) -> "Function":
        """Return a copy of this declaration without some arguments that a host has no use for."""
        positional, optional = (
            tuple(name for name in names if name not in arguments)
            for names in (self.positional, self.optional)
        )
        return self._replace(positional=positional, optional=optional)

    def checked(self, given: Mapping[str, Any], null: str = "NULL") -> dict[str, Any]:
        """Validate the given arguments, and return every argument with the defaults filled in.

        `null` is the word that error messages use for a missing value.
        """
        for name in given.keys() - set(self.arguments):
            raise BadArgument(f"unknown option {name}", f"Choose from {', '.join(self.optional)}.")
        for name in self.positional:
            if given.get(name) is None and name not in (*self.nullable, "input_table"):
                raise BadArgument(f"{name} must not be {null}", self.option(name).hint)
        options = {name: self.option(name).checked(given.get(name)) for name in self.arguments}
        check_combination(options, null)
        return options
