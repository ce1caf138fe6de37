"""What a function takes and returns. Its SQL, its checks and its help text all come from that."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from pg_assoc.core.errors import BadArgument
from pg_assoc.workflows.options import OPTIONS, Option, check_combination

_ITEM_COLUMNS = frozenset(
    ("pre", "post", "items", "earlier", "later", "events", "item", "related", "other", "prediction")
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

    @property
    def item_columns(self) -> list[str]:
        """The columns of the result that hold items, or lists of them."""
        return [name for name in self.columns if name in _ITEM_COLUMNS]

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

    def checked(self, given: Mapping[str, Any], null: str = "NULL") -> dict[str, Any]:
        """Return every argument, with the defaults filled in. Errors call a missing one `null`."""
        for name in given.keys() - set(self.arguments):
            raise BadArgument(f"unknown option {name}", f"Choose from {', '.join(self.optional)}.")
        for name in self.positional:
            if given.get(name) is None and name not in (*self.nullable, "input_table"):
                raise BadArgument(f"{name} must not be {null}", self.option(name).hint)
        options = {name: self.option(name).checked(given.get(name)) for name in self.arguments}
        check_combination(options, null)
        return options
