"""What a function takes and returns. Its SQL, its checks and its help text all come from that."""

from collections.abc import Mapping
from importlib import import_module
from itertools import takewhile
from typing import Any, NamedTuple

from pg_assoc.api.options import OPTIONS, Option, check_combination
from pg_assoc.core.errors import BadArgument

# Each has a module of that name here.
FUNCTIONS = (
    "assoc_rules",
    "assoc_mine",
    "assoc_itemsets",
    "assoc_preview",
    "assoc_explain",
    "assoc_recommend",
    "assoc_recommend_all",
    "assoc_evaluate",
    "assoc_items",
    "assoc_one_hot",
    "assoc_iceberg",
    "assoc_prepare",
    "assoc_related",
    "assoc_substitutes",
    "assoc_compare",
    "assoc_backtest",
    "assoc_rule_list",
    "assoc_predict",
    "assoc_sequences",
    "assoc_next",
    "assoc_bundles",
)


class Function(NamedTuple):
    """Arguments go by their names in OPTIONS. Of the `positional`, only `nullable` take NULL.

    `columns` maps each column of the result to its SQL type, and `row_type` names them together.
    `rows` is how many the planner should expect. Its `own` options stand in for those in OPTIONS.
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
        """Those with no default in SQL. `input_table` needs one, and so does all that follows."""
        return tuple(takewhile(lambda name: name != "input_table", self.positional))

    def option(self, name: str) -> Option:
        for option in self.own:
            if option.name == name:
                return option
        return OPTIONS[name]

    def sql_type(self, argument: str) -> str:
        """A function that writes stands in no view, so it has no need to bind its relations."""
        declared = OPTIONS[argument].sql_type
        return "text" if self.writes and declared == "regclass" else declared

    def without(self, *arguments: str) -> "Function":
        """For a host to which those mean nothing."""
        positional, optional = (
            tuple(name for name in names if name not in arguments)
            for names in (self.positional, self.optional)
        )
        return self._replace(positional=positional, optional=optional)

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every argument, with the defaults filled in."""
        for name in given.keys() - set(self.arguments):
            raise BadArgument(f"unknown option {name}", f"Choose from {', '.join(self.optional)}.")
        for name in self.positional:
            if given.get(name) is None and name not in (*self.nullable, "input_table"):
                raise BadArgument(f"{name} must not be NULL", self.option(name).hint)
        options = {name: self.option(name).checked(given.get(name)) for name in self.arguments}
        check_combination(options)
        return options


def declared(name: str) -> Function:
    """Only that function's module is imported, since every connection pays for each import."""
    function: Function = import_module(f"pg_assoc.api.{name}").FUNCTION
    return function
